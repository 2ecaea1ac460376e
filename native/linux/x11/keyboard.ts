import { setImmediate as nextTurn } from 'node:timers/promises';
import { DesktopError } from '../../contract/errors.js';
import { isNamedKey, type Key } from '../../contract/input.js';
import { BorrowedKeys, type Loan } from './borrowed-keys.js';
import { CAPS_LOCK, CORE_KEYBOARD, fakeKey, readKeymap, type Keymap, type Stroke } from './keymap.js';
import { keysymOfCharacter, keysymOfName } from './keysyms.js';
import type { Connection } from './xcb/connection.js';
import { Core, Xkb } from './xcb/protocol.js';

/** What a successor must put right if this broker dies. */
export interface KeyboardChanges {
  loans: Loan[];
  capsLockLifted: boolean;
}

const XKB_VERSION = [1, 0];
/** Fewer than fill xcb's buffer, so that no write ends between a key's press and its release. */
const CHARACTERS_PER_WRITE = 64;
/** Control characters but for tab and line ends, and halves of surrogate pairs. */
const UNTYPABLE = /(?![\t\n\r])[\p{Cc}\p{Cs}]/u;

export function assertTypable(text: string): void {
  const found = UNTYPABLE.exec(text)?.[0];
  if (found === undefined) return;
  const name = `U+${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
  throw new DesktopError('invalid_argument', `No key types the character ${name}.`);
}

export function assertKey(key: Key): void {
  if (isNamedKey(key)) return;
  if ([...key].length !== 1) throw new DesktopError('invalid_argument', `There is no key ${JSON.stringify(key)}.`);
  assertTypable(key);
}

/** Presses keys and types text by keysym, whatever the layout. */
export class Keyboard {
  private readonly borrowed: BorrowedKeys;
  private readonly held = new Map<Key, Stroke>();
  private changes: KeyboardChanges | undefined;
  private keymap: Keymap | undefined;

  constructor(
    private readonly x: Connection,
    desktop: ConstructorParameters<typeof BorrowedKeys>[1],
    private readonly remember: (changes: KeyboardChanges) => void,
  ) {
    x.enable(Xkb.UseExtension, XKB_VERSION);
    this.borrowed = new BorrowedKeys(x, desktop, (loans) => this.record({ loans }));
  }

  async press(key: Key, signal: AbortSignal): Promise<void> {
    const { strokes, capsLock } = this.layout();
    const stroke = this.held.get(key) ?? strokeFor(key, strokes) ?? (await this.borrowFor(key, strokes, signal));
    if (this.borrowed.has(stroke.keycode)) this.borrowed.noteUse();
    this.held.set(key, stroke);
    await this.withoutCapsLock(capsLock && !isNamedKey(key), async () => {
      for (const keycode of [...stroke.modifiers, stroke.keycode]) fakeKey(this.x, keycode, true);
    });
  }

  release(key: Key): void {
    const stroke = this.held.get(key) ?? strokeFor(key, this.layout().strokes);
    this.held.delete(key);
    if (!stroke) return;
    const stillHeld = this.heldKeycodes();
    fakeKey(this.x, stroke.keycode, false);
    for (const keycode of stroke.modifiers) if (!stillHeld.includes(keycode)) fakeKey(this.x, keycode, false);
  }

  async type(text: string, signal: AbortSignal): Promise<void> {
    const keysyms = Array.from(text.replaceAll('\r\n', '\n'), keysymOfCharacter);
    const { strokes, capsLock } = this.layout();
    // Keys on loan from before are about to get other meanings.
    const own = new Map([...strokes].filter(([, { keycode }]) => !this.borrowed.has(keycode)));
    await this.withoutCapsLock(capsLock, async () => {
      let lent = new Map<number, Stroke>();
      for (const [index, keysym] of keysyms.entries()) {
        if (!own.has(keysym) && !lent.has(keysym)) lent = await this.borrowForText(keysyms, index, own, signal);
        this.tap(own.get(keysym) ?? lent.get(keysym)!);
        if ((index + 1) % CHARACTERS_PER_WRITE === 0) {
          this.x.sync();
          await nextTurn();
          signal.throwIfAborted();
        }
      }
    });
  }

  /** Puts the keymap back, unless a borrowed key is down. */
  async finish(): Promise<void> {
    if (!this.borrowed.any || this.heldKeycodes().some((keycode) => this.borrowed.has(keycode))) return;
    await this.borrowed.giveBackWhenRead();
  }

  recover({ loans, capsLockLifted }: KeyboardChanges): void {
    // The server drops what a dead client had queued, which may be a key's release. Real keyboards are not affected.
    const down = this.x.call(Core.QueryKeymap)!.down;
    for (let keycode = 0; keycode < down.length * 8; keycode++) {
      if (down[keycode >> 3]! & (1 << (keycode & 7))) fakeKey(this.x, keycode, false);
    }
    if (capsLockLifted) this.setCapsLock(true);
    this.borrowed.giveBack(loans);
    this.x.sync();
    this.record({ capsLockLifted: false });
  }

  close(): void {
    for (const key of this.held.keys()) this.release(key);
    if (this.changes?.capsLockLifted) this.setCapsLock(true);
    this.borrowed.giveBack();
  }

  private layout(): { strokes: Map<number, Stroke>; capsLock: boolean } {
    if (!this.changes) this.record({});
    this.keymap = readKeymap(this.x, this.keymap);
    const { group, lockedModifiers } = this.x.call(Xkb.GetState, CORE_KEYBOARD)!;
    const strokes = this.keymap.strokes(group, lockedModifiers & ~CAPS_LOCK);
    return { strokes, capsLock: (lockedModifiers & CAPS_LOCK) !== 0 };
  }

  private heldKeycodes(): number[] {
    return [...this.held.values()].flatMap(({ keycode, modifiers }) => [keycode, ...modifiers]);
  }

  private tap({ keycode, modifiers }: Stroke): void {
    const added = modifiers.filter((modifier) => !this.heldKeycodes().includes(modifier));
    for (const key of [...added, keycode]) fakeKey(this.x, key, true);
    for (const key of [keycode, ...added]) fakeKey(this.x, key, false);
  }

  /**
   * A letter gets both its cases, so that shortcuts with Shift work, and its key on a US keyboard, because
   * browsers and Electron apps know shortcuts by the key's place.
   */
  private async borrowFor(key: Key, strokes: Map<number, Stroke>, signal: AbortSignal): Promise<Stroke> {
    const held = this.heldKeycodes();
    const usKeycode = isNamedKey(key) ? undefined : this.keymap?.usKeycodeOf(key.toLowerCase());
    // Keys sent earlier may still be waiting to be read by what that key means now.
    if (usKeycode !== undefined) this.borrowed.noteUse();
    const [spare] = (await this.borrowed.available(held, signal)) as [number];
    const keycode = usKeycode === undefined || held.includes(usKeycode) ? spare : usKeycode;
    const shift = shiftOf(strokes);
    const cases = [key.toLowerCase(), key.toUpperCase()];
    const isLetter =
      shift.length > 0 && cases[0] !== cases[1] && cases.includes(key) && cases.every((one) => one.length === 1);
    this.borrowed.lend(new Map([[keycode, isLetter ? cases.map(keysymOfCharacter) : [keysymOf(key)]]]));
    return { keycode, modifiers: isLetter && key === cases[1] ? shift : [] };
  }

  /** Lends every spare key to the next characters that need one: two to a key, the second with Shift. */
  private async borrowForText(
    keysyms: number[],
    start: number,
    own: Map<number, Stroke>,
    signal: AbortSignal,
  ): Promise<Map<number, Stroke>> {
    const keycodes = await this.borrowed.available(this.heldKeycodes(), signal);
    const shift = shiftOf(own);
    const slots = (shift.length > 0 ? [[], shift] : [[]]).flatMap((modifiers) =>
      keycodes.map((keycode) => ({ keycode, modifiers })),
    );
    const lent = new Map<number, Stroke>();
    const loans = new Map<number, number[]>();
    for (let index = start; index < keysyms.length && lent.size < slots.length; index++) {
      const keysym = keysyms[index]!;
      if (own.has(keysym) || lent.has(keysym)) continue;
      const slot = slots[lent.size]!;
      lent.set(keysym, slot);
      loans.set(slot.keycode, [...(loans.get(slot.keycode) ?? []), keysym]);
    }
    this.borrowed.lend(loans);
    return lent;
  }

  /** Each key event carries the modifiers of its moment, so the lock can come back before the app has read it. */
  private async withoutCapsLock(lift: boolean, send: () => Promise<void>): Promise<void> {
    if (!lift) return send();
    this.record({ capsLockLifted: true });
    this.setCapsLock(false);
    try {
      await send();
    } finally {
      this.setCapsLock(true);
      this.x.sync();
      this.record({ capsLockLifted: false });
    }
  }

  private setCapsLock(on: boolean): void {
    this.x.send(Xkb.LatchLockState, CORE_KEYBOARD, CAPS_LOCK, on ? CAPS_LOCK : 0);
  }

  private record(change: Partial<KeyboardChanges>): void {
    this.changes = { loans: [], capsLockLifted: false, ...this.changes, ...change };
    this.remember(this.changes);
  }
}

function keysymOf(key: Key): number {
  return isNamedKey(key) ? keysymOfName(key) : keysymOfCharacter(key);
}

/** A named key that takes a modifier to reach would arrive as another shortcut. */
function strokeFor(key: Key, strokes: Map<number, Stroke>): Stroke | undefined {
  const stroke = strokes.get(keysymOf(key));
  return isNamedKey(key) && stroke?.modifiers.length ? undefined : stroke;
}

function shiftOf(strokes: Map<number, Stroke>): number[] {
  const stroke = strokeFor('shift', strokes);
  return stroke ? [stroke.keycode] : [];
}
