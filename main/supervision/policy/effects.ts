// What an intent would do, whichever tool carries it.
import { appName } from '../../../native/contract/app-name.js';
import type { NativeWindow, ProcessInfo } from '../../../native/contract/display.js';
import { center } from '../../../native/contract/geometry.js';
import { isKind, isTerminalScreen, listsWindow } from '../../conventions/apps.js';
import { listsChord } from '../../conventions/keys.js';
import { CHORDS, isPaste } from '../../conventions/shortcuts.js';
import { quote } from '../../core/text.js';
import type { Element } from '../../perception/element.js';
import type { PolicyLists } from '../supervisor/api.js';
import type { Intent } from '../gate/gate.js';
import {
  ENTER_KEYS,
  isCloseButton,
  type KeyTarget,
  namesOf,
  pressedByKeys,
  pressedByPointer,
  pressedByText,
  pressesBlindly,
  riskyName,
} from './controls.js';
import { buttonsBeside, deletion } from './keystrokes.js';
import { wordsOf } from './lists.js';
import { confirmedHarm } from './meaning/confirmation.js';
import { dialogOf } from './meaning/dialog.js';
import { AGREEING, PERMITTING } from './meaning/grammar.js';
import { namesHarm } from './meaning/harm-in.js';
import { labelWords } from './meaning/phrases.js';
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
  /** It pastes, which is a risk in any mode while the clipboard holds a secret. */
  pastes?: boolean;
  /** Tells it from another control of the same name in its window. */
  elementKey?: string;
}

/** What is known of a call's surroundings, beyond its intent. */
export interface Surroundings {
  lists: PolicyLists;
  /** Whether the client itself runs in the window. */
  hostsClient(window: NativeWindow): boolean;
}

const NAME_SHOWN = 80;
const SENTENCE_SHOWN = 200;
const ANSWER_ROLES = ['button', 'link'];
const ACTIVATIONS = ['invoke', 'toggle', 'select'];
const CLOSING_ITEM = /^close( (tab|window|all|all windows|document))?$/;
const PASSWORDS = 'This window holds your passwords.';
const BLIND_PRESS = 'A control has the focus, so each space presses it, or whatever it opens.';
const HELD_ENTER = 'A held Enter repeats, and presses whatever comes next.';
const CLOSE_BUTTON = 'close button';
const SENDING = ['send'];
const MIDDLE_BUTTON = 'middle button';
const NAME_OF_ANSWER = 24;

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

/** It has a `control` of its own, so that allowing one Yes does not allow every Yes in that app. */
function confirmationTouches(
  { window, elements }: KeyTarget,
  element: Element,
  list: string[],
  name = element.name || (element.guess?.name ?? ''),
): Touch[] {
  const confirmed = confirmedHarm(list, dialogOf(window, element, elements), name);
  if (!confirmed) return [];
  const { entry, sentence } = confirmed;
  const risk = `It may answer ${quote(name, NAME_SHOWN)} to ${quote(sentence, SENTENCE_SHOWN)}, which may not be undone.`;
  return [{ window, facts: { control: `${name} (${entry})` }, risk, elementKey: `${element.key} ${sentence}` }];
}

function isClientWindow(window: NativeWindow | undefined, around: Surroundings): boolean {
  return !!window && (around.hostsClient(window) || isKind('agent client', window.app));
}

function pressTouches(target: KeyTarget, element: Element, around: Surroundings): Touch[] {
  const { window } = target;
  const touch = controlTouch(window, element, around.lists);
  const isAnswer = ANSWER_ROLES.includes(element.role) || element.source !== 'accessibility';
  if (touch.risk !== undefined || !isAnswer) return [touch];
  const permits = (name: string): boolean => [PERMITTING, AGREEING].some((each) => each.starts(labelWords(name)));
  if (namesOf(element).some(permits) && isClientWindow(window, around)) {
    return [{ ...touch, risk: "This may answer a question that an agent's client puts to you." }];
  }
  // A drawn control that is not named like an answer may be a line of the message.
  if (!ANSWER_ROLES.includes(element.role) && element.name.length > NAME_OF_ANSWER) return [touch];
  return [touch, ...confirmationTouches(target, element, around.lists.risky_controls)];
}

/** Enter in a field sends a chat's message, and answers a dialog that has no default button. */
function enterTouches(target: KeyTarget, { risky_controls: list }: PolicyLists): Touch[] {
  const { window, element, elements } = target;
  const send = buttonsBeside(target).find((button) => namesOf(button).some((name) => namesHarm(SENDING, name)));
  if (send && list.includes('send'))
    return [
      { window, facts: { control: send.name }, risk: 'Enter may send what this field holds.', elementKey: send.key },
    ];
  if (element?.role !== 'edit' || element.states.includes('multiline')) return [];
  return elements.some(({ states }) => states.includes('default'))
    ? []
    : confirmationTouches(target, element, list, 'OK');
}

function pasteTouch(window: NativeWindow | undefined, control: string): Touch {
  const risk = 'Pasting shows the agent what is on the clipboard.';
  return { window, facts: { control }, risk, strictOnly: true, pastes: control !== MIDDLE_BUTTON };
}

function closeButtonTouch(window: NativeWindow): Touch {
  return { window, facts: { control: CLOSE_BUTTON }, risk: "It presses the window's close button." };
}

function shortcutTouch(intent: Extract<Intent, { kind: 'keys' }>, lists: PolicyLists): Touch {
  const { window, element, keys, holds } = intent;
  const control = keys.join('+');
  const touch = { window, facts: { control } };
  if (holds && listsChord(ENTER_KEYS, keys)) return { window, facts: { control: `${control} held` }, risk: HELD_ENTER };
  if (listsChord(lists.closing_shortcuts, keys)) {
    return { ...touch, risk: 'This shortcut closes a window, and unsaved work may be lost.' };
  }
  const deletes = lists.risky_controls.includes('delete') && deletion(intent, keys);
  if (deletes) return { ...touch, risk: deletes };
  if (listsChord(CHORDS.launching, keys)) return { ...touch, risk: 'This shortcut opens a way to run any program.' };
  if (listsChord(CHORDS.global, keys)) {
    return { ...touch, risk: 'This shortcut reaches beyond the app.', strictOnly: true };
  }
  if (!isPaste(keys)) return touch;
  return { ...pasteTouch(window, control), pastes: !element?.states.includes('password') };
}

function entryTouch(window: NativeWindow, danger: string): Touch {
  const risk = `${danger} Any approval lets this client go on using it until the client leaves.`;
  return { window, facts: { control: FIRST_INPUT }, risk };
}

function firstInput(window: NativeWindow | undefined, element: Element | undefined, around: Surroundings): Touch[] {
  if (!window) return [];
  const { terminals, password_managers: managers } = around.lists;
  if (isTerminalScreen(element) || listsWindow(terminals, window)) {
    return [entryTouch(window, 'This window can run any command, as you.')];
  }
  if (listsWindow(managers, window)) return [entryTouch(window, PASSWORDS)];
  return isClientWindow(window, around)
    ? [entryTouch(window, "This window is where you answer an agent's client.")]
    : [];
}

function menuTouches(window: NativeWindow, path: readonly string[], lists: PolicyLists): Touch[] {
  const control = path.join(' > ');
  const item = path.at(-1) ?? '';
  if (wordsOf(item) === 'paste') return [pasteTouch(window, control)];
  const risky = CLOSING_ITEM.test(wordsOf(item)) || path.some((name) => namesHarm(lists.risky_controls, name));
  const risk = risky ? `It chooses ${quote(control, NAME_SHOWN)}, which may not be undone.` : undefined;
  // The menu is walked by pressing its items, so the last is known by its own name too.
  return [
    { window, facts: { control: item }, risk },
    { window, facts: { control } },
  ];
}

function inputTouches(
  intent: Extract<Intent, { kind: 'pointer' | 'keys' | 'text' | 'control' }>,
  around: Surroundings,
): Touch[] {
  const { lists } = around;
  const { window, element } = intent;
  const target = { window, element, elements: intent.elements ?? [] };
  const pressing = (pressed: Element[]): Touch[] => pressed.flatMap((one) => pressTouches(target, one, around));
  const entry = firstInput(window, element, around);
  switch (intent.kind) {
    case 'pointer':
      if (!intent.presses) return [];
      if (window && isCloseButton(window, intent.point, element)) return [closeButtonTouch(window)];
      return [
        ...entry,
        ...(intent.button === 'middle' ? [pasteTouch(window, MIDDLE_BUTTON)] : []),
        ...pressing(element ? pressedByPointer(element, intent.elements ?? [], intent.point) : []),
      ];
    case 'keys':
      return [
        ...entry,
        shortcutTouch(intent, lists),
        ...pressing(pressedByKeys(intent, intent.keys)),
        ...(intent.keys.every((key) => ENTER_KEYS.includes(key)) ? enterTouches(target, lists) : []),
      ];
    case 'text':
      return [
        ...entry,
        ...pressing(pressedByText(intent, intent.text)),
        ...(/[\n\r]/.test(intent.text) ? enterTouches(target, lists) : []),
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

export function touchesOf(intent: Intent, around: Surroundings): Touch[] {
  const { lists } = around;
  switch (intent.kind) {
    case 'pointer':
    case 'keys':
    case 'text':
    case 'control':
      return [{ window: intent.window, facts: {} }, ...inputTouches(intent, around)];
    case 'menu':
      return [...firstInput(intent.window, undefined, around), ...menuTouches(intent.window, intent.path, lists)];
    case 'window':
      if (intent.action === 'read') return [entryTouch(intent.window, PASSWORDS)];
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
    case 'file':
      if (intent.to) {
        const risk = 'The app gets this file, and may send it anywhere.';
        return [{ window: intent.to, facts: { path: intent.path }, risk }];
      }
      return [
        { facts: { path: intent.path }, risk: 'The strict policy asks before a file is used.', strictOnly: true },
      ];
  }
}
