import { PASSAGE_LIMIT, type Span } from '../contract/accessibility.js';
import { DesktopError } from '../contract/errors.js';
import { withNewlines } from './branch.js';

// An app counts CR LF as two units, and a passage as one.

/** The passage's offset for one in the app's own text. */
export const toPassageOffset = (raw: string, offset: number): number => withNewlines(raw.slice(0, offset)).length;

/** The offset in the app's own text for one in the passage. */
export function toRawOffset(raw: string, offset: number): number {
  let position = offset;
  for (let at = raw.indexOf('\r\n'); at >= 0 && at < position; at = raw.indexOf('\r\n', at + 2)) position++;
  return position;
}

export function passageText(raw: string): string {
  const text = withNewlines(raw);
  if (text.length <= PASSAGE_LIMIT) return text;
  throw new DesktopError('invalid_argument', `That text has ${text.length} characters. The limit is ${PASSAGE_LIMIT}.`);
}

export function checkSpan({ start, end }: Span, text: string): void {
  if (start < 0 || start > end || end > text.length) throw new DesktopError('stale', 'That text has changed.');
}
