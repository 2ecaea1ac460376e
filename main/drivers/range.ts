import type { Actor } from '../action/course/actor.js';
import type { LocatedElement } from '../action/course/aim.js';
import { ControlKeys } from '../action/keyboard/control-keys.js';
import { checkValue, controlAct } from '../action/target/control.js';
import { Disappointment, PROVEN, type Sent } from '../action/verdict/outcome.js';
import { ToolError, unless } from '../core/errors.js';
import { quote } from '../core/text.js';
import { describe } from '../perception/describe.js';
import type { Element } from '../perception/element.js';
import { isAt, numberAmong, positionOf, unitOf } from '../perception/ranges.js';
import { takesText } from '../perception/roles.js';
import type { Driver } from './driver.js';
import { giveValue, markOf } from './field-proof.js';
import { keyedAct } from './keyed.js';
import { dragTo } from './range/dragging.js';
import { stepTo, stepToText } from './range/stepping.js';

export const range: Driver = {
  matches: (element) =>
    element.range !== undefined ||
    (element.source === 'accessibility' && element.role === 'slider' && !Number.isNaN(positionOf(element))),
  async set(actor, { element }, value, expected) {
    const number = numberFor(element, value);
    if (number !== undefined && element.actions.includes('set_value')) {
      const act = controlAct(markOf(element), 'set_value', String(number));
      const outcome = await unless(giveValue(actor, element, act, expected), 'unsupported');
      // To set it again by keys is safe even if the app is only slow, since they go by where it stands.
      if (outcome && (outcome.verdict === 'confirmed' || outcome.looks.length === 0 || outcome.closed)) return outcome;
    }
    // Typed into a spin button, a number counts only once the focus leaves, so that is the second way.
    if (takesText(element)) return undefined;
    if (element.role === 'progressbar') throw new ToolError('disabled', `${describe(element)} is read-only.`);
    const work = (by: Actor, field: LocatedElement): Promise<Sent> => move(by, field, number, value);
    return giveValue(actor, element, keyedAct(element, value, work), expected);
  },
};

/** Undefined when the value is one of the texts that it shows in place of its numbers. */
function numberFor(element: Element, value: string): number | undefined {
  const { min = -Infinity, max = Infinity, shown } = element.range ?? {};
  const isWorded = !!shown && !isAt(numberAmong(element.value ?? ''), shown.number);
  const plain = value.trim() === '' ? NaN : Number(value);
  if (isWorded) return plain >= min && plain <= max && !/\d/.test(element.value ?? '') ? plain : undefined;
  // It may be given as it is shown, with its unit.
  const number = Number.isNaN(plain) ? numberAmong(value) : plain;
  if (value === '' && takesText(element)) return undefined;
  if (Number.isNaN(plain) && !Number.isNaN(number)) checkUnit(element, value);
  checkValue(element, 'set_value', Number.isNaN(number) ? value : String(number));
  return Number.isNaN(number) ? undefined : number;
}

/** Two centimetres are not two inches. */
function checkUnit(element: Element, value: string): void {
  const shown = element.range?.shown?.text ?? element.value ?? '';
  const [given, own] = [unitOf(value), Number.isNaN(numberAmong(shown)) ? '' : unitOf(shown)];
  const [shorter, longer] = [given, own].sort((a, b) => a.length - b.length) as [string, string];
  if (shorter === '' || given === own || (shorter.length > 2 && longer.startsWith(shorter))) return;
  throw new ToolError(
    'invalid_argument',
    `${describe(element)} shows ${quote(shown, 40)}, and ${quote(value, 40)} is in another unit. Give the number in its own.`,
  );
}

async function move(actor: Actor, field: LocatedElement, number: number | undefined, text: string): Promise<Sent> {
  const { look, element } = field;
  const did = `set ${describe(element)}`;
  if (number !== undefined && isAt(positionOf(element), number)) return { did, proof: PROVEN };
  const keys = await ControlKeys.focus(actor, look, element);
  if (number === undefined) {
    if (!keys) throw new ToolError('unsupported', `${describe(element)} takes no keys. Use drag.`);
    await stepToText(keys, text);
    return { did, proof: PROVEN };
  }
  const answers = keys && (await stepTo(keys, number));
  if (!answers && element.role === 'slider') {
    await dragTo(actor, field, number);
    if (keys) await stepTo(keys, number);
  }
  const node = await actor.node(look.window, element);
  if (node && isAt(positionOf(node), number)) return { did, proof: PROVEN };
  actor.attention.touch(look);
  const held = `it now holds ${quote(node?.value ?? '', 80)}, and goes no nearer.`;
  throw new Disappointment({ did, looks: [], target: element }, held);
}
