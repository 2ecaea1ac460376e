// A text that is edited in one place: the whole of it is read, and a span of it is selected.
import type { Passage, Span } from '../../../native/contract/accessibility.js';
import type { Actor } from '../../action/course/actor.js';
import type { Entry } from '../../action/keyboard/entry.js';
import { focusedIn } from '../../action/keyboard/focus.js';
import { PROVEN, unprovable, type Proof } from '../../action/verdict/outcome.js';
import { ToolError, unless } from '../../core/errors.js';
import { describe } from '../../perception/describe.js';
import type { Element } from '../../perception/element.js';
import { Family } from '../../perception/family.js';
import { put, type Edit, type Method } from './edit.js';
import { extendSelection } from './extend.js';
import { FieldText, mismatch } from './field-text.js';
import { spliced, type Splice } from './splice.js';
import { isSameText, isSpliced, withoutMarkers } from './text-match.js';

export interface LongText {
  readonly text: string;
  /** False when the app is not seen to have selected exactly that. */
  select(span: Span): Promise<boolean>;
  /** Puts the text in place of its span, which is selected, and checks the whole. */
  replace(edit: Edit, splice: Splice, method: Method, did: string): Promise<Proof>;
}

const MOVE_MS = 1000;
const FOCUS_MS = 1500;
const KEYS_MS = 10_000;
/** A first key that sets off no correction. */
const UNCORRECTED = /^[\p{L}\p{N}\p{Sc}(]/u;

/** One whose app gives its text and its selection through accessibility. */
export class AccessibleText implements LongText {
  private readonly field: FieldText;

  constructor(
    private readonly actor: Actor,
    private readonly entry: Entry,
    private readonly element: Element,
    private readonly former: Passage,
  ) {
    this.field = new FieldText(actor, entry);
  }

  get text(): string {
    return this.former.text;
  }

  async select(span: Span): Promise<boolean> {
    const { field, entry } = this;
    if (this.former.scope !== 'part') field.confine(this.element, span);
    const isBegun = ({ start, end }: Span): boolean =>
      start === span.start && end <= span.end && (end === span.end || this.element.role === 'document');
    const begun = (await field.select(span, isBegun))?.selection;
    if (!begun) return false;
    await this.followCaret();
    const press: Entry['strike'] = (keys, times) => this.settled(entry.strike(keys, times));
    const readEnd = async (): Promise<number | undefined> => {
      const reached = (await field.read())?.selection;
      // A selection that went beyond what was read again seems to end there.
      if (reached && reached.end > span.end) field.confine(this.element, { ...span, end: reached.end });
      return reached?.start === span.start ? reached.end : undefined;
    };
    let end: number | undefined = begun.end;
    // On Wayland an app may answer before it has come to the keys.
    const measure = async (): Promise<number | undefined> => {
      const before = end;
      await this.actor.deadline.poll(MOVE_MS, async () => end === (end = await readEnd()) && end !== before);
      await this.followCaret();
      return end;
    };
    return extendSelection({ press, measure }, this.text, begun.end, span.end);
  }

  async replace(edit: Edit, splice: Splice, method: Method, did: string): Promise<Proof> {
    const { field, former, entry } = this;
    const wanted = spliced(former.text, splice);
    const mayRenumber =
      this.element.role === 'document' && (splice.text + this.text.slice(splice.start, splice.end)).includes('\n');
    const isRight = (now: Passage): boolean => {
      if (isSpliced(now, former, splice, splice.text)) return true;
      return mayRenumber && now.text !== former.text && isSameText(withoutMarkers(now.text), withoutMarkers(wanted));
    };
    field.expect(former, splice.text);
    entry.followsFocus ||= this.element.role === 'document';
    // What is pasted takes the formatting of the text before it, and what is typed that of the text it replaces.
    const keepsFormat = this.element.role === 'document' && splice.start < splice.end && method === 'paste';
    const [first = ''] = (keepsFormat && UNCORRECTED.exec(splice.text)) || [];
    const rest = splice.text.slice(first.length);
    if (first) await this.settled(entry.keys(first));
    if (rest || !first) await put({ ...edit, text: rest }, method, field.probe(isRight));
    const now = await field.readBack(isRight);
    if (!now) return unprovable('the text could not be read again');
    if (!isRight(now)) throw mismatch(did, entry, now.text, wanted);
    return PROVEN;
  }

  private async settled(keys: Promise<void>): Promise<void> {
    await keys;
    // The answer comes once the app has taken every key.
    await this.actor.display.responds(this.entry.window.handle, KEYS_MS);
    await this.followCaret();
  }

  /** A word processor gives the focus to the paragraph that has the caret. */
  private async followCaret(): Promise<void> {
    const { actor, entry, element } = this;
    if (element.role !== 'document') return;
    const look = await actor.deadline.poll(FOCUS_MS, async () => {
      const now = await unless(entry.lookAgain(), 'app_hung');
      const focused = now && focusedIn(now);
      const chain = focused ? [focused, ...new Family(now.elements).ancestors(focused)] : [];
      return chain.some(({ mark }) => mark === element.mark) && now;
    });
    if (!look) throw new ToolError('focus_lost', `${describe(element)} did not take the focus, so nothing was typed.`);
    entry.follow(look);
  }
}
