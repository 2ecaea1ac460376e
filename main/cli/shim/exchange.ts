import { Agent, type IncomingMessage, type OutgoingHttpHeaders, request } from 'node:http';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import type { Reached } from '../reach-service.js';

const DATA_FIELD = 'data: ';

/** The service finds a caller's process by its connection, so one is kept open. */
const agent = new Agent({ keepAlive: true, noDelay: true });

interface Exchange {
  method: 'GET' | 'POST' | 'DELETE';
  headers: OutgoingHttpHeaders;
  message?: JSONRPCMessage;
  signal?: AbortSignal;
}

/** Resolves with the response's head. The SDK's client would hide whether a failed request had reached the service. */
export function exchange(
  { url, token, headers: own }: Reached,
  { method, headers, message, signal }: Exchange,
): Promise<IncomingMessage> {
  const common = {
    ...own,
    authorization: `Bearer ${token}`,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  };
  return new Promise((resolve, reject) => {
    request(url, { method, agent, signal, headers: { ...common, ...headers } }, resolve)
      .on('error', reject)
      .end(message && JSON.stringify(message));
  });
}

/** The messages in a JSON body, or in the service's event stream, which puts each on one line. */
export async function* messagesOf(response: IncomingMessage): AsyncGenerator<JSONRPCMessage> {
  const isStream = response.headers['content-type']?.startsWith('text/event-stream');
  let rest = '';
  for await (const chunk of response.setEncoding('utf8') as AsyncIterable<string>) {
    rest += chunk;
    if (!isStream || !chunk.includes('\n')) continue;
    const lines = rest.split('\n');
    rest = lines.pop()!;
    for (const line of lines) {
      if (line.startsWith(`${DATA_FIELD}{`)) yield JSON.parse(line.slice(DATA_FIELD.length)) as JSONRPCMessage;
    }
  }
  if (!isStream && rest !== '') yield JSON.parse(rest) as JSONRPCMessage;
}
