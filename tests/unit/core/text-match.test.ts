import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isAppended, isInserted, isReformatted, isSpliced } from '../../../main/drivers/text/text-match.js';

const part = (before, text, after) => ({ scope: 'part' as const, before, text, after });

test.each([
  ['replaced', part('One\n', 'New', '\nThree'), true],
  ['a neighbour lost', part('', 'New', '\nThree'), false],
  ['merged with the next', part('One\n', 'NewThree', ''), false],
  ['everything else lost', part('', 'New', ''), false],
  ['doubled', part('One\n', 'NewNew', '\nThree'), false],
])('a paragraph that is %s', (_, now, right) => {
  expect(isSpliced(now, part('One\n', 'Two', '\nThree'), { start: 0, end: 3 }, 'New')).toBe(right);
});

test.each([
  ['ab', 'a', true],
  ['a\nb', 'a\n', true],
  ['b', 'a', false],
  ['ba', 'a', false],
  ['abb', 'a', false],
])('%j after b was appended to %j', (held, former, right) => expect(isAppended(held, former, 'b')).toBe(right));

test.each([
  ['5551234567', '(555) 123-4567', true],
  ['1200', '$1,200.00', true],
  ['1.5', '15', false],
  ['15', '1.5', false],
  ['007', '7', false],
  ['a-b', 'ab', false],
  ['whole', 'wh', false],
])('%j shown as %j', (given, held, same) => expect(isReformatted(given, held)).toBe(same));

test('an insertion is recognised anywhere, and not once a character is lost', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '🙂') });
  fc.assert(
    fc.property(text, text, fc.string({ minLength: 1 }), (left, right, typed) => {
      expect(isInserted(left + typed + right, left + right, typed)).toBe(true);
      expect(isInserted(left + typed + right, `${left}x${right}`, typed)).toBe(false);
    }),
    { seed: 1 },
  );
});
