// Checks on Deskhand's own test window, each graded by what that window says has happened to it.
import { FIXTURE, labelFor } from '../../../native/contract/fixture.js';
import { center, type Point } from '../../../native/contract/geometry.js';
import { PIXEL_BYTES } from '../../../native/frames/pixels.js';
import { plural } from '../../core/text.js';
import { decode } from '../../perception/pictures.js';
import type { Bench } from './bench.js';
import type { Check, Machine } from './check.js';
import { Failed, Skipped } from './endings.js';
import { openFixture, type Fixture } from './fixture.js';

const KEYS = 'Self test 42, é 世';
const PASTED = 'pasted 😀';
const KEPT = 'the clipboard before';
/** A colour profile may shift each channel a little. */
const COLOUR_SLACK = 12;
const LANDING_SLACK = 2;
const INSET = 100;
const NOTCHES = 3;
const LARGEST_PICTURE = 2 ** 26;

/** It answers after a stop too, for the report. */
export async function describeMachine({ parts }: Bench): Promise<Machine> {
  const { error, data } = await parts.line.send('desktop_info', {});
  if (error) throw new Failed(`desktop_info answered ${error}.`);
  const { monitors, paths } = data as unknown as Machine;
  return { monitors: monitors.map(({ bounds, scale, primary }) => ({ bounds, scale, primary })), paths };
}

/** The middle of the swatch in a new picture of the window, as the arguments of a click. */
async function findSwatch(bench: Bench, { window }: Fixture): Promise<(Point & { image: string }) | undefined> {
  const { images, data } = await bench.call('screenshot', { window });
  if (!images[0]) return undefined;
  const { bounds, rgba } = await decode(images[0], LARGEST_PICTURE);
  const channels = [FIXTURE.colour.red, FIXTURE.colour.green, FIXTURE.colour.blue];
  const sum = { x: 0, y: 0, count: 0 };
  for (let at = 0; at < rgba.length / PIXEL_BYTES; at++) {
    if (channels.some((value, channel) => Math.abs(rgba[at * PIXEL_BYTES + channel]! - value) > COLOUR_SLACK)) continue;
    sum.x += at % bounds.width;
    sum.y += Math.floor(at / bounds.width);
    sum.count++;
  }
  if (sum.count < (FIXTURE.swatch.width * FIXTURE.swatch.height) / 2) return undefined;
  return {
    x: Math.round(sum.x / sum.count),
    y: Math.round(sum.y / sum.count),
    image: (data.image as { id: string }).id,
  };
}

const swatchOf = (bench: Bench, fixture: Fixture): Promise<Point & { image: string }> =>
  bench.expect(() => findSwatch(bench, fixture), "A screenshot lacks the window's colours.");

async function clickCount(bench: Bench, fixture: Fixture, place?: Point): Promise<void> {
  const before = fixture.state.clicks;
  await bench.call('click', { window: fixture.window, ...(place ?? { name: FIXTURE.caption }), method: 'pointer' });
  await bench.expect(() => fixture.state.clicks === before + 1, 'The button was not pressed exactly once.');
}

async function focus(bench: Bench, fixture: Fixture): Promise<void> {
  await bench.call('set_window', { window: fixture.window, action: 'focus' });
  await bench.expect(() => fixture.state.focused, 'The window did not get the keyboard.');
}

/** A window without a tree takes keys wherever they are sent. */
async function enter(bench: Bench, { window }: Fixture, text: string, method: string): Promise<void> {
  const [field] = (await bench.call('observe', { window, role: 'edit', ocr: 'never' })).elements;
  await bench.call('type', { window, mark: field?.mark, text, method });
}

const onFixture = (name: string, run: (bench: Bench, fixture: Fixture) => Promise<string | void>): Check => ({
  name,
  async run(bench) {
    const fixture = await openFixture(bench);
    // A new window may open under another, or in GNOME's overview.
    await bench.try('set_window', { window: fixture.window, action: 'focus' });
    return run(bench, fixture);
  },
});

export const FIXTURE_CHECKS: Check[] = [
  {
    name: 'service',
    async run(bench) {
      const { monitors, paths } = await describeMachine(bench);
      if (monitors.length === 0) throw new Failed('There is no monitor.');
      const unaware = paths.find(({ name }) => name === 'dpi')?.fallback;
      if (unaware) throw new Failed(unaware);
      return `${plural(monitors.length, 'monitor')}, at ${monitors.map(({ scale }) => `${Math.round(scale * 100)}%`).join(', ')}.`;
    },
  },
  onFixture('windows', async (bench, fixture) => {
    const { window } = fixture;
    await bench.call('set_window', { window, action: 'minimize' });
    await bench.expect(() => !fixture.state.shown, 'The window was not minimized. Is a window manager running?');
    await bench.call('set_window', { window, action: 'restore' });
    await bench.expect(() => fixture.state.shown, 'The window was not restored.');
    await bench.call('close_window', { window });
    await bench.expect(() => fixture.hasEnded, 'The window did not close.');
  }),
  onFixture('click', clickCount),
  onFixture('read', async (bench, fixture) => {
    const shows = async (): Promise<boolean> =>
      (await bench.call('observe', { window: fixture.window, mode: 'full' })).text.includes(
        labelFor(fixture.state.clicks),
      );
    await bench.expect(shows, "The window's text was not read.");
    await clickCount(bench, fixture);
    await bench.expect(shows, "The window's new text was not read.");
  }),
  onFixture('keys', async (bench, fixture) => {
    await enter(bench, fixture, KEYS, 'keys');
    await bench.expect(() => fixture.state.text === KEYS, 'The field holds other text than was typed.');
  }),
  onFixture('paste', async (bench, fixture) => {
    await bench.lendClipboard(KEPT);
    await enter(bench, fixture, PASTED, 'paste');
    await bench.expect(() => fixture.state.text === PASTED, 'The field holds other text than was pasted.');
    await bench.expect(async () => (await bench.clipboard()) === KEPT, 'The clipboard was not put back.');
  }),
  onFixture('wheel', async (bench, fixture) => {
    await bench.call('scroll', { ...(await swatchOf(bench, fixture)), direction: 'down', amount: NOTCHES });
    await bench.expect(
      () => fixture.state.wheel === NOTCHES,
      'The window got another turn of the wheel than was sent.',
    );
  }),
  onFixture('monitors', async (bench, fixture) => {
    const middle = center(FIXTURE.swatch);
    for (const [index, { bounds }] of (await describeMachine(bench)).monitors.entries()) {
      await bench.call('set_window', {
        window: fixture.window,
        action: 'move',
        x: bounds.x + INSET,
        y: bounds.y + INSET,
      });
      await focus(bench, fixture);
      // Each monitor has a point of its own, so that an earlier press cannot pass for this one.
      const aside = index * 2 * (LANDING_SLACK + 1);
      const swatch = await swatchOf(bench, fixture);
      // A compositor enlarges the window on a scaled monitor.
      const zoom = (await bench.windows(fixture.window))[0]!.bounds.width / FIXTURE.size.width;
      await bench.call('click', { ...swatch, x: swatch.x + Math.round(aside * zoom) });
      const landed = ({ x, y }: Point): boolean => Math.hypot(x - middle.x - aside, y - middle.y) <= LANDING_SLACK;
      const missed = `On monitor ${index}, a click did not land where the screenshot showed.`;
      await bench.expect(() => fixture.state.press && landed(fixture.state.press), missed);
    }
  }),
  onFixture('covered', async (bench, fixture) => {
    const cover = await openFixture(bench);
    const [under] = await bench.windows(fixture.window);
    await bench.call('set_window', { window: cover.window, action: 'move', ...under?.bounds });
    await focus(bench, cover);
    // Where a covered window cannot be read, its button is known only by its place.
    const isUnread = (await describeMachine(bench)).paths.some(
      ({ name, fallback }) => name === 'covered windows' && fallback,
    );
    const { x, y, width } = under!.bounds;
    const [middle, zoom] = [center(FIXTURE.button), width / FIXTURE.size.width];
    const place = { x: x + Math.round(middle.x * zoom), y: y + Math.round(middle.y * zoom) };
    await clickCount(bench, fixture, isUnread ? place : undefined);
    if (cover.state.clicks > 0) throw new Failed('The click went to the window on top.');
  }),
  onFixture('foreground', async (bench, fixture) => {
    const other = await openFixture(bench);
    for (const each of [fixture, other, fixture, other]) await focus(bench, each);
  }),
  onFixture('background', async (bench, fixture) => {
    const { window } = fixture;
    const [button] = (await bench.call('observe', { window, role: 'button', ocr: 'never' })).elements.filter(
      ({ name }) => name === FIXTURE.caption,
    );
    if (!button && process.platform === 'win32') throw new Failed('The button is in no accessibility tree.');
    if (!button) throw new Skipped('The test window has no accessibility tree here. The checks of apps use theirs.');
    const front = await openFixture(bench);
    await focus(bench, front);
    await bench.call('act', { mark: button.mark, action: 'invoke' });
    await bench.expect(() => fixture.state.clicks === 1, 'The button was not pressed exactly once.');
    await bench.expect(() => front.state.focused, 'Pressing it took the keyboard from the window in front.');
  }),
];
