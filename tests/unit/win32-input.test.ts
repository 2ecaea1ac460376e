import fc from 'fast-check';
import { expect, it } from 'vitest';
import { NAMED_KEYS } from '../../native/contract/input.js';
import { VK } from '../../native/win32/api/input.tables.js';
import { toAbsolute } from '../../native/win32/input.js';
import { strokesForKey, strokesForText, type KeyboardState } from '../../native/win32/keyboard.js';

const layout = (scans: Record<string, number>, state: Partial<KeyboardState> = {}): KeyboardState => ({
  scan: (unit) => scans[String.fromCharCode(unit)] ?? -1,
  isDead: () => false,
  capsLock: false,
  shortcut: false,
  ...state,
});
const keys = (key: string, state: KeyboardState) =>
  strokesForKey(key, state).map((stroke) => ('vk' in stroke ? stroke.vk : String.fromCharCode(stroke.unit)));
const [A, Q, S, ONE] = [0x41, 0x51, 0x53, 0x31];

it('aims at the very pixel, on monitors left of and above the primary one too', () => {
  const desktop = fc.record({
    origin: fc.integer({ min: -16_000, max: 0 }),
    length: fc.integer({ min: 1, max: 32_000 }),
  });
  fc.assert(
    fc.property(desktop, fc.nat(), ({ origin, length }, seed) => {
      const position = origin + (seed % length);
      const absolute = toAbsolute(position, origin, length);
      return absolute < 65_536 && origin + Math.floor((absolute * length) / 65_536) === position;
    }),
    { seed: 3, numRuns: 2000 },
  );
});

it('has a different stroke for each named key', () => {
  const strokes = NAMED_KEYS.map((key) => JSON.stringify(strokesForKey(key, layout({}))));
  expect(new Set(strokes).size).toBe(NAMED_KEYS.length);
  expect([keys('f24', layout({})), keys('numpad9', layout({}))]).toEqual([[0x87], [0x69]]);
});

it('presses what gives the character under the layout', () => {
  expect(keys('@', layout({ '@': 0x600 | Q }))).toEqual([VK.LCONTROL, VK.LMENU, Q]);
  expect(keys('1', layout({ 1: 0x100 | ONE }))).toEqual([VK.LSHIFT, ONE]);
  expect(keys('a', layout({ a: A }, { capsLock: true }))).toEqual([VK.LSHIFT, A]);
  expect(keys('A', layout({ A: 0x100 | A }, { capsLock: true }))).toEqual([A]);
  expect(keys('s', layout({}))).toEqual(['s']);
  expect(keys('😀', layout({}))).toEqual(['\ud83d', '\ude00']);
});

it('types an accent whose key is dead, and presses that key only in a shortcut', () => {
  const CIRCUMFLEX = 0xdc;
  const german = layout({ '^': CIRCUMFLEX }, { isDead: (vk) => vk === CIRCUMFLEX });
  expect(keys('^', german)).toEqual(['^']);
  expect(keys('^', { ...german, shortcut: true })).toEqual([CIRCUMFLEX]);
});

it('keeps a shortcut on its key under Russian and French layouts', () => {
  expect(keys('s', layout({}, { shortcut: true }))).toEqual([S]);
  expect(keys('1', layout({ 1: 0x100 | ONE }, { shortcut: true }))).toEqual([ONE]);
});

it('refuses what is no key, and types a line break once', () => {
  expect(() => strokesForKey('hyper', layout({}))).toThrow('"hyper" is not a key');
  expect(strokesForText('\r\n\t')).toEqual([[{ vk: VK.RETURN }], [{ vk: VK.TAB }]]);
});
