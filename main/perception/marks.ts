import { isListed, type Element, type Sighting } from './element.js';

/** How many absent elements of a window, such as a closed menu's, keep their marks for their return. */
const ABSENT_KEPT = 5000;

/** Gives out marks. A mark names one element of one window, and is never given out again. */
export class Marks {
  private next = 1;
  private readonly byWindow = new Map<string, Map<string, number>>();
  private readonly windows = new Map<number, string>();
  /** The same sighting object yields the same element object, so that callers can compare and cache by identity. */
  private readonly elements = new WeakMap<Sighting, Element>();

  assign(windowId: string, sightings: readonly Sighting[]): Element[] {
    const marks = this.byWindow.get(windowId) ?? new Map<string, number>();
    this.byWindow.set(windowId, marks);
    // Listed elements come first, so that the numbers an agent reads run in order.
    const unmarked = sightings.filter(({ key }) => !marks.has(key));
    for (const listed of [true, false]) {
      for (const sighting of unmarked) {
        if (isListed(sighting) !== listed || marks.has(sighting.key)) continue;
        marks.set(sighting.key, this.next);
        this.windows.set(this.next++, windowId);
      }
    }
    if (marks.size > sightings.length + ABSENT_KEPT) this.dropOldest(marks, sightings);
    return sightings.map((sighting) => {
      const mark = marks.get(sighting.key)!;
      const known = this.elements.get(sighting);
      if (known?.mark === mark) return known;
      // With the spread first, V8 gives each its own hidden class, and whatever reads them is ten times slower.
      const element = { mark, ...sighting };
      this.elements.set(sighting, element);
      return element;
    });
  }

  windowOf(mark: number): string | undefined {
    return this.windows.get(mark);
  }

  wasGiven(mark: number): boolean {
    return mark >= 1 && mark < this.next;
  }

  forget(windowId: string): void {
    for (const mark of this.byWindow.get(windowId)?.values() ?? []) this.windows.delete(mark);
    this.byWindow.delete(windowId);
  }

  private dropOldest(marks: Map<string, number>, present: readonly Sighting[]): void {
    const alive = new Set(present.map((sighting) => sighting.key));
    for (const [key, mark] of marks) {
      if (marks.size <= alive.size + ABSENT_KEPT / 2) return;
      if (alive.has(key)) continue;
      marks.delete(key);
      this.windows.delete(mark);
    }
  }
}
