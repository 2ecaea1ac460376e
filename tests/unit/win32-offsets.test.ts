import { expect, test } from 'vitest';
import { PASSAGE_LIMIT } from '../../native/contract/accessibility.js';
import { passageText, toPassageOffset, toRawOffset } from '../../native/win32/offsets.js';

test('every offset of a passage leads to the same place in a text with mixed line ends', () => {
  const raw = '\r\na\r\n\r\nb\rc\n🐟\r\n';
  const text = passageText(raw);
  expect(text).toBe('\na\n\nb\nc\n🐟\n');
  for (let offset = 0; offset <= text.length; offset++) {
    expect(passageText(raw.slice(toRawOffset(raw, offset)))).toBe(text.slice(offset));
    expect(toPassageOffset(raw, toRawOffset(raw, offset))).toBe(offset);
  }
});

test('a text past the limit is refused, not cut', () => {
  expect(passageText('x'.repeat(PASSAGE_LIMIT))).toHaveLength(PASSAGE_LIMIT);
  expect(() => passageText('x'.repeat(PASSAGE_LIMIT + 1))).toThrow(`The limit is ${PASSAGE_LIMIT}`);
});
