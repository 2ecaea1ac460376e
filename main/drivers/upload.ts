// Hands a file to an app through the chooser that one of its controls opens.
import { statSync } from 'node:fs';
import { basename, isAbsolute, resolve } from 'node:path';
import { gapBetween } from '../../native/contract/geometry.js';
import type { Actor } from '../action/course/actor.js';
import type { LocatedElement } from '../action/course/aim.js';
import { perform } from '../action/course/perform.js';
import { press } from '../action/keyboard/press.js';
import { click } from '../action/pointer/pointer.js';
import { controlAct } from '../action/target/control.js';
import { awaitExpectation, expectationHolds, type Expected } from '../action/verdict/expectation.js';
import { awaitContent } from '../action/verdict/new-window.js';
import { Disappointment, type Outcome } from '../action/verdict/outcome.js';
import { ToolError, unless } from '../core/errors.js';
import { quote } from '../core/text.js';
import { describe } from '../perception/describe.js';
import { isListed, type DeskWindow, type Element } from '../perception/element.js';
import { fold, holdsText, plainName } from '../perception/names.js';
import { takesText } from '../perception/roles.js';
import type { Look } from '../perception/screen-model.js';
import { isShown } from '../perception/window-relations.js';
import { markOf } from './field-proof.js';
import { typeAct } from './typing.js';

const OPEN_MS = 10_000;
const CLOSE_MS = 5000;
const SHOWN_MS = 3000;
const LABEL_GAP = 240;
const ACCEPTS = /^(open|select|choose|ok|upload)$/i;

/** Whether a value for this element can only mean a file. */
export const isUpload = (element: Element | undefined, value: string): boolean =>
  isAbsolute(value) && (!element || ['button', 'link', 'text', 'group'].includes(element.role));

/** A browser names a file input by its label, followed by what it holds. */
export function inputsLabelled({ elements }: Look, label: string): Element[] {
  const start = plainName(label);
  return elements.filter(
    ({ role, name }) => role === 'button' && [':', ' '].some((mark) => fold(name).startsWith(start + mark)),
  );
}

/** A label stands for its own input, or else for the button that follows it. */
function controlFor({ look, element }: LocatedElement): Element {
  if (element.role !== 'text') return element;
  const gap = ({ bounds }: Element): number => gapBetween(bounds, element.bounds);
  const own = inputsLabelled(look, element.name).sort((a, b) => gap(a) - gap(b))[0];
  const next = look.elements.slice(look.elements.indexOf(element) + 1).find(({ structural }) => !structural);
  const isInPage = look.elements.some(({ url }) => url !== undefined);
  // In a page a label may itself be the control, with a button that sends the form beside it.
  const beside = !isInPage && next?.role === 'button' ? next : undefined;
  return [own, beside].find((each) => each && gap(each) <= LABEL_GAP) ?? element;
}

export async function upload(actor: Actor, field: LocatedElement, given: string, expected: Expected): Promise<Outcome> {
  const { look } = field;
  const { window } = look;
  if (/\p{Cc}/u.test(given)) throw new ToolError('invalid_argument', 'A path cannot hold a control character.');
  const path = resolve(given);
  const intent = { kind: 'file', path, access: 'read', to: window } as const;
  // What is off limits is refused before anything is said of whether it exists.
  actor.gate.needsApproval(intent);
  if (!statSync(path, { throwIfNoEntry: false })?.isFile())
    throw new ToolError('not_found', `There is no file ${quote(path, 200)}.`);
  await actor.gate.permit(intent);

  const control = controlFor(field);
  const did = `gave ${quote(basename(path), 80)} to ${describe(control)}`;
  const heldBefore = await expectationHolds(actor, [look], expected, 'before');
  const known = new Set((await actor.list()).map(({ id }) => id));
  const clicked = await perform(actor, click(markOf(control)));
  const chooser = await actor.deadline.poll(OPEN_MS, async () =>
    (await actor.list()).find(
      (each) =>
        !known.has(each.id) &&
        each.kind === 'dialog' &&
        isShown(each) &&
        (each.pid === window.pid || each.owner === window.handle),
    ),
  );
  if (!chooser) throw new Disappointment(clicked, 'no file chooser opened.');
  await answer(actor, chooser, path);

  const name = fold(basename(path));
  const former = new Set(look.elements.filter((each) => holdsText(each, name)).map(({ mark }) => mark));
  const names = (each: Element): boolean =>
    holdsText(each, name) && (each.mark === control.mark || !former.has(each.mark));
  let after = look;
  const isNamed = await actor.deadline.poll(SHOWN_MS, async () =>
    (after = await actor.lookAgain(window)).elements.some(names),
  );
  actor.workIn(window);
  const note = isNamed ? undefined : 'the chooser closed, but the name is not shown';
  const outcome: Outcome = { did, verdict: isNamed ? 'confirmed' : 'unverified', note, looks: [after] };
  return awaitExpectation(actor, outcome, expected, heldBefore);
}

/** Enters the path and accepts it. A chooser that does not take it is cancelled. */
async function answer(actor: Actor, chooser: DeskWindow, path: string): Promise<void> {
  const window = chooser.id;
  const closes = (limitMs: number): Promise<true | undefined> =>
    actor.deadline.poll(limitMs, async () => !(await actor.list()).some(({ id }) => id === window));
  const entry = async (): Promise<Element | undefined> =>
    (await actor.lookAgain(chooser)).elements.find(
      (each) => isListed(each) && takesText(each) && each.states.includes('focused'),
    );
  await awaitContent(actor, chooser);
  // GTK's shows its field only on request.
  if (!(await entry())) await press(actor, { window, chords: [['ctrl', 'l']] });
  const field = await actor.deadline.poll(SHOWN_MS, entry);
  // Completion acts on keys, and not on what is pasted.
  await perform(actor, typeAct({ window, mark: field?.mark }, { text: path, method: 'paste' }));
  const buttons = (await actor.lookAgain(chooser)).elements.filter((each) => each.role === 'button' && isListed(each));
  // Chromium makes Cancel the default, so that a held Enter sends no file.
  const accept =
    buttons.findLast(({ name }) => ACCEPTS.test(name)) ??
    (chooser.app.startsWith('chrom') ? buttons.at(-1) : undefined);
  const invoked = accept && (await unless(perform(actor, controlAct(markOf(accept), 'invoke')), 'unsupported'));
  if (!invoked) await press(actor, { window, chords: [['enter']] });
  if (await closes(CLOSE_MS)) return;
  await unless(press(actor, { window, chords: [['escape']] }), 'obscured', 'not_found', 'stale');
  throw new ToolError('expectation_failed', `The chooser did not take ${quote(path, 200)}.`);
}
