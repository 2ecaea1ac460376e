import { resolve } from 'node:path';
import { containsPoint, type Point, type Rect } from '../../../native/contract/geometry.js';
import type { Actor } from '../../action/course/actor.js';
import type { Aim, Target } from '../../action/course/aim.js';
import { isDesktop } from '../../action/target/choose-window.js';
import { elementAt, screenPoint } from '../../action/target/point-target.js';
import { isQuery, namesElement } from '../../action/target/target.js';
import { screenRegion } from '../../action/target/view.js';
import type { DeskWindow, Element, Snapshot } from '../../perception/element.js';
import { isAddressable, isShown } from '../../perception/window-relations.js';
import { without, type Args } from './args.js';
import { durableQuery, means, QUERY_KEYS, queryOf, type Query } from './durable-target.js';
import { mapPoints } from './points.js';
import type { Step, StepWindow } from './recording.js';
import { WINDOW_ID } from './window-spec.js';

/** An element with the window as it was then. */
export interface Sighted {
  element: Element;
  look: Snapshot;
}

/** Where recording and replaying a tool differ from the usual: its window, target and points are made durable. */
export interface Recordable {
  /** Whether this call has no place in a recording. */
  skips?(args: Occasion['args']): boolean;
  /** Why a call that succeeded cannot be repeated, if so. */
  gap?(args: Occasion['args'], reply: { verdict?: string }): string | false;
  /** Whether `window` stays as it was given, because the call is not bound to one window. */
  keepsWindow?(args: Occasion['args']): boolean;
  /** Whether the windows in the reply are others than the one that the call is about. */
  repliesWithOthers?(args: Occasion['args']): boolean;
  /** The step's window is one that it opens, so a replay does not wait for it. */
  opensWindow?: true;
  /** It waits for up to `timeout_ms`, which a replay may set. */
  waits?: true;
  /** A point in a field stands for the whole field, even one that holds text. */
  fillsField?: true;
  /** `expectation_failed` may mean that a part of it was not done. */
  checksParts?: true;
  /** Its `text` is what a later paste enters. */
  writesClipboard?: true;
  /** Makes the steps, from one whose window is already durable. */
  steps?(occasion: Occasion, step: Step): Step[];
}

/** A call that has run, with what is needed to say it again without marks, ids or screen pixels. */
export interface Occasion {
  actor: Actor;
  tool: string;
  traits: Recordable;
  args: Args & Target;
  window: DeskWindow | undefined;
  /** What a mark in the arguments stood for before the call. */
  marked(mark: number): Sighted | undefined;
  windowOf(id: string): DeskWindow | undefined;
  specOf(window: DeskWindow): StepWindow;
}

/** One place on these is as good as another. On a canvas, a slider or a text, the place matters. */
// prettier-ignore
const WHOLE_ROLES = [
  'button', 'checkbox', 'radio', 'switch', 'link', 'menuitem', 'tab', 'listitem', 'treeitem', 'cell', 'combobox',
];

/** A check of a window by its title is about that title, which an alias would look past. */
export function namesOnlyTitle(args: Occasion['args']): boolean {
  return !namesElement(args) && args.regex === undefined && !!args.window && !WINDOW_ID.test(args.window);
}

/** Throws the reason why a call cannot be recorded. */
export function durableSteps(occasion: Occasion): Step[] {
  const { tool, traits, args, window } = occasion;
  const isWhole = isDesktop(args.window) && !occasion.actor.aims[0]?.look;
  const named = window && !isWhole && !traits.keepsWindow?.(args);
  if (!named && WINDOW_ID.test(args.window ?? '')) throw new Error('its window is unknown');
  const step: Step = named
    ? { tool, args: without(args, 'window'), window: occasion.specOf(window) }
    : { tool, args: { ...args } };
  if (traits.steps) return traits.steps(occasion, step);
  retarget(occasion, step);
  placePoints(occasion, step);
  return [step];
}

/** Windows are named by title, since an id does not outlive its window. */
export function finishSteps(occasion: Occasion, step: Step): Step[] {
  for (const key of ['windows', 'keep']) {
    const ids = step.args[key] as string[] | undefined;
    if (ids) step.args[key] = ids.map((id) => occasion.windowOf(id)?.title ?? id);
  }
  return [step];
}

function queryFor(sighted: Sighted | undefined, called?: Query): Query {
  const query = sighted && durableQuery(sighted.element, sighted.look.elements, called);
  if (query) return query;
  throw new Error('nothing but its mark tells the target from others');
}

/** What a point is on, if the point means no more than that. */
function wholeAt(element: Element | undefined, look: Snapshot, fillsField = false): Query | undefined {
  if (!element) return undefined;
  const isField = element.role === 'edit' && (fillsField || !element.value) && !element.states.includes('multiline');
  const isLabel = element.source !== 'accessibility' && element.name !== '' && (element.words?.length ?? 1) === 1;
  if (!WHOLE_ROLES.includes(element.role) && !isField && !isLabel) return undefined;
  return durableQuery(element, look.elements);
}

function retarget(occasion: Occasion, step: Step): void {
  const { actor, args, traits } = occasion;
  const aim: Partial<Aim> = actor.aims[0] ?? {};
  const { element, look } = aim;
  let query: Query | undefined;
  if (args.mark !== undefined) {
    query = queryFor(element?.mark === args.mark && look ? { element, look } : occasion.marked(args.mark));
  } else if (isQuery(args) && element && look && !element.words) {
    // The name may have led to an inner field, or to a word in a text, which only the client's own words find.
    const { elements } = look;
    if (means(args, element, elements)) query = durableQuery(element, elements, args);
  } else if (args.x !== undefined && look) {
    query = wholeAt(element, look, traits.fillsField);
    if (query) step.args = without(step.args, 'x', 'y');
  }
  if (query) step.args = { ...query, ...without(step.args, 'mark', ...QUERY_KEYS) };
}

export function dragSteps(occasion: Occasion, step: Step): Step[] {
  retarget(occasion, step);
  const { actor, args, window } = occasion;
  const look = actor.aims[0]?.look;
  let there = typeof args.to_window === 'string' ? occasion.windowOf(args.to_window) : undefined;
  if (typeof args.to_mark === 'number') {
    const sighted = occasion.marked(args.to_mark);
    step.to = queryFor(sighted);
    there = sighted?.look.window;
  } else if (typeof args.to_name === 'string') step.to = { name: args.to_name };
  else if (look) {
    const end = screenPoint(actor, { x: args.to_x as number, y: args.to_y as number, image: args.image });
    const under = containsPoint(look.window.bounds, end) ? elementAt(look, end) : undefined;
    if (under?.mark !== actor.aims[0]?.element?.mark) step.to = wholeAt(under, look);
  }
  step.args = without(step.args, 'to_mark', 'to_name', 'to_window', ...(step.to ? ['to_x', 'to_y'] : []));
  if (step.to && there && there.id !== window?.id) step.to_window = occasion.specOf(there);
  placePoints(occasion, step);
  return [step];
}

/** The points that are left count from the element that they are on, or else from the window. */
function placePoints({ actor, args, window }: Occasion, step: Step): void {
  if ((step.args.x ?? step.args.to_x ?? step.args.via) === undefined) return void delete step.args.image;
  const { element, look } = actor.aims[0] ?? {};
  const anchor = element?.source === 'accessibility' && look ? durableQuery(element, look.elements) : undefined;
  const corner = anchor
    ? element!.bounds
    : step.window && window && isShown(window) && isAddressable(window)
      ? window.bounds
      : undefined;
  if (args.width !== undefined) {
    const { width, height } = screenRegion(actor, args as unknown as Rect, args.image);
    Object.assign(step.args, { width, height });
  }
  step.args = mapPoints(without(step.args, 'image'), (point): Point => {
    const { x, y } = screenPoint(actor, { ...point, image: args.image });
    return { x: x - (corner?.x ?? 0), y: y - (corner?.y ?? 0) };
  });
  if (corner) step.origin = anchor ?? {};
}

/** A baseline that is saved during a recording is one to compare with in its replay. */
export function baselineSteps(occasion: Occasion, step: Step): Step[] {
  retarget(occasion, step);
  const { action, folder, masks } = occasion.args;
  const args = action === 'save' ? without(step.args, 'masks', 'overwrite', 'threshold') : step.args;
  if (typeof folder === 'string') args.folder = resolve(occasion.actor.client.directory, folder);
  if (action !== 'save' && masks)
    args.masks = (masks as Target[]).map((mask) =>
      mask.mark === undefined ? mask : queryFor(occasion.marked(mask.mark)),
    );
  return [{ ...step, args: { ...args, action: 'compare' } }];
}

/** A field of `fill_form` has only a name and a neighbour. One that needs more becomes a step of its own. */
export function formSteps(occasion: Occasion, step: Step): Step[] {
  const { fields, ...expected } = step.args;
  const steps: Step[] = [];
  for (const field of fields as (Target & { value?: string; secret?: string })[]) {
    const { value, secret } = field;
    const sighted = field.mark === undefined ? undefined : occasion.marked(field.mark);
    const query = field.mark === undefined ? queryOf(field) : queryFor(sighted);
    const brief = queryOf({ name: query.name, near: query.near });
    const last = steps.at(-1);
    if (sighted && !(brief.name && means(brief, sighted.element, sighted.look.elements)))
      steps.push(
        secret === undefined
          ? { ...step, tool: 'act', args: { ...query, action: 'set_value', value } }
          : { ...step, tool: 'type', args: { ...query, secret } },
      );
    else if (last?.tool === step.tool) (last.args.fields as Args[]).push({ ...brief, value, secret });
    else steps.push({ ...step, args: { fields: [{ ...brief, value, secret }] } });
  }
  Object.assign(steps.at(-1)!.args, expected);
  return steps;
}
