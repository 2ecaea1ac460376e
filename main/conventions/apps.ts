import type { Selection, NativeWindow } from '../../native/contract/display.js';
import type { Key } from '../../native/contract/input.js';
import { fitsAnyCase } from './pattern.js';
import { SHORTCUTS } from './shortcuts.js';

export interface ClipboardKeys {
  paste: Key[];
  /** Undefined where selecting is copying. */
  copy?: Key[];
  selection: Selection;
}

const ORDINARY: ClipboardKeys = { paste: SHORTCUTS.paste, copy: SHORTCUTS.copy, selection: 'clipboard' };
const SHIFTED: ClipboardKeys = { paste: SHORTCUTS.terminalPaste, copy: SHORTCUTS.terminalCopy, selection: 'clipboard' };
const X_CLASSIC: ClipboardKeys = { paste: SHORTCUTS.classicPaste, selection: 'primary' };
const CONSOLE: ClipboardKeys = { paste: SHORTCUTS.classicPaste, copy: SHORTCUTS.copyInert, selection: 'clipboard' };

/**
 * A `launcher` runs any command that is typed into it. A `system prompt` asks for consent or credentials. In a
 * `collection` the Delete key removes files or messages.
 */
type AppKind =
  | 'editor'
  | 'office'
  | 'terminal'
  | 'launcher'
  | 'password manager'
  | 'browser'
  | 'system prompt'
  | 'shell'
  | 'agent client'
  | 'collection';

/** `apps` are entries as `listsWindow` takes them. The first row that a window fits gives its clipboard keys. */
// prettier-ignore
const APPS: { kind: AppKind; clipboard?: ClipboardKeys; apps: string[] }[] = [
  { kind: 'editor', apps: ['powershell_ise'] },
  { kind: 'terminal', clipboard: X_CLASSIC, apps: ['xterm', 'uxterm', '*rxvt*', 'st'] },
  { kind: 'terminal', clipboard: CONSOLE, apps: [
    'cmd', 'powershell*', 'pwsh', 'conhost', 'openconsole', 'ConsoleWindowClass', 'mintty', 'conemu*', 'putty', 'wsl',
  ] },
  { kind: 'terminal', clipboard: SHIFTED, apps: [
    '*terminal*', 'konsole', 'kitty', 'alacritty', 'wezterm*', 'ghostty', 'tilix', 'terminator', 'terminology', 'kgx',
    'ptyxis', 'guake', 'yakuake', 'tilda', 'sakura', 'hyper', 'tabby', 'warp', 'foot', 'footclient',
  ] },
  { kind: 'launcher', apps: [
    'explorer: Run', 'searchhost', 'searchapp', 'startmenuexperiencehost', 'powertoys.powerlauncher',
    'krunner', 'rofi', 'dmenu', 'gmrun', 'xfce4-appfinder', 'ulauncher',
  ] },
  { kind: 'password manager', apps: [
    '1password*', 'bitwarden*', 'keepass*', 'lastpass*', 'dashlane*', 'enpass*', 'nordpass*', 'proton*pass*',
    'roboform*', 'keeperpasswordmanager', 'pwsafe', 'seahorse', 'kwalletmanager*', 'qtpass',
    '*: *Google Password Manager*', '*: Bitwarden Web*', 'explorer: Credential Manager',
  ] },
  { kind: 'browser', apps: [
    '*chrom*', 'firefox*', 'msedge*', 'microsoft-edge*', 'brave*', 'opera*', 'vivaldi*', 'librewolf', 'waterfox',
    'zen*', 'arc', 'epiphany*', 'falkon', 'konqueror', '*browser*',
  ] },
  { kind: 'system prompt', apps: [
    'consent', 'logonui', 'lockapp', 'winlogon', 'credentialuibroker', 'gcr-prompter', 'pinentry*', '*polkit*',
    '*screensaver*', '*screenlocker*', 'i3lock', 'xsecurelock',
  ] },
  { kind: 'office', apps: ['soffice*', 'libreoffice*'] },
  { kind: 'shell', apps: ['explorer'] },
  { kind: 'agent client', apps: ['claude', 'claude-desktop', 'chatgpt', 'codex', 'goose', 'lm*studio'] },
  { kind: 'collection', apps: [
    'explorer', 'thunar', 'nautilus', 'dolphin', 'nemo', 'caja', 'pcmanfm*', 'krusader', 'doublecmd', 'totalcmd*',
    'thunderbird*', 'evolution', 'geary', 'kmail', 'claws-mail', 'outlook', 'olk', 'regedit',
  ] },
];

const WEB_TERMINAL = 'xterm-helper-textarea';

type Names = Pick<NativeWindow, 'app' | 'className' | 'title'>;

/** What tells a terminal's own fields from its screen. */
interface Focus {
  role: string;
  source: string;
  states: readonly string[];
  className?: string;
}

export function appsOfKind(...kinds: AppKind[]): string[] {
  return APPS.flatMap(({ kind, apps }) => (kinds.includes(kind) ? apps : []));
}

/** Goes by the name of the app or the process alone. */
export function isKind(kind: AppKind, app: string): boolean {
  return appsOfKind(kind).some((entry) => fitsAnyCase(entry, app));
}

/** An entry is an app's name or a window class, or `APP: TITLE`. */
export function listsWindow(list: readonly string[], window: Names): boolean {
  return list.some((entry) => {
    const colon = entry.indexOf(':');
    const app = colon < 0 ? entry : entry.slice(0, colon);
    if (!fitsAnyCase(app, window.app) && !fitsAnyCase(app, window.className)) return false;
    return colon < 0 || fitsAnyCase(entry.slice(colon + 1).trim(), window.title);
  });
}

function terminalKeys(window: Names, element: Focus | undefined): ClipboardKeys | undefined {
  const known = APPS.find(({ apps }) => listsWindow(apps, window))?.clipboard;
  if (element?.role === 'terminal') return known ?? SHIFTED;
  // A terminal in a web page takes its keys in a hidden text area.
  if (element?.className?.includes(WEB_TERMINAL)) return CONSOLE;
  // A terminal's own search box is an ordinary field.
  return element?.source === 'accessibility' && element.role === 'edit' && !element.states.includes('multiline')
    ? undefined
    : known;
}

/** In a terminal ctrl+a, ctrl+c and ctrl+v go to the program inside, so none of them may be used to edit. */
export function isTerminal(window: Names, element?: Focus): boolean {
  return terminalKeys(window, element) !== undefined;
}

/** Whether the element is a terminal inside an app of any kind. */
export function isTerminalScreen(element: Focus | undefined): boolean {
  return element?.role === 'terminal' || element?.className?.includes(WEB_TERMINAL) === true;
}

export function clipboardKeys(window: Names, element?: Focus): ClipboardKeys {
  return terminalKeys(window, element) ?? ORDINARY;
}
