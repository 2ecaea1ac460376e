import type { Actor } from '../action/course/actor.js';
import type { Target } from '../action/course/aim.js';
import { Disappointment, type Outcome } from '../action/verdict/outcome.js';
import { ToolError, toToolError, unless } from '../core/errors.js';
import { quote } from '../core/text.js';
import type { DeskWindow } from '../perception/element.js';
import { match } from '../perception/match.js';
import type { Look } from '../perception/screen-model.js';
import { sectionsOf } from './date-text.js';
import type { SecretParts } from '../secrets/parts.js';
import { readValue } from './index.js';
import { typeSecret } from './secret.js';
import { setField } from './setting.js';
import { isReformatted } from './text/text-match.js';

/** After one of these, the next field would fail in the same way. */
const FATAL = ['paused', 'denied', 'timeout', 'app_hung', 'busy', 'focus_lost', 'unknown_outcome'];

type Field = Target & { value?: string; secret?: string };

export interface FieldResult extends Partial<Pick<Outcome, 'verdict' | 'note'>> {
  label: string;
  failure?: ToolError;
  /** What the field held just after it was set. */
  held?: { mark: number; value: string };
}

/** Sets each field in turn, and then checks them all again: leaving a field, or setting another, may change it. */
export async function fillFields(
  actor: Actor,
  window: DeskWindow,
  fields: readonly Field[],
  secrets: SecretParts,
): Promise<{ results: FieldResult[]; last?: Look }> {
  const results: FieldResult[] = [];
  for (const field of fields) {
    const result = await fill(actor, window, field, secrets);
    results.push(result);
    if (result.failure && FATAL.includes(result.failure.code)) return { results };
  }
  // One thumb of a slider may have stood in the other's way.
  const isSlider = ({ mark }: { mark?: number }): boolean =>
    !!actor.model.latest(window.id)?.elements.some((each) => each.mark === mark && each.role === 'slider');
  for (const [index, { failure }] of results.entries()) {
    const { name, mark } = fields[index]!;
    const elements = actor.model.latest(window.id)?.elements ?? [];
    const isThumb = failure && (name === undefined ? [{ mark }] : match(elements, { name })).some(isSlider);
    if (isThumb && results.slice(index + 1).some(({ held }) => held && isSlider(held)))
      results[index] = await fill(actor, window, fields[index]!, secrets);
  }
  const last = await unless(actor.lookAgain(window), 'stale', 'app_hung');
  for (const [index, result] of results.entries()) {
    const { held } = result;
    const now =
      held && !results.slice(index + 1).some((each) => each.held?.mark === held.mark) && heldIn(last, held.mark);
    if (now && !isReformatted(held.value, now.value) && !isSameDate(held.value, now.value))
      result.failure = new ToolError('expectation_failed', `it was set, and now holds ${quote(now.value, 200)}.`);
  }
  return { results, last };
}

async function fill(
  actor: Actor,
  window: DeskWindow,
  { value = '', secret, ...target }: Field,
  secrets: SecretParts,
): Promise<FieldResult> {
  const label = target.name === undefined ? `[${target.mark}]` : quote(target.name, 80);
  try {
    const {
      verdict,
      note,
      looks,
      target: set,
    } = await (secret === undefined
      ? setField(actor, { ...target, window: window.id }, value)
      : typeSecret(actor, secrets, secret, { ...target, window: window.id }));
    return { label, verdict, note, held: verdict === 'confirmed' && set ? heldIn(looks[0], set.mark) : undefined };
  } catch (error) {
    const failure =
      error instanceof Disappointment ? new ToolError('expectation_failed', error.message) : toToolError(error);
    return { label, failure };
  }
}

/** A date field drops the zeros that were typed before its numbers once it is left. */
function isSameDate(a: string, b: string): boolean {
  const bare = (text: string): string => text.replace(/\b0(?=\d\b)/g, '');
  return sectionsOf(a, true).length > 0 && bare(a) === bare(b);
}

function heldIn(look: Look | undefined, mark: number): FieldResult['held'] {
  const element = look?.elements.find((each) => each.mark === mark);
  return element && { mark, value: readValue(element, look!) };
}
