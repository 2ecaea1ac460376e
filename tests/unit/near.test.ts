import { expect, test } from 'vitest';
import type { Element } from '../../main/perception/element.js';
import { match } from '../../main/perception/match.js';
import { nearestTo } from '../../main/perception/near.js';

// prettier-ignore
const SHEET = [
  ['name', 'stock'],
  ['North', '1'],
  ['South', '2'],
  ['Row 40', '1'],
].flatMap((line, row) =>
  line.map((name, column): Element => {
    const bounds = { x: 100 * column, y: 20 * row, width: 60, height: 14 };
    return { mark: 10 * row + column, key: `${row}.${column}`, source: 'text', role: 'text', name, bounds, states: [], actions: [] };
  }),
);

test.each([
  ['1', 'North', [11]],
  ['1', 'Row 40', [31]],
  ['2', 'stock', [21]],
  ['1', 'South', []],
  ['1', 'Row 4', []],
])('in a table read from pixels, %s near %s is %j', (name, near, marks) => {
  expect(nearestTo(match(SHEET, { name }), near, SHEET).map(({ mark }) => mark)).toEqual(marks);
});
