import type { Act } from '../action/course/act.js';
import type { Aim, Target } from '../action/course/aim.js';
import { checkEnabled, checkNoKeyHeld, checkReceptive, hasKeyboard, isSteady } from '../action/course/readiness.js';
import { hasCaret } from '../action/keyboard/caret.js';
import { Entry } from '../action/keyboard/entry.js';
import { focusedIn, holdsFocus, tellsFocus } from '../action/keyboard/focus.js';
import type { Sight } from '../action/target/sight.js';
import { hasTarget, locateOrWindow } from '../action/target/target.js';
import { PROVEN, type Sent } from '../action/verdict/outcome.js';
import { checkNotRestored } from '../action/windows/restored-tabs.js';
import { isTerminal } from '../conventions/apps.js';
import { ToolError } from '../core/errors.js';
import { describe } from '../perception/describe.js';
import { isListed, type Element } from '../perception/element.js';
import { isControl, takesText } from '../perception/roles.js';
import type { Look } from '../perception/screen-model.js';
import { typeAtCaret } from './caret.js';
import { driversFor } from './index.js';
import { isCell } from './sheet.js';
import type { Edit, Typing } from './text/edit.js';
import { plainLines } from './text/text-match.js';

const VALIDATION_MS = 600;
const SHOWN_FIELDS = 8;

/** Replaces a named field's content, or types at the caret when there is no target. */
export function typeAct(target: Target, typing: Typing): Act {
  const text = plainLines(typing.text).toWellFormed();
  const named = hasTarget(target);
  return {
    async aim(actor) {
      const { look, element: found, point } = await locateOrWindow(actor, target, { suits: takesText });
      const { window, elements } = look;
      const element = named ? fieldOf(look, found) : focusedIn(look);
      const all = typing.submit ? `${text}\n` : text;
      return { look, element, point, intent: { kind: 'text', window, element, elements, text: all } };
    },
    async attempt(actor, aim, tried) {
      const look = aim.look!;
      checkNoKeyHeld(actor);
      if (named) checkWritable(aim);
      checkNotRestored(actor, aim, named && !typing.append);
      await checkReceptive(actor, look);
      if (!(await hasKeyboard(actor, look, tried))) return undefined;
      if (named ? !(await hasCaret(actor, aim, tried)) : !(await isSteady(actor, look, tried))) return undefined;

      // The caret may have moved since the window was read.
      const { element } = aim;
      if (!named && tellsFocus(element) && tried.may('checkCaret') && !(await holdsFocus(actor, look, element)))
        return undefined;

      const entry = new Entry(actor, look, element);
      const edit = { ...typing, text, actor, look, entry, named };
      const isOwn = element && (isCell(element) || (named && takesText(element) && !isTerminal(look.window, element)));
      const driver = isOwn ? driversFor(element, look).find((each) => each.enter !== undefined) : undefined;
      const sent = { ...(await (driver?.enter?.(edit) ?? typeAtCaret(edit))), typed: text };
      if (isCell(element)) return sent;
      if (sent.proof === PROVEN) await awaitValidation(actor, look);
      return typing.submit ? submit(edit, sent) : sent;
    },
  };
}

/** What Enter does is judged apart from the text, and says nothing of a text that was looked for and not found. */
async function submit({ actor, look, entry, text }: Edit, sent: Sent): Promise<Sent> {
  const isIn = sent.proof === PROVEN;
  const isMissing = sent.proof?.by === 'nothing' && !entry.element?.states.includes('password');
  const before = isIn ? await actor.lookAgain(look.window) : undefined;
  if (/[\n\t]/.test(text)) await entry.authorise('\n');
  await entry.strike(['enter']);
  const proof = isMissing ? sent.proof : ({ by: 'change', counts: 'focus' } as const);
  const advice = isIn ? 'the text is in' : undefined;
  return { did: `${sent.did} and pressed enter`, before, typed: text, proof, advice };
}

/** A dialog may enable its default button only a moment after the last key, and ignores Enter until then. */
async function awaitValidation(sight: Sight, { window, elements }: Look): Promise<void> {
  const last = elements.findLast(
    (each) => each.role === 'button' && isListed(each) && each.states.includes('disabled'),
  );
  const waiting = elements.find(({ states }) => states.includes('default') && states.includes('disabled')) ?? last;
  if (window.kind !== 'dialog' || !waiting) return;
  await sight.deadline.poll(VALIDATION_MS, async () => {
    const node = await sight.node(window, waiting);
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
