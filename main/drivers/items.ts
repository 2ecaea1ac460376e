// Reaches an item by its name where it is no element: a row far down a list, or a file in an icon view.
import type { CellPlace } from '../../native/contract/accessibility.js';
import type { Key } from '../../native/contract/input.js';
import type { Act } from '../action/course/act.js';
import type { Actor } from '../action/course/actor.js';
import type { Target } from '../action/course/aim.js';
import { perform } from '../action/course/perform.js';
import { checkNoKeyHeld, checkReceptive, hasKeyboard, isSteady } from '../action/course/readiness.js';
import { Entry } from '../action/keyboard/entry.js';
import { focusedIn } from '../action/keyboard/focus.js';
import { scroll } from '../action/pointer/scroll.js';
import { chooseWindow, isDesktop } from '../action/target/choose-window.js';
import { partlyListed, rowsOf } from '../action/target/content-search.js';
import { iconViewOf, isSheet } from '../action/target/documents.js';
import type { Expected } from '../action/verdict/expectation.js';
import { PROVEN, type Outcome } from '../action/verdict/outcome.js';
import { hasCode, ToolError, unless } from '../core/errors.js';
import { plural, quote } from '../core/text.js';
import { describe } from '../perception/describe.js';
import type { Element } from '../perception/element.js';
import { match } from '../perception/match.js';
import { fold } from '../perception/names.js';
import type { Look } from '../perception/screen-model.js';

const SEARCH_MS = 15_000;
const ANSWER_MS = 1500;
/** How many files whose names start alike are stepped through. */
const NAMESAKES = 20;
/** Tab is pressed at most this often to bring the focus to an icon view. */
const TABS = 12;

const namesItem = ({ name, near, nth, mark, automation_id: id, window }: Target): boolean =>
  name !== undefined && (near ?? nth ?? mark ?? id) === undefined && !isDesktop(window);

/** Runs an action on a target. If nothing has its name, and one row of a long list does, that row is shown first. */
export async function reachingRow(actor: Actor, target: Target, work: () => Promise<Outcome>): Promise<Outcome> {
  try {
    return await work();
  } catch (error) {
    const isMissing = hasCode(error, 'not_found') && (error as Error).message.startsWith('Nothing matches');
    if (!isMissing || !namesItem(target) || !(await showRow(actor, target.window, target.name!))) throw error;
    return work();
  }
}

async function showRow(actor: Actor, window: string | undefined, name: string): Promise<boolean> {
  const look = await actor.look(await chooseWindow(actor, window));
  for (const table of partlyListed(look).filter((each) => !isSheet(each))) {
    const places = (await unless(rowsNamed(actor, look, table, name), 'unsupported')) ?? [];
    const [place] = places;
    if (!place) continue;
    if (places.length > 1) {
      const rows = places.slice(0, NAMESAKES).map(({ row }) => row + 1);
      const where = `${plural(places.length, 'row')} of ${describe(table)} hold ${quote(name, 80)}`;
      throw new ToolError('ambiguous', `${where}: ${rows.join(', ')}. Name a text that only one of them has.`);
    }
    if (await unless(perform(actor, rowAct(look, table, place)), 'unsupported')) return true;
    await scroll(actor, { mark: table.mark }, { until: name }, {});
    return true;
  }
  return false;
}

/** The cells with this name, in the first column that has one. Empty if there is no time to read all of that. */
async function rowsNamed(actor: Actor, look: Look, table: Element, name: string): Promise<CellPlace[]> {
  const [wanted, started] = [fold(name), performance.now()];
  const places: CellPlace[] = [];
  for (let column = 0; column < table.table!.columns && places.length === 0; column++) {
    for await (const { row, cells } of rowsOf(actor, look, table, { row: 0, column }, 1)) {
      if (performance.now() - started > SEARCH_MS) return [];
      cells.forEach(([text = ''], at) => fold(text) === wanted && places.push({ row: row + at, column }));
    }
  }
  return places;
}

function rowAct({ window }: Look, table: Element, place: CellPlace): Act {
  return {
    async aim(actor) {
      const look = await actor.lookAgain(window);
      return { look, element: table, intent: { kind: 'control', window, element: table, action: 'select' } };
    },
    async attempt(actor, { look }) {
      await checkReceptive(actor, look);
      await actor.accessibility.moveToCell({ window, id: table.key }, place);
      return { did: `went to row ${place.row + 1}`, proof: { by: 'change', counts: 'movement' } };
    },
  };
}

/** Selects a file in an icon view by typing its name. Undefined where the target is no such file. */
export async function selectIcon(actor: Actor, target: Target, expected: Expected): Promise<Outcome | undefined> {
  if (!namesItem(target) || target.role !== undefined) return undefined;
  const window = await chooseWindow(actor, target.window);
  if (window.app !== 'thunar') return undefined;
  const look = await actor.look(window, { ocr: 'never' });
  const isElement = match(look.elements, target).some(({ source }) => source === 'accessibility');
  if (isElement || look.popups.length > 0 || !iconViewOf(look)) return undefined;
  return perform(actor, iconAct(look, target.name!), expected);
}

/** The status bar names the one file that is selected, in quotes. */
const isSelected = ({ elements }: Look, name: string): boolean =>
  elements.some(
    ({ role, name: said }) => role === 'statusbar' && /^\p{P}(.*)\p{P}(?=\s+\||:\s)/u.exec(said)?.[1] === name,
  );

function iconAct({ window }: Look, name: string): Act {
  return {
    async aim(actor) {
      const look = await actor.lookAgain(window, { ocr: 'never' });
      const element = iconViewOf(look);
      if (!element) throw new ToolError('stale', `${window.id} no longer shows icons. Call again.`);
      return {
        look,
        element,
        intent: { kind: 'control', window: look.window, element, action: 'select', value: name },
      };
    },
    async attempt(actor, aim, tried) {
      const look = aim.look!;
      checkNoKeyHeld(actor);
      await checkReceptive(actor, look);
      if (!(await hasKeyboard(actor, look, tried)) || !(await isSteady(actor, look, tried))) return undefined;
      const entry = new Entry(actor, look, undefined);
      const did = `selected ${quote(name, 80)} in ${describe(aim.element!)}`;
      if (await typeAhead(actor, entry, name)) return { did, proof: PROVEN };
      throw new ToolError('not_found', `No file is named ${quote(name, 80)} in ${window.id}. Case counts.`);
    },
  };
}

async function typeAhead(actor: Actor, entry: Entry, name: string): Promise<boolean> {
  const after = async (keys: Key[] | undefined): Promise<Look> => {
    if (keys) await entry.strike(keys);
    await actor.display.responds(entry.window.handle, ANSWER_MS);
    return entry.lookAgain();
  };
  // The view claims no focus, so it has that when nothing else does.
  let look = await after(undefined);
  for (let tabs = 0; focusedIn(look) && tabs < TABS; tabs++) look = await after(['tab']);
  // These would open the location bar, or the selected file.
  if (focusedIn(look) || /^[/~ ]|[\n\t]/.test(name))
    throw new ToolError('unsupported', 'That file cannot be reached in this view. Use menu with View > List View.');
  const status = ({ elements }: Look): string | undefined => elements.find(({ role }) => role === 'statusbar')?.name;
  const before = status(look);
  await entry.keys(name);
  let isFound = false;
  for (let [steps, last] = [0, '']; steps < NAMESAKES; steps++) {
    isFound = !!(await actor.deadline.poll(ANSWER_MS, async () => isSelected((look = await after(undefined)), name)));
    if (isFound || status(look) === last || (look.popups.length === 0 && status(look) === before)) break;
    last = status(look) ?? '';
    await entry.strike(['down']);
  }
  // The box that took the name would take the next keys too. On Wayland it is open without being a popup.
  await entry.strike(['escape']);
  await actor.deadline.poll(ANSWER_MS, async () => (look = await after(undefined)).popups.length === 0);
  return isFound && isSelected(look, name);
}
