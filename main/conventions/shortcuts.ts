import type { Key } from '../../native/contract/input.js';
import { listsChord } from './keys.js';

const PC = {
  selectAll: ['ctrl', 'a'],
  toEnd: ['ctrl', 'end'],
  copy: ['ctrl', 'c'],
  /** Copies, and interrupts no program where it reaches a terminal. */
  copyInert: ['ctrl', 'insert'],
  paste: ['ctrl', 'v'],
  undo: ['ctrl', 'z'],
  editCell: ['f2'],
  newTab: ['ctrl', 'n'],
  terminalCopy: ['ctrl', 'shift', 'c'],
  terminalPaste: ['ctrl', 'shift', 'v'],
  classicPaste: ['shift', 'insert'],
};

/** Where a platform's shortcuts differ from those of Windows and Linux. */
const BY_PLATFORM: Partial<Record<NodeJS.Platform, Partial<typeof PC>>> = {
  darwin: { selectAll: ['super', 'a'], toEnd: ['super', 'down'], copy: ['super', 'c'], paste: ['super', 'v'] },
};

export const SHORTCUTS: Record<keyof typeof PC, Key[]> = { ...PC, ...BY_PLATFORM[process.platform] };

/** Chords by what they may do, on any platform. */
export const CHORDS = {
  closing: ['alt+f4', 'ctrl+f4', 'ctrl+w', 'ctrl+q', 'super+q', 'ctrl+alt+delete', 'ctrl+alt+backspace'],
  launching: ['super+r', 'super+x', 'alt+f2', 'ctrl+alt+t'],
  pasting: [SHORTCUTS.paste.join('+'), SHORTCUTS.classicPaste.join('+')],
  /** The system takes these before the window does. */
  global: ['super', 'alt+tab', 'alt+escape', 'ctrl+escape', 'ctrl+alt', 'printscreen'],
};

export function isPaste(keys: readonly Key[]): boolean {
  return listsChord(CHORDS.pasting, keys);
}
