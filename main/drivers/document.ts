// Changes or selects one phrase of a long text, in view or not.
import type { Passage, Span } from '../../native/contract/accessibility.js';
import type { Act } from '../action/course/act.js';
import type { Actor } from '../action/course/actor.js';
import type { Aim, LocatedElement, Target } from '../action/course/aim.js';
import { checkEnabled, checkNoKeyHeld, checkReceptive, hasKeyboard, isSteady } from '../action/course/readiness.js';
import type { Tried } from '../action/course/tried.js';
import { hasCaret } from '../action/keyboard/caret.js';
import { Entry } from '../action/keyboard/entry.js';
import { sizeOf, textsOf } from '../action/target/documents.js';
import { choosePlace, lineAt, type Phrase, spanOfLines } from '../action/target/phrases.js';
import { hasTarget, locateOrWindow } from '../action/target/target.js';
import { PROVEN } from '../action/verdict/outcome.js';
import { isTerminal } from '../conventions/apps.js';
import { ToolError, unless } from '../core/errors.js';
import { quote } from '../core/text.js';
import { describe, describeWindow } from '../perception/describe.js';
import { takesText } from '../perception/roles.js';
import { methodsFor, type Typing } from './text/edit.js';
import { ExcerptText } from './text/excerpt-text.js';
import { unselectable } from './text/field-text.js';
import { AccessibleText, type LongText } from './text/long-text.js';
import { narrowed } from './text/splice.js';
import { CONTEXT, plainLines } from './text/text-match.js';
import { CopiedText } from './web-editor.js';

export const PLACINGS = ['replace', 'before', 'after'] as const;
export type Placing = (typeof PLACINGS)[number];

/** Puts a text in place of a phrase, or beside it. The target's `near` and `nth` choose among the phrase's places. */
export function phraseAct(target: Target, placing: Placing, phrase: string, typing: Typing): Act {
  const text = plainLines(typing.text).toWellFormed();
  return {
    async aim(actor) {
      const { look, element } = await locateText(actor, target);
      if (element.role !== 'document' && !takesText(element))
        throw new ToolError('disabled', `${describe(element)} is read-only.`);
      return { look, element, intent: { kind: 'text', window: look.window, element, elements: look.elements, text } };
    },
    async attempt(actor, aim, tried) {
      const opened = await open(actor, aim, tried, { ...target, phrase });
      if (!opened) return undefined;
      const { content, entry, where } = opened;
      if (text.includes('\n') && aim.element!.role !== 'document' && !aim.element!.states.includes('multiline'))
        throw new ToolError('invalid_argument', `${where} holds one line, and the text has several.`);
      const place = choosePlace(content.text, { ...target, phrase }, where);
      const verb = placing === 'replace' ? 'replaced' : `typed ${placing}`;
      const did = `${verb} ${quote(phrase, 40)} ${whereIs({ ...place, end: place.start }, content)} ${where}`;
      const edge = placing === 'before' ? place.start : place.end;
      const splice =
        placing === 'replace' ? narrowed(content.text, { ...place, text }) : { start: edge, end: edge, text };
      if (splice.start === splice.end && splice.text === '') return { did, proof: PROVEN };
      if (!(await content.select(splice))) throw unselectable(`${quote(phrase, 80)} in ${where}`);
      const edit = { ...typing, text: splice.text, actor, look: aim.look!, entry, named: true };
      return { did, typed: text, proof: await content.replace(edit, splice, methodsFor(edit, true)[0]!, did) };
    },
  };
}

/** Selects a phrase or some lines, for a command to act on. */
export function selectTextAct(target: Target, { phrase, lines }: { phrase?: string; lines?: string }): Act {
  return {
    async aim(actor) {
      const { look, element } = await locateText(actor, target);
      return { look, element, intent: { kind: 'control', window: look.window, element, action: 'select' } };
    },
    async attempt(actor, aim, tried) {
      const opened = await open(actor, aim, tried, phrase === undefined ? undefined : { ...target, phrase });
      if (!opened) return undefined;
      const { content, where } = opened;
      const { text } = content;
      const span: Span =
        phrase === undefined ? spanOfLines(text, lines!, where) : choosePlace(text, { ...target, phrase }, where);
      const place =
        phrase === undefined ? `${linesOf(span, text)} of` : `${quote(phrase, 40)} ${whereIs(span, content)}`;
      const what = `${place} ${where}`;
      if (await content.select(span)) return { did: `selected ${what}`, proof: PROVEN };
      throw new ToolError('unsupported', `The app did not select exactly ${what}. Select with click and press.`);
    },
  };
}

function linesOf({ start, end }: Span, text: string): string {
  const [first, last] = [lineAt(text, start), lineAt(text, end)];
  return first === last ? `line ${first}` : `lines ${first}-${last}`;
}

const whereIs = (span: Span, { text, isExcerpt }: LongText): string =>
  isExcerpt ? 'in' : `on ${linesOf(span, text)} of`;

/** The text that a target names, or else the window's largest. */
async function locateText(actor: Actor, given: Target): Promise<LocatedElement> {
  const target = { ...given, near: undefined, nth: undefined };
  const { look, element: named } = await locateOrWindow(actor, target, { suits: takesText });
  const [largest, next] = hasTarget(target) ? [named] : textsOf(look);
  if (!largest || largest.source !== 'accessibility' || isTerminal(look.window, largest) || largest.url !== undefined) {
    const what = largest ? `${describe(largest)} is no` : `${describeWindow(look.window)} has no`;
    throw new ToolError('unsupported', `${what} text in which a phrase can be selected. Name a field or an editor.`);
  }
  if (next && sizeOf(look, next) === sizeOf(look, largest))
    throw new ToolError('ambiguous', `${describe(largest)} and ${describe(next)} both hold text. Pass mark.`);
  if (largest.states.includes('password')) throw new ToolError('unsupported', 'A password is only replaced whole.');
  checkEnabled(largest);
  actor.gate.reading(look.window, largest);
  return { look, element: largest };
}

/** Reads the text, or enough of it for a phrase, once it has the keyboard. Undefined after a preparation. */
async function open(
  actor: Actor,
  aim: Aim,
  tried: Tried,
  sought?: Phrase,
): Promise<{ content: LongText; entry: Entry; where: string } | undefined> {
  const [look, element] = [aim.look!, aim.element!];
  checkNoKeyHeld(actor);
  await checkReceptive(actor, look);
  if (!(await hasKeyboard(actor, look, tried))) return undefined;
  if (!(await (takesText(element) ? hasCaret(actor, aim, tried) : isSteady(actor, look, tried)))) return undefined;
  const where = element.role === 'document' ? `[${element.mark}] document` : describe(element);
  actor.deadline.doing = `reading ${where}`;
  const entry = new Entry(actor, look, element);
  const isSimple = element.role === 'document' && sought && sought.near === undefined && sought.nth === undefined;
  const excerpt = isSimple && (await ExcerptText.around(actor, entry, element, sought.phrase));
  if (excerpt) return { content: excerpt, entry, where };
  const ref = { window: look.window, id: element.key };
  const passage: Passage | undefined = await unless(actor.accessibility.passage(ref, 4 * CONTEXT), 'unsupported');
  if (!passage) throw new ToolError('unsupported', `${where} does not give its text, so nothing was done.`);
  const isCopied =
    passage.scope === 'unsure' || (passage.scope === 'whole' && !passage.selection && takesText(element));
  const content = isCopied ? await CopiedText.read(actor, entry) : new AccessibleText(actor, entry, element, passage);
  return { content, entry, where };
}
