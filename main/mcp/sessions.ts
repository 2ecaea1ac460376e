import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { isInitializeRequest } from '@modelcontextprotocol/sdk/types.js';
import type { Client } from '../core/client.js';
import type { Clients } from '../core/clients.js';
import { messageOf } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import type { Dispatcher } from '../tools/dispatcher.js';
import { refuse } from './http.js';
import { CLIENT_HEADER, DIRECTORY_HEADER, envelopeOf, SESSION_HEADER } from './protocol.js';
import { createServer } from './server.js';
import { SessionTransport } from './session-transport.js';
import type { Stateless } from './stateless.js';
import { ToolCalls } from './tool-calls.js';

/** A client that reconnects its event stream does so within about a second. */
const STREAM_GRACE_MS = 1500;
const IDLE_MS = 30 * 60_000;
const SESSIONS_KEPT = 512;
const FIRST_STATELESS_REVISION = '2026-07-28';
const ENDED = 'That session has ended. Initialize a new one.';

export interface SessionParts {
  dispatcher: Dispatcher;
  clients: Clients;
  processOnPort(port: number): Promise<number | undefined>;
  /** Hears of each request before it is served. */
  onRequest?(request: IncomingMessage): void;
}

/** An MCP session. Its client leaves when it vanishes or falls idle; should it call again, it joins afresh. */
class Session {
  client: Client | undefined;
  port: number | undefined;
  directory = '.';
  streams = 0;
  /** Its requests that have yet to be answered, its streams included. */
  open = 0;
  timer: NodeJS.Timeout | undefined;

  constructor(
    readonly name: string,
    readonly transport: SessionTransport,
  ) {}

  leaveAfter(ms: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.streams === 0 && void this.client?.leave(), ms).unref();
  }
}

/** Routes MCP requests to their sessions. */
export class Sessions {
  private readonly sessions = new Map<string, Session>();
  private readonly calls: ToolCalls;
  private stateless: Promise<Stateless> | undefined;

  constructor(private readonly parts: SessionParts) {
    this.calls = new ToolCalls(parts.dispatcher);
  }

  async handle(request: IncomingMessage, response: ServerResponse, body: unknown): Promise<void> {
    this.parts.onRequest?.(request);
    const hungUp = new AbortController();
    response.on('close', () => !response.writableFinished && hungUp.abort());
    Object.assign(request, { auth: { token: '', clientId: '', scopes: [], extra: { hungUp: hungUp.signal } } });

    const {
      'mcp-session-id': ownId,
      [SESSION_HEADER]: tiedId,
      'mcp-protocol-version': revision = '',
    } = request.headers;
    const id = ownId ?? tiedId;
    const session = typeof id === 'string' ? this.sessions.get(id) : undefined;
    if (id !== undefined && !session) return refuse(response, ownId === undefined ? 410 : 404, ENDED);
    if (!session && request.method !== 'POST') return refuse(response, 405, 'Without a session, only POST is served.');
    if (session) session.port = request.socket.remotePort;
    session?.leaveAfter(IDLE_MS);
    if (session) {
      session.open++;
      response.on('close', () => session.open--);
    }

    const envelope = envelopeOf(body);
    const client = (): Client =>
      session
        ? this.clientOf(session)
        : this.clientNamed(envelope?.name ?? headerText(request, CLIENT_HEADER) ?? 'anonymous', request);
    if (ownId === undefined && (envelope || revision >= FIRST_STATELESS_REVISION)) {
      // A second SDK, which most agents never need.
      this.stateless ??= import('./stateless.js').then(({ createStateless }) => createStateless(this.calls));
      const sender = { client, capabilities: envelope?.capabilities ?? {}, hungUp: hungUp.signal };
      if (await (await this.stateless)(request, response, body, sender)) return;
    }
    if (!session) {
      return isInitializeRequest(body)
        ? this.open(body.params.clientInfo.name, request, response, body)
        : this.answerOnce(request, response, body, client);
    }
    if (request.method === 'GET') {
      session.streams++;
      response.on('close', () => --session.streams === 0 && session.leaveAfter(STREAM_GRACE_MS));
    }
    await session.transport.handleRequest(request, response, body);
  }

  async close(): Promise<void> {
    await Promise.all([...this.sessions.values()].map(({ transport }) => transport.close()));
  }

  private clientOf(session: Session): Client {
    if (!session.client || session.client.signal.aborted) {
      this.makeRoom();
      session.client = this.parts.clients.join(session.name);
      session.client.directory = session.directory;
      session.client.process = () => this.processOn(session.port);
    }
    return session.client;
  }

  /** At the limit, the client that has been silent longest leaves. Nothing tells an abandoned session from an idle one. */
  private makeRoom(): void {
    const { clients } = this.parts;
    const present = clients.list();
    if (present.length < LIMITS.clients) return;
    const attached = new Set([...this.sessions.values()].flatMap(({ client, open }) => (open > 0 && client) || []));
    const mayBeCalling = (client: Client): boolean =>
      clients.isNamed(client) ? Date.now() - client.lastCall < LIMITS.callMs : attached.has(client);
    const [idlest] = present.filter((client) => !mayBeCalling(client)).sort((a, b) => a.lastCall - b.lastCall);
    void idlest?.leave();
  }

  private clientNamed(name: string, request: IncomingMessage): Client {
    if (!this.parts.clients.list().some((each) => each.name === name && this.parts.clients.isNamed(each)))
      this.makeRoom();
    const client = this.parts.clients.byName(name);
    client.directory = headerText(request, DIRECTORY_HEADER) ?? '.';
    client.process = () => this.processOn(request.socket.remotePort);
    return client;
  }

  private async open(name: string, request: IncomingMessage, response: ServerResponse, body: unknown): Promise<void> {
    const id = randomUUID();
    const session = new Session(name, new SessionTransport({ sessionIdGenerator: () => id }));
    session.directory = headerText(request, DIRECTORY_HEADER) ?? '.';
    try {
      this.clientOf(session);
    } catch (error) {
      return refuse(response, 503, `busy: ${messageOf(error)}`);
    }
    const server = createServer(this.calls, () => this.clientOf(session));
    server.onclose = () => {
      clearTimeout(session.timer);
      session.transport.abandonAll();
      this.sessions.delete(id);
      void session.client?.leave();
    };
    if (this.sessions.size >= SESSIONS_KEPT)
      await [...this.sessions.values()].find((each) => each.client?.signal.aborted)?.transport.close();
    this.sessions.set(id, session);
    session.leaveAfter(IDLE_MS);
    await server.connect(session.transport);
    await session.transport.handleRequest(request, response, body);
    if (session.transport.sessionId === undefined) await server.close();
  }

  private async answerOnce(
    request: IncomingMessage,
    response: ServerResponse,
    body: unknown,
    client: () => Client,
  ): Promise<void> {
    const server = createServer(this.calls, client);
    const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
    response.on('close', () => void server.close());
    await server.connect(transport);
    await transport.handleRequest(request, response, body);
  }

  private processOn(port: number | undefined): Promise<number | undefined> {
    return port === undefined ? Promise.resolve(undefined) : this.parts.processOnPort(port);
  }
}

function headerText({ headers }: IncomingMessage, header: string): string | undefined {
  const text = headers[header]?.toString();
  try {
    return text && decodeURIComponent(text);
  } catch {
    return text;
  }
}
