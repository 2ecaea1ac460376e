import type { Desktop } from '../../../native/contract/desktop.js';
import { digest } from '../../../native/frames/frame-digest.js';
import type { Deadline } from '../../core/deadline.js';
import { Worker } from '../../core/worker.js';
import type { Database } from '../../store/database.js';
import type { DeskWindow, Sighting } from '../element.js';
import { Lru } from '../memory/lru.js';
import type { Fused, PixelView } from '../pixel-perception.js';
import { IconBook } from './book.js';
import type { IconHandlers, Seen } from './classifier.js';
import { type Classify, WindowIcons } from './window-icons.js';

const CACHED_PICTURES = 3000;
const IDLE_MS = 5 * 60_000;

/** Gives nameless controls the meanings of their pictures. No worker starts until there is one. */
export class Icons {
  private readonly worker = new Worker<IconHandlers>({ name: 'icon', file: 'icons.js', idleMs: IDLE_MS });
  private readonly seen = new Lru<string, { seen: Seen | undefined }>(CACHED_PICTURES);
  private readonly windows = new Map<string, WindowIcons>();
  private readonly book: IconBook;

  constructor(
    private readonly desktop: Pick<Desktop, 'display'>,
    database: Database,
  ) {
    this.book = new IconBook(database);
  }

  name(fused: Fused, view: PixelView, deadline: Deadline): Promise<Fused> {
    const icons = this.windows.get(view.window.id) ?? new WindowIcons(this.classify, this.book);
    this.windows.set(view.window.id, icons);
    return icons.name(fused, view, () => this.desktop.display(deadline), deadline);
  }

  /** Names an element's picture wherever that app shows it, or forgets its name. False if it is no nameless icon. */
  teach(window: DeskWindow, element: Sighting, name: string | undefined): boolean {
    const glyph = this.windows.get(window.id)?.glyphAt(element.bounds);
    if (glyph) this.book.teach(window.app, glyph, name);
    return glyph !== undefined;
  }

  forget(windowId: string): void {
    this.windows.delete(windowId);
  }

  close(): Promise<void> {
    return this.worker.close();
  }

  private readonly classify: Classify = async (pictures, deadline) => {
    const hashes = pictures.map(({ frame, bounds, fit }) => {
      const place = [frame.bounds.width, bounds.x - frame.bounds.x, bounds.y - frame.bounds.y, bounds.width, fit];
      return digest(place.join(), frame.rgba);
    });
    const known = new Map(hashes.map((hash) => [hash, this.seen.get(hash)]));
    const unseen = [...known.keys()].filter((hash) => !known.get(hash));
    if (unseen.length > 0) {
      const asked = unseen.map((hash) => pictures[hashes.indexOf(hash)]!);
      for (const [at, seen] of (await this.worker.call('classify', asked, deadline)).entries()) {
        known.set(unseen[at]!, { seen });
        this.seen.set(unseen[at]!, { seen });
      }
    }
    return hashes.map((hash) => known.get(hash)!.seen);
  };
}
