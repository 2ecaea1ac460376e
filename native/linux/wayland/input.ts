import type { Point } from '../../contract/geometry.js';
import type { Button, InputEvent, Key } from '../../contract/input.js';
import { assertKey, assertTypable } from '../x11/keyboard.js';
import { isOnUsKeyboard, Keymap, type Stroke } from './keymap.js';

/** The kernel's codes. */
export const BUTTON_CODES: Record<Button, number> = {
  left: 0x110,
  right: 0x111,
  middle: 0x112,
  back: 0x113,
  forward: 0x114,
};

/** Input as a device gives it. */
export type DeviceEvent =
  | ({ type: 'move' } & Point)
  | { type: 'button' | 'key'; code: number; down: boolean }
  | { type: 'notch'; axis: 'x' | 'y'; step: 1 | -1 }
  /** What the keys that follow mean. `plain` when a US keyboard would do as well. */
  | { type: 'keymap'; symbols: string; plain: boolean };

/** Turns the contract's events into a device's. */
export class Devices {
  readonly keymap = new Keymap();
  private readonly held = new Map<Key, Stroke>();
  private symbols = { revision: -1, text: '' };

  /** Bad events are refused before any is translated. */
  translate(events: InputEvent[]): DeviceEvent[] {
    for (const event of events) {
      if (event.type === 'text') assertTypable(event.text);
      if (event.type === 'key') assertKey(event.key);
    }
    return events.flatMap((event): DeviceEvent[] => {
      if (event.type === 'move') return [event];
      if (event.type === 'button') return [{ type: 'button', code: BUTTON_CODES[event.button], down: event.down }];
      if (event.type === 'wheel') return [...notches('y', event.dy), ...notches('x', event.dx)];
      if (event.type === 'text') return this.type([...event.text.replaceAll('\r\n', '\n')]);
      if (!event.down) return this.release(event.key);
      this.keymap.admit([event.key], this.held.keys());
      return [this.keymapFor([event.key]), ...this.press(event.key)];
    });
  }

  private type(characters: string[]): DeviceEvent[] {
    const runs: DeviceEvent[][] = [];
    while (characters.length > 0) {
      const run = characters.splice(0, this.keymap.admit(characters, this.held.keys()));
      runs.push([this.keymapFor(run), ...run.flatMap((key) => [...this.press(key), ...this.release(key)])]);
    }
    return runs.flat();
  }

  private keymapFor(keys: Key[]): DeviceEvent {
    const { revision } = this.keymap;
    if (this.symbols.revision !== revision) this.symbols = { revision, text: this.keymap.symbols() };
    return { type: 'keymap', symbols: this.symbols.text, plain: keys.every(isOnUsKeyboard) };
  }

  private press(key: Key): DeviceEvent[] {
    const stroke = this.keymap.strokeOf(key)!;
    const fresh = stroke.filter((code) => !this.isDown(code));
    this.held.set(key, stroke);
    return fresh.map((code) => ({ type: 'key', code, down: true }));
  }

  private release(key: Key): DeviceEvent[] {
    const stroke = this.held.get(key) ?? [];
    this.held.delete(key);
    return stroke.toReversed().flatMap((code) => (this.isDown(code) ? [] : { type: 'key', code, down: false }));
  }

  private isDown(code: number): boolean {
    return [...this.held.values()].some((stroke) => stroke.includes(code));
  }
}

/** Where the events end in the release of a chord, its last key goes up last. */
export function withModifiersUpFirst(events: DeviceEvent[]): DeviceEvent[] {
  const at = events.findLastIndex((event) => event.type !== 'key' || event.down) + 1;
  return [...events.slice(0, at), ...events.slice(at).reverse()];
}

function notches(axis: 'x' | 'y', amount: number): DeviceEvent[] {
  return Array.from({ length: Math.round(Math.abs(amount)) }, () => ({
    type: 'notch',
    axis,
    step: amount < 0 ? -1 : 1,
  }));
}
