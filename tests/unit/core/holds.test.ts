import { expect, test, vi } from 'vitest';
import { Holds } from '../../../main/action/course/holds.js';
import { Client } from '../../../main/core/client.js';
import { LIMITS } from '../../../main/core/limits.js';

test('a hold ends when its client has been silent for the limit', () => {
  vi.useFakeTimers();
  let held = [{ type: 'key', key: 'shift', down: true }];
  const holds = new Holds({ held: () => held, releaseInput: async () => void (held = []) }, console);
  const client = new Client('c1', 'holder');
  holds.note(client);
  vi.advanceTimersByTime(LIMITS.holdMs - 1);
  holds.note(client);
  vi.advanceTimersByTime(LIMITS.holdMs - 1);
  expect(held).toHaveLength(1);
  vi.advanceTimersByTime(1);
  expect(held).toEqual([]);
  vi.useRealTimers();
});
