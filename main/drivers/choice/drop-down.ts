// Options that show only once their control has been opened, or typed into.
import { center, containsPoint, inflate, overlaps } from '../../../native/contract/geometry.js';
import type { Actor } from '../../action/course/actor.js';
import type { LocatedElement } from '../../action/course/aim.js';
import { perform } from '../../action/course/perform.js';
import { chordAct, press } from '../../action/keyboard/press.js';
import { menuAct } from '../../action/pointer/menu.js';
import { click } from '../../action/pointer/pointer.js';
import { controlAct, holdsValue } from '../../action/target/control.js';
import type { Expected } from '../../action/verdict/expectation.js';
import { Disappointment, PROVEN, type Outcome, type Sent } from '../../action/verdict/outcome.js';
import { hasCode, ToolError, unless } from '../../core/errors.js';
import { quote } from '../../core/text.js';
import { describe } from '../../perception/describe.js';
import { isListed, type Element } from '../../perception/element.js';
import { Family } from '../../perception/family.js';
import { match } from '../../perception/match.js';
import { fold } from '../../perception/names.js';
import { pageOf } from '../../perception/pages.js';
import { takesText } from '../../perception/roles.js';
import type { Look } from '../../perception/screen-model.js';
import { giveValue, isSpeck, judgedBy, proving, successorOf } from '../field-proof.js';
import { hasEntry } from '../field.js';
import { keyedAct } from '../keyed.js';
import { isChosen, isOption, noSuchOption, oneOf } from './options.js';
import { isCurrent, walkTo } from './walking.js';

export const OPEN_MS = 3000;
/** How long a list without the option must stay as it is, since it may be that of an earlier key. */
const RESTING_MS = 1200;
const STAND_INS = 3;
const BESIDE = 12;

/** The options that were not on offer before the control was opened. */
function offeredSince({ look, element }: LocatedElement): (now: Look) => Element[] {
  const isOpen = element.states.includes('expanded');
  const known = new Set(look.elements.map(({ mark }) => mark));
  const isEntry = (each: Element): boolean =>
    isOption(each) && each.role !== 'tab' && !each.structural && (each.role !== 'cell' || !known.has(each.mark));
  // Of a list that was open already, only its place and its actions tell that it is no part of the page's text.
  const wasOffered = (each: Element): boolean =>
    isOpen && (each.actions.includes('select') || each.role === 'menuitem');
  return ({ elements }) => elements.filter((each) => isEntry(each) && (!known.has(each.mark) || wasOffered(each)));
}

/** Waits until the option shows, or until what shows instead has come to rest. */
export async function awaitOptions(
  actor: Actor,
  field: LocatedElement,
  value: string,
  limitMs: number,
): Promise<{ now: Look; options: Element[] }> {
  const offered = offeredSince(field);
  let last = { now: field.look, options: [] as Element[] };
  let changed = performance.now();
  await actor.deadline.poll(limitMs, async () => {
    const now = await actor.lookAgain(field.look.window);
    const options = offered(now);
    const names = (some: Element[]): string => some.map(({ name }) => name).join('\n');
    if (names(options) !== names(last.options)) changed = performance.now();
    last = { now, options };
    if (match(options, { name: value }).length > 0 || (now.popups.length > 0 && !takesText(field.element))) return true;
    // A lone entry may only say that the others are on their way.
    return options.length > 1 && performance.now() - changed > RESTING_MS;
  });
  return last;
}

/** A page may show the choice as the control's value, in its name, or as a text beside an emptied field. */
function showsChoice(before: Look, value: string): (field: Element, now: Look) => boolean {
  const wanted = fold(value);
  return (field, now) => {
    if (now === before || field.states.includes('expanded')) return false;
    if (holdsValue(field, value)) return true;
    if (field.role === 'button')
      return [field.name, ...(field.aliases ?? [])].some((name) => hasAtAnEnd(fold(name), wanted));
    const box = isSpeck(field) ? now.elements.find(({ key }) => key === field.parent) : field;
    const place = inflate((box && box.role !== 'document' ? box : field).bounds, BESIDE);
    // One of several choices may have others, and the buttons that remove them, between it and the field.
    const isNewInLine = ({ mark, bounds }: Element): boolean =>
      overlaps({ ...bounds, x: place.x }, place) && !before.elements.some((each) => each.mark === mark);
    const isShown = (each: Element): boolean =>
      each.parent === field.key && each.role === 'combobox'
        ? holdsValue(each, value)
        : isListed(each) &&
          !isOption(each) &&
          fold(each.name) === wanted &&
          (overlaps(each.bounds, place) || isNewInLine(each));
    return !field.value && now.elements.some(isShown);
  };
}

const hasAtAnEnd = (name: string, words: string): boolean =>
  name === words || name.endsWith(` ${words}`) || name.startsWith(`${words} `);

/** Clicks an option that a page draws. Its field may hold the text already, so the list must close too. */
export function pick(
  actor: Actor,
  field: Element,
  option: Element,
  now: Look,
  expected: Expected,
  act = click({ mark: option.mark }),
): Promise<Outcome> {
  const shows = showsChoice(now, option.name);
  const holds = (after: Look): boolean => {
    const [current, entry] = [successorOf(field, after), after.elements.find(({ mark }) => mark === option.mark)];
    return !!current && !(entry && isListed(entry) && !entry.states.includes('selected')) && shows(current, after);
  };
  return giveValue(actor, field, judgedBy(act, holds), expected).then((outcome) => ({ ...outcome, target: field }));
}

/** Escape goes only to a list that is open, since it would otherwise close the dialog around the field. */
export async function close(actor: Actor, { look, element }: LocatedElement): Promise<void> {
  const node = await actor.node(look.window, element);
  // A page may hide all but the list, and the field with it.
  const hasList = async (): Promise<boolean> =>
    (await actor.lookAgain(look.window)).elements.some((each) => isOption(each) && isCurrent(each));
  if (node ? node.states.includes('expanded') : await hasList())
    await press(actor, { window: look.window.id, chords: [['escape']] });
}

async function open(actor: Actor, { look, element }: LocatedElement): Promise<void> {
  const { mark } = element;
  const window = look.window.id;
  const inPage = pageOf(look, element) !== undefined;
  // A click on an editable one only places the caret.
  if (hasEntry(element, look) && (await unless(perform(actor, controlAct({ mark }, 'expand')), 'unsupported'))) {
    if (!inPage) return;
  } else if (!inPage) return void (await perform(actor, click({ mark })));
  else if (isSpeck(element) || isUnderOwnChoice(element, look)) {
    await perform(actor, controlAct({ mark }, 'focus'));
    return void (await press(actor, { window, chords: [['down']] }));
  } else await perform(actor, click({ mark }));
  const isShut = takesText(element) && !(await actor.node(look.window, element))?.states.includes('expanded');
  if (isShut) await press(actor, { window, chords: [['alt', 'down']] });
}

/** A page may draw the choice over an empty field, which a click then does not reach. */
const isUnderOwnChoice = ({ value, parent, bounds }: Element, { elements }: Look): boolean =>
  !value &&
  elements.some(
    (each) => each.role === 'text' && each.name !== '' && each.parent === parent && overlaps(each.bounds, bounds),
  );

export async function pickFromDropDown(
  actor: Actor,
  field: LocatedElement,
  value: string,
  expected: Expected,
): Promise<Outcome> {
  const { element } = field;
  const { mark } = element;
  if (!element.states.includes('expanded')) await open(actor, field);
  const { now, options } = await awaitOptions(actor, field, value, OPEN_MS);
  const list = detachedList(now, element);
  if (list) return pickFromList(actor, { look: now, element }, list, value, expected);
  if (now.popups.length > 0) return pickFromPopup(actor, { look: now, element }, value, expected);
  const isOffered = match(options, { name: value }).length > 0;
  // A few stand-ins may tell of the current option, and lie elsewhere than the rows that are drawn.
  const mayWalk = options.some(isCurrent) && now.elements.some((each) => each.mark === mark);
  if (mayWalk && (!isOffered || options.length <= STAND_INS)) return pickByKeys(actor, field, value, expected);
  if (!isOffered) await close(actor, field);
  return pick(actor, element, oneOf(options, value, element), now, expected);
}

async function pickByKeys(actor: Actor, field: LocatedElement, value: string, expected: Expected): Promise<Outcome> {
  const { look, element } = field;
  const offered = offeredSince(field);
  let seen: Element[] = [];
  const walk = async (by: Actor, open: LocatedElement): Promise<Sent> => {
    seen = await walkTo(by, open, value, offered);
    return { did: 'moved', proof: PROVEN };
  };
  await perform(actor, keyedAct({ ...element, name: '' }, value, walk));
  const now = await actor.lookAgain(look.window);
  const [option] = match(offered(now).filter(isCurrent), { name: value });
  if (option) return pick(actor, element, option, now, expected, chordAct(look.window.id, ['enter'], 1, undefined));
  await close(actor, field);
  throw noSuchOption(seen, value, element);
}

/** LibreOffice's list is a window of its own, which lists only the rows in view. */
function detachedList({ elements }: Look, field: Element): Element | undefined {
  const list = elements.find(({ popup, table }) => popup !== undefined && table !== undefined);
  return list && !new Family(elements).ancestors(list).some(({ mark }) => mark === field.mark) ? list : undefined;
}

async function pickFromList(
  actor: Actor,
  field: LocatedElement,
  list: Element,
  value: string,
  expected: Expected,
): Promise<Outcome> {
  const { look, element } = field;
  const chosenRow = (): Promise<Element | undefined> =>
    actor.deadline.poll(RESTING_MS, async () => {
      const { elements } = await actor.lookAgain(look.window);
      return match(
        elements.filter((each) => each.popup !== undefined && isChosen(each)),
        { name: value },
      )[0];
    });
  let row: Element | undefined;
  try {
    await perform(actor, controlAct({ mark: list.mark }, 'select', value));
    row = await chosenRow();
    if (!row) throw new ToolError('unsupported', `${describe(element)} does not select its options. Use click.`);
  } catch (error) {
    if (hasCode(error, 'not_found', 'unsupported')) await close(actor, field);
    throw error;
  }
  const isShut = ({ states }: Element): boolean => !states.includes('expanded');
  const holds = (each: Element): boolean => isShut(each) && (!!each.drawn || holdsValue(each, row.name));
  const act = proving(controlAct({ mark: row.mark }, 'invoke'), element.mark, holds);
  const outcome = { ...(await giveValue(actor, element, act, expected)), target: element };
  const after = outcome.looks.flatMap(({ elements }) => elements).find(({ mark }) => mark === element.mark);
  if (outcome.verdict !== 'confirmed' || !after || holdsValue(after, row.name)) return outcome;

  // A drawn choice may be cut short or misread, and the list tells it exactly.
  await perform(actor, controlAct({ mark: element.mark }, 'expand'));
  const isHeld = await chosenRow();
  await close(actor, field);
  if (isHeld) return { ...outcome, looks: [await actor.lookAgain(look.window)] };
  throw new Disappointment(outcome, `it now holds ${quote(after.value ?? '', 80)}.`);
}

/** Only the popup is searched: the window behind it may hold a control of the option's name. */
async function pickFromPopup(
  actor: Actor,
  { look, element }: LocatedElement,
  value: string,
  expected: Expected,
): Promise<Outcome> {
  const { window } = look;
  const entriesOf = ({ elements, popups }: Look): Element[] =>
    elements.filter(
      ({ structural, source, popup, bounds }) =>
        !structural &&
        (source === 'accessibility'
          ? popup !== undefined
          : popups.some(({ frame }) => containsPoint(frame, center(bounds)))),
    );
  const offers = (now: Look): boolean => match(entriesOf(now), { name: value }).length > 0;
  let last = look;
  if (await actor.deadline.poll(RESTING_MS, async () => offers((last = await actor.lookAgain(window))))) {
    const holds = (each: Element): boolean => holdsValue(each, value);
    return giveValue(actor, element, proving(menuAct({ window: window.id }, [value]), element.mark, holds), expected);
  }
  if (last.popups.length > 0) await press(actor, { window: window.id, chords: [['escape']] });
  throw noSuchOption(entriesOf(last), value, element);
}
