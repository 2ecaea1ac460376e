import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseChords } from '../../../main/conventions/keys.js';
import { columnName, parseRange } from '../../../main/action/target/tables.js';
import { clip, quote } from '../../../main/core/text.js';
import { diff } from '../../../main/perception/delta.js';
import { elementLine } from '../../../main/perception/describe.js';
import { Marks } from '../../../main/perception/marks.js';
import { match } from '../../../main/perception/match.js';
import { placeBadges } from '../../../main/perception/set-of-marks.js';
import { WindowRegistry } from '../../../main/perception/window-registry.js';
import { applyPatch } from '../../../native/broker/pixel-diff.js';
import { area, containsPoint, overlaps, subtract } from '../../../native/contract/geometry.js';

fc.configureGlobal({ seed: 2026, numRuns: 200 });

const rect = fc.record({
  x: fc.integer({ min: -8, max: 8 }),
  y: fc.integer({ min: -8, max: 8 }),
  width: fc.integer({ min: 1, max: 10 }),
  height: fc.integer({ min: 1, max: 10 }),
});
const anyText = fc
  .array(fc.oneof(fc.integer({ min: 0, max: 0xffff }), fc.constantFrom(0xd83d, 0xde42, 10, 34, 0x2028)))
  .map((units) => String.fromCharCode(...units));
const sighting = (key, name, more = {}) => ({
  key,
  name,
  source: 'accessibility',
  role: 'button',
  states: [],
  actions: [],
  bounds: { x: 0, y: 0, width: 9, height: 9 },
  ...more,
});
const element = (mark, name, more = {}) => ({ ...sighting(`k${mark}`, name, more), mark });

test('subtracting leaves exactly the points outside the holes, each once', () => {
  fc.assert(
    fc.property(rect, fc.array(rect, { maxLength: 4 }), (whole, holes) => {
      const points = [...Array(area(whole)).keys()].map((at) => ({
        x: whole.x + (at % whole.width),
        y: whole.y + Math.floor(at / whole.width),
      }));
      const pieces = subtract(whole, holes);
      const counts = points.map((point) => pieces.filter((piece) => containsPoint(piece, point)).length);
      expect(counts).toEqual(points.map((point) => Number(!holes.some((hole) => containsPoint(hole, point)))));
    }),
  );
});

test('every changed pixel is found, in partial tiles too, and an unchanged screen gives nothing', () => {
  const bounds = { x: -70, y: 5, width: 150, height: 131 };
  const pixel = fc.record({
    x: fc.integer({ min: 0, max: 149 }),
    y: fc.oneof(fc.integer({ min: 0, max: 130 }), fc.constant(130)),
  });
  fc.assert(
    fc.property(fc.array(pixel, { maxLength: 12 }), (pixels) => {
      const [screen, patch] = [0, 1].map(() => ({ bounds, bgra: new Uint8Array(area(bounds) * 4) }));
      for (const { x, y } of pixels) patch.bgra[(y * bounds.width + x) * 4] = 1;
      const changes = applyPatch(screen, patch);
      expect(
        pixels.every(({ x, y }) =>
          changes.some((change) => containsPoint(change, { x: x + bounds.x, y: y + bounds.y })),
        ),
      ).toBe(true);
      expect(changes.length).toBeLessThanOrEqual(pixels.length);
      expect(applyPatch(screen, patch)).toEqual([]);
    }),
  );
});

test('any text is quoted as one well-formed line, however it is cut', () => {
  fc.assert(
    fc.property(anyText, fc.integer({ min: 1, max: 12 }), (text, length) => {
      expect(JSON.parse(quote(text))).toBe(text.toWellFormed());
      expect(JSON.parse(quote(text, length)).isWellFormed()).toBe(true);
      expect(clip(text, length).length).toBeLessThanOrEqual(length);
      expect(elementLine(element(1, text, { value: text }))).not.toMatch(/[\n\r\u0085\u2028\u2029]/);
    }),
  );
});

test('a delta applied to the old table gives the new one', () => {
  const table = fc
    .uniqueArray(
      fc.record({
        mark: fc.integer({ min: 1, max: 9 }),
        name: fc.constantFrom('a', 'b'),
        states: fc.subarray(['checked', 'offscreen']),
      }),
      { selector: ({ mark }) => mark },
    )
    .map((rows) => rows.map(({ mark, name, states }) => element(mark, name, { states })));
  const linesOf = (elements) =>
    new Map(
      elements.filter(({ states }) => !states.includes('offscreen')).map((each) => [each.mark, elementLine(each)]),
    );
  fc.assert(
    fc.property(table, table, (before, after) => {
      const { added, changed, removed } = diff(before, after);
      const lines = linesOf(before);
      for (const { mark } of removed) lines.delete(mark);
      for (const each of [...added, ...changed.map((change) => change.after)]) lines.set(each.mark, elementLine(each));
      expect(lines).toEqual(linesOf(after));
    }),
  );
});

test('a mark stays with its element and never passes to another', () => {
  const look = fc.record({ window: fc.constantFrom('w1', 'w2'), keys: fc.subarray([...'abcdef']) });
  fc.assert(
    fc.property(fc.array(look), (looks) => {
      const marks = new Marks();
      const pairs = looks.flatMap(({ window, keys }) =>
        marks
          .assign(
            window,
            keys.map((key) => sighting(key, key)),
          )
          .map(({ key, mark }) => [window + key, mark]),
      );
      const distinct = (pick) => new Set(pairs.map(pick)).size;
      expect([distinct(([key]) => key), distinct(([, mark]) => mark)]).toEqual([distinct(String), distinct(String)]);
    }),
  );
});

test('numbers on a dense grid hide none of each other', () => {
  const picture = { bounds: { x: 0, y: 0, width: 400, height: 300 }, rgba: new Uint8Array(400 * 300 * 4) };
  const boxes = [...Array(120).keys()].map((at) => ({
    mark: 100 + at,
    bounds: { x: 10 + (at % 12) * 30, y: 20 + Math.floor(at / 12) * 20, width: 30, height: 20 },
  }));
  const badges = placeBadges(picture, boxes);
  expect(badges.filter((badge) => badges.some((other) => other !== badge && overlaps(badge, other)))).toEqual([]);
});

test('a name matches whole, without its trimmings', () => {
  const elements = ['Save As…', 'Name: *', 'Copy (Ctrl+C)', '*', 'Save all'].map((name, at) => element(at + 1, name));
  const marks = (name, partial = false) => match(elements, { name }, partial).map(({ mark }) => mark);
  expect(['save as', 'Name', 'copy', '*', 'Save'].map((name) => marks(name))).toEqual([[1], [2], [3], [4], []]);
  expect(marks('Save', true)).toEqual([1, 5]);
});

test('a window id follows a recreated handle only when one candidate is left', async () => {
  const window = (handle) => ({
    handle,
    pid: 5,
    className: 'Main',
    title: 'Notes',
    kind: 'normal',
    state: 'normal',
    bounds: { x: 0, y: 0, width: 9, height: 9 },
  });
  const registry = new WindowRegistry();
  const ids = async (...handles) =>
    (await registry.list({ windows: async () => handles.map(window) })).map(({ id }) => id);
  expect([await ids('1'), await ids('2'), await ids('3', '4')]).toEqual([['w1'], ['w1'], ['w2', 'w3']]);
});

describe('spellings', () => {
  test.each([
    ['Ctrl+S', [['ctrl', 's']]],
    ['control + s', [['ctrl', 's']]],
    ['ctrl-shift-Z', [['ctrl', 'shift', 'z']]],
    ['Return', [['enter']]],
    ['Page Down', [['pagedown']]],
    ['ArrowLeft', [['left']]],
    ['ctrl++', [['ctrl', '+']]],
    ['Control_L+plus', [['ctrl', '+']]],
    ['A', [['A']]],
    ['ctrl+a Delete', [['ctrl', 'a'], ['delete']]],
  ])('%s', (text, chords) => expect(parseChords(text)).toEqual(chords));

  test('a range names its own columns', () => {
    fc.assert(
      fc.property(
        fc.integer({ min: 0, max: 16_383 }),
        (column) => parseRange(`${columnName(column)}7`).firstColumn === column,
      ),
    );
    expect(parseRange('d20:$A$1')).toEqual({ firstRow: 0, lastRow: 19, firstColumn: 0, lastColumn: 3 });
    expect(() => parseRange('A0')).toThrow('is not a range');
  });
});
