import type { NativeWindow, WindowHandle, WindowState } from '../contract/display.js';
import { containsPoint, isEmpty, translate, type Point, type Rect } from '../contract/geometry.js';
import { dwmapi, DWMWA, GW, LWA, RECT, user32, WINDOWPLACEMENT, WS } from './api/windows.tables.js';
import { captionOf, classOf, creatorOf, extendedStyleOf, packPoint, rootOf, styleOf } from './hwnd.js';
import { threadState, topLevelWindows, toRect, windowRect, windowsAbove, type Hwnd } from './hwnd.js';
import { scaleOf, workAreaInset } from './monitors.js';
import { programName } from './processes.js';
import { isXamlPopup, kindOf } from './window-kind.js';

type Program = Pick<NativeWindow, 'pid' | 'app' | 'awaitsApp'>;

const STORE_FRAME_CLASS = 'ApplicationFrameWindow';
const STORE_CONTENT_CLASS = 'Windows.UI.Core.CoreWindow';
const TERMINAL_CLASS = 'CASCADIA_HOSTING_WINDOW_CLASS';
const GHOST_CLASS = 'Ghost';
const PSEUDO_CONSOLE_CLASS = 'PseudoConsoleWindow';
/** What Windows lays over a hung window, a console's stand-in, a menu's shadow, and the root of all windows. */
const UNLISTED_CLASSES = new Set([GHOST_CLASS, PSEUDO_CONSOLE_CLASS, 'SysShadow', '#32769']);
/** With this property, UI Automation passes over a window. The shell hides its own see-through ones so. */
const UIA_VISIBILITY = { property: 'UIA_WindowVisibilityOverridden', hidden: 2 };
const GLOW_WIDTH = 10;
const CLICK_THROUGH = WS.EX_LAYERED | WS.EX_TRANSPARENT;

/** Without the invisible resize border and the shadow. */
export function frameBounds(hwnd: Hwnd): Rect {
  const rect = RECT.create();
  const result = dwmapi.DwmGetWindowAttribute(hwnd, DWMWA.EXTENDED_FRAME_BOUNDS, rect, RECT.size);
  return result < 0 ? windowRect(hwnd) : toRect(RECT.read(rect));
}

function restoredBounds(hwnd: Hwnd): Rect {
  const placement = WINDOWPLACEMENT.create({ length: WINDOWPLACEMENT.size });
  user32.GetWindowPlacement(hwnd, placement);
  const bounds = toRect(WINDOWPLACEMENT.read(placement).rcNormalPosition);
  // Only a tool window's placement is in screen coordinates. Others count from the work area.
  if (extendedStyleOf(hwnd) & WS.EX_TOOLWINDOW) return bounds;
  const { x, y } = workAreaInset(hwnd);
  return translate(bounds, x, y);
}

/** A suspended Store app, and a window on another virtual desktop, are "visible" but cloaked. */
export function isCloaked(hwnd: Hwnd): boolean {
  const cloaked = Buffer.alloc(4);
  const result = dwmapi.DwmGetWindowAttribute(hwnd, DWMWA.CLOAKED, cloaked, cloaked.length);
  return result >= 0 && cloaked.readUInt32LE() !== 0;
}

function isFullyTransparent(hwnd: Hwnd): boolean {
  const [alpha, flags] = [Buffer.alloc(1), Buffer.alloc(4)];
  const known = user32.GetLayeredWindowAttributes(hwnd, null, alpha, flags) !== 0;
  return known && (flags.readUInt32LE() & LWA.ALPHA) !== 0 && alpha[0] === 0;
}

function stateOf(hwnd: Hwnd): WindowState {
  if (user32.IsIconic(hwnd)) return 'minimized';
  return user32.IsZoomed(hwnd) ? 'maximized' : 'normal';
}

/** Delphi and WinForms give their main windows a hidden or empty owner. */
function visibleOwner(hwnd: Hwnd): Hwnd {
  const owner = rootOf(user32.GetWindow(hwnd, GW.OWNER));
  return owner && user32.IsWindowVisible(owner) && !isEmpty(windowRect(owner)) ? owner : 0;
}

/** A classic menu or drop-down list has no owner of its own. */
function menuOwner(hwnd: Hwnd): Hwnd {
  const { hwndMenuOwner, hwndActive } = threadState(hwnd);
  const owner = [rootOf(hwndMenuOwner), hwndActive].find((one) => one && one !== hwnd && user32.IsWindowVisible(one));
  return owner ?? 0;
}

/** A Store app's frame belongs to ApplicationFrameHost; its content, absent while it is minimized, to the app. */
function storeContentPid(frame: Hwnd): number | undefined {
  const content = user32.FindWindowExW(frame, 0, STORE_CONTENT_CLASS, null);
  return content ? creatorOf(content).pid : undefined;
}

/** Each console has an unseen window, which reports the console's first process, and which its terminal owns. */
function guestsOf(terminal: Hwnd, all: readonly Hwnd[]): number[] {
  return all
    .filter((hwnd) => user32.GetWindow(hwnd, GW.OWNER) === terminal && classOf(hwnd) === PSEUDO_CONSOLE_CLASS)
    .map((hwnd) => creatorOf(hwnd).pid);
}

/** WindowFromPoint may pass over a disabled window, such as a dialog's owner, but a click ends at it. */
function rootAt(point: Point): Hwnd {
  const hit = rootOf(user32.WindowFromPoint(packPoint(point)));
  const stopsClicks = (hwnd: Hwnd): boolean =>
    user32.IsWindowVisible(hwnd) !== 0 &&
    !user32.IsWindowEnabled(hwnd) &&
    (extendedStyleOf(hwnd) & CLICK_THROUGH) === 0 &&
    !isCloaked(hwnd) &&
    containsPoint(frameBounds(hwnd), point);
  return windowsAbove(hit).find(stopsClicks) ?? hit;
}

/** Reads only what the system itself holds, so no app can delay it. */
export class WindowList {
  private excluded = new Set<Hwnd>();
  /** Looking up a program's name is the one costly step. */
  private programs = new Map<Hwnd, Program>();

  exclude(handles: WindowHandle[]): void {
    this.excluded = new Set(handles.map(Number));
    for (const hwnd of this.excluded) user32.SetPropW(hwnd, UIA_VISIBILITY.property, UIA_VISIBILITY.hidden);
  }

  list(): NativeWindow[] {
    const foreground = user32.GetForegroundWindow();
    const all = topLevelWindows();
    // The Start menu and other parts of the shell lie in bands of their own, which are not enumerated.
    if (foreground && !all.includes(foreground)) all.unshift(foreground);
    const windows = all.flatMap((hwnd) => this.describe(hwnd, foreground) ?? []);
    for (const window of windows)
      if (window.className === TERMINAL_CLASS) window.guests = guestsOf(Number(window.handle), all);
    const listed = new Set(windows.map(({ handle }) => Number(handle)));
    for (const hwnd of this.programs.keys()) if (!listed.has(hwnd)) this.programs.delete(hwnd);
    return windows;
  }

  focused(): WindowHandle | undefined {
    const foreground = user32.GetForegroundWindow();
    return this.describe(foreground, foreground)?.handle;
  }

  at(point: Point): WindowHandle | undefined {
    const hit = rootAt(point);
    // A window that is being minimized counts as such before it has left its place.
    const passed = this.excluded.has(hit) || classOf(hit) === GHOST_CLASS || user32.IsIconic(hit);
    if (!passed) return this.describe(hit, 0)?.handle;
    const shown = this.list().filter(({ state, kind }) => state !== 'minimized' && kind !== 'tooltip');
    return shown.find(({ frame }) => containsPoint(frame, point))?.handle;
  }

  private describe(hwnd: Hwnd, foreground: Hwnd): NativeWindow | undefined {
    if (!user32.IsWindowVisible(hwnd) || this.excluded.has(hwnd) || isCloaked(hwnd)) return undefined;
    const className = classOf(hwnd);
    const state = stateOf(hwnd);
    const bounds = state === 'minimized' ? restoredBounds(hwnd) : frameBounds(hwnd);
    // A window that has just closed has no class.
    if (className === '' || UNLISTED_CLASSES.has(className) || isEmpty(bounds)) return undefined;

    const extendedStyle = extendedStyleOf(hwnd);
    const focused = hwnd === foreground;
    let owner = visibleOwner(hwnd);
    const kind = kindOf({ className, style: styleOf(hwnd), extendedStyle, owned: owner !== 0, foreground: focused });
    // Graphics drivers and meeting apps keep see-through windows over the whole screen.
    if ((extendedStyle & CLICK_THROUGH) === CLICK_THROUGH && !(kind === 'tooltip' && owner)) return undefined;
    if (extendedStyle & WS.EX_LAYERED && isFullyTransparent(hwnd)) return undefined;
    // Office and Visual Studio draw their window's glow in thin owned windows, which look like menus.
    if (kind === 'menu' && Math.min(bounds.width, bounds.height) <= GLOW_WIDTH * scaleOf(hwnd)) return undefined;
    if (kind === 'menu') owner ||= menuOwner(hwnd);
    return {
      handle: String(hwnd),
      ...this.programOf(hwnd, className),
      className,
      title: captionOf(hwnd),
      kind,
      state,
      bounds,
      frame: bounds,
      ...(owner ? { owner: String(owner) } : {}),
      modal: kind === 'dialog' && owner !== 0 && !user32.IsWindowEnabled(owner),
      focused,
      ...(isXamlPopup(className) && { mayBeTooltip: true }),
    };
  }

  private programOf(hwnd: Hwnd, className: string): Program {
    const known = this.programs.get(hwnd);
    const isFrame = className === STORE_FRAME_CLASS;
    const hosted = isFrame ? (storeContentPid(hwnd) ?? (known?.awaitsApp ? undefined : known?.pid)) : undefined;
    const pid = hosted ?? creatorOf(hwnd).pid;
    const app = known?.pid === pid ? known.app : programName(pid);
    const program = { pid, app, ...(isFrame && hosted === undefined && { awaitsApp: true }) };
    this.programs.set(hwnd, program);
    return program;
  }
}
