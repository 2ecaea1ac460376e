import { ToolError } from '../../core/errors.js';
import { describe } from '../../perception/describe.js';
import { recheck } from '../course/act.js';
import type { Actor } from '../course/actor.js';
import type { Aim } from '../course/aim.js';
import { isSteady } from '../course/readiness.js';
import type { Tried } from '../course/tried.js';
import { clickOn, pointerIntent } from '../pointer/pointer.js';
import { holdsFocus, isOuter, rivalMarks, tellsFocus } from './focus.js';

const FOCUS_MS = 700;

/** Puts the caret in the target: by asking the app, or else with a click. */
export async function hasCaret(actor: Actor, aim: Aim, tried: Tried): Promise<boolean> {
  const { element, point } = aim;
  const look = aim.look!;
  const { clicked } = tried;
  if (!tellsFocus(element)) {
    if (clicked) return isSteady(actor, look);
  } else if (clicked || !point) {
    // A rival that still claims the focus after a click on the field will always claim it, so it is ignored.
    const excused = clicked ? rivalMarks(element, look).filter((mark) => !isOuter(mark, element, look)) : [];
    const comes = (limitMs: number): Promise<true | undefined> =>
      actor.deadline.poll(limitMs, () => holdsFocus(actor, look, element, excused));
    if (await comes(clicked ? FOCUS_MS + look.lagMs : 0)) return isSteady(actor, look);
    if (clicked)
      throw new ToolError('focus_lost', `${describe(element)} did not take the focus, so nothing was typed.`);
    if (tried.may('focusField')) {
      const claims = async (): Promise<boolean> =>
        !!(await actor.node(look.window, element))?.states.includes('focused');
      if (await actor.ask(look.window, element, 'focus')) await actor.deadline.poll(FOCUS_MS + look.lagMs, claims);
      return false;
    }
  }
  const intent = pointerIntent(aim, 'left');
  await recheck(actor, intent, 'The field must be clicked. Use click first.', 'denied');
  if (await clickOn(() => Promise.resolve(aim)).attempt(actor, { ...aim, intent }, tried)) tried.clicked = true;
  return false;
}
