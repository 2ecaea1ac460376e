import type { WindowSpec } from '../qa/recording/window-spec.js';
import type { Session } from './session.js';
import { DeskhandError, type Arguments, type Result, type Waiting, type WindowInfo } from './types.js';
import { Window } from './window.js';

/** One client's session on a desktop. Every call passes the service's policy and is audited. */
export class Desktop {
  constructor(readonly session: Session) {}

  /** A window by a part of its title or app name, or by `{ app, title }`. With neither, the one last worked in. */
  window(wanted?: string | WindowSpec): Window {
    return new Window(this.session, wanted);
  }

  async windows(): Promise<WindowInfo[]> {
    return (await this.call('list_windows')).windows;
  }

  /** Starts a program, without a shell, and returns its window. */
  async launchApp(
    command: string,
    args: string[] = [],
    { cwd, ...options }: Waiting & { cwd?: string } = {},
  ): Promise<Window> {
    const result = await this.call('launch_app', { command, args, cwd: cwd && this.session.path(cwd), ...options });
    const [window] = result.windows;
    if (!window) throw new DeskhandError('not_found', `not_found: ${result.text}`, result);
    return new Window(this.session, undefined, window.id);
  }

  /** The whole screen. */
  screenshot(options?: { path?: string }): Promise<Buffer> {
    return this.window('desktop').screenshot(options);
  }

  /** Calls any tool, once. A failure is thrown as a `DeskhandError`. */
  call(tool: string, args: Arguments = {}): Promise<Result> {
    return this.session.once(tool, args);
  }

  /** Ends the session, and the service too if `launch` started it. */
  close(): Promise<void> {
    return this.session.line.close();
  }
}
