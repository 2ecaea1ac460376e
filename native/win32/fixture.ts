// The self-test's window, of classic controls, which UI Automation describes by itself.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { FIXTURE, labelFor, type FixtureState, type Report } from '../contract/fixture.js';
import { bottom, right, type Rect } from '../contract/geometry.js';
import { gdi32, user32, WIN, WM, WNDCLASSW } from './api/fixture.tables.js';
import { MOUSE, MSG, RAW, user32 as queue } from './api/input.tables.js';
import { RECT, user32 as windows, WS } from './api/windows.tables.js';
import { usePhysicalPixels } from './dpi.js';
import { callback } from './ffi/call.js';
import { addressOf, fromWide, wide } from './ffi/memory.js';
import { captionOf, toRect, type Hwnd } from './hwnd.js';
import { refusal } from './system-error.js';

const CLASS = 'SelfTestWindow';
const CORNER = { x: 120, y: 120 };
/** Between waits for messages, Node sends the reports. */
const WAIT_MS = 20;

const wordOf = (value: number, shift: bigint): number => Number(BigInt.asIntN(16, BigInt(value) >> shift));
const [low, high] = [(value: number): number => wordOf(value, 0n), (value: number): number => wordOf(value, 16n)];

const rectOf = (rect: Rect): Buffer =>
  RECT.create({ left: rect.x, top: rect.y, right: right(rect), bottom: bottom(rect) });

function create(className: string, text: string, style: number, place: Rect, parent: Hwnd): Hwnd {
  const { x, y, width, height } = place;
  const shown = style | WIN.WS_VISIBLE | (parent ? WIN.WS_CHILD : 0);
  const hwnd = windows.CreateWindowExW(0, className, text, shown, x, y, width, height, parent, 0, 0, null);
  if (!hwnd) throw refusal('create a window');
  return hwnd;
}

/** Resolves when the window has been closed. */
export async function showFixture(title: string, state: FixtureState, report: Report): Promise<void> {
  usePhysicalPixels();
  const { red, green, blue } = FIXTURE.colour;
  const brush = gdi32.CreateSolidBrush(red | (green << 8) | (blue << 16));
  const controls = { button: -1, label: -1, field: -1 };
  let isOpen = true;

  const procedure = callback(['word', 'word', 'u32', 'word', 'word'], (hwnd, message, wParam, lParam) => {
    const answer = user32.DefWindowProcW(hwnd, message, wParam, lParam);
    if (message === WM.ERASEBKGND) user32.FillRect(wParam, rectOf(FIXTURE.swatch), brush);
    else if (message === WM.SIZE) report({ shown: wParam !== WIN.SIZE_MINIMIZED });
    else if (message === WM.ACTIVATE) report({ focused: low(wParam) !== 0 });
    else if (message === WM.LBUTTONDOWN) report({ press: { x: low(lParam), y: high(lParam) } });
    else if (message === WM.MOUSEWHEEL) report({ wheel: state.wheel - high(wParam) / MOUSE.WHEEL_DELTA });
    else if (message === WM.DESTROY) isOpen = false;
    else if (message === WM.COMMAND && high(wParam) === WIN.EN_CHANGE) report({ text: captionOf(controls.field) });
    else if (message === WM.COMMAND && lParam === controls.button) {
      user32.SetWindowTextW(controls.label, labelFor(state.clicks + 1));
      report({ clicks: state.clicks + 1 });
    }
    return answer;
  });
  const name = wide(CLASS);
  // A system colour's brush is its number plus one.
  const looks = { hbrBackground: WIN.COLOR_BTNFACE + 1, lpszClassName: addressOf(name) };
  user32.RegisterClassW(WNDCLASSW.create({ lpfnWndProc: procedure.pointer, ...looks }));

  const outer = rectOf({ ...CORNER, ...FIXTURE.size });
  user32.AdjustWindowRect(outer, WIN.WS_OVERLAPPEDWINDOW, 0);
  const window = create(fromWide(name), title, WIN.WS_OVERLAPPEDWINDOW, toRect(RECT.read(outer)), 0);
  controls.field = create('Edit', '', WIN.WS_BORDER | WIN.ES_AUTOHSCROLL | WS.TABSTOP, FIXTURE.field, window);
  controls.button = create('Button', FIXTURE.caption, WS.TABSTOP, FIXTURE.button, window);
  controls.label = create('Static', labelFor(0), 0, FIXTURE.label, window);
  report({ shown: true });

  for (const message = MSG.create(); isOpen; await nextTurn()) {
    user32.MsgWaitForMultipleObjects(0, null, 0, WAIT_MS, WIN.QS_ALLINPUT);
    while (queue.PeekMessageW(message, 0, 0, 0, RAW.PM_REMOVE)) {
      user32.TranslateMessage(message);
      queue.DispatchMessageW(message);
    }
  }
}
