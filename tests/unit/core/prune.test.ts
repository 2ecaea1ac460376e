import fc from 'fast-check';
import { expect, test } from 'vitest';
import { prune } from '../../../main/perception/prune.js';

const SIZE = 14;
const window = { handle: 'w', bounds: { x: 0, y: 0, width: 100, height: 100 } };
const popups = [{ handle: 'p', bounds: { x: 20, y: 20, width: 60, height: 120 } }];
const place = fc.constantFrom(0, 20, 40, 120);
const extent = fc.constantFrom(0, 18, 18, 100);
const content = fc.record({
  role: fc.constantFrom('group', 'group', 'scrollarea', 'text', 'text', 'edit', 'button', 'combobox', 'separator'),
  name: fc.constantFrom('', '', 'Name:', 'Save'),
  states: fc.subarray(['offscreen', 'password'], { maxLength: 1 }),
  bounds: fc.record({ x: place, y: place, width: extent, height: extent }),
  popup: fc.constantFrom(undefined, undefined, undefined, 'p'),
  up: fc.integer({ min: 1, max: 4 }),
});
const nodeAt = (index, { up, ...rest }) => ({
  ...rest,
  id: `n${index}`,
  actions: [],
  parent: Math.max(index - up, -1),
});

test('pruning after edits gives what a fresh pruning does', () => {
  const edits = fc.array(fc.array(fc.tuple(fc.nat(SIZE - 1), content), { maxLength: 2 }), { minLength: 4 });
  fc.assert(
    fc.property(fc.array(content, { minLength: SIZE, maxLength: SIZE }), edits, (contents, rounds) => {
      let tree = contents.map((each, index) => nodeAt(index, each));
      let pruned = prune(tree, window, popups);
      for (const round of rounds) {
        for (const [index, each] of round) tree = tree.with(index, nodeAt(index, each));
        pruned = prune(tree, window, popups, pruned);
        const { sightings, opaque } = prune(tree, window, popups);
        expect([pruned.sightings, pruned.opaque]).toEqual([sightings, opaque]);
      }
    }),
    { seed: 11, numRuns: 400 },
  );
});

test('what an edit does not touch stays the same object', () => {
  const button = (index, name) =>
    nodeAt(index, {
      role: 'button',
      name,
      states: [],
      bounds: { x: 20 * index, y: 60, width: 9, height: 9 },
      up: index,
    });
  const tree = [
    nodeAt(0, { role: 'window', name: '', states: [], bounds: window.bounds, up: 1 }),
    button(1, 'A'),
    button(2, 'B'),
  ];
  const before = prune(tree, window, []);
  const after = prune(tree.with(2, button(2, 'C')), window, [], before);
  expect(after.sightings[1]).toBe(before.sightings[1]);
  expect(after.sightings[2].name).toBe('C');
});

test('a text outside a document does not name a paragraph that touches it', () => {
  const node = (role, name, y, height, parent) => {
    return { id: role, role, name, parent, states: [], actions: [], bounds: { x: 0, y, width: 100, height } };
  };
  const top = [node('window', '', 0, 100, -1), node('text', 'Ruler', 0, 18, 0)];
  const names = (holder) =>
    prune([...top, node(holder, '', 20, 80, 0), node('edit', '', 20, 18, 2)], window, [])
      .sightings.filter(({ role }) => role === 'edit')
      .map(({ name }) => name);
  expect([names('group'), names('document')]).toEqual([['Ruler'], ['']]);
});
