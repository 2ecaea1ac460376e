import type { Display, Frame } from '../../../native/contract/desktop.js';
import { containsRect, intersect, overlaps, type Rect, sameRect } from '../../../native/contract/geometry.js';
import type { DeskWindow } from '../element.js';
import { crop } from '../imaging/bitmap.js';
import type { PixelView } from '../pixel-perception.js';
import type { PixelSource } from './sheet.js';

/** A part of a window, or a popup, that is read as one image. */
export interface Area {
  /** The same from one look to the next. */
  id: string;
  bounds: Rect;
  popup?: DeskWindow;
  /** Whether it is the whole window, read for what the tree leaves out. */
  extra: boolean;
}

const MIN_EDGE = 8;

export function areasOf(view: PixelView, whole: boolean): Area[] {
  const readable = view.opaque.filter(
    (rect, index) =>
      Math.min(rect.width, rect.height) >= MIN_EDGE &&
      !view.opaque.slice(0, index).some((other) => sameRect(other, rect)),
  );
  let count = 0;
  const areas = readable.flatMap((rect): Area[] => {
    const popup = view.popups.find(({ bounds }) => sameRect(bounds, rect));
    if (popup) return [{ id: `popup ${popup.handle}`, bounds: rect, popup, extra: false }];
    const bounds = intersect(rect, view.window.bounds);
    const inner = readable.some((other) => other !== rect && containsRect(other, rect));
    return bounds && !inner ? [{ id: `opaque ${count++}`, bounds, extra: false }] : [];
  });
  const { bounds } = view.window;
  if (whole && !areas.some((each) => containsRect(each.bounds, bounds))) areas.push({ id: 'all', bounds, extra: true });
  return areas;
}

/** Where each area's pixels come from: the screen, or the window's own surface where something lies over it. */
export function pixelSources(view: PixelView, display: Display): (area: Area) => Promise<PixelSource> {
  let own: Promise<Frame | undefined> | undefined;
  return async (area) => {
    const over = area.popup ? view.popups.slice(0, view.popups.indexOf(area.popup)) : view.popups;
    const holes = [...(area.popup ? [] : view.covers), ...over.map(({ frame }) => frame)].filter((rect) =>
      overlaps(rect, area.bounds),
    );
    const frame = holes.length > 0 && !area.popup && (await (own ??= display.captureWindow(view.window.handle)));
    if (!frame || !containsRect(frame.bounds, area.bounds)) {
      const digests = holes.length === 0 ? (region: Rect) => display.digests(region) : undefined;
      return { capture: (region) => display.capture(region), digests, holes, hidden: false };
    }
    return { capture: async (region) => crop(frame, region), holes: [], hidden: true };
  };
}
