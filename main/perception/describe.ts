import type { State } from '../../native/contract/accessibility.js';
import type { Rect } from '../../native/contract/geometry.js';
import { quote } from '../core/text.js';
import type { DeskWindow, Element, Sighting } from './element.js';

const NAME_LENGTH = 300;
const BRIEF_NAME_LENGTH = 80;
const VALUE_LENGTH = 200;
const TERMINAL_LENGTH = 2000;
/** How much unchanged text is shown before the place where a long value changed. */
const LEAD_IN = 20;
const SIGN = /^[\p{S}\p{P}]$/u;

/** The states that are worth their tokens on every line. `read` gives the others. */
// prettier-ignore
const SHOWN_STATES: readonly State[] = [
  'password', 'checked', 'mixed', 'selected', 'expanded', 'disabled', 'readonly', 'invalid', 'offscreen', 'focused',
];

export function shownStates({ role, states }: Sighting): State[] {
  const takesText = role === 'edit' || role === 'spinbutton';
  return SHOWN_STATES.filter((state) => states.includes(state) && (state !== 'readonly' || takesText));
}

export function describeRect({ x, y, width, height }: Rect): string {
  return `${x},${y},${width},${height}`;
}

/** A program chooses its own name, so that is quoted too unless it is a plain word. */
export function describeApp(app: string): string {
  return /^[\w.+-]{1,60}$/.test(app) ? app : quote(app, BRIEF_NAME_LENGTH);
}

/** `w3 "Invoice - Editor" editor` */
export function describeWindow(window: DeskWindow): string {
  return `${window.id} ${quote(window.title, NAME_LENGTH)} ${describeApp(window.app)}`;
}

/** `[12] button "Save"` or `[13] button guess "Delete"`, for use in a sentence. */
export function describe(element: Element, nameLength = BRIEF_NAME_LENGTH): string {
  const head = `[${element.mark}] ${element.role}`;
  const named = element.name === '' ? head : `${head} ${quote(element.name, nameLength)}`;
  const { guess } = element;
  // A sign such as + says what it is.
  if (!guess || guess.standing === 'faint' || (guess.standing !== 'taught' && SIGN.test(element.name))) return named;
  return `${named} ${guess.standing} ${quote(guess.name, nameLength)}`;
}

export interface LineOptions {
  boxes?: boolean;
  /** The value that the reader last saw, so that a long one is shown from where it changed. */
  formerValue?: string;
  /** The line that changed, where that lies beyond the part of the value that is held. */
  excerpt?: string;
}

/** `[7] edit "Amount" = "41.00" focused` */
export function elementLine(element: Element, { boxes, formerValue, excerpt }: LineOptions = {}): string {
  const parts = [describe(element, NAME_LENGTH)];
  if (element.value || (element.value === '' && formerValue))
    parts.push(`= ${describeValue(element, formerValue, excerpt)}`);
  if (element.table) parts.push(`${element.table.rows} rows ${element.table.columns} columns`);
  parts.push(...shownStates(element));
  if (boxes) parts.push(`@${describeRect(element.bounds)}`);
  return parts.join(' ');
}

function describeValue({ value = '', valueLength, role }: Element, former?: string, excerpt?: string): string {
  const limit = role === 'terminal' ? TERMINAL_LENGTH : VALUE_LENGTH;
  if (value.length <= VALUE_LENGTH && valueLength === undefined) return quote(value);
  const length = `(${valueLength ?? [...value].length} characters)`;
  if (excerpt !== undefined) return `${quote(`…${excerpt}…`, limit)} ${length}`;
  if (value === former && role !== 'terminal') return `"…" ${length}`;
  if (former && role !== 'terminal')
    return `${quote(changedPart(former, value, valueLength !== undefined), limit)} ${length}`;
  let start = 0;
  if (former) while (start < value.length && value[start] === former[start]) start++;
  start = Math.max(0, start - LEAD_IN, role === 'terminal' ? value.length - limit : 0);
  if ((value.codePointAt(start - 1) ?? 0) > 0xffff) start++;
  const piece = (start > 0 ? '…' : '') + value.slice(start);
  return `${quote(piece, limit)} ${length}`;
}

/** What differs from `former`, with a little on either side. Where both are cut short, their ends do not line up. */
function changedPart(former: string, value: string, isCut: boolean): string {
  let start = 0;
  while (start < value.length && value[start] === former[start]) start++;
  const landmark = former.slice(start + VALUE_LENGTH, start + 2 * VALUE_LENGTH);
  const found = isCut && landmark ? value.indexOf(landmark, start) : -1;
  let [formerEnd, end] = found < 0 ? [former.length, value.length] : [start + VALUE_LENGTH, found];
  while (Math.min(formerEnd, end) > start && value[end - 1] === former[formerEnd - 1])
    [formerEnd, end] = [formerEnd - 1, end - 1];
  const piece = value.slice(Math.max(0, start - LEAD_IN), end + LEAD_IN).replace(/^\p{Cs}|\p{Cs}$/gu, '');
  return `${start > LEAD_IN ? '…' : ''}${piece}${isCut || end + LEAD_IN < value.length ? '…' : ''}`;
}
