import { EventEmitter } from 'node:events';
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

/** Whether a person has stopped agents. It survives a restart. */
export class Pause extends EventEmitter<{ change: [] }> {
  state: Paused | undefined;
  private readonly saved: Saved<Paused>;

  constructor(database: Database) {
    super();
    this.saved = new Saved(database, 'pause');
    this.state = this.saved.read();
  }

  /** Takes effect before it is saved, so that a full disk cannot keep agents going. */
  pause(by: string): void {
    if (this.state) return;
    this.state = { since: Date.now(), by };
    this.emit('change');
    this.saved.write(this.state);
  }

  resume(): void {
    this.saved.write(undefined);
    this.state = undefined;
    this.emit('change');
  }
}
