import type { PathStatus } from '../contract/display.js';
import { MSG, RAW, RAWINPUTDEVICE, RAWINPUTHEADER, RAWKEYBOARD, RAWMOUSE, user32 } from './api/input.tables.js';
import { kernel32 } from './api/processes.tables.js';
import { WM } from './api/windows.tables.js';
import type { Hwnd } from './hwnd.js';
import { INPUT_TAG } from './input.js';
import { createMessageWindow } from './message-window.js';

/** A thread's queue holds 10,000 messages, and a gaming mouse sends 8,000 a second. */
const DRAIN_MS = 250;
const RECENT_MS = 1000;
const RECORD_BYTES = RAWINPUTHEADER.size + RAWMOUSE.size;

function register(dwFlags: number, hwndTarget: Hwnd): boolean {
  const usages = [RAW.HID_USAGE_GENERIC_MOUSE, RAW.HID_USAGE_GENERIC_KEYBOARD];
  const devices = usages.map((usUsage) =>
    RAWINPUTDEVICE.create({ usUsagePage: RAW.HID_USAGE_PAGE_GENERIC, usUsage, dwFlags, hwndTarget }),
  );
  return user32.RegisterRawInputDevices(Buffer.concat(devices), devices.length, RAWINPUTDEVICE.size) !== 0;
}

/** On the clock of `performance`. The tick count wraps, and a program that sends input may stamp it ahead. */
const timeOf = (tick: number): number => performance.now() - Math.max(0, (kernel32.GetTickCount() - tick) | 0);
const since = (time: number): number => Math.round(performance.now() - time);

/**
 * Tells Deskhand's input from a person's, by the tag that raw input carries. Unlike a low-level hook, raw input
 * cannot slow the person's mouse while this thread is busy. Only times are kept, never keys.
 */
export class InputOrigin {
  private readonly window = createMessageWindow();
  private readonly listening = register(RAW.RIDEV_INPUTSINK, this.window.hwnd);
  private readonly timer = setInterval(() => this.drain(), DRAIN_MS).unref();
  private personTime: number | undefined;
  private lastPress: { time: number; ours: boolean } | undefined;

  personIdleMs(): number | undefined {
    this.drain();
    return this.personTime === undefined ? undefined : since(this.personTime);
  }

  lastPressInjected(): boolean | undefined {
    if (!this.listening) return undefined;
    this.drain();
    return this.lastPress !== undefined && this.lastPress.ours && since(this.lastPress.time) <= RECENT_MS;
  }

  path(): PathStatus {
    const name = 'input origin';
    if (this.listening) return { name, using: 'raw input' };
    return { name, using: 'none', fallback: 'Windows refused raw input.' };
  }

  close(): void {
    clearInterval(this.timer);
    register(RAW.RIDEV_REMOVE, 0);
    this.window.release();
  }

  private drain(): void {
    const message = MSG.create();
    while (user32.PeekMessageW(message, 0, 0, 0, RAW.PM_REMOVE)) {
      const { message: type, lParam, time } = MSG.read(message);
      if (type === WM.INPUT) this.note(lParam, timeOf(time));
      // The default window procedure frees the record.
      user32.DispatchMessageW(message);
    }
  }

  private note(handle: number, time: number): void {
    const [record, size] = [Buffer.alloc(RECORD_BYTES), Buffer.alloc(4)];
    size.writeUInt32LE(RECORD_BYTES);
    if ((user32.GetRawInputData(handle, RAW.RID_INPUT, record, size, RAWINPUTHEADER.size) | 0) <= 0) return;
    const mouse =
      RAWINPUTHEADER.read(record).dwType === RAW.RIM_TYPEMOUSE ? RAWMOUSE.read(record, RAWINPUTHEADER.size) : undefined;
    // Wine echoes each of our moves as an untagged one of no length.
    if (mouse && !mouse.usButtonFlags && !mouse.lLastX && !mouse.lLastY) return;
    const tag = mouse ? mouse.ulExtraInformation : RAWKEYBOARD.read(record, RAWINPUTHEADER.size).ExtraInformation;
    const ours = tag === INPUT_TAG;
    if (!ours) this.personTime = time;
    if (!mouse || mouse.usButtonFlags !== 0) this.lastPress = { time, ours };
  }
}
