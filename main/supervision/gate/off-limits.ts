import { isAbsolute, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { appName } from '../../../native/contract/app-name.js';
import type { Desktop } from '../../../native/contract/desktop.js';
import type { LaunchRequest, NativeWindow, ProcessInfo } from '../../../native/contract/display.js';
import { isKind } from '../../conventions/apps.js';
import { built } from '../../core/installation.js';
import type { Element } from '../../perception/element.js';
import type { SecretFields } from '../../secrets/secret-fields.js';
import type { ConsoleWindows } from './console-windows.js';
import type { Intent } from './gate.js';
import { namesOf } from '../policy/controls.js';
import type { Refusal } from '../policy/judge.js';
import { type ProtectedPaths, realPath } from './protected-paths.js';
import { mayCopySecret } from './revealed-secrets.js';
import { mayBeRun } from './runnable-files.js';
import { CONSOLE_TITLE, QUIT_ITEM } from '../supervisor/protocol.js';

const OWN_NAME = 'deskhand';
const OWNERS_FOLLOWED = 8;

function refuse(message: string): Refusal {
  return { message: `${message} No policy opens that to agents.`, by: 'built-in protection' };
}

const OWN_WINDOW = refuse("This window is Deskhand's own, or shows its console or its files.");
const OWN_FILE = refuse("That names Deskhand's own credentials, settings, program or database.");
const OWN_CONSOLE = refuse("That leads to Deskhand's own controls.");
const TRAY_MENU = refuse("This window shows Deskhand's tray menu.");
const RUNNABLE = refuse('A file of that name, or in that folder, may be run as a program. Choose another path.');
const REVEALED = refuse('This window shows a stored secret, which that could copy. Hide it again first.');
const SYSTEM = refuse('That is part of the system.');

/** What no agent may target under any policy: the system, and Deskhand itself. */
export class OffLimits {
  /** The service and its ancestors, whose end may be the service's too. */
  ancestors: readonly number[] = [];
  /** The process of the terminal that `serve` runs in. */
  terminal: number | undefined;

  constructor(
    private readonly desktop: Pick<Desktop, 'brokers'>,
    private readonly listing: () => readonly NativeWindow[],
    private readonly consoles: ConsoleWindows,
    private readonly paths: ProtectedPaths,
    private readonly secretFields: SecretFields,
  ) {}

  /** The window, then those that it is a dialog or a menu of. */
  readonly family = (window: NativeWindow): NativeWindow[] => {
    const family = [window];
    for (let { owner } = window; owner !== undefined && family.length < OWNERS_FOLLOWED;) {
      const next = this.listing().find(({ handle }) => handle === owner);
      if (next) family.push(next);
      owner = next?.owner;
    }
    return family;
  };

  window(window: NativeWindow, elements?: readonly Element[]): Refusal | undefined {
    if (isKind('system prompt', window.app)) return SYSTEM;
    if (elements?.some(isQuitItem)) return TRAY_MENU;
    const own = this.family(window).some(
      (one) =>
        this.isOwn(one.pid, one.app) ||
        this.showsTerminal(one) ||
        this.consoles.shows(one, elements) ||
        this.paths.namedIn(one.title),
    );
    return own ? OWN_WINDOW : undefined;
  }

  intent(intent: Intent): Refusal | undefined {
    if (mayCopySecret(this.secretFields, intent)) return REVEALED;
    switch (intent.kind) {
      case 'close':
        if (intent.windows.some(({ kind }) => kind === 'panel' || kind === 'desktop')) return SYSTEM;
        return intent.windows.map((window) => this.window(window)).find(Boolean);
      case 'kill':
        return intent.processes.map((process) => this.process(process)).find(Boolean);
      case 'launch':
        return this.launch(intent.request);
      case 'file':
        if (this.paths.covers(intent.path, intent.access)) return OWN_FILE;
        return intent.access === 'write' && [intent.path, realPath(intent.path)].some(mayBeRun) ? RUNNABLE : undefined;
      case 'clipboard':
        return this.text(intent.text, undefined);
      case 'menu':
        if (intent.element && leadsToDeskhand(intent.element, intent.window)) return OWN_CONSOLE;
        return intent.path.some((name) => name.includes(CONSOLE_TITLE)) ? OWN_CONSOLE : this.window(intent.window);
      case 'window':
        return this.window(intent.window);
      default:
        return this.input(intent);
    }
  }

  private input(intent: Extract<Intent, { kind: 'pointer' | 'keys' | 'text' | 'control' }>): Refusal | undefined {
    const { window, element } = intent;
    const refusal = window && this.window(window, intent.kind === 'control' ? undefined : intent.elements);
    if (refusal) return refusal;
    if (element && leadsToDeskhand(element, window)) return OWN_CONSOLE;
    if (element?.role === 'link' && this.consoles.linkedIn(element.url ?? element.name)) return OWN_CONSOLE;
    return this.text(
      intent.kind === 'text' ? intent.text : intent.kind === 'control' ? intent.value : undefined,
      window,
    );
  }

  private text(text: string | undefined, window: NativeWindow | undefined): Refusal | undefined {
    if (text === undefined) return undefined;
    if (this.paths.namedIn(text)) return OWN_FILE;
    const browsing = window !== undefined && isKind('browser', window.app);
    return (browsing ? this.consoles.addressedIn(text) : this.consoles.linkedIn(text)) ? OWN_CONSOLE : undefined;
  }

  private isOwn(pid: number, app: string): boolean {
    return pid === process.pid || app === OWN_NAME || pid === this.terminal;
  }

  private showsTerminal({ guests }: NativeWindow): boolean {
    return !!guests?.some((pid) => pid === this.terminal);
  }

  private process({ pid, parent, name, system }: ProcessInfo): Refusal | undefined {
    if (system || isKind('system prompt', name)) return SYSTEM;
    // The service's children are its workers and its private desktop. Apps are started by a broker.
    const own =
      this.isOwn(pid, name) ||
      parent === process.pid ||
      this.ancestors.includes(pid) ||
      this.listing().some((window) => window.pid === pid && this.showsTerminal(window)) ||
      this.desktop.brokers().pids.includes(pid) ||
      [...this.consoles.pages].some(({ pids }) => pids?.includes(pid));
    return own ? refuse('That process is Deskhand, or Deskhand or its console runs in it.') : undefined;
  }

  private launch({ command, args, cwd }: LaunchRequest): Refusal | undefined {
    if (appName(command).replace(/\.(cmd|ps1|appimage)$/, '') === OWN_NAME) return OWN_CONSOLE;
    for (const word of [command, ...args]) {
      if (this.consoles.addressedIn(word)) return OWN_CONSOLE;
      const path = pathIn(word, cwd);
      if (realPath(path) === realPath(built('cli.js'))) return OWN_CONSOLE;
      // A program may well be given /dev/null.
      if (this.paths.namedIn(word) || (!path.startsWith('/dev/') && this.paths.covers(path, 'read'))) return OWN_FILE;
    }
    return undefined;
  }
}

function isQuitItem({ name, role, popup }: Element): boolean {
  return name === QUIT_ITEM && (role === 'menuitem' || popup !== undefined);
}

/** The console's tab or taskbar button, or the tray icon. */
function leadsToDeskhand(element: Element, window: NativeWindow | undefined): boolean {
  const inShell = window === undefined || window.kind === 'panel' || isKind('shell', window.app);
  const trayIcon = (name: string): boolean => inShell && element.role !== 'listitem' && /^deskhand\b/i.test(name);
  return namesOf(element).some((name) => name.includes(CONSOLE_TITLE) || trayIcon(name));
}

/** The file that an argument would name, as `FILE`, `--option=FILE` or a `file:` address. */
function pathIn(word: string, cwd: string | undefined): string {
  const value = word.replace(/^--?[\w-]+=/, '');
  try {
    if (value.startsWith('file:')) return fileURLToPath(value);
  } catch {
    return value;
  }
  return isAbsolute(value) ? value : resolve(cwd ?? '', value);
}
