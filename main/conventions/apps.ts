import type { Selection } from '../../native/contract/display.js';
import type { Key } from '../../native/contract/input.js';
import type { DeskWindow, Element } from '../perception/element.js';

export interface ClipboardKeys {
  paste: Key[];
  /** Undefined where selecting is copying. */
  copy?: Key[];
  selection: Selection;
}

const ORDINARY: ClipboardKeys = { paste: ['ctrl', 'v'], copy: ['ctrl', 'c'], selection: 'clipboard' };
const SHIFTED: ClipboardKeys = { paste: ['ctrl', 'shift', 'v'], copy: ['ctrl', 'shift', 'c'], selection: 'clipboard' };
const X_CLASSIC: ClipboardKeys = { paste: ['shift', 'insert'], selection: 'primary' };
const CONSOLE: ClipboardKeys = { paste: ['shift', 'insert'], copy: ['ctrl', 'insert'], selection: 'clipboard' };

const TERMINALS: [RegExp, ClipboardKeys][] = [
  [/^(u?xterm|u?rxvt.*|st)$/, X_CLASSIC],
  [/^(conhost|openconsole|cmd|powershell|pwsh|mintty|putty|consolewindowclass)$/, CONSOLE],
  [
    /terminal|^(konsole|alacritty|kitty|wezterm.*|tilix|terminator|foot|ghostty|kgx|ptyxis|guake|yakuake|sakura)$/,
    SHIFTED,
  ],
];

function terminalKeys({ app, className }: DeskWindow, element: Element | undefined): ClipboardKeys | undefined {
  const known = TERMINALS.find(([pattern]) => pattern.test(app) || pattern.test(className.toLowerCase()))?.[1];
  if (element?.role === 'terminal') return known ?? SHIFTED;
  // A terminal in a web page takes its keys in a hidden text area.
  if (element?.className?.includes('xterm-helper-textarea')) return CONSOLE;
  // A terminal's own search box is an ordinary field.
  return element?.source === 'accessibility' && element.role === 'edit' && !element.states.includes('multiline')
    ? undefined
    : known;
}

/** In a terminal ctrl+a, ctrl+c and ctrl+v go to the program inside, so none of them may be used to edit. */
export function isTerminal(window: DeskWindow, element?: Element): boolean {
  return terminalKeys(window, element) !== undefined;
}

export function clipboardKeys(window: DeskWindow, element?: Element): ClipboardKeys {
  return terminalKeys(window, element) ?? ORDINARY;
}
