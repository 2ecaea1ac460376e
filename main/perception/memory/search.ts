import { translate } from '../../../native/contract/geometry.js';
import { breathe } from '../../core/worker.js';
import type { Deadline } from '../../core/deadline.js';
import type { DeskWindow } from '../element.js';
import { type Figure, findFigures, withLabels } from '../pixels/controls.js';
import { withContent } from '../pixels/text-lines.js';
import type { ScreenMemory } from './screens.js';

export interface Recollection {
  /** Placed from the window's corner. */
  figure: Figure;
  /** As it was then. Its id may now be another window's. */
  window: DeskWindow;
  seen: number;
}

export interface MemorySearch {
  matches(figure: Figure): boolean;
  /** Whether the asker may learn of that window's content. */
  admits(window: DeskWindow): boolean;
  limit: number;
}

/** The latest sighting of each remembered element that matches, newest first. */
export async function searchMemory(
  memory: ScreenMemory,
  search: MemorySearch,
  deadline: Deadline,
): Promise<Recollection[]> {
  const found = new Map<string, Recollection>();
  for (const { window, origin, seen, layout, readings } of memory.all()) {
    await breathe(deadline);
    if (!search.admits(window)) continue;
    const figures = withLabels(findFigures(layout, withContent(layout.lines, new Map(readings))));
    for (const figure of figures.filter((each) => search.matches(each))) {
      const identity = JSON.stringify([window.app, window.title, figure.role, figure.name]);
      if (found.has(identity)) continue;
      const bounds = translate(figure.bounds, origin.x, origin.y);
      found.set(identity, { figure: { ...figure, bounds }, window, seen });
      if (found.size === search.limit) return [...found.values()];
    }
  }
  return [...found.values()];
}
