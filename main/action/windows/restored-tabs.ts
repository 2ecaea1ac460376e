// Windows 11's Notepad starts with the tabs of its last session, and an unsaved one is the only copy of its text.
import { SHORTCUTS } from '../../conventions/shortcuts.js';
import { PerClient } from '../../core/client.js';
import { ToolError, unless } from '../../core/errors.js';
import { describe } from '../../perception/describe.js';
import type { DeskWindow, Element } from '../../perception/element.js';
import type { Actor } from '../course/actor.js';
import type { Aim } from '../course/aim.js';
import { press } from '../keyboard/press.js';

const NOTEPAD_TEXT_CLASS = 'RichEditD2DPT';
const UNSAVED_SIGN = '*';

/** The marks of the texts that were empty or saved when the client began to type there. Each tab has its own. */
const begun = new PerClient(() => new Set<number>());

const holdsText = ({ className, value }: Element): boolean => className === NOTEPAD_TEXT_CLASS && !!value;

/** For an app that was launched without a document. Gives the window as it then is. */
export async function withEmptyTab(actor: Actor, window: DeskWindow): Promise<DeskWindow> {
  if (window.app !== 'notepad') return window;
  const look = await unless(actor.lookAgain(window, { ocr: 'never' }), 'stale', 'denied', 'app_hung');
  if (!look?.elements.some(holdsText)) return window;
  // The window holds the person's work, so it is not the client's to tidy away.
  const others = (await actor.opened.of(actor)).filter(({ id }) => id !== window.id);
  actor.opened.keepOnly(actor.client, others);
  await unless(press(actor, { window: window.id, chords: [SHORTCUTS.newTab] }, {}), 'denied');
  return actor.byId(window.id) ?? window;
}

/** Refuses to replace unsaved text that the client did not write. */
export function checkNotRestored(actor: Actor, { look, element }: Aim, replaces: boolean): void {
  if (element?.className !== NOTEPAD_TEXT_CLASS) return;
  const own = begun.of(actor.client);
  if (!holdsText(element) || !look!.window.title.startsWith(UNSAVED_SIGN)) own.add(element.mark);
  if (!replaces || own.has(element.mark)) return;
  const way = 'Press ctrl+n for a new tab, or pass append. To replace it, press ctrl+a and type with only window.';
  throw new ToolError('unsupported', `${describe(element)} holds unsaved text that you did not write. ${way}`);
}
