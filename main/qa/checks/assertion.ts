import type { Target } from '../../action/course/aim.js';
import { cascade, lookAtAll, type Hit } from '../../action/target/cascade.js';
import { chooseWindow, isDesktop } from '../../action/target/choose-window.js';
import type { Finder } from '../../action/target/finder.js';
import type { Sight } from '../../action/target/sight.js';
import { describeQuery, namesElement, scopeOf, windowOfMark } from '../../action/target/target.js';
import { hasCode, messageOf, ToolError, unless, type ErrorCode } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { quote } from '../../core/text.js';
import { describe, describeWindow, elementLine } from '../../perception/describe.js';
import type { DeskWindow, Element } from '../../perception/element.js';
import { match, nearMatches } from '../../perception/match.js';
import { fold, formsOf } from '../../perception/names.js';
import { takesText } from '../../perception/roles.js';
import type { Look } from '../../perception/screen-model.js';
import { isShown } from '../../perception/window-relations.js';
import { narrow } from '../recording/durable-target.js';
import { WINDOW_ID } from '../recording/window-spec.js';

// prettier-ignore
export const ASSERTED_STATES = [
  'visible', 'gone', 'in_view', 'enabled', 'disabled', 'checked', 'unchecked', 'focused', 'selected',
] as const;
export type AssertedState = (typeof ASSERTED_STATES)[number];

export interface Assertion extends Target {
  is?: AssertedState;
  value?: string;
  contains?: string;
  /** A name must be a whole name, and not some words of a longer text. */
  exact?: boolean;
}

export interface Finding {
  holds: boolean;
  /** What is there. */
  seen: string;
  code?: ErrorCode;
  window?: DeskWindow;
  elements?: Element[];
  /** Where nothing matched, what the window shows. */
  instead?: readonly Element[];
}

/** A text that the tree lacks for this long is looked for in the pixels. */
const DEEP_AFTER_MS = 1000;
const SHOWN_MATCHES = 4;
const TOGGLES = ['checkbox', 'radio', 'switch'];

export function describeAssertion(assertion: Assertion): string {
  const { mark, window, is, value, contains } = assertion;
  const whole = `window ${quote(window ?? '', 80)}`;
  const subject = mark === undefined ? describeQuery(assertion) || whole : `[${mark}]`;
  const claims = [
    is && `is ${is}`,
    value !== undefined && `has the value ${quote(value, 200)}`,
    contains !== undefined && `contains ${quote(contains, 200)}`,
  ];
  return `${subject} ${claims.filter(Boolean).join(' and ') || 'is visible'}`;
}

/** Looks until the assertion holds or the time is up, and returns what it saw last. */
export async function awaitAssertion(finder: Finder, assertion: Assertion, limitMs: number): Promise<Finding> {
  checkAssertion(assertion);
  const probe = namesElement(assertion) ? elementProbe(finder, assertion) : () => probeWindow(finder, assertion);
  let deepAt = performance.now() + DEEP_AFTER_MS;
  finder.deadline.doing = 'checking an assertion';
  const held = await finder.deadline.poll(limitMs, async () => {
    const deep = performance.now() > deepAt;
    if (deep) deepAt = Infinity;
    const finding = await probe(deep);
    return finding.holds && finding;
  });
  return held ?? probe(true);
}

const asksContent = ({ value, contains }: Assertion): boolean => (value ?? contains) !== undefined;
const asksPresence = (assertion: Assertion): boolean =>
  !asksContent(assertion) && ['visible', 'gone', 'in_view'].includes(assertion.is ?? 'visible');

function checkAssertion(assertion: Assertion): void {
  const refuse = (why: string): never => {
    throw new ToolError('invalid_argument', why);
  };
  const { is = 'visible', window } = assertion;
  if (is === 'gone' && asksContent(assertion)) refuse('What is gone has no value. Pass one or the other.');
  if (namesElement(assertion)) return;
  if (window === undefined || isDesktop(window) || asksContent(assertion))
    refuse('Say what to check: a mark, name, role or automation_id, or only a window.');
  if (!['visible', 'gone', 'focused'].includes(is)) refuse(`A window is visible, gone or focused, and never ${is}.`);
}

async function probeWindow(finder: Finder, { window: query, is }: Assertion): Promise<Finding> {
  try {
    const window = await chooseWindow(finder, query);
    const holds = is !== 'gone' && (is === 'focused' ? window.focused : isShown(window));
    return { holds, window, seen: `${describeWindow(window)} is ${window.state}${window.focused ? ', focused' : ''}` };
  } catch (error) {
    if (!hasCode(error, 'not_found', 'ambiguous')) throw error;
    const absent = hasCode(error, 'not_found');
    return { holds: absent && is === 'gone', seen: messageOf(error), code: absent ? undefined : 'ambiguous' };
  }
}

function elementProbe(finder: Finder, assertion: Assertion): (deep: boolean) => Promise<Finding> {
  const { mark, window: query, is } = assertion;
  // A misspelt title must not prove that something is gone.
  let existed = query !== undefined && WINDOW_ID.test(query) && finder.registry.wasGiven(query);
  return async (deep) => {
    try {
      const windows = mark === undefined ? await scopeOf(finder, query) : [await windowOfMark(finder, mark, query)];
      existed = true;
      return await probeElements(finder, assertion, windows, deep);
    } catch (error) {
      if (!hasCode(error, 'not_found', 'stale')) throw error;
      const closed = mark === undefined ? existed && hasCode(error, 'not_found') : hasCode(error, 'stale');
      return { holds: is === 'gone' && closed, seen: messageOf(error) };
    }
  };
}

/** "Saved" is not in "Unsaved", nor "4" in "42" or "4.50". */
function wholeWords(text: string): RegExp {
  const escaped = fold(text).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const letter = '[\\p{Script=Latin}\\p{Script=Cyrillic}\\p{Script=Greek}\\p{N}]';
  const start = `(?<!${letter}(?=${letter})|\\d[.,](?=\\d))`;
  return new RegExp(`${start}${escaped}(?!(?<=${letter})${letter}|(?<=\\d)[.,]\\d)`, 'u');
}

async function probeElements(
  finder: Finder,
  assertion: Assertion,
  scope: DeskWindow[],
  deep: boolean,
): Promise<Finding> {
  const { mark, name, role, automation_id: id, is } = assertion;
  const isText = name !== undefined && (role ?? id ?? mark) === undefined;
  const words = isText && !assertion.exact && asksPresence(assertion) ? wholeWords(name) : undefined;
  const select = ({ elements }: Look): Element[] => {
    if (mark !== undefined) return elements.filter((each) => each.mark === mark);
    const whole = match(elements, assertion);
    const found = whole.length > 0 || !words ? whole : elements.filter((each) => words.test(formsOf(each).text));
    return narrow(found, assertion, elements);
  };
  const windows = scope.filter(isShown);
  if (windows.length < scope.length) return { holds: is === 'gone', seen: `its window is ${scope[0]!.state}` };

  const detail = id !== undefined;
  let looks = await lookAtAll(finder, windows, { detail });
  let hits = looks.flatMap((look) => select(look).map((element) => ({ look, element })));
  if (hits.length === 0 && words && assertion.near === undefined) hits = await inLongTexts(finder, looks, words);
  if (hits.length === 0 && (deep || is === 'gone')) {
    const search = { name: isText ? name : undefined, detail, inText: false, select };
    ({ looks, hits } = await cascade(finder, windows, search));
  }

  const window = hits[0]?.look.window ?? (windows.length === 1 ? windows[0] : undefined);
  if (window && scope.length === 1) finder.workIn(window);
  if (hits.length > 0)
    return { window, elements: hits.map((hit) => hit.element), ...(await judge(finder, assertion, hits)) };
  if (looks.length < windows.length) return { holds: false, seen: 'a window could not be read' };
  const instead = looks.flatMap((look) => look.elements);
  const near = is === 'gone' ? [] : nearMatches(instead, assertion).map((each) => elementLine(each));
  const seen = `nothing matches in ${window?.id ?? 'any window'}${near.length > 0 ? `; nearest: ${near.join(', ')}` : ''}`;
  return { holds: is === 'gone', seen, window, instead };
}

/** A tree carries only the start of a long text. */
async function inLongTexts(sight: Sight, looks: readonly Look[], words: RegExp): Promise<Hit[]> {
  const long = looks.flatMap((look) =>
    look.elements.filter((each) => each.valueLength !== undefined).map((element) => ({ look, element })),
  );
  const texts = await Promise.all(long.map((hit) => contentOf(sight, hit)));
  return long.filter((_, index) => words.test(fold(texts[index]!)));
}

async function contentOf(sight: Sight, { look, element }: Hit): Promise<string> {
  if (element.valueLength === undefined) return element.value ?? (takesText(element) ? '' : element.name);
  const whole = sight.accessibility.text({ window: look.window, id: element.key }, 0, LIMITS.textCharacters);
  return (await unless(whole, 'unsupported'))?.text ?? element.value ?? '';
}

async function judge(sight: Sight, assertion: Assertion, hits: Hit[]): Promise<Finding> {
  const { is = 'visible', value, contains } = assertion;
  const lines = hits.slice(0, SHOWN_MATCHES).map(({ element }) => elementLine(element));
  const seen = `found ${lines.join(', ')}`;
  if (asksPresence(assertion)) return { holds: hits.some(({ element }) => isIn(element, is)), seen };
  if (hits.length > 1) return { holds: false, code: 'ambiguous', seen: `${seen}; pass role, near or nth` };

  const { element } = hits[0]!;
  if (!asksContent(assertion)) return { holds: isIn(element, is), seen };
  if (element.states.includes('password'))
    throw new ToolError('unsupported', `${describe(element)} holds a password, which is never read.`);
  // An editor may keep a last newline, and a web page turns spaces into no-break ones.
  const tidy = (text: string): string => text.replace(/\r\n?/g, '\n').replace(/\u00a0/g, ' ');
  const content = tidy(await contentOf(sight, hits[0]!));
  const equals = (wanted: string): boolean =>
    [wanted, `${wanted}\n`].includes(content) ||
    (!!element.range && wanted !== '' && Number(wanted) === Number(content));
  const holds = (value === undefined || equals(tidy(value))) && content.includes(tidy(contains ?? ''));
  return { holds: holds && isIn(element, is), seen: content === '' ? `${seen}, which is empty` : seen };
}

function isIn(element: Element, state: AssertedState): boolean {
  const { states, role, source } = element;
  if (state === 'visible' || state === 'gone') return state === 'visible';
  if (state === 'in_view') return !states.includes('offscreen');
  const toggles = TOGGLES.includes(role) || states.includes('checkable');
  if (source !== 'accessibility' && !(toggles && state.endsWith('checked')))
    throw new ToolError(
      'unsupported',
      `${describe(element)} was read from pixels, which do not tell if it is ${state}.`,
    );
  if (state === 'enabled') return !states.includes('disabled');
  if (state !== 'unchecked') return states.includes(state);
  return (
    (toggles || role === 'button' || role === 'menuitem') && !states.includes('checked') && !states.includes('mixed')
  );
}
