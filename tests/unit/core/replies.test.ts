import fc from 'fast-check';
import { expect, test } from 'vitest';
import { barsOf } from '../../../main/perception/bars.js';
import { deltaLines } from '../../../main/perception/delta-lines.js';
import type { Element } from '../../../main/perception/element.js';

const element = (mark: number, role: Element['role'], name: string, more: Partial<Element> = {}): Element => ({
  ...{ mark, key: `k${mark}`, role, name, source: 'accessibility', states: [], actions: [] },
  bounds: { x: 0, y: 20 * (mark % 100), width: 50, height: 20 },
  ...more,
});
const several = (count: number, make: (at: number) => Element) => Array.from({ length: count }, (_, at) => make(at));
const changed = (elements: Element[], marks: number[], more: Partial<Element>) =>
  elements.map((each) => (marks.includes(each.mark) ? { ...each, ...more } : each));

const toolbar = (count: number, top: Partial<Element> = {}) => [
  element(90, 'window', '', { structural: true, ...top }),
  element(91, 'toolbar', 'Format', { structural: true, parent: 'k90' }),
  ...several(count, (at) => element(at + 1, 'button', `Tool ${at + 1}`, { parent: 'k91' })),
  element(80, 'edit', 'Font', { parent: 'k91', value: 'Serif' }),
];
function tableOf(elements: Element[]) {
  const bars = barsOf(elements);
  return bars.fold(elements.filter(({ structural }) => !structural)).map((each) => bars.line(each) ?? each.mark);
}

test('a large toolbar folds to a line, and its fields do not', () => {
  const elements = changed(toolbar(30), [2], { states: ['checked'] });
  expect(tableOf(elements)).toEqual(['[91] toolbar "Format" 30 buttons, checked "Tool 2"', 80]);
});

test('a small toolbar, a page’s, and buttons that have no name to be reached by stay listed', () => {
  const nameless = toolbar(30).map((each) => (each.role === 'button' ? { ...each, name: '' } : each));
  const windows = [toolbar(10), toolbar(30, { url: 'http://127.0.0.1/' }), nameless];
  expect(windows.map((elements) => tableOf(elements).length)).toEqual([11, 31, 31]);
});

test('a folded button that is enabled is news only to a client that has seen it', () => {
  const before = toolbar(30);
  const after = changed(changed(before, [1], { states: ['disabled'] }), [2], { states: ['checked'] });
  const checked = '~ [2] button "Tool 2" checked';
  expect(deltaLines(before, after)).toEqual([checked]);
  expect(deltaLines(before, after, { unfolded: true })).toEqual(['~ [1] button "Tool 1" disabled', checked]);
  expect(deltaLines(before.slice(0, 1), before)).toEqual([
    '+ [91] toolbar "Format" 30 buttons',
    '+ [80] edit "Font" = "Serif"',
  ]);
  expect(deltaLines(before, before.slice(0, 1))).toEqual(['- [91] toolbar "Format"', '- [80] edit "Font"']);
});

test('many cells are given by their range, and many other elements by their marks', () => {
  const cells = several(20, (at) => element(at + 1, 'cell', `${['Z', 'AA'][at % 2]}${5 + (at >> 1)}`, { value: 'a' }));
  const all = cells.map(({ mark }) => mark);
  expect(deltaLines(cells, changed(cells, all, { states: ['selected'] }))).toEqual([
    '~ 20 cells in Z5:AA14 now selected',
  ]);
  expect(deltaLines(cells, changed(cells, all, { value: 'b' }))).toEqual([
    '~ 20 cells in Z5:AA14 changed: read that range',
  ]);
  expect(deltaLines(cells, changed(cells, [1], { value: 'b' }))).toEqual(['~ [1] cell "Z5" = "b"']);
  const buttons = several(6, (at) => element(at + 1, 'button', 'Go', { states: ['disabled'] }));
  expect(deltaLines(buttons, changed(buttons, [1, 2, 3, 4, 6], { states: [] }))).toEqual([
    '~ [1]..[4] [6] no longer disabled',
  ]);
});

test('what is made anew just as it was is only renumbered', () => {
  const panel = (first: number) => several(8, (at) => element(first + at, 'spinbutton', `Gap ${at}`, { value: '0' }));
  expect(deltaLines(panel(1), changed(panel(101), [108], { value: '5' }))).toEqual([
    '+ [108] spinbutton "Gap 7" = "5"',
    '~ [1]..[7] made anew as [101]..[107]',
    '- [8] spinbutton "Gap 7"',
  ]);
});

test('an edit in a long text shows what was put in, and little else', () => {
  const text = Array.from({ length: 400 }, (_, at) => `line ${at}`).join('\n');
  const edit = (whole: string, held: number) => [
    element(1, 'edit', '', {
      value: whole.slice(0, held),
      valueLength: held < whole.length ? whole.length : undefined,
    }),
  ];
  const property = fc.property(fc.nat(1400), fc.nat(50), fc.constantFrom(2000, Infinity), (at, cut, held) => {
    const [line] = deltaLines(edit(text, held), edit(`${text.slice(0, at)}«😀»${text.slice(at + cut)}`, held));
    expect([line!.includes('«😀»'), line!.length < 110]).toEqual([true, true]);
  });
  fc.assert(property, { seed: 5 });
});
