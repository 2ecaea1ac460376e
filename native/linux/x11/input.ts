import { setTimeout as sleep } from 'node:timers/promises';
import type { Button, InputEvent } from '../../contract/input.js';
import { assertKey, assertTypable, type Keyboard } from './keyboard.js';
import type { Connection } from './xcb/connection.js';
import { Core, FAKE, NONE, Test } from './xcb/protocol.js';

const BUTTON: Record<Button, number> = { left: 1, middle: 2, right: 3, back: 8, forward: 9 };
const WHEEL = { up: 4, down: 5, left: 6, right: 7 };
const ABSOLUTE = 0;
/** Where the pointer's state has its first button, and how many it has. */
const MASK = { first: 8, buttons: 5 };
const REPLAY_MS = 1000;

/** Sends events through XTest. Bad ones are refused before any is sent. */
export async function sendInput(
  x: Connection,
  keyboard: Keyboard,
  events: InputEvent[],
  signal: AbortSignal,
): Promise<void> {
  for (const event of events) {
    if (event.type === 'text') assertTypable(event.text);
    if (event.type === 'key') assertKey(event.key);
  }
  // A left-handed person's swap of the buttons applies to XTest too.
  const usesButtons = events.some(({ type }) => type === 'button' || type === 'wheel');
  const mapping = usesButtons ? x.call(Core.GetPointerMapping)?.buttons : undefined;
  let released = 0;
  const button = (logical: number, down: boolean): void => {
    const bit = logical <= MASK.buttons ? 1 << (MASK.first + logical - 1) : 0;
    released = down ? released & ~bit : released | bit;
    const physical = (mapping?.indexOf(logical) ?? -1) + 1 || logical;
    x.send(Test.FakeInput, down ? FAKE.buttonDown : FAKE.buttonUp, physical, NONE, 0, 0);
  };
  const turn = (notches: number, back: number, forth: number): void => {
    for (let left = Math.round(Math.abs(notches)); left > 0; left--) {
      for (const down of [true, false]) button(notches < 0 ? back : forth, down);
    }
  };

  try {
    for (const event of events) {
      if (released && (event.type === 'key' || event.type === 'text')) {
        await awaitRelease(x, released);
        released = 0;
      }
      if (event.type === 'move') x.send(Test.FakeInput, FAKE.motion, ABSOLUTE, x.root, event.x, event.y);
      else if (event.type === 'button') button(BUTTON[event.button], event.down);
      else if (event.type === 'text') await keyboard.type(event.text, signal);
      else if (event.type === 'wheel') {
        turn(event.dy, WHEEL.up, WHEEL.down);
        turn(event.dx, WHEEL.left, WHEEL.right);
      } else if (event.down) await keyboard.press(event.key, signal);
      else keyboard.release(event.key);
    }
    if (released) await awaitRelease(x, released);
  } finally {
    x.sync();
    await keyboard.finish();
  }
}

/**
 * A window manager that focuses by click freezes the pointer at a press until it has passed that on. The keyboard
 * goes on meanwhile, so keys would overtake the click.
 */
async function awaitRelease(x: Connection, buttons: number): Promise<void> {
  const end = performance.now() + REPLAY_MS;
  while (x.call(Core.QueryPointer, x.root)!.mask & buttons && performance.now() < end) await sleep(1);
}
