import { center } from '../../../native/contract/geometry.js';
import { ToolError, unless } from '../../core/errors.js';
import { plural, quote } from '../../core/text.js';
import { describe, elementLine } from '../../perception/describe.js';
import { isListed, type DeskWindow, type Element } from '../../perception/element.js';
import { likeliest, match, matchOrGuess, nearMatches, prefer } from '../../perception/match.js';
import { formsOf, plainName } from '../../perception/names.js';
import { nearestTo, neighbourOf } from '../../perception/near.js';
import type { Look } from '../../perception/screen-model.js';
import { isCloseButton } from '../../supervision/policy/controls.js';
import type { Located, LocatedElement, Target } from '../course/aim.js';
import { cascade, type Search } from './cascade.js';
import { chooseWindow, desktopWindows, isDesktop } from './choose-window.js';
import type { Finder } from './finder.js';
import { locatePoint } from './point-target.js';

export interface LocateOptions {
  /** Accept a part of a name or value. For reads only. */
  partial?: boolean;
  /** Among matches, take those that suit the action. */
  suits?: (element: Element) => boolean;
}

const CANDIDATES = 8;

export const isQuery = ({ name, role, automation_id: id }: Target): boolean => (name ?? role ?? id) !== undefined;
export const isPoint = ({ x, y }: Target): boolean => (x ?? y) !== undefined;
export const namesElement = (target: Target): boolean => target.mark !== undefined || isQuery(target);
export const hasTarget = (target: Target): boolean => namesElement(target) || isPoint(target);

export function describeQuery({ name, role, automation_id: id, near }: Target): string {
  const parts = [role, name === undefined ? '' : quote(name, 80), id && `with id ${quote(id, 80)}`];
  return [...parts, near && `near ${quote(near, 80)}`].filter(Boolean).join(' ');
}

function checkTarget(target: Target): void {
  const refuse = (why: string): never => {
    throw new ToolError('invalid_argument', why);
  };
  if (!hasTarget(target)) refuse('No target was given. Pass mark, name, role, automation_id, or x and y.');
  if (isPoint(target) && namesElement(target)) refuse('Pass either x and y, or a mark or name, not both.');
  if (target.image !== undefined && !isPoint(target)) refuse('image says whose pixels x and y are, so it needs them.');
}

/** Finds the one thing that a target means, on the desktop as it is now. */
export async function locate(finder: Finder, target: Target, options: LocateOptions = {}): Promise<Located> {
  checkTarget(target);
  let located: Located;
  if (isPoint(target)) located = await locatePoint(finder, target);
  else if (target.mark !== undefined) located = await locateMark(finder, target.mark, target);
  else located = await locateQuery(finder, target, options);
  if (located.look) finder.gate.reading(located.look.window, located.element);
  return located;
}

export async function locateElement(finder: Finder, target: Target, options?: LocateOptions): Promise<LocatedElement> {
  const { look, element, point } = await locate(finder, target, options);
  if (look && element) return { look, element, point };
  throw new ToolError('not_found', `No element lies at ${point?.x},${point?.y}. Observe the window, and pass a mark.`);
}

/** As `locate`, but a target that names nothing inside a window means that window. */
export async function locateOrWindow(
  finder: Finder,
  target: Target,
  options?: LocateOptions,
): Promise<Located & { look: Look }> {
  if (!hasTarget(target)) return { look: await finder.look(await chooseWindow(finder, target.window)) };
  const { look, ...located } = await locate(finder, target, options);
  if (!look) throw new ToolError('not_found', 'No window lies at that point.');
  return { ...located, look };
}

/** The window that a mark belongs to. */
export async function windowOfMark(finder: Finder, mark: number, named?: string): Promise<DeskWindow> {
  await finder.list();
  const { marks } = finder.model;
  const window = finder.byId(marks.windowOf(mark));
  if (!window) {
    if (marks.wasGiven(mark)) throw new ToolError('stale', `[${mark}] is gone. Observe again.`);
    throw new ToolError('not_found', `There is no mark [${mark}]. Marks come from observe and find.`);
  }
  if (named === undefined || isDesktop(named)) return window;
  // The mark settles which of several matching windows is meant.
  const meant = (await unless(chooseWindow(finder, named), 'ambiguous')) ?? window;
  if (meant.pid === window.pid && (meant.id === window.id || meant.id !== named || window.owner === meant.handle))
    return window;
  finder.admit(window);
  throw new ToolError('not_found', `[${mark}] is in ${window.id}, not in ${meant.id}.`);
}

async function locateMark(finder: Finder, mark: number, target: Target): Promise<LocatedElement> {
  const look = await finder.look(await windowOfMark(finder, mark, target.window));
  const element = look.elements.find((each) => each.mark === mark) ?? standIn(look, finder.standIns.get(mark));
  if (!element) throw new ToolError('stale', `[${mark}] is gone from ${look.window.id}. Observe again.`);

  // Apps relabel a button or recycle a row in place, and the client meant what it was shown.
  const known = target.name ?? finder.attention.nameOf(look.window.id, mark);
  const relabels = !['text', 'heading', 'document', 'statusbar'].includes(element.role) || target.name !== undefined;
  const names = [...formsOf(element).plain, ...(element.guess?.words ?? [])];
  if (known && relabels && known !== element.name && !names.includes(plainName(known))) {
    finder.attention.shownNames.set(mark, element.name);
    throw new ToolError(
      'stale',
      `${quote(known, 80)} has become ${elementLine(element)}. Call again if that is meant.`,
    );
  }
  return { look, element };
}

function standIn(look: Look, former: Element | undefined): Element | undefined {
  const twins = former ? match(look.elements, former).filter((each) => each.popup !== undefined) : [];
  return twins.length === 1 ? twins[0] : undefined;
}

/** The windows in which to search for a target. */
export async function scopeOf(finder: Finder, query: string | undefined): Promise<DeskWindow[]> {
  return isDesktop(query) ? desktopWindows(finder) : [await chooseWindow(finder, query)];
}

async function locateQuery(finder: Finder, target: Target, { partial, suits }: LocateOptions): Promise<LocatedElement> {
  const search: Search = {
    name: target.name,
    detail: target.automation_id !== undefined,
    inText: target.role === undefined && !suits,
    select({ elements }) {
      const found = matchOrGuess(elements, target, partial);
      // A magnifier is no field named Search.
      return suits && !found.some(suits) ? match(elements, target, partial) : found;
    },
  };
  const { looks, hits } = await cascade(finder, await scopeOf(finder, target.window), search);
  const everything = looks.flatMap((look) => look.elements);
  const where = looks.length === 1 ? looks[0]!.window.id : 'any window';
  if (hits.length === 0) throw notFound(target, looks, where);

  const elements = hits.map((hit) => hit.element);
  // A dialog that draws its own title bar has a second Close there, which other desktops keep out of the tree.
  const isInCaption = (element: Element): boolean => {
    const { window } = hits.find((hit) => hit.element === element)!.look;
    return window.kind === 'dialog' && isCloseButton(window, center(element.bounds), element);
  };
  const suitable = suits ? prefer(elements, suits) : elements;
  let candidates = likeliest(suitable, target.nth === undefined ? target.name : undefined);
  if (target.near !== undefined) {
    candidates = nearestTo(candidates, target.near, everything);
    if (candidates.length === 0) throw notNear(target, looks, where);
  }
  if (target.nth === undefined && candidates.length === 2)
    candidates = prefer(candidates, (each) => !isInCaption(each));
  if (target.nth !== undefined && target.nth > candidates.length) {
    throw new ToolError(
      'not_found',
      `nth is ${target.nth}, but ${describeQuery(target)} has ${plural(candidates.length, 'match')} in ${where}.`,
    );
  }
  if (target.nth === undefined && candidates.length > 1) throw ambiguous(target, candidates, everything, where);
  const element = candidates[(target.nth ?? 1) - 1]!;
  return hits.find((hit) => hit.element === element)!;
}

export function notFound(target: Target, looks: readonly Look[], where: string): ToolError {
  const everything = looks.flatMap((look) => look.elements);
  const near = nearMatches(everything, target).map((each) => describe(each));
  const advice = near.length > 0 ? `Near matches: ${near.join(', ')}.` : 'Observe to see what is there.';
  const sentences = [`Nothing matches ${describeQuery(target)} in ${where}.`, advice];
  return new ToolError('not_found', [...sentences, ...looks.flatMap((look) => look.notes)].join(' '));
}

function notNear(target: Target, looks: readonly Look[], where: string): ToolError {
  const isThere = looks.some(({ elements }) => match(elements, { name: target.near }).some(isListed));
  if (!isThere) return notFound({ name: target.near }, looks, `${where}, which near needs whole and in view`);
  return new ToolError(
    'not_found',
    `Nothing matches ${describeQuery(target)} in ${where}: in a table, list or tree, both must be in one row. Scroll to that row, or pass mark.`,
  );
}

function ambiguous(target: Target, candidates: Element[], everything: readonly Element[], where: string): ToolError {
  const roles = new Set(candidates.map((each) => each.role));
  const noun = plural(candidates.length, roles.size === 1 ? candidates[0]!.role : 'element');
  const told = candidates.slice(0, CANDIDATES).map((element) => {
    if (target.name === undefined && element.name) return `[${element.mark}] ${quote(element.name, 40)}`;
    const neighbour = neighbourOf(element, everything);
    const role = roles.size === 1 ? '' : ` ${element.role}`;
    return `[${element.mark}]${role}${neighbour ? ` beside ${quote(neighbour.name, 40)}` : ''}`;
  });
  const more = candidates.length > CANDIDATES ? ', and more' : '';
  const what = describeQuery(target.name === undefined ? target : { ...target, role: undefined });
  // Words of one line share its mark.
  const way = new Set(candidates.map((each) => each.mark)).size === candidates.length ? 'mark' : 'nth';
  return new ToolError('ambiguous', `${noun} match ${what} in ${where}: ${told.join(', ')}${more}. Pass ${way}.`);
}
