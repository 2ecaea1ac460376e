import { ToolError } from '../../core/errors.js';
import { describe } from '../../perception/describe.js';
import { isListed, type Element } from '../../perception/element.js';
import { isControl, takesText } from '../../perception/roles.js';
import type { Look } from '../../perception/screen-model.js';
import { once, type Act, type Aim, type Sent } from '../../action/course/act.js';
import { chooseWindow } from '../../action/target/choose-window.js';
import type { Edit, Typing } from './edit.js';
import { typeAtCaret } from '../caret.js';
import { isCell, typeInCells } from '../sheet.js';
import { editDrawnField } from '../drawn.js';
import { editField } from '../field.js';
import { Entry } from '../../action/keyboard/entry.js';
import { focusedIn, hasCaret, holdsFocus, tellsFocus } from '../../action/keyboard/focus.js';
import { checkEnabled, checkNoKeyHeld, checkReceptive, hasKeyboard, isSteady } from '../../action/course/readiness.js';
import type { Scene } from '../../action/course/scene.js';
import { hasTarget, locate, type Target } from '../../action/target/target.js';
import { isTerminal } from '../../conventions/apps.js';
import { plainLines } from './text-match.js';

const VALIDATION_MS = 600;
const SHOWN_FIELDS = 8;

/** Replaces a named field's content, or types at the caret when there is no target. */
export function typeAct(target: Target, typing: Typing): Act {
  const text = plainLines(typing.text).toWellFormed();
  const named = hasTarget(target);
  return {
    async aim(scene) {
      const located = named ? await locate(scene, target, { suits: takesText }) : undefined;
      const look = located ? located.look : await scene.look(await chooseWindow(scene, target.window));
      if (!look) throw new ToolError('not_found', 'No window lies at that point.');
      const element = located ? fieldOf(look, located.element) : focusedIn(look);
      const all = typing.submit ? `${text}\n` : text;
      return {
        look,
        element,
        point: located?.point,
        intent: { kind: 'text', window: look.window, element, elements: look.elements, text: all },
      };
    },
    async attempt(scene, aim, tried) {
      const look = aim.look!;
      checkNoKeyHeld(scene);
      if (named) checkWritable(aim);
      await checkReceptive(scene, look);
      if (!(await hasKeyboard(scene, look, tried))) return undefined;
      if (named ? !(await hasCaret(scene, aim, tried)) : !(await isSteady(scene, look, tried))) return undefined;

      // The caret may have moved since the window was read.
      const { element } = aim;
      if (!named && tellsFocus(element) && once(tried, 'caret') && !(await holdsFocus(scene, look, element)))
        return undefined;

      const entry = new Entry(scene, look, aim.element);
      const edit = { ...typing, text, scene, look, entry };
      if (isCell(aim.element)) return { ...(await typeInCells(edit, named)), typed: text };
      const sent = await enter(edit, named, aim);
      if (sent.proven) await awaitValidation(scene, look);
      // Text that cannot be read back is not confirmed by other changes.
      if (!typing.submit) return { ...(sent.unverifiable && { proof: () => false }), ...sent, typed: text };
      // What Enter does is judged apart from the text, which has its own proof.
      const before = sent.proven ? await scene.lookAgain(look.window) : undefined;
      if (/[\n\t]/.test(text)) await entry.judge('\n');
      await entry.strike(['enter']);
      return {
        did: `${sent.did} and pressed enter`,
        before,
        typed: text,
        counts: 'focus',
        // What Enter does says nothing of a text that was looked for and not found.
        ...(sent.unverifiable &&
          !element?.states.includes('password') && { unverifiable: sent.unverifiable, proof: () => false }),
        advice: sent.proven ? 'the text is in' : undefined,
      };
    },
  };
}

function enter(edit: Edit, named: boolean, { element }: Aim): Promise<Sent> {
  if (!named || !element || !takesText(element) || isTerminal(edit.look.window, element)) return typeAtCaret(edit);
  return element.source === 'accessibility' ? editField(edit) : editDrawnField(edit);
}

/** A dialog may enable its default button only a moment after the last key, and ignores Enter until then. */
async function awaitValidation(scene: Scene, { window, elements }: Look): Promise<void> {
  const last = elements.findLast(
    (each) => each.role === 'button' && isListed(each) && each.states.includes('disabled'),
  );
  const waiting = elements.find(({ states }) => states.includes('default') && states.includes('disabled')) ?? last;
  if (window.kind !== 'dialog' || !waiting) return;
  await scene.deadline.poll(VALIDATION_MS, async () => {
    const node = await scene.accessibility.node({ window, id: waiting.key });
    return !node?.states.includes('disabled');
  });
}

/** An editable combo box or a spin button may keep its text in a field inside it. */
function fieldOf({ elements }: Look, element: Element | undefined): Element | undefined {
  if (!element || element.states.includes('editable') || element.role === 'document') return element;
  const inside = elements.filter((each) => each.parent === element.key && takesText(each));
  if (inside.length <= 1) return inside[0] ?? element;
  const marks = inside.slice(0, SHOWN_FIELDS).map(({ mark }) => `[${mark}]`);
  throw new ToolError(
    'ambiguous',
    `${describe(element)} holds ${inside.length} fields: ${marks.join(' ')}. Pass mark.`,
  );
}

function checkWritable({ look, element, point }: Aim): void {
  checkEnabled(element);
  if (!element || point || takesText(element) || isTerminal(look!.window, element)) return;
  if (element.source !== 'accessibility' || element.role === 'document') {
    const way = 'Name a field or a paragraph; or place the caret with click, and pass only window to type there.';
    throw new ToolError(
      'unsupported',
      `${describe(element)} is no field, so what would be replaced is not known. ${way}`,
    );
  }
  if (element.states.includes('readonly')) throw new ToolError('disabled', `${describe(element)} is read-only.`);
  if (['cell', 'table', 'canvas'].includes(element.role)) return;
  const way = isControl(element) ? 'Use click, act or fill_form' : 'Name a field';
  throw new ToolError(
    'unsupported',
    `${describe(element)} takes no text. ${way}, or pass only window to type at the caret.`,
  );
}
