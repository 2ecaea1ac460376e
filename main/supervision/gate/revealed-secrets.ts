import type { SecretFields } from '../../secrets/secret-fields.js';
import type { Intent } from './gate.js';

/** They leave a field, or its window, and select nothing. */
const LEAVING_KEYS = ['enter', 'numpadenter', 'tab', 'escape'];

/** Whether input could copy a secret, or a part of it, out of a field that now shows it as text. */
export function mayCopySecret(fields: SecretFields, intent: Intent): boolean {
  if (!('window' in intent) || !intent.window || intent.kind === 'window') return false;
  const revealed = fields.in(intent.window).filter((field) => field.revealed && field.bounds);
  if (revealed.length === 0) return false;
  const isOnIt = revealed.some(({ id }) => id === intent.element?.key);
  switch (intent.kind) {
    case 'menu':
      return true;
    case 'keys':
      if (intent.keys.every((key) => LEAVING_KEYS.includes(key))) return false;
      // Selecting all of a page takes the secret along.
      return isOnIt || intent.keys.includes('ctrl');
    case 'text':
      return isOnIt && intent.text.trim() !== '';
    case 'pointer':
      return intent.presses && (isOnIt || intent.button !== 'left' || intent.element?.role === 'menuitem');
    case 'control':
      return isOnIt || intent.action === 'copy' || intent.element.role === 'menuitem';
  }
}
