import type { Told } from '../action/course/attention.js';
import type { Sight } from '../action/target/sight.js';
import { unless } from '../core/errors.js';
import { deltaLines, type DeltaLineOptions } from '../perception/delta-lines.js';
import { diff } from '../perception/delta.js';
import type { Look } from '../perception/screen-model.js';

/** A longer text is not fetched for the sake of one line. */
const LONGEST_FETCHED = 1_000_000;
const BEFORE_CARET = 120;
const AFTER_CARET = 40;

/** The lines of a delta from what a client was told. */
export async function changesSince(
  sight: Sight,
  { elements, unfolded }: Told,
  look: Look,
  options: Pick<DeltaLineOptions, 'boxes' | 'target'>,
): Promise<string[]> {
  const excerpts = new Map<number, string>();
  // Only the start of a long text is held. An edit beyond that was made where the caret is.
  for (const { before, after } of diff(elements, look.elements).changed) {
    const { mark, key, role, value, valueLength = Infinity, states } = after;
    const isBeyond = value === before.value && valueLength !== before.valueLength && valueLength <= LONGEST_FETCHED;
    if (!isBeyond || role !== 'edit' || !states.includes('focused')) continue;
    const asked = sight.accessibility.passage({ window: look.window, id: key }, 0);
    const passage = await unless(asked, 'unsupported', 'stale', 'app_hung', 'invalid_argument');
    if (passage?.selection) excerpts.set(mark, lineAt(passage.text, passage.selection.end));
  }
  return deltaLines(elements, look.elements, { ...options, unfolded, excerpts });
}

/** At the start of a line, the one that has just been ended. */
function lineAt(text: string, caret: number): string {
  const before = /[^\n]*\n?$/.exec(text.slice(Math.max(0, caret - BEFORE_CARET), caret))![0];
  const after = /^[^\n]*/.exec(text.slice(caret, caret + AFTER_CARET))![0];
  return (before + after).toWellFormed();
}
