import type { Deadline } from '../../core/deadline.js';
import type { DeskWindow } from '../element.js';
import { Lru } from '../memory/lru.js';
import type { RememberedScreen, ScreenMemory } from '../memory/screens.js';
import type { Reader } from '../ocr/reader.js';
import type { Layout, Line } from './layout/index.js';
import type { Sheet } from './sheet.js';
import { needsReading, type ReadLine, withContent } from './text-lines.js';

export interface SheetContent {
  layout: Layout;
  /** The chosen lines that could be read. */
  lines: ReadLine[];
  /** Why some could not. */
  note?: string;
  /** Why some may have been read wrongly. */
  caveat?: string;
}

const RECENT_LAYOUTS = 32;
/** A screen is stored once it has stood this long, which spares the disk every frame of an animation. */
const STANDING_MS = 1000;
/** One that took this many lines to read is stored at once. */
const COSTLY_LINES = 8;
const PRIMING_SCREENS = 6;

/** Gets what a sheet shows from the cheapest place that has it: recent layouts, screen memory, the worker. */
export class SheetReader {
  recalled = 0;
  private readonly recent = new Lru<string, Layout>(RECENT_LAYOUTS);
  private readonly primed = new Set<string>();
  private readonly waiting = new Map<Sheet, { timer: NodeJS.Timeout; store: () => void }>();

  constructor(
    private readonly reader: Reader,
    private readonly memory: ScreenMemory | undefined,
    private readonly mayRemember: (window: DeskWindow) => boolean,
  ) {}

  async read(
    sheet: Sheet,
    window: DeskWindow,
    choose: (line: Line) => boolean,
    deadline: Deadline,
  ): Promise<SheetContent> {
    const { readings } = this.reader;
    const memory = this.mayRemember(window) ? this.memory : undefined;
    const isUnread = (line: Line): boolean => needsReading(line) && !readings.get(line.hash) && choose(line);
    let layout = this.recent.get(sheet.digest);
    let note: string | undefined;
    let cost = 0;
    const remembered = layout ? undefined : memory?.recall(sheet.digest);
    if (remembered) {
      this.learn(remembered);
      this.recalled++;
      layout = remembered.layout;
    }
    if (!layout || layout.lines.some(isUnread)) {
      const found = await sheet.layOut(this.reader, deadline);
      layout = found.layout;
      // A screen that differs from a remembered one by its clock still shares most of its lines.
      if (memory && !this.primed.has(window.app)) {
        this.primed.add(window.app);
        for (const screen of memory.latestOf(window.app, PRIMING_SCREENS)) this.learn(screen);
      }
      const unread = new Map(layout.lines.filter(isUnread).map(({ hash }) => [hash, found.inks.get(hash)!]));
      cost = unread.size;
      note = await this.reader.read(unread, deadline);
    }
    this.recent.set(sheet.digest, layout);
    if (memory && !note) this.storeSoon(memory, sheet, window, layout, cost >= COSTLY_LINES);
    const chosen = layout.lines.filter(choose);
    return { layout, lines: withContent(chosen, readings), note, caveat: this.reader.caveat(chosen) };
  }

  /** Stores what is still waiting. */
  flush(): void {
    for (const { store } of [...this.waiting.values()]) store();
  }

  clear(): void {
    for (const { timer } of this.waiting.values()) clearTimeout(timer);
    this.waiting.clear();
    this.recent.clear();
    this.reader.readings.clear();
  }

  private learn({ readings }: RememberedScreen): void {
    for (const [hash, reading] of readings) this.reader.readings.set(hash, reading);
  }

  private storeSoon(memory: ScreenMemory, sheet: Sheet, window: DeskWindow, layout: Layout, now: boolean): void {
    const { digest, bounds } = sheet;
    const origin = { x: bounds.x - window.bounds.x, y: bounds.y - window.bounds.y };
    const store = (): void => {
      clearTimeout(this.waiting.get(sheet)?.timer);
      this.waiting.delete(sheet);
      const readings: RememberedScreen['readings'] = [];
      for (const hash of new Set(layout.lines.map((line) => line.hash))) {
        const reading = this.reader.readings.get(hash);
        if (reading) readings.push([hash, reading]);
      }
      if (layout.lines.length > 0) memory.keep(digest, { window, origin, seen: Date.now(), layout, readings });
    };
    clearTimeout(this.waiting.get(sheet)?.timer);
    this.waiting.set(sheet, { timer: setTimeout(store, now ? 0 : STANDING_MS).unref(), store });
  }
}
