import type { Key } from '../../../native/contract/input.js';
import { isModifier, keysDown, keysUp, strike } from '../../conventions/keys.js';
import { ToolError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { quote } from '../../core/text.js';
import { isAddressable } from '../../perception/window-relations.js';
import type { Act } from '../course/act.js';
import type { Actor } from '../course/actor.js';
import { perform } from '../course/perform.js';
import { checkReceptive, hasKeyboard, isSteady, keyboardOwner } from '../course/readiness.js';
import { chooseWindow, isDesktop } from '../target/choose-window.js';
import type { Expected } from '../verdict/expectation.js';
import type { Outcome } from '../verdict/outcome.js';
import { focusedIn } from './focus.js';

export interface Press {
  window?: string;
  chords: Key[][];
  repeat?: number;
  hold?: 'down' | 'up';
}

/** Keys that press no control, so that their repeats can go out together. */
const MOVES = ['left', 'right', 'up', 'down', 'pageup', 'pagedown', 'home', 'end', 'tab', 'backspace', 'shift'];
/** How long to watch between the chords of a sequence, so that each is judged on what the last one left. */
const BETWEEN_MS = 60;

const nameOf = (keys: readonly Key[]): string => keys.map((key) => (/^\w+$/.test(key) ? key : quote(key))).join('+');

export function chordAct(window: string | undefined, keys: Key[], times: number, hold: Press['hold']): Act {
  return {
    async aim(actor) {
      const held = actor.desktop.held().flatMap((press) => (press.type === 'key' ? press.key : []));
      const chord = { keys: [...new Set([...held, ...keys])], holds: hold === 'down' || undefined };
      if (isDesktop(window)) {
        // A global shortcut that nothing takes goes to the foreground window, so the policy must know what is there.
        const front = (await actor.list()).find((each) => each.focused && isAddressable(each));
        const look =
          front && actor.sees(front) && !(await actor.hostsClient(front))
            ? await actor.look(front, { ocr: 'never' })
            : undefined;
        const [element, elements] = [look && focusedIn(look), look?.elements ?? []];
        return { intent: { kind: 'keys', window: front, element, elements, ...chord } };
      }
      const look = await actor.look(await chooseWindow(actor, window));
      const element = focusedIn(look);
      return { look, intent: { kind: 'keys', window: look.window, element, elements: look.elements, ...chord } };
    },
    async attempt(actor, { look, intent }, tried) {
      await checkReceptive(actor, look);
      if (look && hold !== 'up' && !((await hasKeyboard(actor, look, tried)) && (await isSteady(actor, look, tried))))
        return undefined;
      const front = intent.kind === 'keys' ? intent.window?.handle : undefined;
      const focus = look ? await keyboardOwner(actor, look) : front;
      if (look && focus === undefined && hold !== 'up') return undefined;
      const events = hold
        ? { down: keysDown, up: keysUp }[hold](keys)
        : Array.from({ length: times }, () => strike(keys)).flat();
      if ((await actor.display.input(events, hold === 'up' ? {} : { focus })) !== 'sent') return undefined;
      const silent = hold === 'up' || keys.every(isModifier);
      return {
        did: `${hold ? { down: 'holding', up: 'released' }[hold] : 'pressed'} ${nameOf(keys)}`,
        // A plain character is typed text, which is never remembered.
        gesture:
          intent.kind === 'keys' && intent.keys.some((key) => key.length > 1) ? intent.keys.join('+') : undefined,
        proof: { by: 'change', counts: 'focus', silent: hold && silent ? 'nothing was expected to change' : undefined },
      };
    },
  };
}

export async function press(
  actor: Actor,
  { window, chords, repeat = 1, hold }: Press,
  expected: Expected = {},
): Promise<Outcome> {
  if (hold && (chords.length > 1 || repeat > 1))
    throw new ToolError('invalid_argument', 'hold takes one chord, without repeat.');
  const presses = chords.length * repeat;
  if (presses > LIMITS.keyRepeats)
    throw new ToolError('invalid_argument', `That is ${presses} presses, and the limit is ${LIMITS.keyRepeats}.`);
  const together = chords.length === 1 && chords[0]!.every((key) => MOVES.includes(key));
  const acts = together
    ? [chordAct(window, chords[0]!, repeat, hold)]
    : Array.from({ length: repeat }, () => chords.map((keys) => chordAct(window, keys, 1, hold))).flat();

  let confirmed = false;
  for (const [index, act] of acts.slice(0, -1).entries()) {
    const lagMs = actor.aims.at(-1)?.look?.lagMs ?? 0;
    const step = perform(actor, act, { watchMs: Math.max(BETWEEN_MS, lagMs) });
    confirmed = (await afterPresses(index, step)).verdict === 'confirmed' || confirmed;
  }
  const last = await afterPresses(acts.length - 1, perform(actor, acts.at(-1)!, expected));
  if (acts.length === 1 && repeat === 1) return last;
  const did = `pressed ${chords.map(nameOf).join(' ')}${repeat > 1 ? ` ${repeat} times` : ''}`;
  return confirmed && last.verdict !== 'confirmed'
    ? { ...last, did, verdict: 'confirmed', note: 'the last press changed nothing' }
    : { ...last, did };
}

/** A failure in mid-sequence says how much was sent. */
function afterPresses(count: number, step: Promise<Outcome>): Promise<Outcome> {
  return step.catch((error: unknown) => {
    if (count === 0 || !(error instanceof ToolError)) throw error;
    throw new ToolError(error.code, `${error.message} The first ${count} of the presses had been sent.`);
  });
}
