// The self-test's window. It draws with the server's built-in font and has no tree, so it is read from its pixels.
import { FIXTURE, labelFor, type FixtureState, type Report } from '../../contract/fixture.js';
import { containsPoint, type Rect } from '../../contract/geometry.js';
import { Connection } from './xcb/connection.js';
import { ATTRIBUTE, Core, CURRENT_TIME, EVENT_MASK, WINDOW_CLASS } from './xcb/protocol.js';
import { i16, packWords, u16, u8, words, type EventType, type Fields, type Request } from './xcb/wire.js';

const command = (opcode: number, layout: string): Request => ({
  extension: undefined,
  opcode,
  layout,
  reply: undefined,
});
const event = <F extends Fields>(code: number, fields: F): EventType<F> => ({ extension: undefined, code, fields });

const POINTER = { button: u8(1), x: i16(24), y: i16(26) };
/** What only an app needs of the core protocol. */
const App = {
  /** id, drawable, mask, values */
  CreateGC: command(55, '_LL*'),
  ClearArea: command(61, '_LSSSS'),
  PolyRectangle: command(67, '_LLSSSS'),
  PolyFillRectangle: command(70, '_LLSSSS'),
  /** length, drawable, context, x, baseline, text */
  ImageText8: command(76, 'BLLSS*'),
  GetKeyboardMapping: { ...command(101, '_BB'), reply: { keysyms: words(32) } },
  KeyPress: event(2, { keycode: u8(1), modifiers: u16(28) }),
  ButtonPress: event(4, POINTER),
  FocusIn: event(9, {}),
  FocusOut: event(10, {}),
  Expose: event(12, {}),
};
const INPUT_MASK = { keyPress: 1, buttonPress: 4, exposure: 1 << 15 };
const GC_COLOURS = 0xc;
const [BLACK, WHITE] = [0, 0xffffff];
const MODIFIER = { shift: 1, control: 4, thirdLevel: 128, groupShift: 13 };
const BUTTON = { left: 1, wheelUp: 4, wheelDown: 5 };
const UNICODE_KEYSYMS = 0x1000000;
const LATIN_END = 0x100;
const CORNER = 120;
const PASTE_WORDS = 1024;

function characterOf(x: Connection, keycode: number, modifiers: number): string {
  const { keysyms = [] } = x.call(App.GetKeyboardMapping, keycode, 1) ?? {};
  const pair = modifiers & MODIFIER.thirdLevel ? 4 : 2 * ((modifiers >> MODIFIER.groupShift) & 1);
  const keysym = keysyms[pair + (modifiers & MODIFIER.shift)] || keysyms[pair] || keysyms[0] || 0;
  if (keysym > UNICODE_KEYSYMS) return String.fromCodePoint(keysym - UNICODE_KEYSYMS);
  return keysym > 0 && keysym < LATIN_END ? String.fromCharCode(keysym) : '';
}

function painter(x: Connection, window: number, state: FixtureState): () => void {
  const context = (colour: number): number => {
    const id = x.newId();
    x.send(App.CreateGC, id, window, packWords([GC_COLOURS, colour, WHITE]));
    return id;
  };
  const { red, green, blue } = FIXTURE.colour;
  const [ink, swatch] = [context(BLACK), context((red << 16) | (green << 8) | blue)];
  const box = (request: Request, colour: number, { x: left, y, width, height }: Rect): void =>
    x.send(request, window, colour, left, y, width, height);
  const write = (text: string, place: Rect, indent: number): void => {
    const bytes = Buffer.from(text.replace(/[^ -ÿ]/gu, '?'), 'latin1').subarray(0, LATIN_END - 1);
    x.send(App.ImageText8, bytes.length, window, ink, place.x + indent, place.y + place.height / 2 + 4, bytes);
  };
  return () => {
    x.send(App.ClearArea, window, 0, 0, 0, 0);
    box(App.PolyRectangle, ink, FIXTURE.button);
    box(App.PolyRectangle, ink, FIXTURE.field);
    box(App.PolyFillRectangle, swatch, FIXTURE.swatch);
    write(FIXTURE.caption, FIXTURE.button, 40);
    write(labelFor(state.clicks), FIXTURE.label, 0);
    write(state.text, FIXTURE.field, 8);
  };
}

function createWindow(x: Connection, title: string): number {
  const [window, { width, height }] = [x.newId(), FIXTURE.size];
  const events = INPUT_MASK.keyPress | INPUT_MASK.buttonPress | INPUT_MASK.exposure;
  const values = packWords([WHITE, events | EVENT_MASK.structure | EVENT_MASK.focus]);
  const attributes = ATTRIBUTE.backgroundPixel | ATTRIBUTE.events;
  const place = [CORNER, CORNER, width, height, 0];
  x.send(Core.CreateWindow, 0, window, x.root, ...place, WINDOW_CLASS.inputOutput, 0, attributes, values);
  const set = (name: string, type: string, bits: 8 | 32, data: Buffer): void =>
    x.send(Core.ChangeProperty, 0, window, x.atom(name), x.atom(type), bits, (data.length * 8) / bits, data);
  set('WM_NAME', 'STRING', 8, Buffer.from(title, 'latin1'));
  set('WM_CLASS', 'STRING', 8, Buffer.from('selftest\0Selftest\0'));
  set('WM_PROTOCOLS', 'ATOM', 32, packWords([x.atom('WM_DELETE_WINDOW')]));
  set('_NET_WM_PID', 'CARDINAL', 32, packWords([process.pid]));
  return window;
}

/** Resolves when the window is asked to close. */
export function showFixture(title: string, state: FixtureState, report: Report): Promise<void> {
  return new Promise((resolve) => {
    const x = new Connection(process.env.DISPLAY, () => resolve());
    const window = createWindow(x, title);
    const paint = painter(x, window, state);
    const change: Report = (changed) => {
      report(changed);
      paint();
    };
    const [clipboard, utf8, close] = ['CLIPBOARD', 'UTF8_STRING', 'WM_DELETE_WINDOW'].map((name) => x.atom(name));
    x.on(App.Expose, paint);
    x.on(Core.MapNotify, () => report({ shown: true }));
    x.on(Core.UnmapNotify, () => report({ shown: false }));
    x.on(App.FocusIn, () => report({ focused: true }));
    x.on(App.FocusOut, () => report({ focused: false }));
    x.on(Core.ClientMessage, ({ data }) => data[0] === close && resolve());
    x.on(App.ButtonPress, ({ button, ...press }) => {
      if (button === BUTTON.wheelUp || button === BUTTON.wheelDown)
        report({ wheel: state.wheel + (button === BUTTON.wheelUp ? -1 : 1) });
      else if (button === BUTTON.left && containsPoint(FIXTURE.button, press)) change({ clicks: state.clicks + 1 });
      else report({ press });
    });
    x.on(App.KeyPress, ({ keycode, modifiers }) => {
      const character = characterOf(x, keycode, modifiers);
      if (!(modifiers & MODIFIER.control)) change({ text: state.text + character });
      else if (character === 'v') x.send(Core.ConvertSelection, window, clipboard!, utf8!, clipboard!, CURRENT_TIME);
    });
    x.on(Core.SelectionNotify, ({ property }) => {
      const pasted = x.call(Core.GetProperty, 1, window, property, 0, 0, PASTE_WORDS);
      change({ text: state.text + (pasted?.data.toString() ?? '') });
    });
    x.send(Core.MapWindow, window);
  });
}
