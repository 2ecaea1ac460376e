import { ToolError, unless } from '../../core/errors.js';
import { describeWindow } from '../../perception/describe.js';
import type { DeskWindow } from '../../perception/element.js';
import { Family } from '../../perception/family.js';
import { dialogsOf } from '../../perception/window-relations.js';
import type { Actor } from '../course/actor.js';
import { perform } from '../course/perform.js';
import type { Sight } from '../target/sight.js';
import { Busyness, closesSoon } from '../verdict/busyness.js';
import { awaitContent } from '../verdict/new-window.js';
import type { Outcome } from '../verdict/outcome.js';

export type Closing = { result: 'closed' | 'ignored' | 'hung' } | { result: 'asks'; dialog: DeskWindow };

const CLOSE_MS = 3000;

/** Asks each window to close, under one approval. It never answers a dialog for the person. */
export async function closeWindows(
  actor: Actor,
  windows: DeskWindow[],
): Promise<{ outcome: Outcome; closings: Closing[] }> {
  const closings: Closing[] = [];
  const outcome = await perform(actor, {
    async aim() {
      await actor.list();
      return { intent: { kind: 'close', windows: windows.map((window) => actor.byId(window.id) ?? window) } };
    },
    async attempt() {
      for (const window of windows) closings.push(await requestClose(actor, window));
      const isClosed = closings.every(({ result }) => result === 'closed');
      return {
        did: isClosed
          ? `closed ${windows.map(describeWindow).join(', ')}`
          : `asked ${windows.map(({ id }) => id).join(', ')} to close`,
      };
    },
    async settle() {
      const open = closings.find(({ result }) => result !== 'closed');
      if (open?.result === 'asks')
        return { verdict: 'unverified', note: 'it is still open, behind a dialog', looks: [] };
      return open
        ? { verdict: 'no change', note: `watched ${CLOSE_MS} ms; it is still open`, looks: [] }
        : { verdict: 'confirmed', looks: [] };
    },
  });
  return { outcome, closings };
}

async function requestClose(sight: Sight, window: DeskWindow): Promise<Closing> {
  const current = (await sight.list()).find(({ id }) => id === window.id);
  if (!current) return { result: 'closed' };
  if (current.pid !== window.pid) {
    throw new ToolError('stale', `${describeWindow(window)} changed while the person was deciding. Ask again.`);
  }
  const known = new Set(sight.windows.map(({ id }) => id));
  const modal = dialogsOf(current, sight.windows).find((dialog) => dialog.modal);
  if (modal) return { result: 'asks', dialog: modal };
  await unless(sight.display.closeWindow(current.handle), 'stale');
  const closing = await sight.deadline.poll<Closing>(CLOSE_MS, async () => {
    await sight.list();
    if (!sight.byId(window.id)) return { result: 'closed' };
    const dialog = sight.windows.find(
      ({ id, pid, kind }) => !known.has(id) && pid === window.pid && (kind === 'dialog' || kind === 'normal'),
    );
    return dialog && { result: 'asks', dialog };
  });
  if (closing?.result === 'asks') await awaitContent(sight, closing.dialog);
  if (closing) return closing;
  const isHung = await new Busyness(sight, window.pid).isHung(current);
  if (isHung) return { result: (await closesSoon(sight, window)) ? 'closed' : 'hung' };
  const open = (await sight.list()).find(({ id }) => id === window.id);
  if (!open) return { result: 'closed' };
  return (await holdsDialog(sight, open)) ? { result: 'asks', dialog: open } : { result: 'ignored' };
}

/** WinUI and libadwaita draw their question inside the window. A web page's dialog is not the app's. */
async function holdsDialog(sight: Sight, window: DeskWindow): Promise<boolean> {
  const look = await unless(sight.look(window, { ocr: 'never' }), 'stale', 'denied', 'app_hung');
  const family = new Family(look?.elements ?? []);
  return !!look?.elements.some((each) => {
    const holders = each.role === 'dialog' && !each.states.includes('offscreen') ? family.ancestors(each) : [];
    return holders.length > 0 && holders.every(({ url }) => url === undefined);
  });
}
