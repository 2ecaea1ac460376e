import { setTimeout as sleep } from 'node:timers/promises';
import type { Monitor } from '../../../contract/display.js';
import { GdiCapture } from '../../capture.js';
import { scopedAsync, type Own } from '../../ffi/scope.js';
import { listMonitors } from '../../monitors.js';
import { sessionObstacle } from '../../obstacles.js';
import { NotNow } from '../answers.js';
import { displayMaySleep } from '../display-sleep.js';
import { duplicateMonitors, type Duplication } from '../duplication.js';
import { compose, sameColours } from '../pixels.js';
import { WindowCapture } from '../window-capture.js';
import { pollFor } from '../winrt.js';
import { placeOn, TestCard } from './test-card.js';

const SHADES = [40, 200];
const SHOW_ATTEMPTS = 40;
const SHOW_INTERVAL_MS = 50;
const FRAME_MS = 1000;
/** The two trials may run at once, and must not cover each other. */
const SLOTS = { duplication: 0, window: 1 };

function openPlain(own: Own): GdiCapture {
  const obstacle = sessionObstacle();
  if (obstacle) throw new NotNow(obstacle);
  if (listMonitors().length === 0) throw new NotNow('There is no monitor.');
  const plain = new GdiCapture();
  own({ release: () => plain.close() });
  return plain;
}

/** Resolves with the card's pixels once the plain path shows them. */
async function show(card: TestCard, shade: number, plain: GdiCapture): Promise<Uint8Array> {
  for (let attempt = 0; attempt < SHOW_ATTEMPTS; attempt++) {
    const painted = card.paint(shade);
    if (sameColours(plain.grab(card.bounds).bgra, painted)) return painted;
    await sleep(SHOW_INTERVAL_MS);
  }
  throw new NotNow('Its test card could not be seen on the screen.');
}

/** Where the fault may be that nothing was composed, the trial proves nothing. */
function fault(message: string): Error {
  return displayMaySleep() ? new NotNow(`${message} The display may have been off.`) : new Error(message);
}

/** Resolves with whether its frames had the card's pixels. Throws if a change went unreported. */
function tryMonitor(monitor: Monitor, duplication: Duplication, plain: GdiCapture): Promise<boolean> {
  return scopedAsync(async (own) => {
    const card = own(new TestCard(placeOn(monitor, SLOTS.duplication)));
    let exact = true;
    for (const shade of SHADES) {
      duplication.poll();
      const before = duplication.frames;
      const painted = await show(card, shade, plain);
      const same = await pollFor(() => {
        duplication.poll();
        const frame = duplication.frame();
        // A frame that cannot be read is one of HDR, which is still good for knowing that something changed.
        if (!frame) return duplication.frames > before ? false : undefined;
        return sameColours(compose(card.bounds, [frame]).bgra, painted) || undefined;
      }, FRAME_MS);
      if (duplication.frames === before) throw fault('It did not report a change on the screen.');
      if (same === undefined) throw fault("Its pixels differ from GDI's.");
      exact &&= same;
    }
    return exact;
  });
}

export function tryDuplication(): Promise<string> {
  return scopedAsync(async (own) => {
    const plain = openPlain(own);
    const monitors = listMonitors();
    const duplications = duplicateMonitors(monitors.map(({ bounds }) => bounds)).map(own);
    let exact = true;
    for (const [at, monitor] of monitors.entries())
      exact = (await tryMonitor(monitor, duplications[at]!, plain)) && exact;
    return exact ? 'passed its trial' : 'passed its trial for changes only';
  });
}

export function tryWindowCapture(): Promise<string> {
  return scopedAsync(async (own) => {
    const plain = openPlain(own);
    const capture = own(new WindowCapture());
    const card = own(new TestCard(placeOn(listMonitors()[0]!, SLOTS.window)));
    for (const shade of SHADES) {
      const painted = await show(card, shade, plain);
      const frame = await capture.grab(card.hwnd).catch((error: Error) => {
        throw displayMaySleep() ? fault(error.message) : error;
      });
      if (!sameColours(frame.bgra, painted)) throw fault("Its pixels differ from GDI's.");
    }
    return `for windows that GDI leaves black, ${capture.askedForNoBorder ? 'asking for no' : 'with a'} border`;
  });
}
