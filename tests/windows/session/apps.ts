import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import type { NativeWindow } from '../../../native/contract/display.js';
import type { Backends } from './backends.js';
import type { Session } from './session.js';

const WAIT = { timeout: 30_000, interval: 50 };

/** Resolves with the first truthy answer. */
export const until = <T>(look: () => T | Promise<T>) => vi.waitUntil(look, WAIT);

/** What a C fixture has reported. Its window is titled `title`. */
export class EventLog {
  private static opened = 0;
  readonly title = `fixture-${process.pid}-${EventLog.opened++}`;
  /** The fixture's first argument. */
  readonly argument: string;
  private readonly file: string;

  constructor(session: Session) {
    this.file = join(session.folder, this.title);
    this.argument = session.path(this.file);
  }

  lines(): string[] {
    return existsSync(this.file) ? readFileSync(this.file, 'utf8').split('\n').slice(0, -1) : [];
  }

  async has(line: string): Promise<void> {
    await vi.waitFor(() => expect(this.lines()).toContain(line), WAIT);
  }
}

export interface App {
  pid: number;
  window: NativeWindow;
  events: EventLog;
  end(): Promise<void>;
}

export function windowWhere(display: Backends['display'], test: (window: NativeWindow) => unknown) {
  return until(async () => (await display.windows()).find(test));
}

/** Starts a compiled fixture, and gives it the keyboard. */
export async function openApp(
  session: Session,
  display: Backends['display'],
  exe: string,
  args: string[] = [],
): Promise<App> {
  const events = new EventLog(session);
  const { pid } = await display.launch({ command: exe, args: [events.argument, ...args] });
  await events.has('ready');
  const { handle } = await windowWhere(display, ({ title }) => title === events.title);
  await until(() => display.focusWindow(handle));
  const end = async () => {
    await display.kill(pid, true).catch(() => undefined);
    await until(async () => (await display.windows()).every((window) => window.pid !== pid));
  };
  return { pid, window: await windowWhere(display, (window) => window.handle === handle), events, end };
}
