import { ToolError, unless } from '../../core/errors.js';
import { describe } from '../../perception/describe.js';
import { recheck } from '../course/act.js';
import type { Aim } from '../course/aim.js';
import { isSteady } from '../course/readiness.js';
import type { Scene } from '../course/scene.js';
import type { Tried } from '../course/tried.js';
import { clickOn, pointerIntent } from '../pointer/pointer.js';
import { holdsFocus, isOuter, rivalMarks, tellsFocus } from './focus.js';

const FOCUS_MS = 700;

/** Puts the caret in the target: by asking the app, or else with a click. */
export async function hasCaret(scene: Scene, aim: Aim, tried: Tried): Promise<boolean> {
  const { element, point } = aim;
  const look = aim.look!;
  const { clicked } = tried;
  if (!tellsFocus(element)) {
    if (clicked) return isSteady(scene, look);
  } else if (clicked || !point) {
    // A claim that outlasts a click on the field itself is one that its app never withdraws.
    const excused = clicked ? rivalMarks(element, look).filter((mark) => !isOuter(mark, element, look)) : [];
    const comes = (limitMs: number): Promise<true | undefined> =>
      scene.deadline.poll(limitMs, () => holdsFocus(scene, look, element, excused));
    if (await comes(clicked ? FOCUS_MS + look.lagMs : 0)) return isSteady(scene, look);
    if (clicked)
      throw new ToolError('focus_lost', `${describe(element)} did not take the focus, so nothing was typed.`);
    if (tried.may('focusField')) {
      const ref = { window: look.window, id: element.key };
      if (
        await unless(
          scene.accessibility.perform(ref, 'focus').then(() => true),
          'unsupported',
        )
      ) {
        const claims = async (): Promise<boolean> =>
          !!(await scene.accessibility.node(ref))?.states.includes('focused');
        await scene.deadline.poll(FOCUS_MS + look.lagMs, claims);
      }
      return false;
    }
  }
  const intent = pointerIntent(aim, 'left');
  await recheck(scene, intent, 'The field must be clicked. Use click first.', 'denied');
  if (await clickOn(() => Promise.resolve(aim)).attempt(scene, { ...aim, intent }, tried)) tried.clicked = true;
  return false;
}
