import assert from 'node:assert/strict';
import sharp from 'sharp';
import { LIMITS } from '../../main/core/limits.js';
import { until } from '../../tests/support/service.js';
import { type Arena, inArena } from '../arena.js';
import { screenFloor } from '../floors.js';
import { compare, figure, inTurn, median, quiet, type Result, spread, usage } from '../measure.js';
import { controlsPage, prose } from '../pages.js';

const ROUNDS = 21;
const SHRUNK_ROUNDS = 5;
const PEAK_MB = 500;
const MARGIN = 120;
const TINT_STEP = 24;
const FULL_HD = { width: 1920, height: 1080 };
const THREE_4K = { width: 3 * 3840, height: 2160 };

/** Fills the screen with controls and text. The function that it gives changes both, and checks a picture of that. */
async function changingScreen(arena: Arena, size: typeof FULL_HD) {
  const columns = Math.round(size.width / 640);
  const page = await arena.page(
    `<body style="columns: ${columns}; margin-left: ${MARGIN}px">${controlsPage((size.height / 10) * columns)}<p id="prose"></p>`,
  );
  await arena.call('set_window', { window: await arena.windowOf(page.pid), action: 'maximize' });
  const words = (size.width * size.height) / 1500;
  let edition = 0;
  return async (take: () => Promise<{ ms: number; value?: Uint8Array }>, pictureWidth: number) => {
    const blue = 255 - TINT_STEP * (++edition % 5);
    await page.run(`document.body.style.background = 'rgb(255, 255, ${blue})'; prose.textContent = '${prose(words, edition)}';
      new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))`);
    // Chromium draws a large window well after the page's own frame.
    await until(async () => {
      const { image } = await arena.call('screenshot', {
        window: 'desktop',
        x: MARGIN / 2,
        y: 500,
        width: 1,
        height: 1,
      });
      return (await sharp(image).raw().toBuffer())[2] === blue;
    }, 'the new background');
    await quiet(page.pid);
    const { ms, value } = await take();
    const { format, width } = await sharp(value).metadata();
    assert.equal(width, pictureWidth);
    if (pictureWidth === size.width) assert.equal(format, 'png');
    const [left, top] = [MARGIN / 2, 500].map((at) => Math.floor((at * width) / size.width)) as [number, number];
    const pixel = await sharp(value).extract({ left, top, width: 1, height: 1 }).raw().toBuffer();
    assert(Math.abs(pixel[2]! - blue) < TINT_STEP / 2, 'The picture is not of the screen as it is now.');
    return ms;
  };
}

const ours = (arena: Arena, max_edge?: number) => async () => {
  const { ms, image } = await arena.call('screenshot', { window: 'desktop', max_edge });
  return { ms, value: image };
};

export function screenshot(): Promise<Result[]> {
  return inArena(async (arena) => {
    const sample = await changingScreen(arena, FULL_HD);
    const { full, ...samples } = await inTurn(ROUNDS, {
      Deskhand: () => sample(ours(arena), LIMITS.imageEdge),
      full: () => sample(ours(arena, FULL_HD.width), FULL_HD.width),
      xa11y: () => sample(() => arena.library('xa11y').call('screenshot'), FULL_HD.width),
      'cua-driver': () => sample(() => arena.library('cua-driver').call('screenshot'), FULL_HD.width),
    });
    const work = 'Default screenshot of a dense, changed 1080p screen';
    return [
      compare(work, { Deskhand: samples.Deskhand!, xa11y: samples.xa11y! }, 2, screenFloor(arena, FULL_HD))[0]!,
      ...compare('(against the fastest)', samples, 1.5),
      compare('(as a full-size PNG, like theirs)', { ...samples, Deskhand: full! }, 2)[0]!,
    ];
  });
}

export async function largeScreen(): Promise<Result[]> {
  const measure = (size: typeof FULL_HD) =>
    inArena(
      async (arena) => {
        // Three 4K monitors at full size are more than a reply may hold, so both are shrunk as usual.
        const sample = await changingScreen(arena, size);
        const { Deskhand } = await inTurn(SHRUNK_ROUNDS, {
          Deskhand: () => sample(ours(arena), LIMITS.imageEdge),
        });
        return { times: Deskhand!.rest, peak: usage(arena.rig.endpoint.pid).peak, floor: screenFloor(arena, size) };
      },
      { size },
    );
  const [small, large] = [await measure(FULL_HD), await measure(THREE_4K)];
  const work = (THREE_4K.width * THREE_4K.height) / (FULL_HD.width * FULL_HD.height);
  const [time, memory] = [median(large.times) / median(small.times), large.peak / small.peak];
  return [
    {
      work: `Default screenshot of three 4K monitors (${work}× the pixels)`,
      deskhand: `${spread(large.times)}, peak ${figure(large.peak)} MB`,
      against: `1080p: ${spread(small.times)}, peak ${figure(small.peak)} MB`,
      ratio: `time ${time.toFixed(1)}×, memory ${memory.toFixed(1)}×`,
      target: `at most ${work}×, and ${PEAK_MB} MB`,
      holds: time <= work && large.peak <= PEAK_MB,
      floor: large.floor,
    },
  ];
}
