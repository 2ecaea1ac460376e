import { clipboardKeys } from '../../conventions/apps.js';
import { SHORTCUTS } from '../../conventions/shortcuts.js';
import { ToolError } from '../../core/errors.js';
import { plural, quote } from '../../core/text.js';
import { describe } from '../../perception/describe.js';
import type { Act } from '../course/act.js';
import type { Target } from '../course/aim.js';
import { checkReceptive, hasKeyboard } from '../course/readiness.js';
import { locateOrWindow } from '../target/target.js';
import { PROVEN } from '../verdict/outcome.js';
import { Entry } from './entry.js';
import { focusedIn } from './focus.js';

const COPY_MS = 1500;
const SHOWN = 12_000;

/** Copies what is selected and returns it, leaving the clipboard as it was. */
export function copyAct(target: Target): Act {
  return {
    async aim(actor) {
      const { look, element = focusedIn(look) } = await locateOrWindow(actor, target);
      const { window, elements } = look;
      if (element) return { look, element, intent: { kind: 'control', window, element, action: 'copy' } };
      return { look, intent: { kind: 'keys', window, elements, keys: clipboardKeys(window).copy ?? SHORTCUTS.copy } };
    },
    async attempt(actor, aim, tried) {
      const [look, { element }] = [aim.look!, aim];
      const focused = focusedIn(look);
      if (element?.states.includes('password')) throw new ToolError('denied', 'A password is never copied.');
      await checkReceptive(actor, look);
      if (!(await hasKeyboard(actor, look, tried))) return undefined;
      const isField = element?.states.includes('focusable') && element.role === 'edit';
      if (element && isField && focused && focused.mark !== element.mark)
        throw new ToolError(
          'focus_lost',
          `The selection is not in ${describe(element)}. Select in it first, or use read.`,
        );
      const { copy } = clipboardKeys(look.window, element);
      const text = copy && (await new Entry(actor, look, element).copy(copy, COPY_MS));
      if (!text) throw new ToolError('not_found', `${look.window.id} copied no text. Select some first, or use read.`);
      const lines = [quote(text, SHOWN)];
      if (text.length > SHOWN) lines.push('The rest was left out. Use read for long texts.');
      return { did: `copied ${plural([...text].length, 'character')} from ${look.window.id}`, proof: PROVEN, lines };
    },
  };
}
