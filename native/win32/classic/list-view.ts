import { bottom, overlaps, type Rect } from '../../contract/geometry.js';
import { HD, LV } from '../api/controls.tables.js';
import { RECT } from '../api/windows.tables.js';
import { readCells } from '../branch.js';
import { styleOf, windowRect, type Hwnd } from '../hwnd.js';
import { send, sendForHandle } from '../messages.js';
import { withAppMemory, type AppMemory } from './app-memory.js';
import { indices, MAX_ITEMS, type Item, type Part } from './part.js';

const ALL_ITEMS = -1;
/** With icons or groups, a list does not say where its view begins, so each item is asked where it lies. */
const MAX_ASKED = 3000;

/** LVM_GETITEMTEXT would be shorter, but virtual lists do not support it. */
async function cellText(memory: AppMemory, iItem: number, iSubItem: number): Promise<string> {
  const { listItem } = memory.layouts;
  const item = listItem.create({ mask: LV.IF_TEXT, iItem, iSubItem, ...memory.textFields });
  return (await memory.exchange(LV.M_GETITEMW, 0, item)) ? memory.textAt(listItem.read(item).pszText) : '';
}

function select(hwnd: Hwnd, index: number): Promise<void> {
  return withAppMemory(hwnd, async (memory) => {
    const stateMask = LV.IS_SELECTED | LV.IS_FOCUSED;
    await memory.exchange(LV.M_SETITEMSTATE, ALL_ITEMS, memory.layouts.listItem.create({ state: 0, stateMask }));
    await memory.exchange(LV.M_SETITEMSTATE, index, memory.layouts.listItem.create({ state: stateMask, stateMask }));
  });
}

async function laterCells(memory: AppMemory, row: number, columns: number, view: Rect): Promise<Item[]> {
  const cells: Item[] = [];
  for (const column of indices(columns).slice(1)) {
    const bounds = await memory.bounds(LV.M_GETSUBITEMRECT, row, RECT.create({ top: column, left: LV.IR_LABEL }));
    if (!bounds || !overlaps(bounds, view)) continue;
    cells.push({ key: String(column), role: 'cell', name: await cellText(memory, row, column), bounds });
  }
  return cells;
}

/** A row is named by its first column, and lies where a click selects it. */
export async function readListView(hwnd: Hwnd): Promise<Part> {
  const report = (styleOf(hwnd) & LV.S_TYPEMASK) === LV.S_REPORT;
  const header = report ? await sendForHandle(hwnd, LV.M_GETHEADER) : 0;
  const size = {
    rows: await send(hwnd, LV.M_GETITEMCOUNT),
    columns: header ? await send(header, HD.M_GETITEMCOUNT) : 1,
  };
  const [top, view] = [await send(hwnd, LV.M_GETTOPINDEX), windowRect(hwnd)];
  const inOrder = report && !(await send(hwnd, LV.M_ISGROUPVIEWENABLED));
  const items: Item[] = [];
  await withAppMemory(hwnd, async (memory) => {
    for (const row of indices(size.rows - top, MAX_ASKED).map((offset) => top + offset)) {
      const bounds = await memory.bounds(LV.M_GETITEMRECT, row, RECT.create({ left: LV.IR_LABEL }));
      if (items.length === MAX_ITEMS || (inOrder && bounds && bounds.y >= bottom(view))) break;
      // A row's first column may be scrolled out of view, or have no width.
      if (!bounds || !overlaps(report ? { ...bounds, x: view.x, width: view.width } : bounds, view)) continue;
      const name = await cellText(memory, row, 0);
      items.push({
        key: `${row} ${name}`,
        role: 'listitem',
        name,
        bounds,
        states: { selected: await send(hwnd, LV.M_GETITEMSTATE, row, LV.IS_SELECTED) },
        does: { select: () => select(hwnd, row), scroll_into_view: () => send(hwnd, LV.M_ENSUREVISIBLE, row) },
        items: await laterCells(memory, row, size.columns, view),
      });
    }
  });
  return {
    role: report ? 'table' : 'list',
    ...(report && { table: size }),
    items,
    cells: (range) =>
      withAppMemory(hwnd, (memory) => readCells(range, size, (row, column) => cellText(memory, row, column))),
  };
}
