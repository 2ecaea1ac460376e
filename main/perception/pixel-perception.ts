import type { Frame } from '../../native/contract/desktop.js';
import type { Rect } from '../../native/contract/geometry.js';
import type { Deadline } from '../core/deadline.js';
import type { DeskWindow, Sighting, Word } from './element.js';

/** What the screen model knows of a window when it turns to the pixels. */
export interface PixelView {
  window: DeskWindow;
  popups: DeskWindow[];
  /** Where other windows lie over it. Those pixels of the screen are not its own. */
  covers: Rect[];
  /** From the accessibility tree, in reading order. */
  accessible: Sighting[];
  /** Where the tree says nothing: a canvas, a popup or a whole window without one. */
  opaque: Rect[];
  /** Where the screen has changed since this window was last fused; undefined when that is unknown. */
  changed: Rect[] | undefined;
  /** `opaque` reads only those areas. `all` also reads whatever else the tree does not explain, as `extra`. */
  scope: 'opaque' | 'all';
  /** A text that is being searched for. Reading may stop once it is certain where that is, and is not. */
  wanted?: string;
}

export interface Fused {
  /** All three sources, without duplicates, in reading order. The same array while nothing changes. */
  sightings: Sighting[];
  /** What is missing, such as OCR that could not load. */
  notes: string[];
}

export interface TextLine extends Word {
  words: Word[];
  /** What a reply must say of the languages in the frame that it was read from. */
  caveat?: string;
}

/** Text and shapes, read from pixels. */
export interface PixelPerception {
  /** Costs nothing, and loads nothing, when there is nothing to read. */
  fuse(view: PixelView, deadline: Deadline): Promise<Fused>;
  /** The lines in a frame, in reading order and in the coordinates of its `bounds`. */
  readText(frame: Frame, deadline: Deadline): Promise<TextLine[]>;
  /** The window has closed. */
  forget(windowId: string): void;
}
