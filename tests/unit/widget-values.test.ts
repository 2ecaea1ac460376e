import { expect, test } from 'vitest';
import { sectionsOf } from '../../main/drivers/date-text.js';
import { isFormatted } from '../../main/drivers/field.js';
import { monthNamed, parseIso, partOf } from '../../main/perception/date-parts.js';
import { touchesOf } from '../../main/supervision/policy/effects.js';

test('only a date or time that exists is read', () => {
  expect(parseIso('2032-02-29 07:05')).toEqual({ year: 2032, month: 2, day: 29, hour: 7, minute: 5 });
  for (const text of ['', '2031-02-29', '2031-13', '2031-04-00', '24:00', '23/11/2031'])
    expect(parseIso(text)).toBeUndefined();
});

test('the parts of a date are known in other languages', () => {
  const names = ['Tag Ankunft', 'Mois', '年', 'Stunden', 'Birth year', 'Weight'];
  expect(names.map((name) => partOf({ name } as never, {}))).toEqual([
    'day',
    'month',
    'year',
    'hour',
    'year',
    undefined,
  ]);
  expect(['März', 'août', 'Sep', 'kg'].map(monthNamed)).toEqual([3, 8, 9, undefined]);
});

test.each([
  ['2030-01-31', 'year month day'],
  ['31 Jan 2030 5:45 PM', 'day month year hour minute dayPeriod'],
  ['Jan 31, 2030', 'month day year'],
  ['04/2031', 'month year'],
  ['12.50 kg', ''],
])('the sections of %s', (text, parts) => {
  expect(
    sectionsOf(text, true)
      .map(({ part }) => part)
      .join(' '),
  ).toBe(parts);
});

test.each([
  ['555-123-4567', '(555) 123-4567', true],
  ['1200', '1,200.00', true],
  ['1234', '12.34', false],
  ['f(1', 'f(1)', false],
  ['5551234567', '(555) 123-456', false],
])('%s held as %s is only formatted: %s', (given, held, is) => expect(isFormatted(given, held)).toBe(is));

test('a file that is handed to an app needs approval, where reading it does not', () => {
  const reading = { kind: 'file', path: '/home/list.txt', access: 'read' } as const;
  const asks = (intent) => touchesOf(intent, {} as never).some(({ risk, strictOnly }) => risk && !strictOnly);
  expect([asks(reading), asks({ ...reading, to: { id: 'w1' } })]).toEqual([false, true]);
});
