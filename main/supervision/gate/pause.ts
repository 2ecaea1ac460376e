import { EventEmitter } from 'node:events';
import { closeSync, openSync, rmSync, statSync } from 'node:fs';
import { ToolError } from '../../core/errors.js';
import type { Database } from '../../store/database.js';
import { Saved } from '../saved-state.js';

export interface Paused {
  since: number;
  by: string;
}

export function pausedError(): ToolError {
  return new ToolError('paused', 'A person has paused agents. Reading still works; ask them to resume before you act.');
}

const markOf = (databaseFile: string): string => `${databaseFile}.paused`;

/** Pauses the next service without its database. An empty file needs no room on a full disk. */
export function markPaused(databaseFile: string): void {
  closeSync(openSync(markOf(databaseFile), 'w'));
}

/** Whether a person has stopped agents. It survives a restart. */
export class Pause extends EventEmitter<{ change: [] }> {
  state: Paused | undefined;
  private readonly saved: Saved<Paused>;

  constructor(private readonly database: Database) {
    super();
    this.saved = new Saved(database, 'pause');
    const marked = statSync(markOf(database.name), { throwIfNoEntry: false });
    this.state = this.saved.read() ?? (marked && { since: Math.round(marked.mtimeMs), by: 'command line' });
  }

  /** Takes effect before it is saved, so that a full disk cannot keep agents going. */
  pause(by: string): void {
    if (this.state) return;
    this.state = { since: Date.now(), by };
    this.emit('change');
    try {
      this.saved.write(this.state);
    } catch {
      markPaused(this.database.name);
    }
  }

  resume(): void {
    this.saved.write(undefined);
    rmSync(markOf(this.database.name), { force: true });
    this.state = undefined;
    this.emit('change');
  }
}
