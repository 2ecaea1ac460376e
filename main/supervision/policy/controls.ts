// Which controls an input would set off, by whatever route.
import type { Role } from '../../../native/contract/accessibility.js';
import type { NativeWindow } from '../../../native/contract/display.js';
import { containsPoint, containsRect, type Point, right } from '../../../native/contract/geometry.js';
import type { Key } from '../../../native/contract/input.js';
import { isModifier } from '../../conventions/keys.js';
import type { Element } from '../../perception/element.js';
import { wordsOf } from './lists.js';
import { namesHarm } from './meaning/harm-in.js';

const COMMAND_ROLES: readonly Role[] = ['button', 'menuitem'];
/** Pages and drawn interfaces make buttons of these. They are also content, so only a short name counts. */
const MAYBE_COMMAND_ROLES: readonly Role[] = ['link', 'text', 'icon', 'image', 'group', 'listitem', 'cell'];
const COMMAND_WORDS = 5;
const SHEET_ROLES: readonly Role[] = ['cell', 'table', 'terminal'];
export const ENTER_KEYS = ['enter', 'numpadenter'];
const SPACE_KEYS = ['space', ' '];
const ANCESTORS_SEARCHED = 4;
/** Where an app that draws its own title bar puts the close button, with room for a scale of 200%. */
const CAPTION = { height: 64, reach: 120 };
/** How many heights of a title bar from either end its close button or window menu may lie. */
const CAPTION_BUTTON_REACH = 1.5;

export function namesOf(element: Element): string[] {
  return [element.name, ...(element.aliases ?? [])];
}

/** The name by which the element is on the list, if it is. */
export function riskyName(element: Element, list: readonly string[]): string | undefined {
  const command = COMMAND_ROLES.includes(element.role);
  if (!command && !MAYBE_COMMAND_ROLES.includes(element.role)) return undefined;
  return [...namesOf(element), ...(element.guess?.possible ?? [])].find(
    (name) => namesHarm(list, name) && (command || wordsOf(name).split(' ').length <= COMMAND_WORDS),
  );
}

/** A click on an icon or a label presses the button that holds it, and one on a container what lies under the point. */
export function pressedByPointer(element: Element, elements: readonly Element[], point: Point): Element[] {
  const inside = ({ bounds, popup, states }: Element): boolean =>
    containsPoint(bounds, point) &&
    containsRect(element.bounds, bounds) &&
    popup === element.popup &&
    !states.includes('offscreen');
  const pressed = [element, ...elements.filter((other) => other.key !== element.key && inside(other))];
  let inner = element;
  for (let depth = 0; depth < ANCESTORS_SEARCHED && !COMMAND_ROLES.includes(inner.role); depth++) {
    const { parent } = inner;
    const outer = parent === undefined ? undefined : elements.find(({ key }) => key === parent);
    if (!outer) break;
    if (COMMAND_ROLES.includes(outer.role) || outer.role === 'link') pressed.push(outer);
    inner = outer;
  }
  return pressed;
}

/** Where the focus cannot be followed, any control may get the key: a disabled one too, since typing enables it. */
function anyControl(elements: readonly Element[]): Element[] {
  return elements.filter(({ role, source }) => role === 'button' || role === 'link' || source !== 'accessibility');
}

function openMenuItems(elements: readonly Element[]): Element[] {
  return elements.filter(
    (item) => item.popup !== undefined && item.role !== 'edit' && !item.states.includes('disabled'),
  );
}

export interface KeyTarget {
  window?: NativeWindow;
  element?: Element;
  elements: readonly Element[];
}

function pressedByActivation({ window, element, elements }: KeyTarget, enter: boolean): Element[] {
  const items = openMenuItems(elements);
  const highlighted = items.filter(
    ({ states, source }) => source !== 'accessibility' || states.includes('selected') || states.includes('focused'),
  );
  if (highlighted.length > 0) return highlighted;
  if (!element) {
    const defaults = enter ? elements.filter(({ states }) => states.includes('default')) : [];
    return defaults.length === 0 && window?.kind === 'dialog' ? anyControl(elements) : defaults;
  }
  // A selected file or a cell may be named anything, and a key only opens or leaves it.
  const own = element.role === 'cell' || element.role === 'listitem' ? [] : [element];
  const consumes =
    COMMAND_ROLES.includes(element.role) || element.role === 'link' || element.states.includes('multiline');
  if (!enter || consumes) return own;
  return [...own, ...elements.filter((other) => other.states.includes('default'))];
}

export function pressedByKeys(target: KeyTarget, keys: readonly Key[]): Element[] {
  if (keys.some((key) => ENTER_KEYS.includes(key) || key === '\n' || key === '\r')) {
    // Mail and chat apps send on ctrl+enter, wherever the focus is.
    const buttons = keys.includes('ctrl') ? target.elements.filter((one) => one.role === 'button') : [];
    return [...pressedByActivation(target, true), ...buttons];
  }
  if (keys.some((key) => SPACE_KEYS.includes(key))) return pressedByActivation(target, false);
  const letter = keys.find((key) => !isModifier(key))?.toLowerCase();
  if (letter?.length !== 1 || keys.includes('ctrl')) return [];
  // No tree says which letter is a control's mnemonic. In a menu or a dialog it may be any of its name.
  const items = openMenuItems(target.elements);
  const onButton = target.element?.role === 'button' && target.window?.kind === 'dialog';
  const candidates = items.length > 0 ? items : keys.includes('alt') || onButton ? anyControl(target.elements) : [];
  const anyLetter = items.length > 0 || target.window?.kind === 'dialog';
  return candidates.filter(({ name, role }) =>
    anyLetter ? wordsOf(name).includes(letter) : role === 'button' && wordsOf(name).startsWith(letter),
  );
}

/** Editors and sheets take a Tab as content. In a web page it always moves the focus. */
function keepsTab({ element, elements }: KeyTarget): boolean {
  if (!element) return false;
  if (element.role === 'terminal') return true;
  const editor = SHEET_ROLES.includes(element.role) || element.states.includes('multiline');
  return editor && !elements.some(({ url }) => url !== undefined);
}

/** Whether a space in the text presses a control and a later key presses again, where nobody can see what. */
export function pressesBlindly({ element }: KeyTarget, text: string): boolean {
  const space = text.indexOf(' ');
  const onControl = element !== undefined && (COMMAND_ROLES.includes(element.role) || element.role === 'link');
  return onControl && space >= 0 && /[ \n\r]/.test(text.slice(space + 1));
}

export function pressedByText(target: KeyTarget, text: string): Element[] {
  const tab = text.indexOf('\t');
  if (tab >= 0 && /[\n\r ]/.test(text.slice(tab)) && !keepsTab(target)) {
    return [...pressedByActivation(target, true), ...anyControl(target.elements)];
  }
  const inField = target.element?.role === 'edit' || target.element?.states.includes('editable');
  const keys = new Set(inField ? text.match(/[\n\r]/g) : text.toLowerCase());
  return [...new Set([...keys].flatMap((key) => pressedByKeys(target, [key])))];
}

/** Whether a press there is on the title bar's close button, be it the window manager's or the app's own. */
export function isCloseButton(window: NativeWindow, point: Point, element: Element | undefined): boolean {
  if (window.kind !== 'normal' && window.kind !== 'dialog') return false;
  const { frame, bounds } = window;
  const fromEnd = Math.min(point.x - frame.x, right(frame) - point.x);
  if (containsPoint(frame, point) && point.y < bounds.y) return fromEnd < (bounds.y - frame.y) * CAPTION_BUTTON_REACH;
  const closes = element && (wordsOf(element.name) === 'close' || element.guess?.possible.includes('close'));
  if (element?.role !== 'button' || !closes) return false;
  return point.y - frame.y < CAPTION.height && fromEnd < CAPTION.reach;
}
