import { sameRect, type Rect } from '../../../native/contract/geometry.js';

/** How often one act may make each preparation. */
// prettier-ignore
const MOST = {
  raiseWindow: 1, raiseDestination: 1, focusWindow: 2, focusField: 1, checkCaret: 1, closeMenus: 1,
  scrollByApp: 1, scrollFromCover: 1, glide: 1, leaveTooltip: 1, awaitRestacking: 1, awaitTree: 1,
  catchUp: 1, acceptName: 1, rereadChanges: 1, rereadTree: 1, repeatHitTest: 1,
};

/** What an act has done so far, across its attempts. */
export class Tried {
  /** Whether the target has had a click to give it the caret. */
  clicked = false;
  private readonly left = { ...MOST };
  private readonly checked: Rect[] = [];

  /** Counts a preparation. False once the act has used it up. */
  may(preparation: keyof typeof MOST): boolean {
    return this.left[preparation]-- > 0;
  }

  /** Counts a check of the target at these bounds, and gives how many there were before it. */
  checksAt(bounds: Rect): number {
    this.checked.push(bounds);
    return this.checked.filter((each) => sameRect(each, bounds)).length - 1;
  }
}
