// Which input carries a password.
import { isPaste } from '../../conventions/shortcuts.js';
import type { Element } from '../../perception/element.js';
import type { Intent } from '../gate/gate.js';
import { namesOf } from '../policy/controls.js';

/** A password that has been made visible is no longer marked as one. */
const SECRET_NAME = /pass(word|phrase|code|wort)|secret|token|api.?key|\b(pin|cvv|cvc|otp)\b/i;
const PROMPT = /pass(word|phrase)[^\n]*:\s*$/i;

export function isPasswordField(element: Element | undefined): boolean {
  if (!element) return false;
  return (
    element.states.includes('password') ||
    (element.role === 'edit' && namesOf(element).some((name) => SECRET_NAME.test(name)))
  );
}

/** The name of the password field that this input goes to, or may run on into. Empty for a terminal's prompt. */
export function passwordField(intent: Intent): string | undefined {
  if (intent.kind !== 'text' && intent.kind !== 'keys' && intent.kind !== 'control') return undefined;
  const { element } = intent;
  // From pixels, a field is known only by the text beside it.
  const asField: Element | undefined =
    element && element.source !== 'accessibility' ? { ...element, role: 'edit' } : element;
  if (isPasswordField(asField)) return element!.name;
  if (intent.kind === 'control') return undefined;
  const { elements } = intent;
  const last = element?.source === 'accessibility' ? element : elements.findLast(({ name }) => name !== '');
  if ((last?.role === 'terminal' || last?.source === 'text') && PROMPT.test(last.value ?? last.name)) return '';
  const runsOn = intent.kind === 'text' && !element?.states.includes('multiline') && /[\t\n]./s.test(intent.text);
  return runsOn ? elements.find(isPasswordField)?.name : undefined;
}

/** The passwords that an input carries. `clipboard` is what its client last put there. */
export function passwordsIn(intent: Intent, clipboard: string | undefined): string[] {
  if (passwordField(intent) === undefined) return [];
  if (intent.kind === 'control') return intent.value === undefined ? [] : [intent.value];
  if (intent.kind === 'keys') return clipboard !== undefined && isPaste(intent.keys) ? [clipboard] : [];
  if (intent.kind !== 'text') return [];
  const pieces = intent.text.split(/[\t\n]/);
  // What comes before the first Tab goes to the field that is seen, such as the user's name.
  const startsElsewhere = intent.element?.role === 'edit' && !isPasswordField(intent.element);
  return startsElsewhere ? pieces.slice(1) : pieces;
}
