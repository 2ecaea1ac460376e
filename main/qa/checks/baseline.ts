import { createHash } from 'node:crypto';
import type { Frame } from '../../../native/contract/desktop.js';
import { area, inflate, intersect, subtract, translate, type Rect } from '../../../native/contract/geometry.js';
import type { Target } from '../../action/course/aim.js';
import type { Finder } from '../../action/target/finder.js';
import type { Sight } from '../../action/target/sight.js';
import { locateElement, namesElement } from '../../action/target/target.js';
import type { Shot } from '../../action/target/view.js';
import { ToolError } from '../../core/errors.js';
import { describeRect } from '../../perception/describe.js';
import { isListed, type Element } from '../../perception/element.js';
import type { Imaging } from '../../perception/imaging/index.js';
import type { ScoredRegion } from '../../perception/imaging/similarity.js';
import { takesText } from '../../perception/roles.js';
import type { Baseline } from './baseline-store.js';
import { subjectShot } from './subject.js';

/** An element, or a region that counts from the picture's corner. */
export type Mask = Target & Partial<Rect>;

/** The window or element as it is now, in the form of a baseline. */
export interface View extends Baseline {
  shot: Shot;
  /** The window's, with bounds that count from the picture's corner. */
  elements: Element[];
}

export interface Difference {
  ssim: number;
  /** The regions that fall short of the threshold, largest first. */
  regions: ScoredRegion[];
  masks: Rect[];
}

/** Glyphs and focus rings reach a little past their element. */
const MASK_MARGIN = 2;
const DIGEST_LENGTH = 16;

export async function takeView(finder: Finder, target: Target, masks: readonly Mask[]): Promise<View> {
  const shot = await subjectShot(finder, target);
  const { x, y } = shot.frame.bounds;
  const inPicture = (rect: Rect): Rect => translate(rect, -x, -y);
  const frame = { bounds: inPicture(shot.frame.bounds), rgba: shot.frame.rgba };
  const look = shot.window && (await finder.look(shot.window, { ocr: 'never' }));
  const elements = (look?.elements ?? []).filter(isListed).map((each) => ({ ...each, bounds: inPicture(each.bounds) }));

  const view: View = { shot, frame, elements, masks: [] };
  for (const mask of masks) {
    if (!namesElement(mask)) view.masks.push(regionMask(mask, frame.bounds));
    else {
      const window = shot.window?.id ?? 'desktop';
      const { element } = await locateElement(finder, { ...mask, window }, { partial: true });
      view.masks.push({ ...inflate(inPicture(element.bounds), MASK_MARGIN), role: element.role });
    }
  }
  const field = elements.findLast((each) => each.states.includes('focused') && takesText(each));
  const digest = createHash('sha256')
    .update(field?.value ?? '')
    .digest('hex')
    .slice(0, DIGEST_LENGTH);
  // With no tree to say where the caret is, it may be anywhere.
  const hasTree = elements.some((each) => each.source === 'accessibility');
  if (field || !hasTree) view.caret = { ...(field?.bounds ?? frame.bounds), digest };
  return view;
}

function regionMask({ x, y, width, height }: Mask, picture: Rect): Rect {
  if (x === undefined || y === undefined || width === undefined || height === undefined)
    throw new ToolError('invalid_argument', 'A mask is a mark, a name, a role, or all of x, y, width and height.');
  const region = { x, y, width, height };
  if (intersect(region, picture)) return region;
  const why = `lies outside the picture, which is ${picture.width}x${picture.height}. It counts from the picture's corner`;
  throw new ToolError('invalid_argument', `The mask ${describeRect(region)} ${why}.`);
}

export const sameSize = ({ bounds: a }: Frame, { bounds: b }: Frame): boolean =>
  a.width === b.width && a.height === b.height;

/** Whether two rectangles share over a third of the larger one. */
function isSamePlace(a: Rect, b: Rect): boolean {
  const shared = intersect(a, b);
  return !!shared && area(shared) * 3 > Math.max(area(a), area(b));
}

export async function compareView(
  sight: Sight,
  imaging: Imaging,
  baseline: Baseline,
  view: View,
  threshold: number,
): Promise<Difference> {
  // A masked clock grows and shrinks with its digits.
  const regrown = view.elements
    .filter(({ role, bounds }) => baseline.masks.some((mask) => mask.role === role && isSamePlace(mask, bounds)))
    .map(({ bounds }) => inflate(bounds, MASK_MARGIN));
  const masks = [...baseline.masks, ...view.masks, ...regrown];
  if (!sameSize(baseline.frame, view.frame))
    return { ssim: 0, regions: [{ bounds: view.frame.bounds, ssim: 0 }], masks };
  if (subtract(view.frame.bounds, masks).length === 0)
    throw new ToolError('invalid_argument', 'The masks cover the whole picture, so nothing would be compared.');
  // A typed "l" looks like a caret, so a bar is excused only while the field's text is the same.
  const carets = [baseline.caret, view.caret].filter((caret) => caret !== undefined);
  const caretZones = carets.every(({ digest }) => digest === carets[0]!.digest) ? carets : [];
  const request = { before: baseline.frame, after: view.frame, masks, caretZones };
  const changes = await imaging.call('scoreChanges', request, sight.deadline);
  const ssim = changes.reduce((least, region) => Math.min(least, region.ssim), 1);
  return { ssim, regions: changes.filter((region) => region.ssim < threshold), masks };
}
