import { overlaps } from '../../contract/geometry.js';
import { HD, PBM, SB, SLIDER, TB, TC, TV } from '../api/controls.tables.js';
import { RECT, WM } from '../api/windows.tables.js';
import { parseNumber } from '../branch.js';
import { parentOf, styleOf, windowRect, type Hwnd } from '../hwnd.js';
import { post, send, sendForHandle } from '../messages.js';
import { withAppMemory, type AppMemory } from './app-memory.js';
import { indices, makeLong, MAX_ITEMS, withoutAccessKey, type Item, type Part } from './part.js';

const [TEXT_ONLY, REDRAW, LOW_LIMIT, HIGH_LIMIT] = [1, 1, 1, 0];

/** Reads each item that the count message says there is. `read` leaves one out by giving nothing. */
async function readItems(
  hwnd: Hwnd,
  countMessage: number,
  read: (memory: AppMemory, index: number) => Promise<Item | undefined>,
): Promise<Item[]> {
  const count = await send(hwnd, countMessage);
  return withAppMemory(hwnd, async (memory) => {
    const items: Item[] = [];
    for (const index of indices(count)) {
      const item = await read(memory, index);
      if (item) items.push(item);
    }
    return items;
  });
}

export async function readTabs(hwnd: Hwnd): Promise<Part> {
  const current = await send(hwnd, TC.M_GETCURSEL);
  const items = await readItems(hwnd, TC.M_GETITEMCOUNT, async (memory, index) => {
    const item = memory.layouts.tab.create({ mask: TC.IF_TEXT, ...memory.textFields });
    await memory.exchange(TC.M_GETITEMW, index, item);
    const name = withoutAccessKey(memory.textAt(memory.layouts.tab.read(item).pszText));
    const bounds = await memory.bounds(TC.M_GETITEMRECT, index);
    // TCM_SETCURSEL would not tell the dialog, which then keeps the old page.
    const does = styleOf(hwnd) & TC.S_BUTTONS ? {} : { select: () => post(hwnd, TC.M_SETCURFOCUS, index) };
    const states = { selected: index === current };
    return bounds && { key: `${index} ${name}`, role: 'tab', name, bounds, states, does };
  });
  return { role: 'tablist', items };
}

export async function readHeader(hwnd: Hwnd): Promise<Part> {
  const items = await readItems(hwnd, HD.M_GETITEMCOUNT, async (memory, index) => {
    const item = memory.layouts.header.create({ mask: HD.I_TEXT, ...memory.textFields });
    await memory.exchange(HD.M_GETITEMW, index, item);
    const name = memory.textAt(memory.layouts.header.read(item).pszText);
    const bounds = await memory.bounds(HD.M_GETITEMRECT, index);
    return bounds && { key: `${index} ${name}`, role: 'header', name, bounds };
  });
  return { role: 'group', items };
}

export async function readToolbar(hwnd: Hwnd): Promise<Part> {
  const items = await readItems(hwnd, TB._BUTTONCOUNT, async (memory, index) => {
    const button = memory.layouts.toolButton.create();
    await memory.exchange(TB._GETBUTTON, index, button);
    const { idCommand, fsState, fsStyle } = memory.layouts.toolButton.read(button);
    if (fsStyle & TB.STYLE_SEP || fsState & TB.STATE_HIDDEN) return undefined;
    const name = withoutAccessKey(await memory.fetchText(TB._GETBUTTONTEXTW, idCommand));
    const bounds = await memory.bounds(TB._GETITEMRECT, index);
    const states = { disabled: !(fsState & TB.STATE_ENABLED), checked: fsState & TB.STATE_CHECKED };
    return bounds && { key: `${index} ${idCommand}`, role: 'button', name, bounds, states };
  });
  return { role: 'toolbar', items };
}

export async function readStatusBar(hwnd: Hwnd): Promise<Part> {
  const items = await readItems(hwnd, SB._GETPARTS, async (memory, index) => {
    if (((await send(hwnd, SB._GETTEXTLENGTHW, index)) >>> 16) & SB.T_OWNERDRAW) return undefined;
    const name = (await memory.fetchText(SB._GETTEXTW, index)).trim();
    const bounds = await memory.bounds(SB._GETRECT, index);
    return bounds && { key: String(index), role: 'text', name, bounds };
  });
  return { role: 'statusbar', items };
}

async function readTreeItem(hwnd: Hwnd, memory: AppMemory, hItem: number): Promise<Item | undefined> {
  // TVM_GETITEMRECT reads the item's handle from the buffer to which it writes the rectangle.
  const rect = RECT.create();
  rect.writeBigInt64LE(BigInt(hItem));
  const bounds = await memory.bounds(TV.M_GETITEMRECT, TEXT_ONLY, rect);
  const mask = TV.IF_TEXT | TV.IF_STATE | TV.IF_CHILDREN;
  const stateMask = TV.IS_SELECTED | TV.IS_EXPANDED;
  const item = memory.layouts.treeItem.create({ mask, hItem, stateMask, ...memory.textFields });
  if (!bounds || !(await memory.exchange(TV.M_GETITEMW, 0, item))) return undefined;
  const { pszText, state, cChildren } = memory.layouts.treeItem.read(item);
  const name = memory.textAt(pszText);
  const expanded = (state & TV.IS_EXPANDED) !== 0;
  // Sent, not posted: the handle is a pointer, and must not wait in a queue while the item is deleted.
  const unfold = (how: number) => () => send(hwnd, TV.M_EXPAND, how, hItem);
  return {
    key: `${hItem} ${name}`,
    role: 'treeitem',
    name,
    bounds,
    states: { selected: state & TV.IS_SELECTED, expanded: cChildren && expanded, collapsed: cChildren && !expanded },
    does: {
      select: () => send(hwnd, TV.M_SELECTITEM, TV.GN_CARET, hItem),
      ...(cChildren !== 0 && { expand: unfold(TV.E_EXPAND), collapse: unfold(TV.E_COLLAPSE) }),
    },
  };
}

export function readTreeView(hwnd: Hwnd): Promise<Part> {
  return withAppMemory(hwnd, async (memory) => {
    const [view, items] = [windowRect(hwnd), [] as Item[]];
    let hItem = await sendForHandle(hwnd, TV.M_GETNEXTITEM, TV.GN_FIRSTVISIBLE);
    while (hItem !== 0 && items.length < MAX_ITEMS) {
      const item = await readTreeItem(hwnd, memory, hItem);
      if (!item || !overlaps({ ...item.bounds, x: view.x }, view)) break;
      items.push(item);
      hItem = await sendForHandle(hwnd, TV.M_GETNEXTITEM, TV.GN_NEXTVISIBLE, hItem);
    }
    return { role: 'tree', items };
  });
}

export async function readSlider(hwnd: Hwnd): Promise<Part> {
  const range = { min: await send(hwnd, SLIDER.M_GETRANGEMIN), max: await send(hwnd, SLIDER.M_GETRANGEMAX) };
  const set_value = async (value?: string): Promise<void> => {
    const position = Math.round(parseNumber(value, range));
    await send(hwnd, SLIDER.M_SETPOS, REDRAW, position);
    const message = styleOf(hwnd) & SLIDER.S_VERT ? WM.VSCROLL : WM.HSCROLL;
    for (const code of [SLIDER._THUMBTRACK, SLIDER._THUMBPOSITION, SLIDER._ENDTRACK]) {
      post(parentOf(hwnd), message, makeLong(code, position), hwnd);
    }
  };
  return { role: 'slider', value: String(await send(hwnd, SLIDER.M_GETPOS)), range, does: { set_value } };
}

export async function readProgressBar(hwnd: Hwnd): Promise<Part> {
  const range = { min: await send(hwnd, PBM.GETRANGE, LOW_LIMIT), max: await send(hwnd, PBM.GETRANGE, HIGH_LIMIT) };
  return { role: 'progressbar', value: String(await send(hwnd, PBM.GETPOS)), range };
}
