// Types a stored secret: with keys alone, and only into a password field of what it is bound to.
import type { Act } from '../action/course/act.js';
import type { Actor } from '../action/course/actor.js';
import type { Aim, Target } from '../action/course/aim.js';
import { perform } from '../action/course/perform.js';
import { checkEnabled, checkNoKeyHeld, checkReceptive, hasKeyboard } from '../action/course/readiness.js';
import { hasCaret } from '../action/keyboard/caret.js';
import { Entry } from '../action/keyboard/entry.js';
import { focusedIn } from '../action/keyboard/focus.js';
import { hasTarget, locateOrWindow } from '../action/target/target.js';
import type { Expected } from '../action/verdict/expectation.js';
import { type Outcome, unprovable } from '../action/verdict/outcome.js';
import { SHORTCUTS } from '../conventions/shortcuts.js';
import { type ErrorCode, ToolError, UserError } from '../core/errors.js';
import { quote } from '../core/text.js';
import { describe } from '../perception/describe.js';
import { Family } from '../perception/family.js';
import { takesText } from '../perception/roles.js';
import { admits } from '../secrets/binding.js';
import type { SecretParts } from '../secrets/parts.js';
import type { SecretInfo } from '../secrets/secret-store.js';
import type { Secret } from '../secrets/secret.js';

async function asRefusal<T>(code: ErrorCode, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof UserError ? new ToolError(code, error.message) : error;
  }
}

function checkPlace(info: SecretInfo, { look, element }: Omit<Aim, 'intent'>): void {
  const { window, elements } = look!;
  const refusal = (why: string): ToolError =>
    new ToolError(
      'denied',
      `The secret ${quote(info.name)} goes only into a password field of ${info.boundTo}. ${why}`,
    );
  if (element?.source !== 'accessibility' || !element.states.includes('password')) {
    throw refusal(element ? `${describe(element)} is no password field.` : 'None has the focus.');
  }
  const url = new Family(elements).ancestors(element).find((each) => each.url !== undefined)?.url;
  if (!admits(info, { app: window.app, title: window.title, url })) throw refusal('This one is elsewhere.');
}

function secretAct(parts: SecretParts, target: Target, info: SecretInfo, open: () => Secret, submit: boolean): Act {
  return {
    async aim(actor) {
      const { look, element: found } = await locateOrWindow(actor, target, { suits: takesText });
      const { window, elements } = look;
      const element = hasTarget(target) ? found : focusedIn(look);
      checkPlace(info, { look, element });
      // The policy, the log and the recorder see where it goes, and never the text.
      return { look, element, intent: { kind: 'text', window, element, elements, text: submit ? '\n' : '' } };
    },
    async attempt(actor, aim, tried) {
      const [look, element, secret] = [aim.look!, aim.element!, open()];
      checkNoKeyHeld(actor);
      checkEnabled(element);
      await checkReceptive(actor, look);
      if (!(await hasKeyboard(actor, look, tried)) || !(await hasCaret(actor, aim, tried))) return undefined;
      parts.redactor.learn(secret);
      parts.fields.add(look.window, element.key, element.bounds);
      const entry = new Entry(actor, look, element);
      await entry.strike(SHORTCUTS.selectAll);
      await entry.keys(secret.reveal());
      const did = `typed the secret ${quote(info.name)} into ${describe(element)}`;
      if (!submit) return { did, proof: unprovable('a password is not read back') };
      await entry.strike(['enter']);
      return { did: `${did} and pressed enter`, proof: { by: 'change', counts: 'focus' } };
    },
  };
}

/** Replaces the field's content. */
export async function typeSecret(
  actor: Actor,
  parts: SecretParts,
  name: string,
  request: Target & Expected & { submit?: boolean },
): Promise<Outcome> {
  const stored = await asRefusal('not_found', () => parts.store.find(name));
  const act = secretAct(parts, request, stored, () => secret, request.submit ?? false);
  // The store may ask the person to unlock it, which a refused call must not cause, nor one that holds the desktop.
  await act.aim(actor);
  const secret = await actor.deadline.race(asRefusal('unsupported', () => stored.open()));
  return perform(actor, act, request);
}

/** Refuses the arguments of `type` that say what to type, or how, beside a secret. */
export function checkSecretAlone(args: Record<string, unknown>): void {
  const clash = ['text', 'replace', 'before', 'after', 'cell', 'append', 'interval_ms'].find(
    (key) => args[key] !== undefined && args[key] !== false,
  );
  if (clash) throw new ToolError('invalid_argument', `Pass either secret or ${clash}.`);
  if (args.method === 'paste')
    throw new ToolError('invalid_argument', 'A secret is typed with keys, and never pasted.');
}
