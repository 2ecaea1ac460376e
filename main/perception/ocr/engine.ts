import type { Size } from '../../../native/contract/geometry.js';
import type { Deadline } from '../../core/deadline.js';
import type { Settings } from '../../settings/schema.js';
import type { LanguagePlan } from './languages.js';

export type OcrSettings = Pick<Settings, 'ocr_models' | 'system_ocr'> & { folder?: string; languages?: LanguagePlan };

/** One line cut tightly out of the screen, whatever its colours were: 0 is paper and 255 is full ink. */
export interface Ink extends Size {
  data: Uint8Array;
  /** The width of a cell, where the font is known to have a fixed one. */
  pitch?: number;
}

/** Ink from this strength up belongs to a letter's body. */
export const INKED = 90;
/** And from this strength up, to its soft edge. */
export const INK_EDGE = INKED * 0.7;

export interface InkWord {
  text: string;
  /** Columns of the ink; `to` is one past the last. */
  from: number;
  to: number;
}

export interface Reading {
  text: string;
  /** From 0 to 1. */
  confidence: number;
  words: InkWord[];
  /** Roughly where each character's middle lies, and how sure it is. It does not leave the worker. */
  letters?: readonly { text: string; x: number; confidence: number }[];
  /** The ink shows accents or a script that the text lacks. */
  foreign?: boolean;
}

/** Turns lines of ink into text. Engines are asked in turn, each for what those before it left unread. */
export interface OcrEngine {
  readonly name: string;
  /** One answer for each line, undefined to leave it. It depends on nothing but that line, since it is cached. */
  read(lines: readonly Ink[], deadline: Deadline): Promise<(Reading | undefined)[]>;
}
