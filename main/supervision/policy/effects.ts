// What an intent would do, whichever tool carries it.
import { appName } from '../../../native/contract/app-name.js';
import type { NativeWindow, ProcessInfo } from '../../../native/contract/display.js';
import { center } from '../../../native/contract/geometry.js';
import { listsWindow } from '../../conventions/apps.js';
import { listsChord } from '../../conventions/keys.js';
import { CHORDS, isPaste } from '../../conventions/shortcuts.js';
import { quote } from '../../core/text.js';
import type { Element } from '../../perception/element.js';
import type { PolicyLists } from '../supervisor/api.js';
import type { Intent } from '../gate/gate.js';
import {
  ENTER_KEYS,
  isCloseButton,
  pressedByKeys,
  pressedByPointer,
  pressedByText,
  pressesBlindly,
  riskyName,
} from './controls.js';
import { listsName, wordsOf } from './lists.js';
import { FIRST_INPUT, type Situation } from './rules.js';

/** One thing that an intent touches. */
export interface Touch {
  window?: NativeWindow;
  process?: ProcessInfo;
  /** What rules see of it, besides its window. */
  facts: Omit<Situation, 'tools' | 'client' | 'titles'>;
  /** Why a person is asked first. */
  risk?: string;
  /** The risk counts under `strict` alone. */
  strictOnly?: boolean;
  /** Tells it from another control of the same name in its window. */
  elementKey?: string;
}

const NAME_SHOWN = 80;
const ACTIVATIONS = ['invoke', 'toggle', 'select'];
const CLOSING_ITEM = /^close( (tab|window|all|all windows|document))?$/;
/** Files that a shell or a session runs unasked. */
const RUNNABLE_FILE = /[\\/](\.[^\\/]+|(autostart|startup)[\\/].*|[^\\/]*\.(sh|bat|cmd|ps1|vbs|desktop|service))$/i;
const BLIND_PRESS = 'A control has the focus, so each space presses it, or whatever it opens.';
const HELD_ENTER = 'A held Enter repeats, and presses whatever comes next.';
const CLOSE_BUTTON = 'close button';

function controlTouch(window: NativeWindow | undefined, element: Element, lists: PolicyLists): Touch {
  const closes = element.role === 'menuitem' && CLOSING_ITEM.test(wordsOf(element.name));
  const name = closes ? element.name : riskyName(element, lists.risky_controls);
  if (name === undefined && wordsOf(element.name) === 'paste') return pasteTouch(window, element.name);
  return {
    window,
    facts: { control: name ?? element.name },
    risk: name && `It may press ${quote(name, NAME_SHOWN)}, which may not be undone.`,
    elementKey: element.role === 'menuitem' || element.popup !== undefined ? undefined : element.key,
  };
}

function pasteTouch(window: NativeWindow | undefined, control: string): Touch {
  return { window, facts: { control }, risk: 'Pasting shows the agent what is on the clipboard.', strictOnly: true };
}

function closeButtonTouch(window: NativeWindow): Touch {
  return { window, facts: { control: CLOSE_BUTTON }, risk: "It presses the window's close button." };
}

function shortcutTouch({ window, keys, holds }: Extract<Intent, { kind: 'keys' }>, lists: PolicyLists): Touch {
  const control = keys.join('+');
  const touch = { window, facts: { control } };
  if (holds && listsChord(ENTER_KEYS, keys)) return { window, facts: { control: `${control} held` }, risk: HELD_ENTER };
  if (listsChord(lists.closing_shortcuts, keys)) {
    return { ...touch, risk: 'This shortcut closes a window, and unsaved work may be lost.' };
  }
  if (listsChord(CHORDS.launching, keys)) return { ...touch, risk: 'This shortcut opens a way to run any program.' };
  if (listsChord(CHORDS.global, keys)) {
    return { ...touch, risk: 'This shortcut reaches beyond the app.', strictOnly: true };
  }
  return isPaste(keys) ? pasteTouch(window, control) : touch;
}

function firstInput(window: NativeWindow | undefined, element: Element | undefined, lists: PolicyLists): Touch[] {
  if (!window) return [];
  const terminal = element?.role === 'terminal' || listsWindow(lists.terminals, window);
  if (!terminal && !listsWindow(lists.password_managers, window)) return [];
  const danger = terminal ? 'This window can run any command, as you.' : 'This window holds your passwords.';
  const risk = `${danger} Any approval lets this client go on using it until the client leaves.`;
  return [{ window, facts: { control: FIRST_INPUT }, risk }];
}

function menuTouches(window: NativeWindow, path: readonly string[], lists: PolicyLists): Touch[] {
  const control = path.join(' > ');
  const item = path.at(-1) ?? '';
  if (wordsOf(item) === 'paste') return [pasteTouch(window, control)];
  const risky = CLOSING_ITEM.test(wordsOf(item)) || path.some((name) => listsName(lists.risky_controls, name));
  const risk = risky ? `It chooses ${quote(control, NAME_SHOWN)}, which may not be undone.` : undefined;
  // The menu is walked by pressing its items, so the last is known by its own name too.
  return [
    { window, facts: { control: item }, risk },
    { window, facts: { control } },
  ];
}

function inputTouches(
  intent: Extract<Intent, { kind: 'pointer' | 'keys' | 'text' | 'control' }>,
  lists: PolicyLists,
): Touch[] {
  const { window, element } = intent;
  const pressing = (pressed: Element[]): Touch[] => pressed.map((one) => controlTouch(window, one, lists));
  const entry = firstInput(window, element, lists);
  switch (intent.kind) {
    case 'pointer':
      if (!intent.presses) return [];
      if (window && isCloseButton(window, intent.point, element)) return [closeButtonTouch(window)];
      return [
        ...entry,
        ...(intent.button === 'middle' ? [pasteTouch(window, 'middle button')] : []),
        ...pressing(element ? pressedByPointer(element, intent.elements ?? [], intent.point) : []),
      ];
    case 'keys':
      return [...entry, shortcutTouch(intent, lists), ...pressing(pressedByKeys(intent, intent.keys))];
    case 'text':
      return [
        ...entry,
        ...pressing(pressedByText(intent, intent.text)),
        ...(pressesBlindly(intent, intent.text)
          ? [{ window, facts: { control: 'typed spaces' }, risk: BLIND_PRESS }]
          : []),
      ];
    case 'control':
      if (!ACTIVATIONS.includes(intent.action)) return entry;
      if (isCloseButton(intent.window, center(intent.element.bounds), element))
        return [closeButtonTouch(intent.window)];
      return [...entry, ...pressing([intent.element])];
  }
}

export function touchesOf(intent: Intent, lists: PolicyLists): Touch[] {
  switch (intent.kind) {
    case 'pointer':
    case 'keys':
    case 'text':
    case 'control':
      return [{ window: intent.window, facts: {} }, ...inputTouches(intent, lists)];
    case 'menu':
      return [...firstInput(intent.window, undefined, lists), ...menuTouches(intent.window, intent.path, lists)];
    case 'window':
      return [{ window: intent.window, facts: {} }];
    case 'close':
      return intent.windows.map((window) => ({ window, facts: {}, risk: 'Closing a window may lose unsaved work.' }));
    case 'launch': {
      const facts = { ...intent.request, app: appName(intent.request.command) };
      return [{ facts, risk: 'A program can do anything that you can.' }];
    }
    case 'kill':
      return intent.processes.map((process) => ({
        process,
        facts: { app: process.name },
        risk: 'Ending a process loses its unsaved work.',
      }));
    case 'clipboard':
      return [{ facts: {}, risk: 'The clipboard is shared with every app.', strictOnly: true }];
    case 'file': {
      const facts = { path: intent.path };
      if (intent.to) return [{ window: intent.to, facts, risk: 'The app gets this file, and may send it anywhere.' }];
      if (intent.access === 'write' && RUNNABLE_FILE.test(intent.path)) {
        return [{ facts, risk: 'A file of this name may be run as a program.' }];
      }
      return [{ facts, risk: 'The strict policy asks before a file is used.', strictOnly: true }];
    }
  }
}
