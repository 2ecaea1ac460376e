import { randomUUID } from 'node:crypto';
import type {
  CallToolResult,
  JSONRPCMessage,
  JSONRPCRequest,
  RequestId,
  Tool,
} from '@modelcontextprotocol/sdk/types.js';
import { messageOf, UserError } from '../../core/errors.js';
import { ANSWER_MS, envelopeOf } from '../../mcp/protocol.js';
import type { Reached } from '../reach-service.js';
import { messagesOf } from './exchange.js';
import { Link } from './link.js';
import { References } from './references.js';

const SERVER_ERROR = -32000;
const SESSION_REVISION = '2025-11-25';
const ATTEMPTS = 2;
const BRIEF = ['initialize', 'server/discover', 'tools/list'];
const LOST =
  'unknown_outcome: Deskhand stopped answering in the middle of this call, which may or may not have taken effect. Observe before you go on.';

export interface RelayParts {
  /** The running service, started if need be. */
  reach(): Promise<Reached>;
  storedToken: () => string | undefined;
  toAgent(message: JSONRPCMessage): void;
}

/** An agent of the stateless revision opens no session, so the shim opens one to keep its deltas and held keys apart. */
function initializeFor(request: JSONRPCRequest): JSONRPCRequest {
  if (request.method === 'initialize') return request;
  const clientInfo = { name: envelopeOf(request)?.name ?? 'anonymous', version: '' };
  return {
    jsonrpc: '2.0',
    id: 0,
    method: 'initialize',
    params: { protocolVersion: SESSION_REVISION, capabilities: {}, clientInfo },
  };
}

/** Carries one agent's messages to the service, and to the next one when that ends. No call is ever sent twice. */
export class Relay {
  private link: Link | undefined;
  private opening: Promise<Link> | undefined;
  private initialize: JSONRPCRequest | undefined;
  private readonly references = new References();
  private readonly running = new Map<RequestId, { method: string; cancel: AbortController }>();
  private brief: Promise<unknown> = Promise.resolve();

  constructor(private readonly parts: RelayParts) {}

  async fromAgent(message: JSONRPCMessage): Promise<void> {
    if ('method' in message && 'id' in message) {
      const answered = this.request(message);
      if (BRIEF.includes(message.method)) this.brief = Promise.all([this.brief, answered]);
      return answered;
    }
    if ('method' in message && message.method === 'notifications/cancelled') {
      // Hanging up cancels a call under every revision.
      return this.running.get(message.params?.requestId as RequestId)?.cancel.abort();
    }
    if (!this.link?.alive) return;
    const sent = this.link.post(message);
    (await sent.catch(() => undefined))?.resume();
  }

  /** Cancels every call. Other requests are still answered, for a script that has piped its requests in. */
  async close(): Promise<void> {
    for (const { method, cancel } of this.running.values()) if (!BRIEF.includes(method)) cancel.abort();
    await this.brief;
    if (this.link?.alive) await this.link.close();
  }

  private async request(request: JSONRPCRequest): Promise<void> {
    const { id, method } = request;
    // A ping must not bring back a service that a person has stopped.
    if (method === 'ping' && !envelopeOf(request)) return this.parts.toAgent({ jsonrpc: '2.0', id, result: {} });
    const call = new AbortController();
    this.running.set(id, { method, cancel: call });
    const giveUp = (): void => {
      this.fail(request, LOST);
      call.abort();
    };
    const timer = method === 'subscriptions/listen' ? undefined : setTimeout(giveUp, ANSWER_MS);
    try {
      if (method === 'initialize') this.parts.toAgent({ ...(await this.introduce(request)).welcome, id });
      else await this.forward(request, call.signal);
    } catch (error) {
      const unsent = `busy: Deskhand cannot be reached, so nothing was done. ${messageOf(error)}`;
      if (!call.signal.aborted && this.running.has(id)) this.fail(request, error instanceof UserError ? unsent : LOST);
    } finally {
      clearTimeout(timer);
      this.running.delete(id);
    }
  }

  /** A client may probe with the stateless revision, and then fall back to a handshake. */
  private async introduce(request: JSONRPCRequest): Promise<Link> {
    const probed = await (this.opening?.catch(() => undefined) ?? this.link);
    void probed?.close().catch(() => undefined);
    [this.link, this.initialize] = [undefined, request];
    return this.linked(request);
  }

  private async linked(request: JSONRPCRequest): Promise<Link> {
    if (this.link?.alive) return this.link;
    const open = async (): Promise<Link> => {
      const endpoint = await this.parts.reach();
      this.link = await Link.open(endpoint, this.parts.storedToken, (this.initialize ??= initializeFor(request)));
      this.references.reset();
      return this.link;
    };
    return (this.opening ??= open()
      .catch((error: unknown) => Promise.reject(new UserError(messageOf(error))))
      .finally(() => (this.opening = undefined)));
  }

  private async forward(request: JSONRPCRequest, signal: AbortSignal): Promise<void> {
    const isCall = request.method === 'tools/call';
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const link = await this.linked(request);
      signal.throwIfAborted();
      const { name, arguments: args } = request.params ?? {};
      const refusal = isCall && (await this.references.refusal(name, args, () => this.listTools(link, signal)));
      if (refusal) return this.fail(request, refusal);
      const response = await link.post(request, signal);
      if (!response) continue;
      for await (const message of messagesOf(response)) {
        if (isCall && 'result' in message) this.learn(message.result);
        // A refusal by the endpoint itself has no id.
        this.parts.toAgent('error' in message ? { ...message, id: request.id } : message);
        if (!('method' in message)) this.running.delete(request.id);
      }
      if (!this.running.has(request.id)) return;
      throw new Error('The service ended its answer early.');
    }
    throw new UserError('The service keeps ending the session.');
  }

  private async listTools(link: Link, signal: AbortSignal): Promise<Tool[]> {
    const request = { jsonrpc: '2.0', id: randomUUID(), method: 'tools/list' } as const;
    const response = await link.post(request, signal);
    for await (const message of response ? messagesOf(response) : [])
      if ('result' in message) return message.result.tools as Tool[];
    throw new UserError('The service did not list its tools.');
  }

  private learn({ content }: Partial<CallToolResult>): void {
    const part = content?.[0];
    if (part?.type !== 'text') return;
    const note = this.references.learn(part.text);
    if (note) part.text += `\n${note}`;
  }

  private fail(request: JSONRPCRequest, text: string): void {
    const { id, method } = request;
    if (method !== 'tools/call')
      return this.parts.toAgent({ jsonrpc: '2.0', id, error: { code: SERVER_ERROR, message: text } });
    const result = {
      content: [{ type: 'text', text }],
      isError: true,
      ...(envelopeOf(request) && { resultType: 'complete' }),
    };
    this.parts.toAgent({ jsonrpc: '2.0', id, result });
  }
}
