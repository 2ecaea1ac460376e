import type { WindowHandle, WindowState } from '../../contract/display.js';
import { DesktopError } from '../../contract/errors.js';
import { isEmpty, translate, type Rect } from '../../contract/geometry.js';
import { extend, type ListedWindow } from './window-list.js';
import { ICONIC_STATE } from './window-tree.js';
import type { Windows } from './windows.js';
import type { Connection } from './xcb/connection.js';
import { createMailbox, serverTime, tellApp, tellWindowManager } from './xcb/properties.js';
import { CONFIGURE, Core, CURRENT_TIME, STACK_MODE } from './xcb/protocol.js';
import { packWords } from './xcb/wire.js';

const WINDOW_MANAGER_TIMEOUT_MS = 2000;
/** A window manager obeys a pager, where it would keep an app from stealing the focus. */
const FROM_PAGER = 2;
const STATE_CHANGE = { remove: 0, add: 1 };
const MAXIMIZED = ['_NET_WM_STATE_MAXIMIZED_VERT', '_NET_WM_STATE_MAXIMIZED_HORZ'];
const REVERT_TO_PARENT = 2;
const ALL_BOUNDS = CONFIGURE.x | CONFIGURE.y | CONFIGURE.width | CONFIGURE.height;
/** A window that lands further off than this was held back by the window manager. */
const MAX_DECORATION = 150;
const MAX_COORDINATE = 32_767;

/** Focuses, moves and closes windows, by asking the window manager or the app. */
export class WindowControl {
  private readonly mailbox: number;
  private mailboxX = 0;

  constructor(
    private readonly x: Connection,
    private readonly windows: Windows,
  ) {
    this.mailbox = createMailbox(x);
  }

  async focus(handle: WindowHandle, signal: AbortSignal): Promise<boolean> {
    const { window, facts } = this.windows.get(handle);
    // A popup gets its keys by a grab, and most close when the focus moves.
    if (!facts.managed) return [handle, window.owner ?? handle].includes(this.windows.focused()?.window.handle ?? '');

    if (this.windows.current().hasWindowManager) {
      const time = serverTime(this.x, this.mailbox);
      if (window.state === 'elsewhere') {
        tellWindowManager(this.x, this.x.root, '_NET_CURRENT_DESKTOP', [facts.workspace!, time]);
      }
      tellWindowManager(this.x, facts.id, '_NET_ACTIVE_WINDOW', [FROM_PAGER, time]);
    } else {
      this.x.send(Core.ConfigureWindow, facts.id, CONFIGURE.stackMode, packWords([STACK_MODE.above]));
      this.x.send(Core.SetInputFocus, REVERT_TO_PARENT, facts.id, CURRENT_TIME);
    }
    await this.windowManagerCaughtUp(signal);
    const decided = (): boolean => {
      const holder = this.windows.focused()?.window;
      const inItsDialog = holder?.modal === true && holder.owner === handle;
      return holder?.handle === handle || inItsDialog || !this.windows.find(handle);
    };
    await this.x.until(decided, WINDOW_MANAGER_TIMEOUT_MS, signal);
    return this.windows.focused()?.window.handle === handle;
  }

  async setState(handle: WindowHandle, state: Exclude<WindowState, 'elsewhere'>, signal: AbortSignal): Promise<void> {
    const { window, facts } = this.managed(handle);
    if (!this.windows.current().hasWindowManager) {
      if (state === 'normal') return;
      throw new DesktopError('unsupported', `No window can be ${state}, because no window manager is running.`);
    }
    if (state === 'minimized') {
      tellWindowManager(this.x, facts.id, 'WM_CHANGE_STATE', [ICONIC_STATE]);
    } else {
      if (window.state === 'minimized') await this.focus(handle, signal);
      if (state === 'normal') this.unmaximize(facts.id);
      else this.changeState(facts.id, STATE_CHANGE.add, MAXIMIZED);
    }
    await this.windowManagerCaughtUp(signal);
  }

  async setBounds(handle: WindowHandle, bounds: Rect, signal: AbortSignal): Promise<void> {
    const { window, facts } = this.managed(handle);
    const wanted = extend(bounds, facts.shadows, 1);
    const tooFar = [wanted.x, wanted.y, wanted.width, wanted.height].some((value) => Math.abs(value) > MAX_COORDINATE);
    if (isEmpty(bounds) || tooFar) {
      const message = `A window's size must be at least 1, and its bounds within ${MAX_COORDINATE}.`;
      throw new DesktopError('invalid_argument', message);
    }
    if (window.state === 'maximized') this.unmaximize(facts.id);

    // What a position refers to depends on the window's gravity and border: mostly it is the frame's corner. Naming
    // a gravity of our own would make Openbox shift the window later, so ask, measure and correct.
    const asked = translate(wanted, window.frame.x - window.bounds.x, window.frame.y - window.bounds.y);
    await this.configure(facts.id, asked, signal);
    const placed = this.windows.get(handle).window.bounds;
    const [dx, dy] = [bounds.x - placed.x, bounds.y - placed.y];
    const miss = Math.hypot(dx, dy);
    if (miss > 0 && miss <= MAX_DECORATION) await this.configure(facts.id, translate(asked, dx, dy), signal);
  }

  /** Goes straight to the app, since a window manager kills one that does not take the request. */
  close(handle: WindowHandle): void {
    const { facts } = this.managed(handle);
    if (!facts.protocols.includes('WM_DELETE_WINDOW')) {
      throw new DesktopError('unsupported', "The window takes no request to close. Use the app's own way to quit.");
    }
    tellApp(this.x, facts.id, 'WM_DELETE_WINDOW', [serverTime(this.x, this.mailbox)]);
    this.x.sync();
  }

  private managed(handle: WindowHandle): ListedWindow {
    const listed = this.windows.get(handle);
    if (listed.facts.managed) return listed;
    throw new DesktopError(
      'unsupported',
      'A popup cannot be moved or closed like a window. Press Escape to dismiss it.',
    );
  }

  private async configure(window: number, { x, y, width, height }: Rect, signal: AbortSignal): Promise<void> {
    const bounds = [x, y, width, height];
    if (this.windows.current().hasWindowManager) {
      const flags = (ALL_BOUNDS << 8) | (FROM_PAGER << 12);
      tellWindowManager(this.x, window, '_NET_MOVERESIZE_WINDOW', [flags, ...bounds]);
    } else {
      this.x.send(Core.ConfigureWindow, window, ALL_BOUNDS, packWords(bounds));
    }
    await this.windowManagerCaughtUp(signal);
  }

  private unmaximize(window: number): void {
    this.changeState(window, STATE_CHANGE.remove, ['_NET_WM_STATE_FULLSCREEN']);
    this.changeState(window, STATE_CHANGE.remove, MAXIMIZED);
  }

  private changeState(window: number, change: number, names: string[]): void {
    const [first = 0, second = 0] = names.map((name) => this.x.atom(name));
    tellWindowManager(this.x, window, '_NET_WM_STATE', [change, first, second, FROM_PAGER]);
  }

  /** A request to move any window passes through the window manager, behind what it was asked before. */
  private async windowManagerCaughtUp(signal: AbortSignal): Promise<void> {
    let moved = false;
    const stop = this.x.on(Core.ConfigureNotify, ({ window }) => (moved ||= window === this.mailbox));
    try {
      this.x.send(Core.ConfigureWindow, this.mailbox, CONFIGURE.x, packWords([(this.mailboxX ^= 1)]));
      await this.x.until(() => moved, WINDOW_MANAGER_TIMEOUT_MS, signal);
    } finally {
      stop();
    }
  }
}
