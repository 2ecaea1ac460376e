import { center, containsPoint } from '../../../native/contract/geometry.js';
import { strike } from '../../conventions/keys.js';
import { withDeadline } from '../../core/deadline.js';
import { hasCode, ToolError, unless } from '../../core/errors.js';
import { quote } from '../../core/text.js';
import type { DeskWindow, Element } from '../../perception/element.js';
import { likeliest, match, prefer } from '../../perception/match.js';
import { plainName } from '../../perception/names.js';
import { pageOf } from '../../perception/pages.js';
import type { Look } from '../../perception/screen-model.js';
import { recheck, type Act } from '../course/act.js';
import type { Actor } from '../course/actor.js';
import type { Aim, LocatedElement, Target } from '../course/aim.js';
import { carryOut } from '../course/perform.js';
import { checkNoKeyHeld, checkReceptive, hasKeyboard } from '../course/readiness.js';
import type { Sight } from '../target/sight.js';
import { hasTarget, locateOrWindow } from '../target/target.js';
import type { Sent } from '../verdict/outcome.js';
import { click, clickOn, pointerAct } from './pointer.js';

const OPEN_MS = 2500;
const HOVER_MS = 300;
const CLOSE_MS = 2000;
const OFFERED = 30;
const MAX_DEPTH = 8;

export function parsePath(path: string): string[] {
  const names = path.split(/\s*(?:->|→|›|>)\s*/).map((name) => name.trim());
  if (names.includes('') || names.length > MAX_DEPTH) {
    throw new ToolError('invalid_argument', `${quote(path, 80)} is not a menu path. Write it as File > Save As.`);
  }
  return names;
}

const liesIn = (element: Element, popup: DeskWindow): boolean =>
  element.source === 'accessibility'
    ? element.popup === popup.handle
    : containsPoint(popup.frame, center(element.bounds));

/** The entries to choose from: the newest popup's, or those of a menu that the app draws inside its window. */
function entries(look: Look, known: ReadonlySet<number> | undefined): Element[] {
  const usable = look.elements.filter((each) => !each.structural);
  const newest = look.popups.find((popup) => usable.some((each) => liesIn(each, popup) && !known?.has(each.mark)));
  if (newest) return usable.filter((each) => liesIn(each, newest));
  return known ? usable.filter((each) => !known.has(each.mark)) : usable;
}

/** Follows a path through the menu bar, or through the context menu of a target. */
export function menuAct(target: Target, path: string[]): Act {
  return {
    async aim(actor) {
      const located = await locateOrWindow(actor, target);
      return { ...located, intent: { kind: 'menu', window: located.look.window, path, element: located.element } };
    },
    async attempt(actor, aim, tried) {
      const look = aim.look!;
      checkNoKeyHeld(actor);
      await checkReceptive(actor, look);
      if (!(await hasKeyboard(actor, look, tried))) return undefined;
      const continues = !hasTarget(target) && match(entries(look, undefined), { name: path[0] }).length > 0;
      if (look.popups.length > 0 && !continues && tried.may('closeMenus'))
        return void (await closeMenus(actor, look.window));
      try {
        return await follow(actor, aim, target, path);
      } catch (error) {
        await closeMenus(actor, look.window);
        if (hasCode(error, 'not_found', 'ambiguous', 'disabled')) await unless(closePageMenus(actor, look), 'stale');
        throw error;
      }
    },
  };
}

async function follow(actor: Actor, aim: Aim, target: Target, path: string[]): Promise<Sent> {
  const { window } = aim.look!;
  const marksOf = (look: Look): Set<number> => new Set(look.elements.map(({ mark }) => mark));
  let known: Set<number> | undefined;
  if (hasTarget(target))
    known = marksOf((await carryOut(actor, withinMenu(click(target, { button: 'right' })))).aim.look!);

  const chosen: string[] = [];
  let last: Aim = aim;
  for (const [at, name] of path.entries()) {
    const before = known;
    const find = (): Promise<LocatedElement> => findEntry(actor, window, name, before, chosen);
    const authorise = async ({ element }: Aim): Promise<void> => {
      const found = element?.name ?? '';
      // The policy judged the names that were asked for, and a loose match may be another.
      if (` ${plainName(found)} `.includes(` ${plainName(name)} `)) return;
      const way = `The entry is named ${quote(found, 80)}. Use that name.`;
      await recheck(actor, { kind: 'menu', window, path: [...chosen, found] }, way, 'not_found');
    };
    const opened = at < path.length - 1 && (await opensInPage(actor, await find(), path[at + 1]!));
    if (opened) {
      chosen.push(name);
      known = opened;
      continue;
    }
    last = (await carryOut(actor, withinMenu(clickOn(find)), authorise)).aim;
    chosen.push(last.element?.words ? name : (last.element?.name ?? name));
    known = marksOf(last.look!);
  }
  return { did: `chose ${quote(chosen.join(' > '), 200)}`, before: last.look, command: chosen.at(-1) };
}

/**
 * A page's entry may open under the pointer, and then close or follow its link when clicked. If it is open without
 * a click, this gives the marks that are no part of its menu.
 */
async function opensInPage(actor: Actor, entry: LocatedElement, next: string): Promise<Set<number> | undefined> {
  const { look, element } = entry;
  if (!pageOf(look, element)) return undefined;
  if (element.states.includes('expanded')) {
    const isInside = (each: Element): boolean => each.role === 'menuitem' && each.parent !== element.parent;
    return new Set(look.elements.filter((each) => !isInside(each)).map(({ mark }) => mark));
  }
  const known = new Set(look.elements.map(({ mark }) => mark));
  await carryOut(actor, withinMenu(pointerAct({ mark: element.mark }, 'hover')));
  const isOpen = await actor.deadline.poll(HOVER_MS + look.lagMs, async () => {
    const now = await actor.lookAgain(look.window);
    const isExpanded = now.elements.some(({ mark, states }) => mark === element.mark && states.includes('expanded'));
    return isExpanded || match(entries(now, known), { name: next }).length > 0;
  });
  return isOpen && known;
}

/** Closes the menus of a page that a failed path has left open. */
async function closePageMenus(actor: Actor, first: Look): Promise<void> {
  const open = (look: Look): number =>
    look.elements.filter((each) => each.role === 'menu' && !each.states.includes('offscreen') && pageOf(look, each))
      .length;
  const count = async (): Promise<number> => open(await actor.lookAgain(first.window));
  for (let left = await count(); left > open(first); left = await count()) {
    await actor.display.input(strike(['escape']), { focus: first.window.handle });
    if (!(await actor.deadline.poll(CLOSE_MS / 4, async () => (await count()) < left))) return;
  }
}

/** The path has been judged as a whole, so its clicks are not judged again. */
function withinMenu(act: Act): Act {
  return {
    ...act,
    attempt: (actor, aim, tried) =>
      act.attempt(actor, { ...aim, intent: { kind: 'menu', window: aim.look!.window, path: [] } }, tried),
  };
}

async function findEntry(
  sight: Sight,
  window: DeskWindow,
  name: string,
  known: Set<number> | undefined,
  trail: string[],
): Promise<LocatedElement> {
  let offered: Element[] = [];
  const found = await sight.deadline.poll(known ? OPEN_MS : 0, async () => {
    let look = await sight.lookAgain(window);
    // A menu bar may be in no tree, though the rest of its window is.
    if (!known && match(entries(look, known), { name }).length === 0)
      look = await sight.look(look.window, { ocr: 'always', wanted: name });
    offered = entries(look, known);
    const matches = prefer(match(offered, { name }), ({ role }) => role === 'menuitem');
    return matches.length > 0 && { look, matches: likeliest(matches, name) };
  });
  const [element, rival] = found?.matches ?? [];
  if (found && element && !rival) return { look: found.look, element };
  const outermost = known ? 'the context menu' : `the menus of ${window.id}`;
  const where = trail.length > 0 ? `the menu ${quote(trail.join(' > '), 120)}` : outermost;
  if (rival)
    throw new ToolError(
      'ambiguous',
      `Several entries of ${where} are named ${quote(name, 80)}. Open it with click, and pass a mark.`,
    );
  const named = prefer(offered, ({ role }) => role === 'menuitem').filter((each) => each.name);
  const names = named.slice(0, OFFERED).map((each) => quote(each.name, 40));
  const offer = names.length > 0 ? `There are: ${names.join(', ')}.` : 'It did not open.';
  throw new ToolError('not_found', `There is no ${quote(name, 80)} in ${where}. ${offer}`);
}

/** Leaves no menu open, even when the call has ended. Escape goes only to a window that has one. */
async function closeMenus(actor: Actor, window: DeskWindow): Promise<void> {
  if (actor.deadline.signal.aborted && (actor.deadline.signal.reason as ToolError).code === 'paused') return;
  await withDeadline(CLOSE_MS, async (deadline) => {
    const display = actor.desktop.display(deadline);
    const open = async (): Promise<number> =>
      (await display.windows()).filter(({ kind, pid }) => kind === 'menu' && pid === window.pid).length;
    for (let count = await open(); count > 0; count = await open()) {
      await display.input(strike(['escape']), { focus: window.handle });
      if (!(await deadline.poll(CLOSE_MS / 4, async () => (await open()) < count))) return;
    }
  }).catch(() => undefined);
}
