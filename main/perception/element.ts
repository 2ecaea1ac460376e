import type { NodeAction, Range, Role, State } from '../../native/contract/accessibility.js';
import type { NativeWindow, WindowHandle } from '../../native/contract/display.js';
import type { Rect } from '../../native/contract/geometry.js';

export interface DeskWindow extends NativeWindow {
  /** `w3`. It is never given to another window. */
  id: string;
}

export type Source = 'accessibility' | 'text' | 'shape';

export type DatePart = 'year' | 'month' | 'day' | 'hour' | 'minute' | 'second' | 'dayPeriod';

export interface Word {
  text: string;
  bounds: Rect;
}

/** What a nameless control's picture is taken to mean. */
export interface Guess {
  name: string;
  /** `taught` and `guess` can be acted on by name. `maybe` is only shown, and `faint` only offered as a near match. */
  standing: 'taught' | 'guess' | 'maybe' | 'faint';
  /** The name and its synonyms, as plain names. */
  words: string[];
  /** The words of every meaning that it could have, which the policy judges. */
  possible: string[];
}

/** An element as a source reports it, before it has a mark. */
export interface Sighting {
  /** Its identity within the window: the same key gets the same mark. For the accessibility tree, the node's id. */
  key: string;
  source: Source;
  role: Role;
  name: string;
  /** Other names that find it: the accessible name behind a label, a placeholder, the text drawn on it. */
  aliases?: string[];
  guess?: Guess;
  value?: string;
  /** The whole text's length, where `value` holds only its start. */
  valueLength?: number;
  /** Its value, or an option's name, is read from the pixels. */
  drawn?: true;
  states: State[];
  actions: NodeAction[];
  /** The part in view; all of it when it is `offscreen`. */
  bounds: Rect;
  /** Where each word of a line read from pixels lies. */
  words?: Word[];
  /** Found only by a full read of the pixels. It is listed when asked for, and stays out of deltas. */
  extra?: boolean;
  /** A container, which can be found and searched within, and is not listed. */
  structural?: boolean;
  /** The key of the nearest sighting that holds it. */
  parent?: string;
  automationId?: string;
  className?: string;
  /** The classes and image files inside a control, which may say what its icon is. */
  clues?: string[];
  range?: Range;
  /** Set where segments make up one date or time: the keys of those segments, by what each holds. */
  segments?: Partial<Record<DatePart, string>>;
  table?: { rows: number; columns: number };
  url?: string;
  popup?: WindowHandle;
}

export interface Element extends Sighting {
  mark: number;
}

/** A window as it was at one moment, its open popups included. */
export interface Snapshot {
  window: DeskWindow;
  popups: DeskWindow[];
  /** In reading order. The same array for as long as nothing changes. */
  elements: readonly Element[];
  /** What a reply should say is missing. */
  notes: string[];
}

/** Whether `observe` shows it and deltas report it. */
export function isListed(element: Sighting): boolean {
  return !element.structural && !element.extra && !element.states.includes('offscreen');
}

export function isSure(guess: Guess | undefined): guess is Guess {
  return guess?.standing === 'guess' || guess?.standing === 'taught';
}
