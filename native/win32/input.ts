import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { DesktopError } from '../contract/errors.js';
import { containsPoint, type Point } from '../contract/geometry.js';
import type { Button, InputEvent, Key } from '../contract/input.js';
import { INPUT, KEYBOARD_INPUT, KEYEVENTF, MAPVK, MOUSE, MOUSE_INPUT } from './api/input.tables.js';
import { MOUSEEVENTF, user32, VK } from './api/input.tables.js';
import { POINT, SM, user32 as windowing } from './api/windows.tables.js';
import { classOf, creatorOf, threadState, type Hwnd } from './hwnd.js';
import { strokesForKey, strokesForText, type KeyboardState, type Stroke } from './keyboard.js';
import { answers } from './messages.js';
import { NOTEPAD_TEXT_CLASS } from './window-kind.js';
import { listMonitors, virtualDesktop } from './monitors.js';
import { sessionObstacle } from './obstacles.js';

/** On every event that Deskhand sends: "DESK". Raw input keeps only 32 bits of it. */
export const INPUT_TAG = 0x4445534b;

const ABSOLUTE_RANGE = 65_536;
/** Between pieces of this size, typing can be cancelled. */
const CHARACTERS_AT_ONCE = 32;
/** Windows 11's Notepad repeats and drops Unicode characters that come faster. */
const NOTEPAD_PACE_MS = 20;
const DEAD_KEY_BIT = 0x8000_0000;
const SHORTCUT_KEYS = [VK.LCONTROL, VK.LMENU, VK.LWIN];

const BUTTON_EVENTS: Record<Button, { down: number; up: number; data: number; vk: number }> = {
  left: { down: MOUSEEVENTF.LEFTDOWN, up: MOUSEEVENTF.LEFTUP, data: 0, vk: VK.LBUTTON },
  right: { down: MOUSEEVENTF.RIGHTDOWN, up: MOUSEEVENTF.RIGHTUP, data: 0, vk: VK.RBUTTON },
  middle: { down: MOUSEEVENTF.MIDDLEDOWN, up: MOUSEEVENTF.MIDDLEUP, data: 0, vk: VK.MBUTTON },
  back: { down: MOUSEEVENTF.XDOWN, up: MOUSEEVENTF.XUP, data: MOUSE.XBUTTON1, vk: VK.XBUTTON1 },
  forward: { down: MOUSEEVENTF.XDOWN, up: MOUSEEVENTF.XUP, data: MOUSE.XBUTTON2, vk: VK.XBUTTON2 },
};
const SWAPPED: Partial<Record<Button, Button>> = { left: 'right', right: 'left' };

function mouseEvent(dwFlags: number, fields: { dx?: number; dy?: number; mouseData?: number } = {}): Buffer {
  return MOUSE_INPUT.create({ type: INPUT.MOUSE, mi: { ...fields, dwFlags, dwExtraInfo: INPUT_TAG } });
}

function keyEvent(stroke: Stroke, down: boolean, layout: number): Buffer {
  const direction = down ? 0 : KEYEVENTF.KEYUP;
  const key =
    'unit' in stroke
      ? { wScan: stroke.unit, dwFlags: direction | KEYEVENTF.UNICODE }
      : {
          wVk: stroke.vk,
          // Browsers, games and remote desktops go by the scan code.
          wScan: user32.MapVirtualKeyExW(stroke.vk, MAPVK.VK_TO_VSC, layout),
          dwFlags: direction | (stroke.extended ? KEYEVENTF.EXTENDEDKEY : 0),
        };
  return KEYBOARD_INPUT.create({ type: INPUT.KEYBOARD, ki: { ...key, dwExtraInfo: INPUT_TAG } });
}

function inject(events: Buffer[]): void {
  if (events.length === 0) return;
  const taken = user32.SendInput(events.length, Buffer.concat(events), MOUSE_INPUT.size);
  if (taken === events.length) return;
  if (taken > 0)
    throw new DesktopError('unknown_outcome', `Windows took only ${taken} of ${events.length} input events.`);
  throw new DesktopError('denied', sessionObstacle() ?? 'Windows refused the input: another program is blocking it.');
}

/** Does nothing but make this process the source of the last input. */
export function sendEmptyInput(): void {
  user32.SendInput(1, mouseEvent(0), MOUSE_INPUT.size);
}

/** Aims at the middle of the pixel, which Windows' rounding cannot push into the next. */
export function toAbsolute(position: number, origin: number, length: number): number {
  return Math.floor(((position - origin + 0.5) * ABSOLUTE_RANGE) / length);
}

export function pointerPosition(): Point {
  const point = POINT.create();
  if (user32.GetCursorPos(point)) return POINT.read(point);
  throw new DesktopError('denied', sessionObstacle() ?? 'Windows will not say where the pointer is.');
}

/** False when no monitor shows that point. */
function move({ x, y }: Point): boolean {
  const desktop = virtualDesktop();
  const position = { dx: toAbsolute(x, desktop.x, desktop.width), dy: toAbsolute(y, desktop.y, desktop.height) };
  inject([mouseEvent(MOUSEEVENTF.MOVE | MOUSEEVENTF.ABSOLUTE | MOUSEEVENTF.VIRTUALDESK, position)]);
  const arrived = (): boolean => {
    const now = pointerPosition();
    return now.x === x && now.y === y;
  };
  // Absolute moves can land askew across monitors of different scales.
  if (arrived() || (user32.SetCursorPos(x, y) && arrived())) return true;
  // A glide may cross a gap between monitors, where the pointer cannot be.
  if (!listMonitors().some(({ bounds }) => containsPoint(bounds, { x, y }))) return false;
  throw new DesktopError('busy', `The pointer would not go to ${x},${y}: a person or an app is holding it.`);
}

const isDown = (vk: number): boolean => user32.GetAsyncKeyState(vk) < 0;

function focusedControl(): Hwnd {
  const foreground = windowing.GetForegroundWindow();
  return threadState(foreground).hwndFocus || foreground;
}

/** Each thread has a layout of its own, and a Store app's focus lies in another thread than its frame. */
const foregroundLayout = (): number => user32.GetKeyboardLayout(creatorOf(focusedControl()).thread);

/** Gives Notepad time for a character. A person may take the keyboard meanwhile. */
async function pace(control: Hwnd): Promise<void> {
  await answers(control);
  await sleep(NOTEPAD_PACE_MS);
  if (focusedControl() !== control)
    throw new DesktopError('focus_lost', 'The focus moved, so only a part of the text was typed. Read it first.');
}

export class Input {
  /** What went down for each key that is held. The layout may change before it is let go. */
  private readonly keys = new Map<Key, Stroke[]>();
  private readonly buttons = new Set<Button>();

  async send(events: InputEvent[], signal: AbortSignal): Promise<void> {
    let astray = false;
    for (const event of events) {
      if (astray && (event.type === 'wheel' || (event.type === 'button' && event.down))) {
        throw new DesktopError('invalid_argument', 'That point lies on no monitor.');
      }
      if (event.type === 'move') astray = !move(event);
      else if (event.type === 'button') this.button(event.button, event.down);
      else if (event.type === 'wheel') this.wheel(event.dx, event.dy);
      else if (event.type === 'key') this.key(event.key, event.down);
      else await this.type(event.text, signal);
    }
  }

  private button(button: Button, down: boolean): void {
    // SendInput presses the physical buttons, which a left-handed person has swapped.
    const events = BUTTON_EVENTS[(windowing.GetSystemMetrics(SM.SWAPBUTTON) ? SWAPPED[button] : undefined) ?? button];
    if (down) this.buttons.add(button);
    // A right button that goes up without having gone down opens a context menu.
    else if (!this.buttons.delete(button) && !isDown(events.vk)) return;
    inject([mouseEvent(down ? events.down : events.up, { mouseData: events.data })]);
  }

  /** An event for each notch, since many apps count events and ignore their size. */
  private wheel(dx: number, dy: number): void {
    const notches = (flag: number, count: number): Buffer[] =>
      Array.from({ length: Math.abs(count) }, () =>
        mouseEvent(flag, { mouseData: Math.sign(count) * MOUSE.WHEEL_DELTA }),
      );
    inject([...notches(MOUSEEVENTF.WHEEL, -dy), ...notches(MOUSEEVENTF.HWHEEL, dx)]);
  }

  private key(key: Key, down: boolean): void {
    const layout = foregroundLayout();
    const pressed = this.keys.get(key);
    this.keys.delete(key);
    const held = new Set([...this.keys.values()].flat().flatMap((stroke) => ('vk' in stroke ? stroke.vk : [])));
    const state: KeyboardState = {
      scan: (unit) => user32.VkKeyScanExW(unit, layout),
      isDead: (vk) => (user32.MapVirtualKeyExW(vk, MAPVK.VK_TO_CHAR, layout) & DEAD_KEY_BIT) !== 0,
      capsLock: (user32.GetKeyState(VK.CAPITAL) & 1) !== 0,
      shortcut: SHORTCUT_KEYS.some((vk) => held.has(vk)),
    };
    const strokes = pressed ?? strokesForKey(key, state);
    if (down) {
      this.keys.set(key, strokes);
      return inject(strokes.map((stroke) => keyEvent(stroke, true, layout)));
    }
    // An earlier broker may have pressed it. A character that was never sent has nothing to let go.
    const due = strokes.filter((stroke) => ('vk' in stroke ? !held.has(stroke.vk) : pressed));
    inject(due.reverse().map((stroke) => keyEvent(stroke, false, layout)));
  }

  private async type(text: string, signal: AbortSignal): Promise<void> {
    const layout = foregroundLayout();
    const characters = strokesForText(text);
    const control = focusedControl();
    const isPaced = classOf(control) === NOTEPAD_TEXT_CLASS;
    const atOnce = isPaced ? 1 : CHARACTERS_AT_ONCE;
    for (let start = 0; start < characters.length; start += atOnce) {
      if (isPaced) await pace(control);
      else if (start > 0) await nextTurn();
      signal.throwIfAborted();
      const strokes = characters.slice(start, start + atOnce).flat();
      inject(strokes.flatMap((stroke) => [keyEvent(stroke, true, layout), keyEvent(stroke, false, layout)]));
    }
  }
}
