import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isNotReady, mayRetry, READY_MS, RETRY_MS } from '../qa/recording/retry.js';
import { DeskhandError, type Arguments, type DesktopOptions, type Result } from './types.js';

export interface Line {
  send(tool: string, args: Arguments): Promise<Result>;
  close(): Promise<void>;
}

/** What a desktop, its windows and their locators share: the session and the waiting. */
export class Session {
  /** The ids of the windows that a `Window` stands for. */
  readonly taken = new Set<string>();
  /** The diff of each baseline that did not match, for a test runner to attach. */
  readonly diffs = new Map<string, Buffer>();

  constructor(
    readonly line: Line,
    readonly options: DesktopOptions,
  ) {}

  /** The service has a working directory of its own. */
  path(given: string): string {
    return resolve(this.options.directory ?? '.', given);
  }

  /** One try. A failure is thrown, and so is a visual check that nothing judged. */
  async once(tool: string, args: Arguments): Promise<Result> {
    const result = await this.line.send(tool, args);
    const unjudged = tool === 'assert_visual' && result.verdict !== 'confirmed';
    if (result.error || unjudged) throw new DeskhandError(result.error ?? 'unsupported', result.text, result);
    return result;
  }

  /** Prepares the arguments and calls, again and again until the window and the target are ready. */
  async patiently(tool: string, prepare: () => Promise<Arguments>, timeoutMs?: unknown): Promise<Result> {
    const until = performance.now() + Number(timeoutMs ?? this.options.timeout_ms ?? READY_MS);
    for (; ; await sleep(RETRY_MS)) {
      let args: Arguments | undefined;
      try {
        args = await prepare();
        return await this.once(tool, args);
      } catch (error) {
        if (!(error instanceof DeskhandError) || performance.now() >= until) throw error;
        if (!(args ? mayRetry(error.code, error.result?.data) : isNotReady(error.code))) throw error;
      }
    }
  }
}
