import type { Key } from '../../native/contract/input.js';

const PC = {
  selectAll: ['ctrl', 'a'],
  toEnd: ['ctrl', 'end'],
  copy: ['ctrl', 'c'],
  /** Copies, and interrupts no program where it reaches a terminal. */
  copyInert: ['ctrl', 'insert'],
  paste: ['ctrl', 'v'],
  editCell: ['f2'],
  terminalCopy: ['ctrl', 'shift', 'c'],
  terminalPaste: ['ctrl', 'shift', 'v'],
  classicPaste: ['shift', 'insert'],
};

type Shortcuts = Record<keyof typeof PC, Key[]>;

/** A platform whose shortcuts differ gets its row here. */
const BY_PLATFORM: Partial<Record<NodeJS.Platform, Shortcuts>> = { linux: PC, win32: PC };

export const SHORTCUTS: Shortcuts = BY_PLATFORM[process.platform] ?? PC;

export function isPaste(keys: readonly Key[]): boolean {
  const { paste, terminalPaste, classicPaste } = SHORTCUTS;
  return [paste, terminalPaste, classicPaste].some((chord) => chord.join('+') === keys.join('+'));
}
