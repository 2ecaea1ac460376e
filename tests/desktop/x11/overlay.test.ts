import { afterEach, expect, test } from 'vitest';
import { overlaps, type Rect } from '../../../native/contract/geometry.js';
import { createWindow } from '../../../native/linux/x11/xcb/properties.js';
import { ATTRIBUTE, CONFIGURE, Core, Shape, WINDOW_CLASS } from '../../../native/linux/x11/xcb/protocol.js';
import { packWords } from '../../../native/linux/x11/xcb/wire.js';
import { becomes, samePixels, waitFor } from '../../conformance/driving.js';
import { Rig } from './rig.js';

const rig = new Rig();

const SCREEN = { x: 0, y: 0, width: 1920, height: 1080 };
const [RED, GREEN, BLUE, GREY] = [0xff0000, 0x00ff00, 0x0000ff, 0x303030];
const ClearArea = { ...Core.MapWindow, opcode: 61, layout: '_LSSSS' };
const SetShape = { ...Shape.GetRectangles, opcode: 1, layout: '____LSS*', reply: undefined };
const created: number[] = [];

function create(area: Rect, colour: number, { managed = false, shape = [] as Rect[] } = {}): number {
  const attributes = ATTRIBUTE.backgroundPixel | ATTRIBUTE.overrideRedirect;
  const id = createWindow(rig.x, area, WINDOW_CLASS.inputOutput, attributes, [colour, managed ? 0 : 1]);
  const parts = Int16Array.from(shape.flatMap(({ x, y, width, height }) => [x, y, width, height]));
  if (shape.length > 0) rig.x.send(SetShape, id, 0, 0, new Uint8Array(parts.buffer));
  created.push(id);
  rig.x.sync();
  return id;
}

function show(id: number): number {
  rig.x.send(Core.MapWindow, id);
  rig.x.sync();
  return id;
}

function paint(id: number, colour: number): void {
  rig.x.send(Core.ChangeWindowAttributes, id, ATTRIBUTE.backgroundPixel, colour);
  rig.x.send(ClearArea, id, 0, 0, 0, 0);
  rig.x.sync();
}

const captured = async (x: number, y: number) =>
  Buffer.from((await rig.display.capture({ x, y, width: 1, height: 1 })).rgba).readUIntBE(0, 3);
const reallyShown = (x: number, y: number) =>
  rig.x.call(Core.GetImage, 2, rig.x.root, x, y, 1, 1, -1)!.pixels.readUIntLE(0, 3);

afterEach(async () => {
  for (const id of created.splice(0)) rig.x.send(Core.DestroyWindow, id);
  await rig.display.excludeWindows([]);
  await becomes(() => rig.display.windows(), []);
});

test.each([
  ['an opaque', []],
  [
    'a shaped',
    [
      { x: 0, y: 0, width: 350, height: 350 },
      { x: 900, y: 500, width: 9, height: 400 },
    ],
  ],
])('%s overlay changes no list, hit-test or pixel', async (_, shape) => {
  paint(rig.x.root, GREY);
  const ring = [
    { x: 0, y: 0, width: 200, height: 20 },
    { x: 0, y: 100, width: 50, height: 100 },
  ];
  show(create({ x: 100, y: 100, width: 300, height: 300 }, GREEN));
  const top = show(create({ x: 200, y: 200, width: 200, height: 200 }, BLUE, { shape: ring }));
  const [windows, pixels] = [await rig.display.windows(), await rig.display.capture(SCREEN)];
  const { version } = await rig.display.changes(undefined);

  const overlay = create(SCREEN, RED, { shape });
  await rig.display.excludeWindows([String(overlay)]);
  show(overlay);
  await becomes(() => reallyShown(210, 210), RED);
  expect(await rig.display.windows()).toEqual(windows);
  expect(await rig.display.windowAt({ x: 210, y: 210 })).toBe(String(top));
  expect(samePixels(await rig.display.capture(SCREEN), pixels)).toBe(true);
  paint(overlay, BLUE);
  expect((await rig.display.changes(version)).changes).toEqual([]);
});

test('what is drawn, moved or closed beneath an overlay is seen', async () => {
  const area = { x: 100, y: 100, width: 50, height: 50 };
  const beneath = show(create(area, GREEN));
  const background = await captured(500, 500);
  await rig.display.excludeWindows([String(show(create(SCREEN, RED)))]);
  const changedBy = async (change: () => void) => {
    const { version } = await rig.display.changes(undefined);
    change();
    rig.x.sync();
    return (await rig.display.changes(version)).changes.map(({ rect }) => rect);
  };

  expect(await captured(120, 120)).toBe(GREEN);
  expect(await changedBy(() => paint(beneath, BLUE))).toEqual([area]);
  expect(await captured(120, 120)).toBe(BLUE);
  const moved = await changedBy(() => rig.x.send(Core.ConfigureWindow, beneath, CONFIGURE.x, packWords([600])));
  expect([area, { ...area, x: 600 }].map((place) => moved.some((rect) => overlaps(rect, place)))).toEqual([true, true]);
  expect([await captured(120, 120), await captured(620, 120)]).toEqual([background, BLUE]);
  expect(await changedBy(() => rig.x.send(Core.DestroyWindow, beneath))).not.toEqual([]);
  expect(await captured(620, 120)).toBe(background);
});

test('an overlay in a window manager’s frame is hidden with the frame, by a new broker too', async () => {
  const pixels = await rig.display.capture(SCREEN);
  const overlay = show(create({ x: 0, y: 0, width: 400, height: 300 }, RED, { managed: true }));
  await waitFor('the overlay', async () => (await rig.display.windows()).length === 1);
  await rig.display.excludeWindows([String(overlay)]);
  expect(samePixels(await rig.display.capture(SCREEN), pixels)).toBe(true);
  await rig.killBrokers();
  expect(await rig.display.windows()).toEqual([]);
  expect(samePixels(await rig.display.capture(SCREEN), pixels)).toBe(true);
});
