// The X11 requests, replies and events in use, as the protocol lays them out in bytes.
import { i16, padded, rect, rects, rest, u16, u32, u8, words } from './wire.js';
import type { EventType, Fields, Request } from './wire.js';

export const NONE = 0;
export const CURRENT_TIME = 0;

export const EVENT_MASK = {
  structure: 1 << 17,
  substructure: 1 << 19,
  substructureRedirect: 1 << 20,
  focus: 1 << 21,
  property: 1 << 22,
} as const;
/** Values follow a mask in the order of its bits. */
export const ATTRIBUTE = {
  backgroundPixmap: 1,
  backgroundPixel: 2,
  overrideRedirect: 1 << 9,
  events: 1 << 11,
} as const;
export const CONFIGURE = { x: 1, y: 2, width: 4, height: 8, stackMode: 64 } as const;
export const STACK_MODE = { above: 0, below: 1 } as const;
export const WINDOW_CLASS = { inputOutput: 1, inputOnly: 2 } as const;
export const SHAPE_KIND = { bounding: 0, input: 2 } as const;

function protocol(extension?: string): {
  command: (opcode: number, layout: string) => Request;
  query: <F extends Fields>(opcode: number, layout: string, reply: F) => Request<F>;
  event: <F extends Fields>(code: number, fields: F) => EventType<F>;
} {
  return {
    command: (opcode, layout) => ({ extension, opcode, layout, reply: undefined }),
    query: (opcode, layout, reply) => ({ extension, opcode, layout, reply }),
    event: (code, fields) => ({ extension, code, fields }),
  };
}

const core = protocol();
export const Core = {
  /** depth, id, parent, x, y, width, height, border, class, visual, attribute mask, values */
  CreateWindow: core.command(1, 'BLLSSSSSSLL*'),
  ChangeWindowAttributes: core.command(2, '_LLL'),
  GetWindowAttributes: core.query(3, '_L', { windowClass: u16(12), mapState: u8(26), overrideRedirect: u8(27) }),
  DestroyWindow: core.command(4, '_L'),
  MapWindow: core.command(8, '_L'),
  ConfigureWindow: core.command(12, '_LS__*'),
  GetGeometry: core.query(14, '_L', { depth: u8(1), rect: rect(12), border: u16(20) }),
  QueryTree: core.query(15, '_L', { parent: u32(12), children: words(32) }),
  InternAtom: core.query(16, '_S__*', { atom: u32(8) }),
  GetAtomName: core.query(17, '_L', { name: (bytes) => bytes.toString('latin1', 32, 32 + u16(8)(bytes)) }),
  /** mode, window, property, type, bits an item, items, data */
  ChangeProperty: core.command(18, 'BLLLB___L*'),
  /** delete, window, property, type, offset and length in words */
  GetProperty: core.query(20, 'BLLLLL', {
    bits: u8(1),
    type: u32(8),
    data: (bytes) => bytes.subarray(32, 32 + (u32(16)(bytes) * u8(1)(bytes)) / 8),
  }),
  SetSelectionOwner: core.command(22, '_LLL'),
  GetSelectionOwner: core.query(23, '_L', { owner: u32(8) }),
  /** requestor, selection, target, property, time */
  ConvertSelection: core.command(24, '_LLLLL'),
  SendEvent: core.command(25, '_LL*'),
  GrabServer: core.command(36, '_'),
  UngrabServer: core.command(37, '_'),
  QueryPointer: core.query(38, '_L', { child: u32(12), x: i16(16), y: i16(18), mask: u16(24) }),
  TranslateCoordinates: core.query(40, '_LLSS', { x: i16(12), y: i16(14) }),
  /** revert to, window, time */
  SetInputFocus: core.command(42, 'BLL'),
  GetInputFocus: core.query(43, '_', { focus: u32(8) }),
  QueryKeymap: core.query(44, '_', { down: rest(8) }),
  FreePixmap: core.command(54, '_L'),
  /** format, drawable, x, y, width, height, planes */
  GetImage: core.query(73, 'BLSSSSL', { pixels: rest(32) }),
  QueryExtension: core.query(98, '_S__*', { present: u8(8), major: u8(9), firstEvent: u8(10) }),
  GetPointerMapping: core.query(117, '_', { buttons: (bytes) => bytes.subarray(32, 32 + u8(1)(bytes)) }),

  DestroyNotify: core.event(17, { window: u32(8) }),
  UnmapNotify: core.event(18, { window: u32(8) }),
  MapNotify: core.event(19, { window: u32(8) }),
  ReparentNotify: core.event(21, { window: u32(8) }),
  ConfigureNotify: core.event(22, { window: u32(8) }),
  GravityNotify: core.event(24, { window: u32(8) }),
  CirculateNotify: core.event(26, { window: u32(8) }),
  PropertyNotify: core.event(28, { window: u32(4), property: u32(8), time: u32(12), deleted: u8(16) }),
  SelectionClear: core.event(29, {}),
  SelectionRequest: core.event(30, {
    time: u32(4),
    requestor: u32(12),
    selection: u32(16),
    target: u32(20),
    property: u32(24),
  }),
  SelectionNotify: core.event(31, { requestor: u32(8), property: u32(20) }),
  ClientMessage: core.event(33, { data: words(12) }),
};

const shm = protocol('MIT-SHM');
export const Shm = {
  Detach: shm.command(2, 'L'),
  /** drawable, x, y, width, height, planes, format, segment, offset */
  GetImage: shm.query(4, 'LSSSSLB___LL', {}),
  AttachFd: shm.command(6, 'L____'),
};

const damage = protocol('DAMAGE');
export const Damage = {
  QueryVersion: damage.query(0, 'LL', {}),
  /** id, drawable, level */
  Create: damage.command(1, 'LLB'),
  Destroy: damage.command(2, 'L'),
  /** id, repair, the region that receives what was damaged */
  Subtract: damage.command(3, 'LLL'),
  Notify: damage.event(0, { damage: u32(8) }),
};

const fixes = protocol('XFIXES');
export const Fixes = {
  QueryVersion: fixes.query(0, 'LL', {}),
  CreateRegion: fixes.command(5, 'L'),
  DestroyRegion: fixes.command(10, 'L'),
  FetchRegion: fixes.query(19, 'L', { rects: rects(32) }),
};

const composite = protocol('Composite');
export const Composite = {
  QueryVersion: composite.query(0, 'LL', {}),
  /** These four take the automatic mode, which is zero: the server goes on painting the screen. */
  RedirectWindow: composite.command(1, 'L____'),
  RedirectSubwindows: composite.command(2, 'L____'),
  UnredirectWindow: composite.command(3, 'L____'),
  UnredirectSubwindows: composite.command(4, 'L____'),
  NameWindowPixmap: composite.command(6, 'LL'),
};

const shape = protocol('SHAPE');
export const Shape = {
  GetRectangles: shape.query(8, 'LB', { rects: rects(32) }),
};

const randr = protocol('RANDR');
export const RandR = {
  QueryVersion: randr.query(0, 'LL', {}),
  SelectInput: randr.command(4, 'LS'),
  ScreenChangeNotify: randr.event(0, {}),
  GetMonitors: randr.query(42, 'LB', { count: u32(12), monitors: rest(32) }),
};
export const MONITOR = { name: u32(0), primary: u8(4), bounds: rect(8) };
export const monitorSize = (bytes: Buffer): number => 24 + 4 * u16(6)(bytes);

const resource = protocol('X-Resource');
export const Resource = {
  /** count, any id of the client, what to tell */
  QueryClientIds: resource.query(4, 'LLL', { pid: (bytes) => (u32(8)(bytes) > 0 ? u32(44)(bytes) : 0) }),
};

const test = protocol('XTEST');
export const Test = {
  /** event type, keycode or button, root, x, y */
  FakeInput: test.command(2, 'BB______L________SS________'),
};
export const FAKE = { keyDown: 2, keyUp: 3, buttonDown: 4, buttonUp: 5, motion: 6 } as const;

const input = protocol('XInputExtension');
export const Input = {
  /** window, masks, device, words in the mask, mask */
  SelectEvents: input.command(46, 'LS__SSL'),
  QueryVersion: input.query(47, 'SS', {}),
  QueryDevice: input.query(48, 'S', { count: u16(8), devices: rest(32) }),
  /** Every XInput 2 event comes as the core protocol's generic event. */
  Event: core.event(35, { type: u16(8) }),
};
export const DEVICE = {
  id: u16(0),
  use: u16(2),
  master: u16(4),
  name: (bytes: Buffer): string => bytes.toString('utf8', 12, 12 + u16(8)(bytes)),
};
export function deviceSize(bytes: Buffer): number {
  let size = 12 + padded(u16(8)(bytes));
  for (let classes = u16(6)(bytes); classes > 0; classes--) size += 4 * u16(size + 2)(bytes);
  return size;
}

const xkb = protocol('XKEYBOARD');
export const Xkb = {
  UseExtension: xkb.query(0, 'SS', {}),
  GetState: xkb.query(4, 'S', { lockedModifiers: u8(11), group: u8(12) }),
  /** device, the locks to change, their new state */
  LatchLockState: xkb.command(5, 'SBB________'),
  /** device, the parts wanted */
  GetMap: xkb.query(8, 'SS____________________', {
    device: u8(1),
    firstKeycode: u8(10),
    lastKeycode: u8(11),
    types: u8(15),
    keys: u8(20),
    modifierKeys: u8(33),
    parts: rest(40),
  }),
  /** device, the parts given, first and last keycode of the keyboard, first key given, keys, keysyms, records */
  SetMap: xkb.command(9, 'SS__BB__BBS__________________*'),
};
export const KEY_TYPE = { modifiers: u8(0), entries: u8(5), map: rest(8) };
export const keyTypeSize = (bytes: Buffer): number => 8 + u8(5)(bytes) * (u8(6)(bytes) ? 12 : 8);
export const KEY_TYPE_ENTRY = { active: u8(0), modifiers: u8(1), level: u8(2) };
export const keyTypeEntrySize = (): number => 8;
export const KEY = { types: rest(0), groupInfo: u8(4), width: u8(5), keysyms: words(8) };
/** A type for each of four groups, groups, levels, keysyms in all, keysyms */
export const KEY_LAYOUT = 'B___BBS*';
export const keySize = (bytes: Buffer): number => 8 + 4 * u16(6)(bytes);
