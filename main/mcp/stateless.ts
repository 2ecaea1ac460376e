import type { IncomingMessage, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream } from 'node:stream/web';
import {
  type CallToolResult,
  createMcpHandler,
  type InputRequest,
  inputRequired,
  isLegacyRequest,
  type ListToolsResult,
  Server,
} from '@modelcontextprotocol/server';
import type { Client } from '../core/client.js';
import { Rounds } from './rounds.js';
import { progressSender, SERVER_INFO, SERVER_OPTIONS, type ToolCalls } from './tool-calls.js';

const QUESTION_KEY = 'deskhand';

interface Sender {
  client: () => Client;
  capabilities: object;
  hungUp: AbortSignal;
}

/** Answers a POST and resolves with true, or with false if it belongs to an older revision. */
export type Stateless = (
  request: IncomingMessage,
  response: ServerResponse,
  body: unknown,
  sender: Sender,
) => Promise<boolean>;

/** Revision 2026-07-28. */
export function createStateless(calls: ToolCalls): Stateless {
  const rounds = new Rounds(calls);
  const handler = createMcpHandler(
    ({ authInfo }) => {
      const { client, capabilities } = authInfo!.extra!.sender as Sender;
      const server = new Server(SERVER_INFO, SERVER_OPTIONS);
      server.setRequestHandler('tools/list', () => calls.list() as ListToolsResult);
      server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
        const stop = await rounds.play(params, {
          client,
          capabilities,
          signal: mcpReq.signal,
          progress: progressSender(params, ({ method, params }) => mcpReq.notify({ method, params: { ...params } })),
          state: mcpReq.requestState<string>(),
          answer: mcpReq.inputResponses?.[QUESTION_KEY],
        });
        if ('result' in stop) return stop.result as CallToolResult;
        return inputRequired({
          inputRequests: { [QUESTION_KEY]: stop.question as InputRequest },
          requestState: stop.state,
        });
      });
      return server;
    },
    { legacy: 'reject' },
  );

  return async (request, response, parsedBody, sender) => {
    const headers = Object.entries(request.headers).map(([name, value]): [string, string] => [name, String(value)]);
    const asked = new Request(`http://${request.headers.host}/mcp`, { method: 'POST', headers, signal: sender.hungUp });
    if (await isLegacyRequest(asked, parsedBody)) return false;
    const authInfo = { token: '', clientId: '', scopes: [], extra: { sender } };
    const answer = await handler.fetch(asked, { parsedBody, authInfo });
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    if (!answer.body) response.end();
    // It fails only when the client has hung up, which has already cancelled the call.
    else await pipeline(Readable.fromWeb(answer.body as ReadableStream), response).catch(() => undefined);
    return true;
  };
}
