import { expect, test } from 'vitest';
import { hasSameSurroundings, isAround } from '../../main/drivers/text/text-match.js';
import { stretchOver } from '../../native/linux/atspi/content/sweep.js';

const FORMER = 'Terms\nRent is 900 a month.\nPets';
const splice = (text: string) => ({ start: FORMER.indexOf('900'), end: FORMER.indexOf(' a month'), text });

test.each([
  ['Terms\nRent is 950| a month.\nPets', '950', true],
  ['Lease\nTerms\nRent is 950| a month.', '950', true],
  ['is 950| a mon', '950', true],
  ['Terms\nRent is 950\n2. more| a month.\nPets', '950\nmore', true],
  ['Terms\nRent is | a month.\nPets', '', true],
  ['Terms\nRent is 950950| a month.\nPets', '950', false],
  ['Terms\nRent is 950|900 a month.\nPets', '950', false],
  ['Terms\nRent is 9| a month.\nPets', '950', false],
  ['Terms\nRent Is 950| a month.\nPets', '950', false],
  ['Terms\nRent is 950| a month.Pets', '950', false],
  ['more| a month.\nPets', '950\nmore', false],
])('the view %j bears out %j: %s', (view, text, isRight) => {
  expect(isAround(view.replace('|', ''), view.indexOf('|'), FORMER, splice(text))).toBe(isRight);
});

test.each([
  ['1. Pay\n2. the rate\tnow', '    1. Pay\n    2. the rate\nnow', true],
  ['rate now', 'Pay the rate now', true],
  ['Old rate now', 'Pay the rate now', false],
  ['Pay the rate later', 'Pay the rate now', false],
])('%j and %j are one place: %s', (view, whole, isSame) => {
  const rate = (text: string) => ({ start: text.indexOf('rate'), end: text.indexOf('rate') + 4 });
  expect(hasSameSurroundings(view, rate(view), whole, rate(whole))).toBe(isSame);
});

test('a sweep takes in the tables and the view near it, and no others', () => {
  const cells = [
    [100, 110],
    [600, 700],
    [900, 910],
    [1500, 1510],
  ];
  const pieces = Array.from({ length: 2000 }, (_, at) => ({
    cell: cells.some(([first, last]) => at >= first && at <= last) ? {} : undefined,
  }));
  expect(stretchOver(pieces, 1999, 650, 660)).toEqual([600, 910]);
  expect(stretchOver(pieces, 1000, 650, 660)).toEqual([600, 1000]);
  expect(stretchOver(pieces, 0, 1200, 1200)).toEqual([1200, 1200]);
});
