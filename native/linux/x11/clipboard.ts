import type { ClipboardContent, SavedClipboard } from '../../contract/display.js';
import { DesktopError } from '../../contract/errors.js';
import { bequeath } from './clipboard-heir.js';
import { SelectionOwner, type Offer } from './selection-owner.js';
import { MAX_CLIPBOARD_BYTES, readSelection, tooLarge } from './selection-reader.js';
import type { Connection } from './xcb/connection.js';
import { ownerOf, type Value } from './xcb/properties.js';
import { NONE } from './xcb/protocol.js';
import { words } from './xcb/wire.js';

/** Best first. */
const TEXT_TARGETS = ['UTF8_STRING', 'text/plain;charset=utf-8', 'STRING', 'TEXT', 'text/plain'];
const IMAGE_TARGETS = ['image/png', 'image/jpeg'];
/** Targets that are commands or that describe the selection, and are no part of its content. */
const NOT_CONTENT = [
  'TARGETS',
  'TIMESTAMP',
  'MULTIPLE',
  'SAVE_TARGETS',
  'DELETE',
  'INSERT_SELECTION',
  'INSERT_PROPERTY',
];
/** These are ids of things that go when their owner lets go of the clipboard. */
const RESOURCE_TYPES = ['PIXMAP', 'BITMAP', 'DRAWABLE', 'COLORMAP', 'WINDOW'];
/** With this, a password manager asks that what it has copied be kept by nobody. */
export const SECRET_TARGET = 'x-kde-passwordManagerHint';
const HANDOVER_TIMEOUT_MS = 1000;

/** One selection. It has a connection of its own, since a transfer changes the events chosen on a window. */
export class Clipboard {
  private readonly owner: SelectionOwner;
  private fetchCount = 0;
  /** Whether what is held was the person's, and was only put back. */
  private isRestored = false;

  constructor(
    private readonly x: Connection,
    private readonly selection: 'CLIPBOARD' | 'PRIMARY',
    private readonly remember: (content: SavedClipboard | undefined) => void,
  ) {
    this.owner = new SelectionOwner(x, selection, {
      lost: () => remember(undefined),
      fetched: (target, requestor) => {
        // A clipboard manager copies everything at once, which is no sign of a paste.
        const manager = ownerOf(x, 'CLIPBOARD_MANAGER');
        if (TEXT_TARGETS.includes(target) && !x.sameClient(requestor, manager)) this.fetchCount++;
      },
    });
  }

  async read(signal: AbortSignal): Promise<ClipboardContent> {
    const targets = await this.targets(signal);
    if (targets.includes(SECRET_TARGET)) return { secret: true };
    const first = async (wanted: string[]): Promise<Value | undefined> => {
      for (const target of wanted.filter((name) => targets.includes(name))) {
        const value = await this.fetch(target, signal);
        if (value) return value;
      }
      return undefined;
    };
    const text = await first(TEXT_TARGETS);
    const image = await first(IMAGE_TARGETS);
    return {
      ...(text && { text: Buffer.from(text.data).toString(text.type === 'STRING' ? 'latin1' : 'utf8') }),
      ...(image && { image: image.data }),
    };
  }

  write(text: string): void {
    const data = Buffer.from(text);
    const offer: Offer = new Map();
    for (const type of ['UTF8_STRING', 'text/plain;charset=utf-8', 'text/plain'])
      offer.set(type, { type, bits: 8, data });
    offer.set('TEXT', offer.get('UTF8_STRING')!);
    const latin1 = Buffer.from(text, 'latin1');
    if (latin1.toString('latin1') === text) offer.set('STRING', { type: 'STRING', bits: 8, data: latin1 });
    this.claim(offer);
    this.isRestored = false;
  }

  async save(signal: AbortSignal): Promise<SavedClipboard> {
    const offer: Offer = new Map();
    let bytes = 0;
    for (const target of await this.targets(signal)) {
      const value = await this.fetch(target, signal);
      if (!value || RESOURCE_TYPES.includes(value.type)) continue;
      // Apps offer the same bytes under many names.
      const twin = [...offer.values()].find(({ data }) => Buffer.compare(data, value.data) === 0);
      if (!twin && (bytes += value.data.length) > MAX_CLIPBOARD_BYTES) throw tooLarge();
      offer.set(target, { ...value, data: twin?.data ?? value.data });
    }
    return toSaved(offer);
  }

  restore(saved: SavedClipboard): void {
    this.claim(new Map(saved.map(fromSaved)));
    this.isRestored = true;
  }

  fetches(): number {
    this.x.sync();
    return this.fetchCount;
  }

  isOwned(): boolean {
    this.x.sync();
    return this.owner.current() !== undefined;
  }

  /** What a dead broker held went with it. Something copied since then is newer, and stays. */
  recover(saved: SavedClipboard): void {
    if (ownerOf(this.x, this.selection) === NONE) this.restore(saved);
    else this.remember(undefined);
  }

  /** Content ends with its owner, unless a clipboard manager takes it over, or else an heir. */
  async close(): Promise<void> {
    const held = this.selection === 'CLIPBOARD' ? this.owner.current() : undefined;
    const isManaged = ownerOf(this.x, 'CLIPBOARD_MANAGER') !== NONE;
    if (held && isManaged) {
      const patience = AbortSignal.timeout(HANDOVER_TIMEOUT_MS);
      // A manager that does not answer must not keep the broker from ending.
      await readSelection(this.x, 'CLIPBOARD_MANAGER', 'SAVE_TARGETS', patience).catch(() => undefined);
    }
    this.x.close();
    // A password manager empties the clipboard after a while only if it still owns it.
    if (held && !isManaged && this.isRestored && !held.has(SECRET_TARGET)) await bequeath(toSaved(held));
  }

  private claim(offer: Offer): void {
    if (!this.owner.claim(offer)) throw new DesktopError('busy', 'Another app took the clipboard at the same moment.');
    this.fetchCount = 0;
    this.remember(offer.size > 0 ? toSaved(offer) : undefined);
  }

  private async targets(signal: AbortSignal): Promise<string[]> {
    const ours = this.owner.current();
    if (ours) return [...ours.keys()];
    if (ownerOf(this.x, this.selection) === NONE) return [];
    const list = await readSelection(this.x, this.selection, 'TARGETS', signal);
    if (!list) return TEXT_TARGETS;
    const names = words(0)(Buffer.from(list.data)).map((atom) => this.x.atomName(atom));
    return [...new Set(names)].filter((name) => name !== '' && !NOT_CONTENT.includes(name));
  }

  private async fetch(target: string, signal: AbortSignal): Promise<Value | undefined> {
    const ours = this.owner.current();
    return ours ? ours.get(target) : readSelection(this.x, this.selection, target, signal);
  }
}

function toSaved(offer: Offer): SavedClipboard {
  return [...offer].map(([target, { type, bits, data }]) => ({ format: JSON.stringify([target, type, bits]), data }));
}

function fromSaved({ format, data }: SavedClipboard[number]): [string, Value] {
  const [target, type, bits] = JSON.parse(format) as [string, string, number];
  return [target, { type, bits, data }];
}
