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
  /** Whether that is only what is in view, so that its lines have no numbers. */
  readonly isExcerpt?: boolean;
  /** False when the app is not seen to have selected exactly that. */
  select(span: Span): Promise<boolean>;
  /** Puts the text in place of its span, which is selected, and checks the whole. */
  replace(edit: Edit, splice: Splice, method: Method, did: string): Promise<Proof>;
}

export type Reading = Pick<Passage, 'text' | 'selection'>;

const MOVE_MS = 1000;
const FOCUS_MS = 1500;
const KEYS_MS = 10_000;
/** A first key that sets off no correction. */
const UNCORRECTED = /^[\p{L}\p{N}\p{Sc}(]/u;

/** One whose app gives its text and its selection through accessibility. */
export class AccessibleText implements LongText {
  readonly isExcerpt: boolean = false;
  private readonly field: FieldText;

  constructor(
    protected readonly actor: Actor,
    protected readonly entry: Entry,
    protected readonly element: Element,
    protected former: Passage,
  ) {
    this.field = new FieldText(actor, entry);
  }

  get text(): string {
    return this.former.text;
  }

  async select(span: Span): Promise<boolean> {
    const { field, entry, element, isExcerpt } = this;
    if (this.former.scope !== 'part') field.confine({ element, span, isExcerpt });
    const isBegun = (selection: Span, text: string): boolean => {
      const end = this.endOfSelection({ text, selection }, span.start) ?? Infinity;
      return end === span.end || (end < span.end && element.role === 'document');
    };
    const taken = await field.select(span, isBegun);
    if (!taken) return false;
    const begun = this.endOfSelection(taken, span.start)!;
    await this.followCaret();
    const press: Entry['strike'] = (keys, times) => this.settled(entry.strike(keys, times));
    const readEnd = async (): Promise<number | undefined> => {
      const now = await field.read();
      const reached = now && this.endOfSelection(now, span.start);
      // A selection that went beyond what was read again seems to end there.
      if (reached && reached > span.end) field.confine({ element, span: { ...span, end: reached }, isExcerpt });
      return reached;
    };
    let end: number | undefined = begun;
    // On Wayland an app may answer before it has come to the keys.
    const measure = async (): Promise<number | undefined> => {
      const before = end;
      await this.actor.deadline.poll(MOVE_MS, async () => end === (end = await readEnd()) && end !== before);
      await this.followCaret();
      return end;
    };
    if (await extendSelection({ press, measure }, this.text, begun, span.end)) return true;
    // What is typed next would replace whatever has been selected on the way.
    await entry.strike(['left']);
    return false;
  }

  async replace(edit: Edit, splice: Splice, method: Method, did: string): Promise<Proof> {
    const { field, former, entry } = this;
    const isRight = (now: Passage): boolean => this.isEdited(now, splice);
    field.expect(former, splice.text);
    entry.followsFocus ||= this.element.role === 'document';
    // What is pasted takes the formatting of the text before it, and what is typed that of the text it replaces.
    const keepsFormat = this.element.role === 'document' && splice.start < splice.end && method === 'paste';
    const [first = ''] = (keepsFormat && UNCORRECTED.exec(splice.text)) || [];
    const rest = splice.text.slice(first.length);
    if (first) await this.settled(entry.keys(first));
    if (rest || !first) await put({ ...edit, text: rest }, method, field.probe(isRight));
    const now = await field.readBack(isRight);
    return now && isRight(now) ? PROVEN : this.judge(now, splice, did);
  }

  /** Where a reading's selection ends in `text`, if it begins at `start`. */
  protected endOfSelection({ selection }: Reading, start: number): number | undefined {
    return selection?.start === start ? selection.end : undefined;
  }

  protected isEdited(now: Passage, splice: Splice): boolean {
    if (isSpliced(now, this.former, splice, splice.text)) return true;
    const mayRenumber =
      this.element.role === 'document' && (splice.text + this.text.slice(splice.start, splice.end)).includes('\n');
    if (!mayRenumber || now.text === this.text) return false;
    return isSameText(withoutMarkers(now.text), withoutMarkers(spliced(this.text, splice)));
  }

  /** For an edit that the last reading does not bear out. */
  protected async judge(now: Passage | undefined, splice: Splice, did: string): Promise<Proof> {
    if (!now) return unprovable('the text could not be read again');
    throw mismatch(did, this.entry, now.text, spliced(this.text, splice));
  }

  private async settled(keys: Promise<void>): Promise<void> {
    await keys;
    // The answer comes once the app has taken every key.
    await this.actor.display.responds(this.entry.window.handle, KEYS_MS);
    await this.followCaret();
  }

  /** A word processor gives the focus to the paragraph that has the caret. */
  protected async followCaret(): Promise<void> {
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
