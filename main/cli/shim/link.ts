import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import type { JSONRPCMessage, JSONRPCRequest } from '@modelcontextprotocol/sdk/types.js';
import { hasCode, UserError } from '../../core/errors.js';
import { modernHeaders, SESSION_HEADER } from '../../mcp/protocol.js';
import type { Reached } from '../reach-service.js';
import { exchange, messagesOf } from './exchange.js';

const UNAUTHORIZED = 401;
const NOT_FOUND = 404;
/** In the stateless revision, 404 means an unknown method. */
const GONE = 410;

/** A session with one service. */
export class Link {
  /** False once the service has ended the session, or itself. */
  alive = true;

  private constructor(
    private readonly endpoint: Reached,
    private readonly storedToken: () => string | undefined,
    private readonly id: string,
    /** The service's answer to `initialize`. */
    readonly welcome: JSONRPCMessage,
  ) {}

  static async open(endpoint: Reached, storedToken: Link['storedToken'], initialize: JSONRPCRequest): Promise<Link> {
    const response = await exchange(endpoint, { method: 'POST', headers: {}, message: initialize });
    let welcome: JSONRPCMessage | undefined;
    for await (const message of messagesOf(response)) welcome = message;
    const id = response.headers['mcp-session-id'];
    if (!welcome || typeof id !== 'string' || 'error' in welcome) {
      throw new UserError(welcome && 'error' in welcome ? welcome.error.message : 'The service opened no session.');
    }
    const link = new Link(endpoint, storedToken, id, welcome);
    // By this stream each side learns at once that the other has died.
    const stream = await exchange(endpoint, { method: 'GET', headers: { 'mcp-session-id': id } });
    stream
      .on('error', () => undefined)
      .on('close', () => (link.alive = false))
      .resume();
    return link;
  }

  /** Undefined when the message has certainly not been acted on, because the session has ended or its token was replaced. */
  async post(message: JSONRPCMessage, signal?: AbortSignal): Promise<IncomingMessage | undefined> {
    const modern = modernHeaders(message);
    const headers: OutgoingHttpHeaders = modern
      ? { ...modern, [SESSION_HEADER]: this.id }
      : { 'mcp-session-id': this.id };
    try {
      let response = await exchange(this.endpoint, { method: 'POST', headers, message, signal });
      if (response.statusCode === UNAUTHORIZED) {
        response.resume();
        this.endpoint.token = this.storedToken() ?? this.endpoint.token;
        response = await exchange(this.endpoint, { method: 'POST', headers, message, signal });
      }
      if (![UNAUTHORIZED, modern ? GONE : NOT_FOUND].includes(response.statusCode!)) return response;
      response.resume();
    } catch (error) {
      if (!hasCode(error, 'ECONNREFUSED')) throw error;
    }
    this.alive = false;
    return undefined;
  }

  async close(): Promise<void> {
    (await exchange(this.endpoint, { method: 'DELETE', headers: { 'mcp-session-id': this.id } })).resume();
  }
}
