import type { Span } from '../../contract/accessibility.js';
import { EM } from '../api/controls.tables.js';
import { withNewlines } from '../branch.js';
import { classOf, type Hwnd } from '../hwnd.js';
import { send } from '../messages.js';
import { checkSpan, toPassageOffset, toRawOffset } from '../offsets.js';

/** A control takes this for its end, which hidden text can put beyond the length of the text that it gives. */
const PAST_THE_END = 2 ** 31 - 2;

/** The text as the control counts it. From version 2, a rich edit counts a line's end as one character. */
const counted = (hwnd: Hwnd, raw: string): string => (/richedit\w/i.test(classOf(hwnd)) ? withNewlines(raw) : raw);

/** `raw` is the control's text. A rich edit's selection may take in a last paragraph mark, which is not in it. */
export async function editSelection(hwnd: Hwnd, raw: string): Promise<Span> {
  const [start, end] = [Buffer.alloc(4), Buffer.alloc(4)];
  await send(hwnd, EM.GETSEL, start, end);
  const text = counted(hwnd, raw);
  return { start: toPassageOffset(text, start.readUInt32LE()), end: toPassageOffset(text, end.readUInt32LE()) };
}

export async function selectInEdit(hwnd: Hwnd, raw: string, span: Span): Promise<void> {
  const [passage, text] = [withNewlines(raw), counted(hwnd, raw)];
  checkSpan(span, passage);
  const position = (offset: number): number =>
    offset > 0 && offset === passage.length ? PAST_THE_END : toRawOffset(text, offset);
  await send(hwnd, EM.SETSEL, position(span.start), position(span.end));
  await send(hwnd, EM.SCROLLCARET);
}
