// For each script, its letters, and the ways of showing a line to Tesseract that read it best.
import type { Script } from './languages.js';
import type { View } from './tesseract.js';

const SQUARE: View[] = [
  { height: 36, margin: 4, stretch: 0.9 },
  { height: 36, margin: 7, stretch: 1 },
];

export const SCRIPTS: Record<Script, { letter: RegExp; isSquare?: true; views: View[] }> = {
  Latin: {
    letter: /\p{sc=Latin}/gu,
    views: [
      { height: 36, margin: 6, stretch: 1.1 },
      { height: 30, margin: 4, stretch: 1.05 },
    ],
  },
  Cyrillic: {
    letter: /\p{sc=Cyrillic}/gu,
    views: [
      { height: 32, margin: 2, stretch: 1.2 },
      { height: 30, margin: 4, stretch: 1.05 },
    ],
  },
  Greek: {
    letter: /\p{sc=Greek}/gu,
    views: [
      { height: 32, margin: 4, stretch: 1 },
      { height: 32, margin: 6, stretch: 1.15 },
      { height: 32, margin: 3, stretch: 0.9 },
    ],
  },
  Japanese: { letter: /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}]/gu, isSquare: true, views: SQUARE },
  Han: { letter: /\p{sc=Han}/gu, isSquare: true, views: SQUARE },
  Hangul: {
    letter: /\p{sc=Hangul}/gu,
    isSquare: true,
    views: [
      { height: 36, margin: 4, stretch: 0.9 },
      { height: 36, margin: 7, stretch: 1, isBold: true },
    ],
  },
};
