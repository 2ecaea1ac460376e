import type { Passage, Span } from '../../../native/contract/accessibility.js';
import type { Key } from '../../../native/contract/input.js';
import type { Entry } from '../../action/keyboard/entry.js';
import { focusedIn, tellsFocus } from '../../action/keyboard/focus.js';
import type { Sight } from '../../action/target/sight.js';
import { Busyness } from '../../action/verdict/busyness.js';
import { Disappointment, type Sent } from '../../action/verdict/outcome.js';
import { ToolError, unless } from '../../core/errors.js';
import { plural, quote } from '../../core/text.js';
import type { Element } from '../../perception/element.js';
import { CONTEXT, departure, withoutSelection } from './text-match.js';

/** How long a field may go without changing before what it holds is taken as final. */
const READ_BACK_MS = 1500;
const READ_BACK_BUSY_MS = 4000;
const READ_BACK_LIMIT_MS = 20_000;
const SELECT_MS = 300;
/** How long a value must stay right, which is the app's turn to complete or reformat it. */
const HOLD_MS = { document: 0, field: 120, suggesting: 350 };
const SHOWN = 200;
export const BY_CARET = 'Select, or place the caret, with click and press; then pass only window to type there.';

/** A text that is read whichever part of it has the focus. Only the span is expected to change. */
interface Confinement {
  element: Element;
  span: Span;
  isExcerpt: boolean;
}

/** Reads and selects the text of the field that an `Entry` types into. */
export class FieldText {
  /** How much of the document around a paragraph is read with it. */
  private reach = CONTEXT;
  private followsCaret = false;
  private confined: Confinement | undefined;

  constructor(
    private readonly sight: Sight,
    private readonly entry: Entry,
  ) {}

  /** Undefined where the text cannot be read. */
  async read(): Promise<Passage | undefined> {
    const { sight, entry, confined } = this;
    if (confined) {
      const whole = { window: entry.window, id: confined.element.key };
      const { accessibility } = sight;
      const reading = confined.isExcerpt
        ? accessibility.excerpt(whole)
        : accessibility.passage(whole, 0, confined.span);
      return unless(reading, 'unsupported', 'stale');
    }
    const element = this.followsCaret ? focusedIn(await entry.lookAgain()) : entry.element;
    if (!tellsFocus(element) || element.states.includes('password')) return undefined;
    const ref = { window: entry.window, id: element.key };
    return unless(sight.accessibility.passage(ref, this.reach), 'unsupported', 'stale');
  }

  confine(to: Confinement): void {
    this.confined = to;
  }

  /** Line breaks make more paragraphs of one, and leave the caret in the last. */
  expect(former: Passage, text: string): void {
    const { confined } = this;
    if (confined) confined.span = { ...confined.span, end: confined.span.end + text.length };
    this.reach = former.text.length + text.length + 4 * CONTEXT;
    this.followsCaret = former.scope === 'part' && text.includes('\n');
    this.entry.followsFocus ||= this.followsCaret;
  }

  /** Asks the app to select the span. Gives the passage once `took` holds for what it then says is selected. */
  async select(
    span: Span,
    took: (selection: Span, text: string) => boolean = (selection) => isSpan(selection, span),
  ): Promise<Passage | undefined> {
    const { sight, entry } = this;
    const asked = sight.accessibility.select(
      { window: entry.window, id: (this.confined?.element ?? entry.element!).key },
      span,
    );
    const isTaken = asked.then(() => true);
    if (!(await unless(isTaken, 'unsupported'))) return undefined;
    return sight.deadline.poll(SELECT_MS + entry.lagMs, async () => {
      const now = await this.read();
      return now?.selection && took(now.selection, now.text) && now;
    });
  }

  /** Selects with a chord. False when the app says that it has selected something else. */
  async selectBy(keys: readonly Key[], span: Span): Promise<boolean> {
    await this.entry.strike(keys);
    const passage = await this.sight.deadline.poll(READ_BACK_MS, async () => {
      const now = await this.read();
      return !now?.selection || isSpan(now.selection, span);
    });
    return passage !== undefined;
  }

  /** A probe for whether the text has arrived. */
  probe(isRight: (passage: Passage) => boolean): () => Promise<boolean> {
    return async () => {
      const now = await this.read();
      return now !== undefined && isRight(now);
    };
  }

  /** What the field holds once `isRight` has held for a while, or once it has stopped changing. */
  async readBack(isRight: (passage: Passage) => boolean): Promise<Passage | undefined> {
    const { sight, entry } = this;
    const busyness = new Busyness(sight, entry.window.pid);
    let passage: Passage | undefined;
    let changed = performance.now();
    // In a long text, what is selected is what has yet to be replaced.
    let declined = this.confined !== undefined;
    await sight.deadline.poll(READ_BACK_LIMIT_MS, async () => {
      const asked = performance.now();
      const now = await this.read();
      if (now?.text !== passage?.text) changed = asked;
      passage = now;
      const stillMs = asked - changed;
      if (!now && !this.followsCaret) return true;
      if (now && isRight(now)) return stillMs >= this.holdMs();
      const bare = now && !declined && withoutSelection(now);
      if (bare && isRight(bare)) {
        // The app has completed the text with a guess, which it leaves selected.
        declined = true;
        await entry.strike(['delete']);
        changed = performance.now();
        return false;
      }
      return stillMs > READ_BACK_BUSY_MS || !(await busyness.isBusy(stillMs, READ_BACK_MS));
    });
    return passage;
  }

  private holdMs(): number {
    const { role, states } = this.entry.element!;
    if (role === 'combobox' || states.includes('collapsed') || states.includes('expanded')) return HOLD_MS.suggesting;
    return states.includes('multiline') ? HOLD_MS.document : HOLD_MS.field;
  }
}

const isSpan = (a: Span, b: Span): boolean => a.start === b.start && a.end === b.end;

/** Says exactly what the app holds in place of the text that was wanted. */
export function mismatch(did: string, entry: Entry, held: string, wanted: string): Disappointment {
  const { from, text } = departure(held, wanted);
  const place = from > 0 ? `${plural(held.length, 'character')}, and from character ${from + 1} ` : '';
  return new Disappointment(
    { did, looks: [], target: entry.element },
    `it holds ${place}${quote(text, SHOWN)}. The app limits, formats or rejects this text. Nothing more was sent.`,
  );
}

export function unselectable(what: string, way = BY_CARET): ToolError {
  return new ToolError('unsupported', `${what} could not be selected exactly, so nothing was typed. ${way}`);
}

/** For a text that has changed nothing so far. */
export function awaited(did: string, arrived: () => Promise<boolean>, method: string): Sent {
  const advice = `if nothing follows, try method ${method === 'keys' ? 'paste' : 'keys'}`;
  return { did, proof: { by: 'state', holds: arrived }, advice };
}
