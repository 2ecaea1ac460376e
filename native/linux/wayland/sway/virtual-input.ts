import { closeSync, writeSync } from 'node:fs';
import { center, type Point, type Rect } from '../../../contract/geometry.js';
import type { InputEvent } from '../../../contract/input.js';
import { type DeviceEvent, Devices } from '../input.js';
import { KEY_CODES } from '../keymap.js';
import type { Connection } from '../wire/connection.js';
import { Keyboard, Keyboards, Pointer, Pointers, Seat } from '../wire/protocol.js';
import { memoryFile } from '../wire/socket.js';

const XKB_TEXT = 1;
const AXIS = { y: 0, x: 1 };
const WHEEL_SOURCE = 0;
/** A notch's length, in Wayland's 256ths. */
const NOTCH = 15 * 256;
/** A place is given in these parts of a pixel. It lies just inside the pixel, however an app rounds it. */
const PARTS = 8;
const { shift, ctrl, alt, super: logo, altgr, capslock, numlock } = KEY_CODES;
const HELD_MODIFIERS = new Map([[shift, 1], [ctrl, 4], [alt, 8], [logo, 64], [altgr, 128]]); // prettier-ignore
/** sway's names for the bits of the modifier mask. */
const MODIFIER_NAMES = ['Shift', 'Lock', 'Control', 'Mod1', 'Mod2', 'Mod3', 'Mod4', 'Mod5'];
const UNUSED_MODIFIER = 1 << MODIFIER_NAMES.indexOf('Mod3');
const now = (): number => Number(process.hrtime.bigint() / 1_000_000n);
const LOCKS = new Map([[capslock, 2], [numlock, 16]]); // prettier-ignore

/** A pointer and a keyboard of our own. The person's keymap is never touched, and sway lets go of keys if we die. */
export class VirtualInput {
  private readonly devices = new Devices();
  private readonly pointer: number;
  private readonly keyboard: number;
  private readonly buttons = new Set<number>();
  private symbols = '';
  private held = 0;
  private locked = 0;
  private sentTo: Point | undefined;

  constructor(private readonly wayland: Connection) {
    const [seat, pointers, keyboards] = [wayland.bind(Seat), wayland.bind(Pointers), wayland.bind(Keyboards)];
    wayland.send(pointers, Pointers.create, [seat, (this.pointer = wayland.newId())]);
    wayland.send(keyboards, Keyboards.create, [seat, (this.keyboard = wayland.newId())]);
    this.setKeymap(this.devices.keymap.symbols());
  }

  /** Where the pointer was last sent. sway does not tell where it is. */
  position(desktop: Rect): Point {
    return this.sentTo ?? center(desktop);
  }

  modifiers(): string[] {
    return MODIFIER_NAMES.filter((_, bit) => this.held & (1 << bit));
  }

  holdsButton(): boolean {
    return this.buttons.size > 0;
  }

  /** Moves the pointer, and ends a sideways scroll that never began. */
  async touch(point: Point, desktop: Rect): Promise<void> {
    this.emit({ type: 'move', ...point }, desktop);
    this.wayland.send(this.pointer, Pointer.axisStop, [now(), AXIS.x]);
    this.wayland.send(this.pointer, Pointer.axisSource, [WHEEL_SOURCE]);
    this.wayland.send(this.pointer, Pointer.frame);
    await this.wayland.sync();
  }

  /**
   * Once the keyboard that was last used is unplugged, sway gives new apps no keymap, and Chromium crashes of that.
   * A change of modifiers makes this one the seat's.
   */
  async takeSeat(): Promise<void> {
    this.wayland.send(this.keyboard, Keyboard.modifiers, [this.held, 0, this.locked | UNUSED_MODIFIER, 0]);
    this.stateModifiers();
    await this.wayland.sync();
  }

  async send(events: InputEvent[], desktop: Rect): Promise<void> {
    const translated = this.devices.translate(events);
    const first = translated.find(({ type }) => type === 'move' || type === 'button' || type === 'notch');
    // A person may have moved the pointer away from the place that was checked.
    const presses = first?.type === 'notch' || (first?.type === 'button' && first.down);
    if (presses) translated.unshift({ type: 'move', ...this.position(desktop) });
    for (const event of translated) this.emit(event, desktop);
    await this.wayland.sync();
  }

  private emit(event: DeviceEvent, desktop: Rect): void {
    const { wayland, pointer } = this;
    const time = now();
    if (event.type === 'keymap') return this.setKeymap(event.symbols);
    if (event.type === 'key') return this.key(time, event.code, event.down);
    if (event.type === 'move') {
      const moveTo = (inset: number): void => {
        const place = [event.x - desktop.x, event.y - desktop.y].map((pixels) => Math.max(0, pixels) * PARTS + inset);
        wayland.send(pointer, Pointer.motionAbsolute, [time, ...place, desktop.width * PARTS, desktop.height * PARTS]);
      };
      // Xwayland adds the length of a jump between two of its windows to the place of entry. A second move rights that.
      moveTo(2);
      wayland.send(pointer, Pointer.frame);
      moveTo(1);
      this.sentTo = { x: event.x, y: event.y };
    } else if (event.type === 'notch') {
      wayland.send(pointer, Pointer.axisDiscrete, [time, AXIS[event.axis], event.step * NOTCH, event.step]);
      wayland.send(pointer, Pointer.axisSource, [WHEEL_SOURCE]);
    } else {
      this.buttons[event.down ? 'add' : 'delete'](event.code);
      wayland.send(pointer, Pointer.button, [time, event.code, Number(event.down)]);
    }
    wayland.send(pointer, Pointer.frame);
  }

  /** A virtual keyboard states its modifiers itself. */
  private key(time: number, code: number, down: boolean): void {
    this.wayland.send(this.keyboard, Keyboard.key, [time, code, Number(down)]);
    const modifier = HELD_MODIFIERS.get(code) ?? 0;
    this.held = down ? this.held | modifier : this.held & ~modifier;
    if (down) this.locked ^= LOCKS.get(code) ?? 0;
    if (modifier || LOCKS.has(code)) this.stateModifiers();
  }

  private stateModifiers(): void {
    this.wayland.send(this.keyboard, Keyboard.modifiers, [this.held, 0, this.locked, 0]);
  }

  private setKeymap(symbols: string): void {
    if (symbols === this.symbols) return;
    this.symbols = symbols;
    const fd = memoryFile();
    const size = writeSync(
      fd,
      `xkb_keymap { xkb_keycodes { include "evdev" }; xkb_types { include "complete" };
      xkb_compat { include "complete" }; xkb_symbols { include "pc+us+inet(evdev)" ${symbols} }; };\0`,
    );
    this.wayland.send(this.keyboard, Keyboard.keymap, [XKB_TEXT, size], fd);
    closeSync(fd);
    this.stateModifiers();
  }
}
