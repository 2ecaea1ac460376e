import type { AccessibleNode, CellRange, NodeAction, Role, Span } from '../../contract/accessibility.js';
import { translate, type Rect } from '../../contract/geometry.js';
import { RECT, user32, WM } from '../api/windows.tables.js';
import type { StateFlags } from '../branch.js';
import { fromWide } from '../ffi/memory.js';
import { clientOrigin, isMirrored, parentOf, toRect, type Hwnd } from '../hwnd.js';
import { post, send } from '../messages.js';
import { stretchOf } from '../monitors.js';

/** A control, or an item of one, as it is this instant. */
export interface Part extends Pick<AccessibleNode, 'range' | 'table'> {
  role: Role;
  name?: string;
  value?: string;
  states?: StateFlags;
  does?: Partial<Record<NodeAction, (value: string | undefined) => unknown>>;
  /** In `value`, with one unit for each line's end. */
  selection?: { read(): Promise<Span>; set(span: Span): Promise<void> };
  cells?: (range: CellRange) => Promise<string[][]>;
  items?: Item[];
}

export interface Item extends Part {
  /** Tells it from the control's other items, present and future. */
  key: string;
  bounds: Rect;
}

/** More than any screen shows of one control. */
export const MAX_ITEMS = 300;

export const indices = (count: number, most: number = MAX_ITEMS): number[] => [
  ...Array(Math.max(0, Math.min(count, most))).keys(),
];

/** `&` marks an access key, which East Asian menus put in brackets; after a tab comes the shortcut. */
export function withoutAccessKey(label: string): string {
  return label.replace(/\t.*|\(&\w\)/gs, '').replace(/&(.)/gs, '$1');
}

/** Asks the control, where `captionOf` would give what it held when it was made. */
export async function controlText(hwnd: Hwnd): Promise<string> {
  const length = await send(hwnd, WM.GETTEXTLENGTH);
  if (length <= 0) return '';
  const text = Buffer.alloc((length + 1) * 2);
  await send(hwnd, WM.GETTEXT, length + 1, text);
  return fromWide(text);
}

/** A control answers in its client coordinates, before any stretching by Windows. */
export function onScreen(hwnd: Hwnd, bytes: Buffer): Rect {
  const stretch = stretchOf(hwnd);
  const { x, y, width, height } = toRect(RECT.read(bytes));
  const [left = 0, top = 0, across = 0, down = 0] = [x, y, width, height].map((edge) => Math.round(edge * stretch));
  const origin = clientOrigin(hwnd);
  const inClient = { x: isMirrored(hwnd) ? -left - across : left, y: top, width: across, height: down };
  return translate(inClient, origin.x, origin.y);
}

export const makeLong = (low: number, high: number): number => ((high << 16) | (low & 0xffff)) >>> 0;

/** A control tells its parent only of what a person did. Posted, since the parent may open a dialog. */
export function notifyParent(hwnd: Hwnd, code: number): void {
  post(parentOf(hwnd), WM.COMMAND, makeLong(user32.GetDlgCtrlID(hwnd), code), hwnd);
}
