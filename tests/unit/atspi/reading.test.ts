import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { NativeWindow } from '../../../native/contract/display.js';
import type { Rect } from '../../../native/contract/geometry.js';
import type { App } from '../../../native/linux/atspi/bus/app.js';
import { matchFrame } from '../../../native/linux/atspi/cache/frames.js';
import { matchOption } from '../../../native/linux/atspi/acting/options.js';
import { project, projectionFor } from '../../../native/linux/atspi/listing/projection.js';
import { GTK3, toolkitNamed } from '../../../native/linux/atspi/toolkits.js';
import { parseCellName } from '../../../native/linux/atspi/content/tables.js';
import { pieceOf } from '../../../native/contract/accessibility.js';

const rect = (x: number, y: number, width: number, height: number): Rect => ({ x, y, width, height });
const windowAt = (bounds: Rect, more = {}) =>
  ({ bounds, frame: bounds, title: 'A', focused: false, ...more }) as NativeWindow;

test('pieces of a text are well formed, and add up to it', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), fc.integer({ min: 1, max: 5 }), (whole, size) => {
      const pieces: string[] = [];
      for (let at = 0; at < whole.length; at = pieceOf(whole, at, size).end) pieces.push(pieceOf(whole, at, size).text);
      expect([pieces.join(''), pieces.every((piece) => piece.isWellFormed())]).toEqual([whole, true]);
    }),
    { seed: 7 },
  );
});

test.each([
  ['A1', { row: 0, column: 0 }],
  ['Cell XFD1048576', { row: 1_048_575, column: 16_383 }],
  ['Total', undefined],
])('the cell named %s', (name, cell) => expect(parseCellName(name)).toEqual(cell));

test('an option is matched exactly before loosely, and never by a guess', () => {
  const options = ['Niger', 'Nigeria', 'NIGER', 'New Zealand'].map((text, index) => ({ text, index, path: '' }));
  expect(['NIGER', ' niger', 'new  zealand'].map((text) => matchOption(options, text).index)).toEqual([2, 0, 3]);
  for (const text of ['Nige', 'zeal', '', 'Peru']) expect(() => matchOption(options, text)).toThrow(/No option/);
});

test.each([
  ['qt', rect(-1280, 20, 800, 600), rect(-1920, 30, 1200, 900), rect(-1270, 40, 10, 10), rect(-1905, 60, 15, 15)],
  ['chromium', rect(8, 8, 800, 600), rect(10, 10, 1000, 750), rect(16, 16, 8, 8), rect(20, 20, 10, 10)],
  ['atk', rect(24, 27, 852, 652), rect(100, 100, 1600, 1200), rect(60, 60, 10, 10), rect(120, 120, 20, 20)],
  ['gtk4', rect(0, 0, 800, 600), rect(100, 100, 810, 610), rect(10, 10, 20, 20), rect(115, 115, 20, 20)],
] as const)('%s coordinates become screen pixels', (toolkit, frame, window, node, expected) => {
  expect(project(projectionFor(toolkitNamed(toolkit), frame, windowAt(window)), node)).toEqual(expected);
});

test('a frame is told by its place, then by the focus, and a stranger is not taken for it', () => {
  const app = { toolkit: GTK3 } as App;
  const frame = (path: string, x: number, active = false) => ({
    app,
    path,
    title: 'A',
    extents: rect(x, 0, 400, 300),
    active,
  });
  const window = windowAt(rect(20, 0, 400, 300));
  expect(matchFrame([frame('a', 0), frame('b', 20)], window)).toMatchObject({ frame: { path: 'b' }, certain: true });
  expect(matchFrame([frame('a', 20, true), frame('b', 20)], window)).toMatchObject({
    frame: { path: 'b' },
    certain: false,
  });
  expect(matchFrame([frame('a', 900)], { ...window, title: 'B' })).toBeUndefined();
});
