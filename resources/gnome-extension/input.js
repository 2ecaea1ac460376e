import Clutter from 'gi://Clutter';
import GLib from 'gi://GLib';
import { sleep } from './calls.js';

const LAYOUT = 'deskhand';
/** The person's layout comes back this long after the last key, since an Xwayland app looks a key up late. */
const LINGER_MS = 400;
const HANDLED_MS = 250;
const OWNER_ONLY = 0o700;
/** Clutter's numbers for the kernel's buttons. */
const BUTTONS = { 0x110: 1, 0x111: 3, 0x112: 2, 0x113: 8, 0x114: 9 };
const { UP, DOWN, LEFT, RIGHT } = Clutter.ScrollDirection;
const DIRECTIONS = { x: [LEFT, RIGHT], y: [UP, DOWN] };

/** Mutter drops a character that the layout lacks, so Deskhand's own layout stands in while such keys are sent. */
export class Input {
  constructor({ keyboards }) {
    this.keyboards = keyboards.getKeyboardManager();
    this.seat = Clutter.get_default_backend().get_default_seat();
    this.pointer = this.seat.create_virtual_device(Clutter.InputDeviceType.POINTER_DEVICE);
    this.keyboard = this.seat.create_virtual_device(Clutter.InputDeviceType.KEYBOARD_DEVICE);
    this.held = new Map();
    this.symbols = null;
    this.unhandled = null;
    this.turn = 0;
  }

  async send(events) {
    const turn = ++this.turn;
    for (const event of events) {
      if (event.type === 'keymap') await this.useKeymap(event);
      else this.emit(event);
    }
    await this.handled();
    if (this.symbols === null) return;
    sleep(LINGER_MS).then(() => turn === this.turn && !this.holdsKey() && this.restoreKeymap());
  }

  async close() {
    await this.send([...this.held.values()].reverse().map((event) => ({ ...event, down: false })));
    this.restoreKeymap();
    for (const device of [this.pointer, this.keyboard]) device.run_dispose();
  }

  emit(event) {
    const time = GLib.get_monotonic_time();
    if (event.type === 'move') {
      this.movedTo = event;
      return this.pointer.notify_absolute_motion(time, event.x, event.y);
    }
    if (event.type === 'notch') {
      const direction = DIRECTIONS[event.axis][Number(event.step > 0)];
      return this.pointer.notify_discrete_scroll(time, direction, Clutter.ScrollSource.WHEEL);
    }
    const { type, code, down } = event;
    if (down === this.held.has(code)) return;
    if (down) this.held.set(code, event);
    else this.held.delete(code);
    if (down) this.unhandled = Math.floor(time / 1000) >>> 0;
    if (type === 'key') this.keyboard.notify_key(time, code, Number(down));
    else this.pointer.notify_button(time, BUTTONS[code], Number(down));
  }

  /** Events go through Mutter's input thread. The time of the last press that has reached a window shows how far. */
  async handled() {
    const [time, place] = [this.unhandled, this.movedTo];
    this.unhandled = this.movedTo = null;
    const pressed = () => time === null || !global.display.focus_window || global.display.get_last_user_time() >= time;
    const moved = () => !place || Math.hypot(global.get_pointer()[0] - place.x, global.get_pointer()[1] - place.y) < 2;
    for (const end = Date.now() + HANDLED_MS; !(pressed() && moved()) && Date.now() < end;) await sleep(1);
  }

  holdsKey() {
    return [...this.held.values()].some(({ type }) => type === 'key');
  }

  isUsKeyboard() {
    const { _current: source, _xkbOptions: options = [] } = this.keyboards;
    const remaps = options.some((option) => !option.startsWith('grp'));
    return source?.id === 'us' && !remaps && !this.seat.get_keymap().get_caps_lock_state();
  }

  async useKeymap({ symbols, plain }) {
    if (symbols === this.symbols || (plain && (this.symbols !== null || this.isUsKeyboard()))) return;
    await this.handled();
    // A new keymap starts with no modifier down.
    const keys = [...this.held.values()].filter(({ type }) => type === 'key');
    for (const event of keys) this.emit({ ...event, down: false });
    const folder = `${GLib.get_user_config_dir()}/xkb/symbols`;
    GLib.mkdir_with_parents(folder, OWNER_ONLY);
    const text = `default xkb_symbols "basic" { include "us" ${symbols} };\n`;
    GLib.file_set_contents_full(`${folder}/${LAYOUT}`, text, GLib.FileSetContentsFlags.NONE, 0o600);
    // From GNOME 46 on there is a fourth argument, the keyboard's model.
    global.backend.set_keymap(...[LAYOUT, '', '', 'pc105'].slice(0, global.backend.set_keymap.length));
    global.backend.lock_layout_group(0);
    // The file names the characters that were typed.
    GLib.unlink(`${folder}/${LAYOUT}`);
    this.symbols = symbols;
    for (const event of keys) this.emit(event);
  }

  restoreKeymap() {
    if (this.symbols === null) return;
    this.symbols = null;
    // The Shell skips a keymap that it believes to be in place.
    this.keyboards._currentKeymap = null;
    this.keyboards.reapply();
  }
}
