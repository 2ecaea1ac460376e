import type { SavedClipboard } from '../../../native/contract/display.js';
import { PerClient } from '../../core/client.js';
import { plural } from '../../core/text.js';
import type { Actor } from '../course/actor.js';
import { perform } from '../course/perform.js';
import type { Outcome } from '../verdict/outcome.js';

/** What was on the clipboard before each client's first write. */
const originals = new PerClient<{ saved?: SavedClipboard }>(() => ({}));

/** Without a text, it puts back the client's original. It takes a turn, since a paste borrows the clipboard in its own. */
export function writeText(actor: Actor, text: string | undefined): Promise<Outcome> {
  const { display } = actor;
  const original = originals.of(actor.client);
  return perform(actor, {
    aim: async () => ({ intent: { kind: 'clipboard', access: 'write', text } }),
    async attempt() {
      if (text !== undefined) {
        original.saved ??= await display.saveClipboard();
        await display.writeClipboard(text);
        return { did: `wrote ${plural([...text].length, 'character')} to the clipboard` };
      }
      if (!original.saved) return { did: 'nothing to restore: you have not written to the clipboard' };
      await display.restoreClipboard(original.saved);
      original.saved = undefined;
      return { did: 'restored the clipboard' };
    },
    settle: async () => ({ verdict: 'confirmed', looks: [] }),
  });
}
