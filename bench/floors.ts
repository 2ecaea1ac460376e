// What the machine and the app take for a piece of work, whichever tool asks for it.
import assert from 'node:assert/strict';
import { area, type Size } from '../native/contract/geometry.js';
import { PIXEL_BYTES } from '../native/frames/pixels.js';
import { Images } from '../native/linux/x11/images.js';
import { Connection } from '../native/linux/x11/xcb/connection.js';
import type { Arena } from './arena.js';
import { figure, median } from './measure.js';

const GRABS = 9;

export function screenFloor({ rig }: Arena, size: Size): string {
  process.env.XAUTHORITY = rig.env.XAUTHORITY;
  const x = new Connection(rig.env.DISPLAY, () => undefined);
  const region = { x: 0, y: 0, ...size };
  const [images, pixels] = [new Images(x), new Uint8Array(area(region) * PIXEL_BYTES)];
  const times = Array.from({ length: GRABS }, () => {
    const started = performance.now();
    assert(images.read(x.root, region, pixels));
    return performance.now() - started;
  });
  x.close();
  return `X hands over the ${figure(pixels.length / 2 ** 20)} MB in ${figure(median(times))} ms`;
}

/** Gives a function that tells how long the page has taken from such an event to the end of its next frame. */
export async function pageFloor(page: Awaited<ReturnType<Arena['page']>>, event: 'click' | 'paste') {
  await page.run(`lags = []; addEventListener('${event}', ({ timeStamp }) =>
    requestAnimationFrame(() => setTimeout(() => lags.push(performance.now() - timeStamp))))`);
  return async () => `the page draws it in ${figure(median(await page.run('lags')))} ms`;
}
