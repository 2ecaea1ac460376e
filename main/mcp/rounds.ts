import { randomUUID } from 'node:crypto';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { Client } from '../core/client.js';
import { ToolError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { type Ask, powersOf, type Question } from './powers.js';
import { type CallChannel, type CallParams, failure, type ToolCalls } from './tool-calls.js';

/** How long a call waits for the answer to its question. It is longer than any call can run. */
const KEPT_MS = 5 * LIMITS.callMs;

/** A call stops at its result, or at a question, which the client answers by sending the call again with `state`. */
export type Stop = { result: CallToolResult } | { question: Question; state: string };

export interface Round extends Omit<CallChannel, 'powers'> {
  capabilities: object;
  state: string | undefined;
  answer: unknown;
}

/** One call, which runs on between the requests that it takes. */
class OpenCall {
  readonly cancel = new AbortController();
  round: Round | undefined;
  stopped: Promise<Stop>;
  stop: (stop: Stop) => void = () => undefined;
  answer: (answer: unknown) => void = () => undefined;

  constructor(readonly asked: string) {
    this.stopped = this.nextStop();
  }

  nextStop(): Promise<Stop> {
    return (this.stopped = new Promise((resolve) => (this.stop = resolve)));
  }
}

const identity = (client: Client, params: CallParams): string =>
  JSON.stringify([client.id, params.name, params.arguments]);

/**
 * In the stateless revision a server cannot ask; it can only answer with a question. The call is resumed and never
 * started again, so that the steps of a batch before the question run once.
 */
export class Rounds {
  private readonly waiting = new Map<string, OpenCall>();

  constructor(private readonly calls: ToolCalls) {}

  async play(params: CallParams, round: Round): Promise<Stop> {
    let call: OpenCall;
    try {
      call = round.state === undefined ? this.start(params, round) : this.resume(params, round, round.state);
    } catch (error) {
      return { result: failure(error) };
    }
    const cancel = (): void => call.cancel.abort();
    if (round.signal.aborted) cancel();
    round.signal.addEventListener('abort', cancel);
    call.round = round;
    const stop = await call.stopped;
    round.signal.removeEventListener('abort', cancel);
    call.round = undefined;
    return stop;
  }

  private start(params: CallParams, round: Round): OpenCall {
    const client = round.client();
    const call = new OpenCall(identity(client, params));
    const ask: Ask = (question, signal) =>
      new Promise((resolve, reject) => {
        if (!call.round) return reject(new Error('the client has not answered an earlier question'));
        const state = randomUUID();
        call.answer = resolve;
        signal.addEventListener('abort', () => reject(new Error('the question was withdrawn')), { once: true });
        this.waiting.set(state, call);
        setTimeout(() => this.waiting.delete(state), KEPT_MS).unref();
        call.stop({ question, state });
        void call.nextStop();
      });
    const channel: CallChannel = {
      client: () => client,
      powers: powersOf(round.capabilities, ask),
      signal: call.cancel.signal,
      progress: (progress) => call.round?.progress(progress),
    };
    void this.calls.call(params, channel).then((result) => call.stop({ result }));
    return call;
  }

  /** An answer counts once, and only for the very call that asked. */
  private resume(params: CallParams, round: Round, state: string): OpenCall {
    const call = this.waiting.get(state);
    if (call?.asked !== identity(round.client(), params)) {
      throw new ToolError('stale', 'No call is waiting for that answer. Observe before you call again.');
    }
    this.waiting.delete(state);
    call.answer(round.answer);
    return call;
  }
}
