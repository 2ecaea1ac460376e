import fc from 'fast-check';
import { expect, test } from 'vitest';
import { choosePlace, parseLines, placesOf, spanOfLines } from '../../main/action/target/phrases.js';
import { splitSheet } from '../../main/action/target/tables.js';
import { extendSelection, stepsOver } from '../../main/drivers/text/extend.js';
import { narrowed, spliced } from '../../main/drivers/text/splice.js';

const SEEDED = { seed: 16, numRuns: 200 };
const prose = fc
  .array(fc.constantFrom('rent', 'is', ' ', '\n', '900', '😀', '.'), { maxLength: 12 })
  .map((all) => all.join(''));

test('a phrase matches whatever quotes, spaces and accents the editor made of it, and is no pattern', () => {
  expect(placesOf('the cafe\u0301’s\u00a0“menu”', 'café\'s "menu"')).toEqual([{ start: 4, end: 18 }]);
  expect(placesOf('cafe\u0301 a+b aab', 'cafe')).toEqual([]);
  expect(placesOf('aab a+b', 'a+b')).toEqual([{ start: 4, end: 7 }]);
});

test('near takes the place on the nearest line, and a tie is ambiguous', () => {
  const text = 'fee\nRent\nfee\n\nDeposit: fee';
  expect(choosePlace(text, { phrase: 'fee', near: 'deposit' }, 'it').start).toBe(23);
  expect(() => choosePlace(text, { phrase: 'fee', near: 'Rent' }, 'it')).toThrow(/2 matches .*line 1: .*line 3: /);
  expect(() => choosePlace(text, { phrase: 'fee', nth: 4 }, 'it')).toThrow(/nth is 4/);
});

test('lines and sheets are named as people write them', () => {
  expect(['7', '7 – 9', '7-'].map(parseLines).map(({ last }) => last)).toEqual([7, 9, Infinity]);
  for (const bad of ['0', '9-7', 'x']) expect(() => parseLines(bad)).toThrow(/no range of lines/);
  expect(spanOfLines('a\nbb\nc', '2-9', 'it')).toEqual({ start: 2, end: 6 });
  const sheets = ['A1', '$Costs.$A$1', "'Bob''s v1.2'!A1:B2"].map((address) => splitSheet(address).sheet);
  expect(sheets).toEqual([undefined, 'Costs', "Bob's v1.2"]);
});

test('a narrowed change gives the same text, within the same span', () => {
  fc.assert(
    fc.property(prose, prose, prose, (lead, phrase, text) => {
      const [whole, splice] = [`${lead}${phrase}!`, { start: lead.length, end: lead.length + phrase.length, text }];
      const narrow = narrowed(whole, splice);
      expect(spliced(whole, narrow)).toBe(spliced(whole, splice));
      expect([splice.start, narrow.start, narrow.end, splice.end]).toEqual(
        [splice.start, narrow.start, narrow.end, splice.end].sort((a, b) => a - b),
      );
    }),
    SEEDED,
  );
});

test('a selection reaches any place by keys, however the lines wrap', async () => {
  const lengths = fc.array(fc.integer({ min: 0, max: 900 }), { minLength: 1, maxLength: 300, size: 'max' });
  await fc.assert(
    fc.asyncProperty(lengths, fc.constantFrom(40, 120, Infinity), fc.nat(), async (lines, width, pick) => {
      const text = lines.map((length) => 'x'.repeat(length)).join('\n');
      const rows = [...text.matchAll(width === Infinity ? /^.*/gm : new RegExp(`.{1,${width}}|^$`, 'gm'))];
      let at = 0;
      const press = async ([, key]: string[], times: number) => {
        const down = { pageup: -30, up: -1, down: 1, pagedown: 30 }[key!];
        const row = rows.findLastIndex(({ index }) => index <= at);
        const next = down && rows[Math.max(0, Math.min(rows.length - 1, row + down * times))]!;
        at = next
          ? next.index + Math.min(at - rows[row]!.index, next[0].length)
          : at + (key === 'left' ? -times : times);
      };
      const to = pick % (text.length + 1);
      expect([await extendSelection({ press, measure: async () => at }, text, 0, to), at]).toEqual([true, to]);
    }),
    { ...SEEDED, numRuns: 60 },
  );
  expect(stepsOver('e\u0301👍🏽')).toBe(2);
});
