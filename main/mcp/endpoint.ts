import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { hasCode, messageOf, UserError } from '../core/errors.js';
import type { Log } from '../core/log.js';
import { bracketed, hostnameIn, isExposed, LOOPBACK } from '../settings/addresses.js';
import type { Settings } from '../settings/schema.js';
import { readJson, refuse, sendJson } from './http.js';
import type { Sessions } from './sessions.js';
import { bears } from './token.js';

export interface EndpointParts {
  settings: Pick<Settings, 'host' | 'port' | 'allow_remote' | 'allowed_hosts'>;
  token(): string;
  sessions: Sessions;
  /** The supervisor's pages, which have a credential of their own. Resolves with whether the path was theirs. */
  supervisor(request: IncomingMessage, response: ServerResponse): Promise<boolean>;
  status(): object;
  log: Log;
}

export interface Listener {
  url: string;
  close(): Promise<void>;
}

/** Serves MCP over Streamable HTTP. It sends no CORS headers, so no web page can read it. */
export async function listen(parts: EndpointParts): Promise<Listener> {
  const { host, port, allow_remote: allowRemote, allowed_hosts: allowedHosts } = parts.settings;
  if (isExposed(parts.settings)) {
    throw new UserError(
      `${host} is beyond loopback. That needs --allow-remote, and --allowed-hosts with the names that clients use.`,
    );
  }
  const address = ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : bracketed(host);
  // Commands on this machine use the address that is bound.
  const hosts = [...LOOPBACK, address, ...(allowRemote ? allowedHosts : [])].map(hostnameIn);

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { host: asked = '', origin, authorization } = request.headers;
    // A page that reached this port by rebinding its own name still carries that name.
    if (!hosts.includes(hostnameIn(asked) ?? '')) return refuse(response, 403, 'That Host is not allowed.');
    if (await parts.supervisor(request, response)) return;
    if (origin !== undefined && origin !== `http://${asked}`)
      return refuse(response, 403, 'That Origin is not allowed.');
    if (!bears(authorization, parts.token())) {
      response.setHeader('WWW-Authenticate', 'Bearer');
      return refuse(
        response,
        401,
        "Send Deskhand's token as a Bearer token. It is in endpoint.json, in the data folder.",
      );
    }
    const path = request.url?.split('?')[0];
    if (path === '/status') return sendJson(response, 200, parts.status());
    if (path !== '/mcp') return refuse(response, 404, 'MCP is served at /mcp.');
    const read = request.method === 'POST' ? await readJson(request, response) : { body: undefined };
    if (read) await parts.sessions.handle(request, response, read.body);
  }

  const server = createServer({ noDelay: true, keepAliveTimeout: 120_000 }, (request, response) => {
    handle(request, response).catch((error: unknown) => {
      parts.log.error(`A request failed: ${messageOf(error)}`);
      if (response.headersSent) response.destroy();
      else refuse(response, 500, 'Deskhand failed inside. Its log has the cause.');
    });
  });
  try {
    await new Promise<void>((resolve, reject) => server.once('error', reject).listen(port, host, resolve));
  } catch (error) {
    if (hasCode(error, 'EADDRINUSE'))
      throw new UserError(`Port ${port} is already in use. Choose another with --port, or a free one with --port 0.`);
    throw new UserError(`Cannot listen on ${host}, port ${port}: ${messageOf(error)}`);
  }
  return {
    url: `http://${address}:${(server.address() as AddressInfo).port}/mcp`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
