import { DesktopError } from '../../contract/errors.js';
import type { Devices } from './devices.js';
import { keyRecord, readKeymap, type Keymap } from './keymap.js';
import type { Responsiveness } from './responsiveness.js';
import type { ListedWindow } from './window-list.js';
import type { Windows } from './windows.js';
import type { Connection } from './xcb/connection.js';

/** A key, with its record in the keymap before and during the loan. */
export interface Loan {
  keycode: number;
  original: Uint8Array;
  lent: Uint8Array;
}

const GIVE_BACK_TIMEOUT_MS = 2000;
/** After this long, the keys that a stalled app has not read lose their meaning. */
const READ_TIMEOUT_MS = 20_000;

/**
 * Keys lent to characters that the layout lacks. An app looks a key up when it gets round to the event,
 * in the keymap as it is by then, so a key keeps its meaning until the apps that were sent it have caught up.
 */
export class BorrowedKeys {
  private readonly loans = new Map<number, Loan>();
  private readonly readers = new Map<number, ListedWindow>();
  /** Counts uses, so that a wait which began before the last one gives nothing back. */
  private uses = 0;
  /** The count when an app was last found stalled. */
  private stalledAt: number | undefined;

  constructor(
    private readonly x: Connection,
    private readonly desktop: { devices: Devices; windows: Windows; responsiveness: Responsiveness },
    private readonly onChange: (loans: Loan[]) => void,
  ) {}

  get any(): boolean {
    return this.loans.size > 0;
  }

  has(keycode: number): boolean {
    return this.loans.has(keycode);
  }

  /** Call it before sending a borrowed key: the window that has the focus then may be slow to read it. */
  noteUse(): void {
    this.countUse();
    this.addReader();
  }

  /** The keys that can be given a new meaning, once those sent so far have been read. `held` ones are down. */
  async available(held: number[], signal: AbortSignal): Promise<number[]> {
    this.countUse();
    if (!(await this.read(READ_TIMEOUT_MS, signal))) {
      throw new DesktopError('app_hung', 'The app has stopped reading keys, so only part of the input was sent.');
    }
    const keycodes = new Set([...readKeymap(this.x).spareKeycodes(), ...this.loans.keys()]);
    const free = [...keycodes].filter((keycode) => !held.includes(keycode));
    if (free.length > 0) return free;
    throw new DesktopError(
      'unsupported',
      'The keymap has no spare key for a character that it lacks. Paste it instead.',
    );
  }

  /** Gives each key these keysyms. */
  lend(keysymsOfKey: Map<number, number[]>): void {
    const keymap = readKeymap(this.x);
    const loans = [...keysymsOfKey].map(([keycode, keysyms]) => ({
      keycode,
      original: this.loans.get(keycode)?.original ?? Uint8Array.from(keymap.recordOf(keycode)),
      lent: keyRecord(keysyms),
    }));
    // A successor may find a key in either state.
    this.onChange([...this.loans.values(), ...loans]);
    for (const loan of loans) this.loans.set(loan.keycode, loan);
    this.write(keymap, new Map(loans.map(({ keycode, lent }) => [keycode, lent])));
    this.noteUse();
  }

  /** Gives the keys back once they have been read. For a stalled app, that happens after this has returned. */
  async giveBackWhenRead(): Promise<void> {
    const uses = this.uses;
    if (this.stalledAt === uses) return;
    const giveBack = (): void => void (uses === this.uses && this.giveBack());
    if (await this.read(GIVE_BACK_TIMEOUT_MS)) return giveBack();
    this.stalledAt = uses;
    // This fails only when the connection has ended, which is reported by itself.
    this.read(READ_TIMEOUT_MS)
      .then(giveBack)
      .catch(() => undefined);
  }

  /** Leaves alone a key that someone has mapped since, as a change of layout does. */
  giveBack(loans: Loan[] = [...this.loans.values()]): void {
    if (loans.length === 0) return;
    const keymap = readKeymap(this.x);
    const ours = loans.filter(({ keycode, lent }) => keymap.recordOf(keycode).equals(lent));
    if (ours.length > 0) this.write(keymap, new Map(ours.map(({ keycode, original }) => [keycode, original])));
    this.loans.clear();
    this.readers.clear();
    this.onChange([]);
  }

  private countUse(): void {
    if (this.stalledAt === this.uses++) {
      // A stalled app must not keep the keys from every other one.
      const focused = this.desktop.windows.focused()?.facts.id;
      for (const id of this.readers.keys()) if (id !== focused) this.readers.delete(id);
    }
  }

  private addReader(): void {
    const focused = this.desktop.windows.focused();
    if (focused) this.readers.set(focused.facts.id, focused);
  }

  private async read(timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
    if (this.readers.size === 0) return true;
    const uses = this.uses;
    // A key such as Enter may have moved the focus before the later ones arrived.
    this.addReader();
    const waits = [...this.readers.values()].map((reader) =>
      this.desktop.responsiveness.caughtUp(reader, timeoutMs, signal),
    );
    const read = (await Promise.all(waits)).every(Boolean);
    if (read && uses === this.uses) this.readers.clear();
    return read;
  }

  /** Naming the two devices keeps the change from the keymaps of the person's own keyboards. */
  private write(keymap: Keymap, changes: Map<number, Uint8Array>): void {
    const test = this.desktop.devices.testKeyboardOf(keymap.device);
    keymap.write(this.x, test === undefined ? [keymap.device] : [test, keymap.device], changes);
  }
}
