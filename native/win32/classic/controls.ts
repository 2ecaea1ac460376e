import { DesktopError } from '../../contract/errors.js';
import { enclose } from '../../contract/geometry.js';
import { user32 } from '../api/controls.tables.js';
import { WS } from '../api/windows.tables.js';
import { fromWide } from '../ffi/memory.js';
import { captionOf, classOf, rootOf, styleOf, type Hwnd } from '../hwnd.js';
import { DIALOG_CLASS } from '../window-kind.js';
import { readHeader, readProgressBar, readSlider, readStatusBar } from './common-controls.js';
import { readTabs, readToolbar, readTreeView } from './common-controls.js';
import { readListView } from './list-view.js';
import { menuBarItems, readPopupMenu } from './menus.js';
import type { Part } from './part.js';
import { readButton, readComboBox, readEdit, readLink, readListBox, readStatic } from './standard-controls.js';

const CLASS_CHARS = 256;

/** A control's own messages mean something else to any other window, so only a sure class is sent them. */
const READERS: [RegExp, (hwnd: Hwnd) => Promise<Part>][] = [
  [/^button$/i, readButton],
  [/^static$/i, readStatic],
  [/^(edit|richedit\w*)$/i, readEdit],
  [/^combobox(ex32)?$/i, readComboBox],
  [/^(listbox|combolbox)$/i, readListBox],
  [/^syslink$/i, readLink],
  [/^systabcontrol32$/i, readTabs],
  [/^syslistview32$/i, readListView],
  [/^sysheader32$/i, readHeader],
  [/^systreeview32$/i, readTreeView],
  [/^toolbarwindow32$/i, readToolbar],
  [/^msctls_statusbar32$/i, readStatusBar],
  [/^msctls_trackbar32$/i, readSlider],
  [/^msctls_progress32$/i, readProgressBar],
  [/^scrollbar$/i, async () => ({ role: 'scrollbar' })],
  [/^#32768$/, readPopupMenu],
];

/** WinForms puts the class that it builds on into its own name. For Delphi and Visual Basic, Windows knows it. */
function baseClasses(hwnd: Hwnd): string[] {
  const own = classOf(hwnd);
  const real = Buffer.alloc(CLASS_CHARS * 2);
  user32.RealGetWindowClassW(hwnd, real, CLASS_CHARS);
  return [/^WindowsForms\d+\.(\w+)\./.exec(own)?.[1] ?? own, fromWide(real)];
}

function readFrame(hwnd: Hwnd): Part {
  const items = menuBarItems(hwnd);
  const frame: Part = { role: classOf(hwnd) === DIALOG_CLASS ? 'dialog' : 'window', name: captionOf(hwnd), items: [] };
  if (items.length === 0) return frame;
  const bounds = enclose(items.map((one) => one.bounds));
  return { ...frame, items: [{ key: 'menu', role: 'menubar', bounds, items }] };
}

/** A window of an unknown class is not asked for its text, which might be a password. */
export async function readControl(hwnd: Hwnd): Promise<Part> {
  const classes = baseClasses(hwnd);
  const read = READERS.find(([pattern]) => classes.some((name) => pattern.test(name)))?.[1];
  // A dialog inside a window has a caption, which a property sheet's page lacks.
  const isFramed =
    rootOf(hwnd) === hwnd || (classes.includes(DIALOG_CLASS) && (styleOf(hwnd) & WS.CAPTION) === WS.CAPTION);
  if (!read) return isFramed ? readFrame(hwnd) : { role: 'group' };
  try {
    return await read(hwnd);
  } catch (error) {
    // A protected process does not open its memory.
    if (error instanceof DesktopError && ['denied', 'unsupported'].includes(error.code)) return { role: 'group' };
    throw error;
  }
}
