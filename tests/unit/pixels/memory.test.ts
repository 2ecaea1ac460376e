import { describe, expect, test } from 'vitest';
import type { Element } from '../../../main/perception/element.js';
import { createPredictions } from '../../../main/perception/memory/predictions.js';
import { ScreenMemory } from '../../../main/perception/memory/screens.js';
import { openDatabase } from '../../../main/store/database.js';
import { quietLog, windowAt } from './painted-screen.js';

const bounds = { x: 0, y: 0, width: 10, height: 10 };
const window = windowAt(bounds);

test('screen memory stays within its size by dropping the oldest, and ignores what other models read', () => {
  const database = openDatabase(':memory:');
  const memory = new ScreenMemory(database, 100_000, 'english', quietLog);
  const layout = { lines: [], boxes: [], sliders: [], pictures: [] };
  const reading = { text: 'x'.repeat(5000), confidence: 1, words: [] };
  for (let seen = 0; seen < 100; seen++) {
    memory.keep(`screen ${seen}`, { window, origin: bounds, seen, layout, readings: [['hash', reading]] });
  }
  expect(memory.size().bytes).toBeLessThanOrEqual(100_000);
  expect([memory.recall('screen 0'), memory.recall('screen 99')?.seen]).toEqual([undefined, 99]);
  expect(new ScreenMemory(database, 100_000, 'korean', quietLog).recall('screen 99')).toBeUndefined();
});

describe('expectations', () => {
  const screen = (...names: string[]): Element[] =>
    names.map((name, mark) => ({
      mark,
      key: name,
      source: 'text',
      role: 'text',
      name,
      states: [],
      actions: [],
      bounds,
    }));
  function learner(on = true, mayRemember = true) {
    const parts = { database: openDatabase(':memory:'), log: quietLog, mayRemember: () => mayRemember };
    const predictions = createPredictions({ ...parts, settings: { expectations: on } });
    return (before = screen('Draft')) => predictions.predict(window, before, 'click Save');
  }

  test('are trusted after two confirmations, and then another outcome is one surprise', () => {
    const click = learner();
    for (const trusted of [false, false, true]) {
      expect(click().isMet(screen('Saved'))).toBe(trusted);
      expect(click().conclude(screen('Saved'))).toBeUndefined();
    }
    expect(click().isMet(screen('Saving'))).toBe(false);
    expect(click().conclude(screen('Disk full'))).toBe('the last 3 times, this led to something else');
    expect(click().conclude(screen('Saved'))).toBeUndefined();
  });

  test('a counter is no surprise, and never ends settling early', () => {
    const click = learner();
    for (let count = 0; count < 5; count++) {
      const expectation = click(screen(`Count ${count}`));
      expect(expectation.isMet(screen(`Count ${count + 1}`))).toBe(false);
      expect(expectation.conclude(screen(`Count ${count + 1}`))).toBeUndefined();
    }
    expect(click(screen('Count 5')).conclude(screen('Count 5'))).toBe('the last 5 times, this changed the window');
  });

  test.each([learner(false), learner(true, false)])('learn nothing when off, or from a private window', (click) => {
    for (let time = 0; time < 3; time++) click().conclude(screen('Saved'));
    expect([click().isMet(screen('Saved')), click().conclude(screen('Other'))]).toEqual([false, undefined]);
  });
});
