// The verdict, as a pure function of what was seen before and after an act.
import { enclose, intersect, type Rect } from '../../../native/contract/geometry.js';
import { describeRect } from '../../perception/describe.js';
import type { DeskWindow, Element } from '../../perception/element.js';
import type { Look } from '../../perception/screen-model.js';
import type { Rewrite } from '../../perception/tickers.js';
import { judgeElements, judgeWindows, meaningful, strongest, type Evidence } from './evidence.js';
import type { Proof, Sent, Settled } from './outcome.js';

export interface Seen {
  /** The window that was acted in. `after` is undefined once it has closed. */
  before?: Look;
  after?: Look;
  windowsBefore: readonly DeskWindow[];
  windows: readonly DeskWindow[];
  target?: Element;
  /** Whether the state that a proof asks for holds in `after`. */
  holds?: boolean;
  /** Places whose text was seen to go on changing by itself. */
  ticking: readonly Rect[];
  /** Whether a text that might have been one of those changed once, and then rested. */
  rested?: boolean;
  /** Whether texts were seen to travel. Rows that an app draws anew as they scroll would pass for counters. */
  travelled?: boolean;
}

export interface Weighed {
  evidence: Evidence;
  /** Whether only the window's own elements changed. */
  inPlace: boolean;
  /** The rewritten texts that are evidence only if they then rest. */
  doubts: Rewrite[];
}

const ANY_CHANGE: Proof = { by: 'change' };
/** Their pixels are content, where another target's may be only a highlight. */
const SURFACES = ['canvas', 'terminal', 'document', 'table', 'edit'];

/** Why no effect need show, if so. */
export const excuseOf = (proof: Proof = ANY_CHANGE): string | undefined =>
  proof.by === 'nothing' ? proof.why : proof.by === 'change' ? proof.silent : undefined;

export function weigh(seen: Seen, proof: Proof = ANY_CHANGE): Weighed {
  const { before, after } = seen;
  const fromWindows = judgeWindows(seen.windowsBefore, seen.windows, before?.window);
  const weighed = (evidence: Evidence, doubts: Rewrite[] = []): Weighed => ({
    evidence,
    doubts,
    inPlace: fromWindows === 'none',
  });
  if (proof.by === 'itself') return weighed('strong');
  if (!before || !after) return weighed(fromWindows);
  if (proof.by === 'change' && proof.counts === 'movement' && seen.travelled) return weighed('strong');
  if (proof.by !== 'change') return weighed(proof.by === 'state' && seen.holds ? 'strong' : 'none');
  const { evidence, doubts } = judgeElements(before, after, proof.counts, seen.target, seen.ticking);
  return weighed(strongest(fromWindows, seen.rested && doubts.length > 0 ? 'strong' : evidence), doubts);
}

/** `drawn` is where the screen's pixels have changed since the act. */
export function judge(
  { proof, advice }: Pick<Sent, 'proof' | 'advice'>,
  seen: Seen,
  drawn: readonly Rect[],
  watchedMs: number,
): Pick<Settled, 'verdict' | 'note'> {
  const { evidence } = weigh(seen, proof);
  if (evidence === 'strong' || evidence === 'weak') return { verdict: 'confirmed' };
  const excuse = excuseOf(proof) ?? (evidence === 'doubtful' ? 'what changed may change by itself' : undefined);
  if (excuse) return { verdict: 'unverified', note: excuse };

  const { after, target } = seen;
  const highlight = target && !SURFACES.includes(target.role) ? [target.bounds] : [];
  const tooltips = seen.windows.filter(({ kind }) => kind === 'tooltip').map(({ frame }) => frame);
  const telling = after
    ? drawn
        .flatMap((rect) => intersect(rect, after.window.bounds) ?? [])
        .filter(meaningful(after, [...highlight, ...tooltips, ...seen.ticking]))
    : [];
  if (telling.length > 0)
    return { verdict: 'unverified', note: `only pixels changed, at ${describeRect(enclose(telling))}` };
  return {
    verdict: 'no change',
    note: [`watched ${Math.round(watchedMs / 10) * 10} ms`, advice].filter(Boolean).join('; '),
  };
}
