// A sheet opens an editor at the first key, completes and corrects what is typed there, and takes it on Enter or Tab.
import { focusedIn, tellsFocus } from '../action/keyboard/focus.js';
import { PROVEN, type Sent } from '../action/verdict/outcome.js';
import { SHORTCUTS } from '../conventions/shortcuts.js';
import { plural } from '../core/text.js';
import { describe } from '../perception/describe.js';
import type { Element } from '../perception/element.js';
import { pageOf } from '../perception/pages.js';
import type { Look } from '../perception/screen-model.js';
import type { Driver } from './driver.js';
import { editField } from './field.js';
import { KEYS_UP_TO, type Edit } from './text/edit.js';
import { FieldText, mismatch, unselectable } from './text/field-text.js';
import { isReformatted } from './text/text-match.js';

const EDITOR_MS = 1000;
const KEYS_MS = 5000;
/** How long a sheet is given to complete or correct the last key. */
const COMPLETION_MS = 60;
/** A sheet announces its next cell within this time. A table may stay on the same one. */
const MOVE_MS = 400;

export const isCell = (element: Element | undefined): boolean =>
  element?.source === 'accessibility' &&
  (element.role === 'cell' || element.role === 'table') &&
  !element.states.includes('editable');

export const sheet: Driver = { matches: isCell, enter: typeInCells };

/** Tabs and line breaks move from cell to cell. A cell that is named takes its text without `submit`. */
async function typeInCells(edit: Edit): Promise<Sent> {
  const { entry, look, text, submit, method, named } = edit;
  const what = named
    ? `into ${describe(entry.element!)}`
    : `${plural([...text].length, 'character')} into ${look.window.id}`;
  const did = `typed ${what}${submit ? ' and pressed enter' : ''}`;
  if (method === 'paste' && !edit.append) {
    await entry.paste(text);
    if (submit) await entry.strike(['enter']);
    return { did };
  }
  if (named && text === '' && !edit.append) {
    const { mark } = entry.element!;
    await entry.strike(['delete']);
    const isEmpty = ({ elements }: Look): boolean => !elements.find((each) => each.mark === mark)?.value;
    return { did, proof: { by: 'state', holds: isEmpty } };
  }

  let why: string | undefined;
  const pieces = [...`${text}${submit ? '\n' : ''}`.matchAll(/([^\n\t]*)([\n\t]|$)/g)].filter(([all]) => all !== '');
  for (const [index, [, value = '', separator = '']] of pieces.entries()) {
    const append = edit.append && named && index === 0;
    const doubt = await fillCell({ ...edit, text: value, append }, separator, did, !text.includes('\t'));
    why ??= doubt;
    const rest = pieces.slice(index + 1).map(([all]) => all);
    if (rest.length > 0 && !isCell(entry.element)) await entry.authorise(rest.join(''));
  }
  return { did, proof: why ? { by: 'nothing', why } : PROVEN };
}

/** Gives why the text cannot be confirmed, if so. `mayUndo` is false where undoing would lose a row's first column. */
async function fillCell(edit: Edit, separator: string, did: string, mayUndo: boolean): Promise<string | undefined> {
  const { entry, text, named } = edit;
  const cell = entry.element;
  const entered = text === '' ? undefined : await fillEditor(edit);
  const unread =
    text !== '' && entered === undefined ? 'the app shows no editor to read the text back from' : undefined;
  const key = separator || (named && entered !== undefined ? '\n' : '');
  if (key === '') return unread;
  await leave(edit, cell, key);
  if (text === '') return undefined;

  const wanted = entered ?? text;
  const shown = cell?.role === 'cell' ? await shownIn(edit, cell, wanted) : undefined;
  if (shown !== undefined && showsValue(shown, wanted)) return undefined;
  if (shown === undefined || unread || !isWords(wanted, shown))
    return unread ?? 'a cell shows the text in a format of its own';
  const held = mayUndo ? await pasteOver(edit, cell!, wanted, shown) : shown;
  if (held !== wanted) throw mismatch(did, entry, held, wanted);
  await leave(edit, cell, key);
  return undefined;
}

/** A sheet corrects the last word as it takes an entry, and leaves alone what is pasted onto a cell. */
async function pasteOver(edit: Edit, cell: Element, text: string, corrected: string): Promise<string> {
  const { actor, entry } = edit;
  if (cell.value === corrected) return corrected;
  await entry.strike(SHORTCUTS.undo);
  const isBack = async (): Promise<boolean> => focusedIn(await entry.lookAgain())?.mark === cell.mark;
  if (await actor.deadline.poll(EDITOR_MS, isBack)) {
    entry.element = cell;
    await entry.paste(text, async () => (await valueOf(edit, cell)) === text);
  }
  return (await valueOf(edit, cell)) ?? '';
}

/** Gives what the cell's editor then holds; undefined when the keys were sent and no editor came to show them. */
async function fillEditor(edit: Edit): Promise<string | undefined> {
  const { actor, entry, text, append } = edit;
  const cell = entry.element;
  const first = String.fromCodePoint(text.codePointAt(0)!);
  const opening = edit.method === 'keys' || text.length <= KEYS_UP_TO ? text : first;
  const editor = (): Promise<Look | undefined> =>
    actor.deadline.poll(EDITOR_MS, async () => {
      const now = await entry.lookAgain();
      return tellsFocus(focusedIn(now)) && now;
    });
  // A page's grid need not open its editor for a letter, and may take that for a command.
  const asksFirst = append || (cell !== undefined && pageOf(edit.look, cell) !== undefined);
  if (asksFirst) await entry.strike(SHORTCUTS.editCell);
  const opened = asksFirst ? await editor() : undefined;
  if (!opened && !append) await entry.keys(opening, edit.interval_ms);
  const look = opened ?? (append ? undefined : await editor());
  if (!look) {
    if (append) throw unselectable(`The end of ${describe(cell!)}`, 'Read it, and type its whole text.');
    await entry.keys(text.slice(opening.length), edit.interval_ms);
    return undefined;
  }
  entry.follow(look);
  const field = new FieldText(actor, entry);
  if (!opened && (await afterKeys(edit, field)) === text) return text;
  // Nothing is in the sheet yet, and what is pasted into the editor is neither completed nor corrected.
  await editField({ ...edit, look, method: 'paste' });
  return append ? (await field.read())?.text : text;
}

/** What the editor holds once a busy sheet has come to the last key. */
async function afterKeys({ actor, entry, text }: Edit, field: FieldText): Promise<string | undefined> {
  await actor.display.responds(entry.window.handle, EDITOR_MS);
  let held: string | undefined;
  await actor.deadline.poll(KEYS_MS, async () => {
    await actor.deadline.sleep(COMPLETION_MS);
    const former = held;
    held = (await field.read())?.text;
    return held === text || held === former;
  });
  return held;
}

/** Sends Enter or Tab, and goes on in the element that then has the focus. */
async function leave({ actor, entry }: Edit, cell: Element | undefined, key: string): Promise<void> {
  await entry.keys(key);
  let look: Look | undefined;
  const editor = tellsFocus(entry.element) ? entry.element.mark : undefined;
  const started = performance.now();
  await actor.deadline.poll(EDITOR_MS, async () => {
    const focus = focusedIn((look = await entry.lookAgain()));
    if (!focus || focus.mark === editor || focus.role === 'table') return false;
    return focus.mark !== cell?.mark || performance.now() - started > MOVE_MS;
  });
  entry.follow(look!);
}

async function valueOf({ actor, entry }: Edit, cell: Element): Promise<string | undefined> {
  const node = await actor.node(entry.window, cell);
  return node && (node.value ?? node.name);
}

const digitsOf = (text: string): string => text.normalize('NFKC').replace(/\D/g, '');

/** Whether neither is a date, a truth value or the like, which a sheet rightly shows in its own way. */
const isWords = (typed: string, shown: string): boolean =>
  !/^(true|false)$/i.test(typed) && /^\p{L}/u.test(typed) && digitsOf(typed) === digitsOf(shown);

/** What the cell shows once it has taken a text. */
async function shownIn(edit: Edit, cell: Element, typed: string): Promise<string | undefined> {
  const former = cell.value ?? cell.name;
  let shown: string | undefined;
  await edit.actor.deadline.poll(EDITOR_MS, async () => {
    shown = await valueOf(edit, cell);
    return shown === undefined || shown === typed || shown !== former;
  });
  return shown;
}

/** A formula shows its result, and a number may gain a currency sign, groups and decimals. */
export function showsValue(shown: string, typed: string): boolean {
  if (shown === typed || shown === typed.replace(/^'/, '')) return true;
  if (typed.startsWith('=')) return shown !== '';
  return /^-?[\d.]+$/.test(typed) && isReformatted(typed, shown);
}
