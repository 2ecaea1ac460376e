import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { center, containsPoint, type Rect } from '../../../native/contract/geometry.js';

/** A text and its box, as the page's DOM gave them. */
export interface Label {
  text: string;
  x: number;
  y: number;
  w: number;
  h: number;
  words?: Label[];
}

export const PAGES = ['light', 'dark', 'calc', 'zh'].map((name) => {
  const file = (type: string) => fileURLToPath(new URL(`../../fixtures/ocr-pages/${name}.${type}`, import.meta.url));
  return { name, path: file('png'), labels: JSON.parse(readFileSync(file('json'), 'utf8')) as Label[] };
});

/** The labels that were not read exactly, as one line whose middle lies in the label's box. */
export function missed(labels: Label[], lines: { text: string; bounds: Rect }[]) {
  return labels.filter(({ text, x, y, w, h }) => {
    const box = { x, y, width: w, height: h };
    return !lines.some((line) => line.text === text && containsPoint(box, center(line.bounds)));
  });
}

export const isLoneDigit = ({ text }: Label) => /^\d$/.test(text);
