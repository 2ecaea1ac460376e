import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Line } from '../../library/session.js';
import type { Arguments, Result, WindowInfo } from '../../library/types.js';
import { Failed, Skipped } from './endings.js';

export interface BenchParts {
  line: Pick<Line, 'send'>;
  /** A folder that is removed at the end. */
  scratch: string;
  /** The variables that put a program on the desktop under test. */
  env: Record<string, string>;
  /** How long an app is given to show an effect. */
  patienceMs: number;
  signal: AbortSignal;
}

const POLL_MS = 50;

/** What a check works with: a client of the service, scratch files, and a list of what to put right. */
export class Bench {
  private readonly cleanups: (() => Promise<unknown>)[] = [];
  private isTidying = false;

  constructor(readonly parts: BenchParts) {}

  /** A tool's failure is a result. */
  try(tool: string, args: Arguments = {}): Promise<Result> {
    if (this.parts.signal.aborted && !this.isTidying) throw new Skipped('The self-test was stopped.');
    return this.parts.line.send(tool, args);
  }

  async call(tool: string, args: Arguments = {}): Promise<Result> {
    const result = await this.try(tool, args);
    if (result.error) throw new Failed(`${tool} answered ${result.error}.`);
    return result;
  }

  async windows(window?: string): Promise<WindowInfo[]> {
    return (await this.try('list_windows', { window })).windows;
  }

  /** Resolves with the probe's first truthy answer, or with undefined when patience has run out. */
  async comes<T>(probe: () => T | Promise<T>, limitMs = this.parts.patienceMs): Promise<NonNullable<T> | undefined> {
    for (const end = performance.now() + limitMs; ; await sleep(POLL_MS)) {
      const answer = await probe();
      if (answer) return answer;
      if (performance.now() > end) return undefined;
    }
  }

  async expect<T>(probe: () => T | Promise<T>, otherwise: string, limitMs?: number): Promise<NonNullable<T>> {
    const answer = await this.comes(probe, limitMs);
    if (!answer) throw new Failed(otherwise);
    return answer;
  }

  /** A name that no window of the person's has in its title, and a path that ends in it. */
  scratchFile(ending = ''): { name: string; path: string } {
    const name = `selftest-${randomBytes(3).toString('hex')}`;
    return { name, path: join(this.parts.scratch, name + ending) };
  }

  /** The person's clipboard is put back when the check ends. */
  async lendClipboard(text: string): Promise<void> {
    await this.call('write_clipboard', { text });
    this.defer(() => this.call('write_clipboard', { restore: true }));
  }

  async clipboard(): Promise<string | undefined> {
    return (await this.call('read_clipboard')).data.text as string | undefined;
  }

  defer(cleanup: () => Promise<unknown>): void {
    this.cleanups.push(cleanup);
  }

  /** Runs every cleanup, newest first, and rejects with the first failure. */
  async tidy(): Promise<void> {
    const failures: unknown[] = [];
    this.isTidying = true;
    for (const cleanup of this.cleanups.splice(0).reverse()) await cleanup().catch((error) => failures.push(error));
    this.isTidying = false;
    if (failures.length > 0) throw failures[0];
  }
}
