import fc from 'fast-check';
import { expect, test } from 'vitest';
import { haveTravelled } from '../../../main/action/verdict/evidence.js';
import { judge } from '../../../main/action/verdict/judge.js';
import { diff } from '../../../main/perception/delta.js';
import { rewritesIn, Tickers } from '../../../main/perception/tickers.js';

const box = (y, width = 100) => ({ x: 10, y, width, height: 20 });
const screen = { x: 0, y: 0, width: 800, height: 600 };
const window = { id: 'w1', pid: 1, title: 'Editor', kind: 'normal', state: 'normal', bounds: screen, frame: screen };
const element = (mark, role, name, more = {}) => ({
  mark,
  key: `k${mark}`,
  source: 'accessibility',
  role,
  name,
  states: [],
  actions: [],
  bounds: box(mark * 40),
  ...more,
});
const save = element(1, 'button', 'Save');
const status = element(2, 'text', 'Unsaved');
const look = (elements) => ({ window, elements, tickers: new Tickers() });

/** The verdict on an act at Save, in a window that held Save and a status. */
function verdictOn({ from = [save, status], to = from, windows = [window], proof = undefined, drawn = [], ...more }) {
  const after = windows.some(({ id }) => id === 'w1') ? look(to) : undefined;
  after?.tickers.record(screen, rewritesIn(diff(from, to)), true, 0);
  const seen = { before: look(from), after, windowsBefore: [window], windows, target: save, ticking: [], ...more };
  return judge({ proof }, seen, drawn, 500).verdict;
}

const counter = (count) => [save, element(2, 'text', `Visitors: ${count}`)];
const keyed = (digit, was, is) => {
  const key = element(1, 'button', digit);
  return { target: key, from: [key, element(2, 'text', was)], to: [key, element(2, 'text', is)] };
};
const state = { by: 'state', holds: () => true };

test.each([
  ['nothing', {}, 'no change'],
  ['a display that shows the key', keyed('7', '0', '7'), 'confirmed'],
  ['a display that adds the key', keyed('2', '41', '412'), 'confirmed'],
  ['a number that reaches the key by counting', keyed('7', '6', '7'), 'unverified'],
  ['a number that starts to count', keyed('1', '0', '1'), 'unverified'],
  ['a new text', { to: [save, status, element(3, 'text', 'Saved')] }, 'confirmed'],
  ['a text that went', { to: [save] }, 'confirmed'],
  ['a dialog of the app', { windows: [{ ...window, id: 'w2', kind: 'dialog' }, window] }, 'confirmed'],
  ["another app's window", { windows: [{ ...window, id: 'w2', pid: 2 }, window] }, 'no change'],
  ['the window closing', { windows: [] }, 'confirmed'],
  ['a tooltip', { to: [save, status, element(3, 'tooltip', 'Saves')] }, 'no change'],
  ['the button taking the focus', { to: [{ ...save, states: ['focused'] }, status] }, 'no change'],
  [
    'the focus, where that counts',
    { to: [{ ...save, states: ['focused'] }, status], proof: { by: 'change', counts: 'focus' } },
    'confirmed',
  ],
  [
    'a clock',
    { from: [save, element(2, 'text', '10:15:01')], to: [save, element(2, 'text', '10:15:02')] },
    'no change',
  ],
  ['a number that has not rested', { from: counter(1), to: counter(2) }, 'unverified'],
  ['a number that has', { from: counter(1), to: counter(2), rested: true }, 'confirmed'],
  ['a number that goes on changing', { from: counter(1), to: counter(2), ticking: [box(80)] }, 'no change'],
  ['only pixels', { drawn: [box(300)] }, 'unverified'],
  ['a caret', { drawn: [box(300, 1)] }, 'no change'],
  ["the target's highlight", { drawn: [save.bounds] }, 'no change'],
  ['the state asked for', { proof: state, holds: true }, 'confirmed'],
  ['a change that is not the state asked for', { proof: state, holds: false, to: [save] }, 'no change'],
  ['a held key', { proof: { by: 'change', silent: 'it is held' } }, 'unverified'],
])('%s', (_, seen, verdict) => expect(verdictOn(seen)).toBe(verdict));

test('rows that are made anew have travelled, and counters have not', () => {
  const rows = (...numbers) => numbers.map((number, at) => element(at + 1, 'text', `Crate ${number}`));
  expect(haveTravelled(rows(1, 2, 3, 4, 5), rows(3, 4, 5, 6, 7))).toBe(true);
  expect(haveTravelled(rows(10, 20, 30, 40, 50), rows(11, 21, 31, 41, 51))).toBe(false);
  expect(haveTravelled(rows(1, 2, 3, 4, 5), rows(2, 1, 4, 3, 5))).toBe(false);
});

const elements = fc
  .array(fc.tuple(fc.constantFrom('button', 'text', 'edit', 'checkbox'), fc.string()), { maxLength: 8 })
  .map((all) => all.map(([role, name], at) => element(at + 1, role, name)));
const drawn = fc.array(fc.tuple(fc.nat(500), fc.integer({ min: 1, max: 300 })).map(([y, width]) => box(y, width)));

test('pixels alone never confirm', () => {
  fc.assert(
    fc.property(
      elements,
      drawn,
      (from, drawn) => verdictOn({ from, to: structuredClone(from), drawn }) !== 'confirmed',
    ),
    { seed: 1 },
  );
});

test('no other change stands in for a value that is not seen', () => {
  const unproven = fc.constantFrom(state, { by: 'nothing', why: 'a password is not read back' });
  fc.assert(
    fc.property(
      elements,
      elements,
      drawn,
      unproven,
      (from, to, drawn, proof) => verdictOn({ from, to, drawn, proof, holds: false }) !== 'confirmed',
    ),
    { seed: 1 },
  );
});
