// A sheet opens an editor at the first key, completes and corrects what is typed there, and takes it on Enter or Tab.
import { plural } from '../core/text.js';
import { describe } from '../perception/describe.js';
import type { Element } from '../perception/element.js';
import type { Look } from '../perception/screen-model.js';
import type { Sent } from '../action/course/act.js';
import { KEYS_UP_TO, type Edit } from './text/edit.js';
import { editField } from './field.js';
import { FieldText, mismatch, unselectable } from './text/field-text.js';
import { focusedIn, tellsFocus } from '../action/keyboard/focus.js';
import { isReformatted } from './text/text-match.js';

const EDITOR_MS = 1000;
/** How long a sheet is given to complete or correct the last key. */
const COMPLETION_MS = 60;
/** A sheet announces its next cell within this time. A table may stay on the same one. */
const MOVE_MS = 400;

export const isCell = (element: Element | undefined): boolean =>
  element?.source === 'accessibility' &&
  (element.role === 'cell' || element.role === 'table') &&
  !element.states.includes('editable');

/** Tabs and line breaks move from cell to cell. A cell that is named takes its text without `submit`. */
export async function typeInCells(edit: Edit, named: boolean): Promise<Sent> {
  const { entry, look, text, submit, method } = edit;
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
    return { did, proof: ({ elements }) => !elements.find((each) => each.mark === mark)?.value };
  }

  let doubt: string | undefined;
  const pieces = [...`${text}${submit ? '\n' : ''}`.matchAll(/([^\n\t]*)([\n\t]|$)/g)].filter(([all]) => all !== '');
  for (const [index, [, value = '', separator]] of pieces.entries()) {
    const cell = entry.element;
    const isOpen =
      value !== '' && (await fillEditor({ ...edit, text: value, append: edit.append && named && index === 0 }));
    if (value !== '' && !isOpen) doubt = 'the app shows no editor to read the text back from';
    const leave = separator || (named && isOpen ? '\n' : '');
    if (!leave) break;
    await entry.keys(leave);
    const after = await leftCell(edit, cell);
    if (value !== '' && !edit.append) {
      const shown = cell?.role === 'cell' ? await shownIn(edit, cell, value) : undefined;
      if (shown !== undefined && showsValue(shown, value)) doubt = isOpen ? doubt : undefined;
      else if (shown !== undefined && isOpen && /^\p{L}/u.test(value) && !/\d|^(true|false)$/i.test(value))
        throw mismatch(did, entry, shown, value);
      else doubt ??= 'a cell shows the text in a format of its own';
    }
    entry.follow(after);
    const rest = pieces.slice(index + 1).map(([all]) => all);
    if (rest.length > 0 && !isCell(entry.element)) await entry.judge(rest.join(''));
  }
  return doubt ? { did, proof: () => false, unverifiable: doubt } : { did, proven: true };
}

/** False when the keys were sent and no editor came to show them. */
async function fillEditor(edit: Edit): Promise<boolean> {
  const { scene, entry, text, append } = edit;
  const cell = entry.element;
  const first = String.fromCodePoint(text.codePointAt(0)!);
  const opening = edit.method === 'keys' || text.length <= KEYS_UP_TO ? text : first;
  if (append) await entry.strike(['f2']);
  else await entry.keys(opening, edit.interval_ms);
  const look = await scene.deadline.poll(EDITOR_MS, async () => {
    const now = await entry.lookAgain();
    return tellsFocus(focusedIn(now)) && now;
  });
  if (!look) {
    if (append) throw unselectable(`The end of ${describe(cell!)}`, 'Read it, and type its whole text.');
    await entry.keys(text.slice(opening.length), edit.interval_ms);
    return false;
  }
  entry.follow(look);
  const field = new FieldText(scene, entry);
  if (!append && opening === text) {
    await scene.deadline.sleep(COMPLETION_MS);
    if ((await field.read())?.text === text) return true;
  }
  // Nothing is in the sheet yet, and what is pasted into the editor is neither completed nor corrected.
  await editField({ ...edit, look, method: 'paste' });
  return true;
}

/** The window once the editor has closed, or the app has had its time. */
async function leftCell({ scene, entry }: Edit, cell: Element | undefined): Promise<Look> {
  let look: Look | undefined;
  const editor = tellsFocus(entry.element) ? entry.element.mark : undefined;
  const started = performance.now();
  await scene.deadline.poll(EDITOR_MS, async () => {
    const focus = focusedIn((look = await entry.lookAgain()));
    if (!focus || focus.mark === editor || focus.role === 'table') return false;
    return focus.mark !== cell?.mark || performance.now() - started > MOVE_MS;
  });
  return look!;
}

/** What the cell shows once it has taken a text. */
async function shownIn({ scene, entry }: Edit, cell: Element, typed: string): Promise<string | undefined> {
  const former = cell.value ?? cell.name;
  let shown: string | undefined;
  await scene.deadline.poll(EDITOR_MS, async () => {
    const node = await scene.accessibility.node({ window: entry.window, id: cell.key });
    shown = node && (node.value ?? node.name);
    return shown === undefined || shown === typed || shown !== former;
  });
  return shown;
}

/** A formula shows its result, and a number may gain a currency sign, groups and decimals. */
function showsValue(shown: string, typed: string): boolean {
  if (shown === typed || shown === typed.replace(/^'/, '')) return true;
  if (typed.startsWith('=')) return shown !== '';
  return /^-?[\d.]+$/.test(typed) && isReformatted(typed, shown);
}
