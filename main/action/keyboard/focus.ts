// Which element gets the keys. Apps let several claim the focus at once.
import type { Element } from '../../perception/element.js';
import { Family } from '../../perception/family.js';
import { prefer } from '../../perception/match.js';
import { isControl, takesText } from '../../perception/roles.js';
import type { Look } from '../../perception/screen-model.js';
import type { Sight } from '../target/sight.js';

/** A field with suggestions gives the focus to the one that is highlighted, and still takes the keys. */
const SUGGESTIONS = ['listitem', 'menuitem', 'treeitem', 'row'];

const isFocused = ({ states }: Element): boolean => states.includes('focused');

/** A frame of a page goes on claiming the focus after the page or the browser has taken it. */
const frameDepth = (family: Family, element: Element): number =>
  [element, ...family.ancestors(element)].filter(({ url }) => url !== undefined).length;

/** The innermost elements that claim the focus. */
function claimants(elements: readonly Element[], family: Family): Element[] {
  const focused = elements.filter(isFocused);
  const holders = new Set(focused.flatMap((each) => family.ancestors(each)));
  return focused.filter((each) => !holders.has(each));
}

/** The element that gets the keys, or the item that is selected in an open menu. */
export function focusedIn({ elements }: Look): Element | undefined {
  const inMenu = elements.findLast(
    (each) => each.popup !== undefined && (each.states.includes('selected') || isFocused(each)),
  );
  if (inMenu?.role === 'menuitem') return inMenu;
  const focused = elements.filter(isFocused);
  if (focused.length <= 1) return focused[0];
  const family = new Family(elements);
  const all = prefer(claimants(elements, family), (each) => !each.structural);
  const outermost = Math.min(...all.map((each) => frameDepth(family, each)));
  // Qt also calls a current tab focused, and every widget that hands its focus on to an editor.
  return prefer(all, (each) => frameDepth(family, each) === outermost, takesText).at(-1);
}

/** The other elements whose claim to the focus casts doubt on this one's. */
function rivalsOf(element: Element, { elements }: Look): Element[] {
  if (!elements.some((each) => isFocused(each) && each.mark !== element.mark)) return [];
  const family = new Family(elements);
  const depth = frameDepth(family, element);
  return claimants(elements, family).filter(
    (each) =>
      each.mark !== element.mark &&
      !family.ancestors(each).some(({ mark }) => mark === element.mark) &&
      frameDepth(family, each) <= depth &&
      (takesText(each) || (isControl(each) && frameDepth(family, each) < depth)),
  );
}

/** Whether the app says, this instant, that the keys go to the element. `excused` rivals claimed it all along. */
export async function holdsFocus(
  sight: Sight,
  { window }: Look,
  element: Element,
  excused: readonly number[] = [],
): Promise<boolean> {
  const node = await sight.node(window, element);
  if (!node) return false;
  const look = await sight.look(window, { ocr: 'never' });
  if (rivalsOf(element, look).some(({ mark }) => !excused.includes(mark))) return false;
  if (node.states.includes('focused')) return true;
  const other = focusedIn(look);
  if (!other) return false;
  const isInside = new Family(look.elements).ancestors(other).some(({ mark }) => mark === element.mark);
  return isInside || (node.states.includes('expanded') && SUGGESTIONS.includes(other.role));
}

export const rivalMarks = (element: Element, look: Look): number[] => rivalsOf(element, look).map(({ mark }) => mark);

export const tellsFocus = (element: Element | undefined): element is Element =>
  element?.source === 'accessibility' && takesText(element);

/** Whether the rival belongs to the page or the browser around the element's frame. */
export function isOuter(mark: number, element: Element, { elements }: Look): boolean {
  const family = new Family(elements);
  const rival = elements.find((each) => each.mark === mark)!;
  return frameDepth(family, rival) < frameDepth(family, element);
}
