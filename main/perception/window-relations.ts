import type { NativeWindow } from '../../native/contract/display.js';
import { overlaps } from '../../native/contract/geometry.js';
import type { DeskWindow } from './element.js';

// Every list here is the desktop's, topmost first.

export function isPopup({ kind }: NativeWindow): boolean {
  return kind === 'menu' || kind === 'tooltip';
}

export function isShown({ state }: NativeWindow): boolean {
  return state === 'normal' || state === 'maximized';
}

/** Whether an agent can name it. A popup belongs to its owner instead. */
export function isAddressable(window: DeskWindow): boolean {
  return window.id.startsWith('w') && window.kind !== 'tooltip';
}

/** Whether one of these processes runs in the window. A terminal's process may have other windows, for other guests. */
export function showsProcess(window: NativeWindow, windows: readonly NativeWindow[], pids: readonly number[]): boolean {
  const hasGuest = ({ guests }: NativeWindow): boolean => !!guests?.some((pid) => pids.includes(pid));
  if (hasGuest(window)) return true;
  return pids.includes(window.pid) && !windows.some((each) => each.pid === window.pid && hasGuest(each));
}

/** The window, its owner, that one's owner and so on. */
export function ownerChain(window: DeskWindow, windows: readonly DeskWindow[]): DeskWindow[] {
  const chain = [window];
  for (;;) {
    const owner = windows.find(({ handle }) => handle === chain.at(-1)?.owner);
    if (!owner || chain.includes(owner)) return chain;
    chain.push(owner);
  }
}

/** The window that a popup is read as part of; any other window itself. */
export function hostOf(window: DeskWindow, windows: readonly DeskWindow[]): DeskWindow {
  return ownerChain(window, windows).find(isAddressable) ?? window;
}

export function popupsOf(window: DeskWindow, windows: readonly DeskWindow[]): DeskWindow[] {
  return windows.filter(
    (each) => each.kind === 'menu' && each.id !== window.id && hostOf(each, windows).id === window.id,
  );
}

/** The dialogs that belong to the window, directly or through another. */
export function dialogsOf(window: DeskWindow, windows: readonly DeskWindow[]): DeskWindow[] {
  return windows.filter((each) => {
    if (each.id === window.id || !isAddressable(each) || !isShown(each)) return false;
    if (each.kind !== 'dialog' && !each.modal) return false;
    if (each.owner === undefined) return each.modal && each.pid === window.pid && window.kind === 'normal';
    return ownerChain(each, windows).some(({ id }) => id === window.id);
  });
}

/** Other windows that lie over some of it. */
export function coversOf(window: DeskWindow, windows: readonly DeskWindow[]): DeskWindow[] {
  const own = popupsOf(window, windows);
  const place = windows.findIndex(({ id }) => id === window.id);
  return windows
    .slice(0, Math.max(0, place))
    .filter((each) => isShown(each) && !own.includes(each) && overlaps(each.frame, window.bounds));
}
