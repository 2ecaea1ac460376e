import { readFileSync } from 'node:fs';
import { DesktopError } from '../../../contract/errors.js';
import { type Answers, type Batch, type Connection, ConnectionLost } from './connection.js';
import type { Call } from './wire.js';

const SILENCE_MS = 3000;
/** A process that is computing or waiting for the disk is slow, not frozen, for this long. */
const BUSY_SILENCE_MS = 10_000;
const WATCH_INTERVAL_MS = 250;

/** One name on a bus. Its calls fail together when it has answered none of them for a while. */
export class Peer {
  private readonly open = new Set<Batch>();
  private heard = false;
  private silentMs = 0;
  private watch: NodeJS.Timeout | undefined;

  constructor(
    readonly name: string,
    private readonly title: string,
    private readonly pid?: number,
  ) {}

  ask<const Calls extends readonly Call[]>(
    connection: Connection,
    path: string,
    calls: Calls,
  ): Promise<Answers<Calls>> {
    return new Promise((resolve, reject) => {
      const batch: Batch = {
        answers: new Array<unknown>(calls.length),
        missing: calls.length,
        progress: () => {
          this.heard = true;
          if (batch.missing > 0) return;
          this.open.delete(batch);
          resolve(batch.answers as Answers<Calls>);
        },
        fail: (error) => {
          this.open.delete(batch);
          const lost = error instanceof ConnectionLost;
          reject(lost ? new DesktopError('stale', `${this.title} cannot be reached: ${error.message}.`) : error);
        },
      };
      if (calls.length === 0) return resolve([] as Answers<Calls>);
      if (this.open.size === 0) this.silentMs = 0;
      this.open.add(batch);
      this.watch ??= setInterval(() => this.checkSilence(), WATCH_INTERVAL_MS);
      connection.send(this.name, path, calls, batch);
    });
  }

  /** Counts ticks, not time, so that a pause of this process is not blamed on the peer. */
  private checkSilence(): void {
    this.silentMs = this.heard ? 0 : this.silentMs + WATCH_INTERVAL_MS;
    this.heard = false;
    if (this.silentMs >= SILENCE_MS && (this.silentMs >= BUSY_SILENCE_MS || !this.isWorking())) {
      const seconds = Math.round(this.silentMs / 1000);
      const error = new DesktopError('app_hung', `${this.title} has not answered for ${seconds} s.`);
      for (const batch of this.open) batch.fail(error);
    }
    if (this.open.size > 0) return;
    clearInterval(this.watch);
    this.watch = undefined;
  }

  private isWorking(): boolean {
    try {
      return this.pid !== undefined && /\) [RD] /.test(readFileSync(`/proc/${this.pid}/stat`, 'latin1'));
    } catch {
      return false;
    }
  }
}
