import sharp from 'sharp';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { containsPoint } from '../../../native/contract/geometry.js';
import { display } from '../../support/electron/stand-in.js';
import { until } from '../../support/service.js';
import { startStage } from './rig.js';
import { launchShell, pageOf } from './shell-rig.js';

const TOLERANCE = 2;
const ACCESSIBILITY_BLUE = [0x25, 0x63, 0xeb];
/** Both cover the app, so that the same real marks must be placed on each. */
const DISPLAYS = [display(0, 0, 1920, 1080), display(-603, -300, 2400, 1350, 1.5)];

let stage, electron, agent, busy;
beforeAll(async () => {
  stage = await startStage();
  await stage.stopService();
  electron = await launchShell(stage, { displays: DISPLAYS }, ['--hidden']);
  agent = await stage.connect('test-agent');
  await stage.openApp('galculator');
  // The overlay shows only while an agent works, however slow the machine is.
  busy = setInterval(() => agent.try('list_windows').catch(() => undefined), 1000);
});
afterAll(async () => {
  clearInterval(busy);
  await electron?.quit();
  await stage?.close();
});
afterEach(() => expect(electron.faults).toEqual([]));

async function observeButtons() {
  const { text } = await agent.try('observe', { window: 'galculator', mode: 'full', boxes: true });
  const lines = [...text.matchAll(/^\s*\[(\d+)\] button .*@(-?\d+),(-?\d+),(\d+),(\d+)/gm)];
  return lines
    .map((line) => line.slice(1).map(Number))
    .map(([mark, x, y, width, height]) => ({ mark, x, y, width, height }));
}

/** What the page really paints, in physical pixels of its display. */
async function painting(page) {
  const { data, info } = await sharp(await page.screenshot({ omitBackground: true }))
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { ...info, at: (x, y) => [...data.subarray((y * info.width + x) * 4, (y * info.width + x + 1) * 4)] };
}

test.each([
  ['at 100%', 0],
  ['at 150% with a negative origin', 1],
])('marks lie within 2 px of their elements %s', async (_where, index) => {
  const { nativeOrigin, scaleFactor } = DISPLAYS[index];
  const buttons = await observeButtons();
  expect(buttons.length).toBeGreaterThan(15);
  const page = await pageOf(electron, 'overlay', index);
  await page.getByText(`${buttons[0].mark}`, { exact: true }).waitFor();
  const boxes = await page
    .locator('.mark')
    .evaluateAll((marks) => marks.map((mark) => [mark.textContent, mark.getBoundingClientRect().toJSON()]));
  const pixels = await painting(page);

  for (const { mark, x, y, width, height } of buttons) {
    const [left, top] = [x - nativeOrigin.x, y - nativeOrigin.y];
    const box = Object.fromEntries(boxes)[mark];
    const errors = Object.entries({ left, top, right: left + width, bottom: top + height }).map(([edge, at]) =>
      Math.abs(box[edge] * scaleFactor - at),
    );
    expect(Math.max(...errors)).toBeLessThanOrEqual(TOLERANCE);

    const middle = top + (height >> 1);
    const nearLeftEdge = [-2, -1, 0, 1, 2].map((offset) => pixels.at(left + offset, middle));
    expect(nearLeftEdge).toContainEqual([...ACCESSIBILITY_BLUE, 255]);
    expect(pixels.at(left + (width >> 1), middle)[3]).toBe(0);
  }
});

test('without a compositor, the shape holds what is painted and nothing that would turn black', async () => {
  await observeButtons();
  const page = await pageOf(electron, 'overlay');
  await page.getByText('test-agent is working').waitFor();
  await page.getByText('Control+Alt+Shift+S to stop').waitFor();
  const pixels = await painting(page);
  const { set, options } = electron.living('overlay')[0];
  const inShape = new Uint8Array(pixels.width * pixels.height);
  for (const { x, y, width, height } of set.setShape[0]) {
    for (let row = Math.max(0, y); row < y + height; row++)
      inShape.fill(1, row * pixels.width + x, row * pixels.width + x + width);
  }
  const wrong = inShape.filter(
    (inside, at) => Boolean(inside) !== pixels.at(at % pixels.width, Math.floor(at / pixels.width))[3] > 0,
  );
  expect(wrong.length).toBe(0);
  expect(options).toMatchObject({ transparent: true, frame: false, focusable: false });
  expect(set).toMatchObject({ setIgnoreMouseEvents: [true], setContentProtection: [true], showInactive: [] });
  expect(set.show).toBeUndefined();
});

test('the target is outlined as it is acted on', async () => {
  const [button] = await observeButtons();
  const page = await pageOf(electron, 'overlay');
  const outline = await page.evaluateHandle(() => ({
    seen: new Promise((resolve) => {
      const look = () =>
        document.querySelector('.target') &&
        resolve(document.querySelector('.target').getBoundingClientRect().toJSON());
      new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
    }),
  }));
  await agent.try('pointer', { mark: button.mark, action: 'hover' });
  const { x, y, width, height } = await outline.evaluate(({ seen }) => seen);
  expect(containsPoint(button, { x: x + width / 2, y: y + height / 2 })).toBe(true);
});

test("a real window in the overlay's place stays out of the agent's screenshots and lists", async () => {
  const magenta = async () => {
    const [image] = (await agent.try('screenshot', { window: 'desktop' })).images;
    const data = await sharp(image).removeAlpha().raw().toBuffer();
    return data.filter((red, at) => at % 3 === 0 && red > 240 && data[at + 1] < 20 && data[at + 2] > 240).length;
  };
  const cover = await stage.openWindow('Overlay stand-in', ['-bg', 'magenta', '-geometry', '120x50+0+0']);
  await until(async () => (await magenta()) > 10_000);

  const before = electron.living('overlay');
  electron.displays = [DISPLAYS[0]];
  electron.nativeHandles = [cover.handle];
  electron.screen.emit('display-removed');
  expect(before.map((window) => window.isDestroyed())).toEqual([true, true]);
  await until(() => electron.living('overlay')[0].url);
  expect(await magenta()).toBe(0);
  expect((await agent.try('list_windows', {})).text).not.toContain('Overlay stand-in');
});

test('the overlay goes away when the agent has stopped', async () => {
  await observeButtons();
  const page = await pageOf(electron, 'overlay');
  await page.locator('.mark').first().waitFor();
  await page.clock.install();
  clearInterval(busy);
  await until(async () => {
    await page.clock.fastForward(10_000);
    return !electron.living('overlay')[0].visible;
  });
});
