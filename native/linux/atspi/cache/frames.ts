// AT-SPI does not know X windows, so a window's accessible frame is told by its place and title.
import type { NativeWindow } from '../../../contract/display.js';
import { area, center, intersect, type Rect, union } from '../../../contract/geometry.js';
import type { App } from '../bus/app.js';
import { toRect } from './facts.js';
import { isPlaced } from './item.js';
import { Accessible, has, ROLE, ROOT_PATH, STATE } from '../bus/protocol.js';
import { anchorToPopup } from '../listing/popup-anchor.js';
import { project, type Projection, projectionFor } from '../listing/projection.js';

export interface TopLevel {
  app: App;
  path: string;
  role: number | undefined;
  title: string;
  extents: Rect | undefined;
  /** Its children's extents, which show where its shadow ends. */
  parts: Rect[];
  active: boolean;
}

/** Shadows make a frame larger than its window. */
const MIN_OVERLAP = 0.6;
const SNUG = 0.95;
const TITLE_WEIGHT = 0.5;
const MAX_PARTS = 8;
const TIE = 0.002;
/** How far a title bar or an uneven shadow shifts a frame's middle from its window's. */
const CENTRE_PIXELS = 32;

/** The app's top-level nodes that are shown, and those of `strays`. */
export async function framesOf(app: App, strays: Iterable<string> = []): Promise<TopLevel[]> {
  const [children = []] = await Promise.all([app.get(ROOT_PATH, Accessible.children), app.catchUp()]);
  const paths = new Set([...children.map(([, path]) => path), ...app.announced, ...strays]);
  const frames = await Promise.all([...paths].map((path) => readFrame(app, path)));
  return frames.filter((frame) => frame !== undefined);
}

async function readFrame(app: App, path: string): Promise<TopLevel | undefined> {
  const calls = [
    Accessible.states,
    Accessible.role,
    Accessible.name,
    app.toolkit.extents,
    Accessible.children,
  ] as const;
  const [states, role, title = '', extents, children = []] = await app.ask(path, calls);
  if (!states || !has(states, STATE.visible)) return undefined;
  const guest = app.toolkit.showsPages && (await app.get(path, Accessible.attributes))?.toolkit === 'gtk';
  const active = has(states, STATE.active);
  const places = await Promise.all(
    children.slice(0, MAX_PARTS).map(([, child]) => app.get(child, app.toolkit.extents)),
  );
  const parts = places.map(toRect).filter(isPlaced);
  return { app: guest ? app.asGtk : app, path, role, title, extents: toRect(extents), parts, active };
}

function overlap(a: Rect, b: Rect): number {
  const shared = intersect(a, b);
  return shared ? area(shared) / area(union(a, b)) : 0;
}

function placeOf({ app, extents, parts }: TopLevel, window: NativeWindow, given?: Projection): Rect | undefined {
  if (!extents) return undefined;
  const { toolkit } = app;
  const own = projectionFor(toolkit, extents, window, parts);
  // Anchoring would put every frame of the right size on the window. Only one that gives no place needs that.
  if (window.surface && !toolkit.windowCoordinates) return project(given ?? own, extents);
  return project(toolkit.windowCoordinates ? own : (given ?? { scale: own.scale, x: 0, y: 0 }), extents);
}

function fit(frame: TopLevel, window: NativeWindow, given?: Projection): number {
  const rect = placeOf(frame, window, given);
  return rect ? Math.max(overlap(rect, window.bounds), overlap(rect, window.frame)) : 0;
}

/** A frame with another title is another window's, which this one happens to lie over, unless only shadows differ. */
function isStranger(frame: TopLevel, window: NativeWindow): boolean {
  const rect = placeOf(frame, window);
  if (!rect || frame.title === '' || frame.title === window.title) return false;
  const [own, other] = [center(rect), center(window.bounds)];
  const shift = Math.max(Math.abs(own.x - other.x), Math.abs(own.y - other.y));
  return shift > CENTRE_PIXELS || (window.kind === 'dialog' && frame.role === ROLE.frame && fit(frame, window) < SNUG);
}

/**
 * `certain` is false when only the keyboard focus tells the frame from another, so that it must be matched again.
 * A frame that is `taken` by another window changes hands only when both its title and its place say so.
 */
export function matchFrame(
  frames: TopLevel[],
  window: NativeWindow,
  taken: (frame: TopLevel) => boolean = () => false,
): { frame: TopLevel; certain: boolean } | undefined {
  const scored = frames.flatMap((frame) => {
    const titled = frame.title !== '' && frame.title === window.title;
    const placed = fit(frame, window);
    const score = placed + (titled ? TITLE_WEIGHT : 0);
    const sure = titled && placed >= MIN_OVERLAP;
    const likely = (titled || placed >= MIN_OVERLAP) && !taken(frame) && !isStranger(frame, window);
    return sure || likely ? [{ frame, score, sure }] : [];
  });
  const top = Math.max(...scored.map(({ score }) => score));
  const best = scored.filter(({ score }) => top - score < TIE);
  const chosen = best.find(({ frame }) => frame.active === window.focused) ?? best[0];
  return chosen && { frame: chosen.frame, certain: best.length === 1 && chosen.sure };
}

/** A popup has no title, and is scaled as its owner is. */
export function matchPopup(frames: TopLevel[], popup: NativeWindow, projection: Projection): TopLevel | undefined {
  const placed = (frame: TopLevel, content = frame.parts[0] ?? frame.extents): number => {
    const anchor = content && frame.title === '' && anchorToPopup(content, [popup], projection);
    return anchor ? overlap(project(anchor, content), popup.bounds) : 0;
  };
  const scored = frames.map((frame) => ({
    frame,
    score: Math.max(fit(frame, popup, projection), placed(frame), placed(frame, frame.extents)),
  }));
  return scored.filter(({ score }) => score >= MIN_OVERLAP).sort((a, b) => b.score - a.score)[0]?.frame;
}
