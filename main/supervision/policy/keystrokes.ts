// Keys that do harm by themselves, with no control pressed.
import type { Role } from '../../../native/contract/accessibility.js';
import { inflate, overlaps } from '../../../native/contract/geometry.js';
import type { Key } from '../../../native/contract/input.js';
import { isKind, isTerminal } from '../../conventions/apps.js';
import type { Element } from '../../perception/element.js';
import type { KeyTarget } from './controls.js';

const COLLECTION_ROLES: readonly Role[] = ['list', 'listitem', 'tree', 'treeitem'];
/** How far from a chat's box its Send button lies, and how tall the box may have grown. A letter's body is taller. */
const CHAT = { reach: 64, height: 160 };

const isTextField = ({ role, states }: Element): boolean =>
  role === 'edit' || role === 'spinbutton' || (states.includes('editable') && !COLLECTION_ROLES.includes(role));

/** Why this chord may destroy what is selected, if so. In text it cuts or erases, which can be undone. */
export function deletion({ window, element }: KeyTarget, keys: readonly Key[]): string | undefined {
  if (!keys.includes('delete')) return undefined;
  if ((element && isTextField(element)) || (window && isTerminal(window, element))) return undefined;
  if (keys.includes('shift')) return 'Outside a text field, this shortcut deletes what is selected for good.';
  const holdsThings = !window || window.kind === 'desktop' || isKind('collection', window.app);
  return holdsThings || (element && COLLECTION_ROLES.includes(element.role))
    ? 'This key deletes the items that are selected.'
    : undefined;
}

/** The buttons at the end of a low field, one of which Enter presses in a chat. */
export function buttonsBeside({ element, elements }: KeyTarget): Element[] {
  if (!element || !isTextField(element) || element.bounds.height > CHAT.height) return [];
  const { x, width } = element.bounds;
  const near = inflate(element.bounds, CHAT.reach);
  return elements.filter(({ role, bounds }) => role === 'button' && bounds.x > x + width / 2 && overlaps(bounds, near));
}
