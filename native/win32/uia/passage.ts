import type { Passage, Span, TextScope } from '../../contract/accessibility.js';
import { CONTROL, ENDPOINT, IUIAutomationTextRange, IUIAutomationTextRangeArray } from '../api/uia.tables.js';
import { TEXT_UNIT } from '../api/uia.tables.js';
import { cannot, withNewlines } from '../branch.js';
import { adopt, take } from '../ffi/com.js';
import type { Own } from '../ffi/scope.js';
import { checkSpan, passageText, toPassageOffset, toRawOffset } from '../offsets.js';
import type { Element, UiaClient } from './client.js';
import { optional } from './failures.js';
import { patternOf, type Pattern } from './patterns.js';
import { Properties } from './properties.js';
import { isWeb, roleOf } from './roles.js';
import { textOf, wholeRange, type Range } from './text.js';

/** Where an element's text lies in a Text pattern. */
interface Extent {
  pattern: Pattern<'Text'>;
  range: Range;
  /** The range's text as the app gives it. */
  raw: string;
  text: string;
  /** The larger document's range, where the text is known to lie within it. */
  document?: Range;
}

const MAX_DEPTH = 32;
const { Start, End } = ENDPOINT;

function isEditor(properties: Properties): boolean {
  const type = properties.number('ControlType');
  const readOnly = properties.flag('ValueIsReadOnly');
  if (type !== CONTROL.Document && type !== CONTROL.Edit) return false;
  // Word's document has no Value pattern.
  return isWeb(properties) ? readOnly === false : readOnly !== true;
}

/** One element's text and selection, for one request. What it acquires goes to `own`. */
export class TextAccess {
  constructor(
    private readonly client: UiaClient,
    private readonly element: Element,
    private readonly properties: Properties,
    private readonly own: Own,
  ) {}

  async passage(reach: number, inBrowser: boolean): Promise<Passage> {
    const editor = await this.enclosingEditor();
    const extent = await this.extent(editor);
    const value = this.value();
    if (!extent && value === undefined) throw cannot("read that element's text");
    const text = extent?.text ?? passageText(value!);
    const scope = editor ? 'part' : this.ownScope(inBrowser);
    if (!extent) return { scope, text, before: '', after: '' };
    const selection = await optional(this.selection(extent, scope));
    const sides = await optional(this.sides(extent, reach));
    return { scope, text, before: '', after: '', ...sides, ...(selection && { selection }) };
  }

  async select(span: Span): Promise<void> {
    const extent = await this.extent(await this.enclosingEditor());
    if (!extent) throw cannot("select in that element's text");
    checkSpan(span, extent.text);
    const [first, last] = [await this.caretAt(extent, span.start), await this.caretAt(extent, span.end)];
    await first.callAsync('MoveEndpointByRange', End, last.pointer, End);
    await first.callAsync('Select');
  }

  /** A web document's value is its address. */
  private value(): string | undefined {
    const isPage = roleOf(this.properties) === 'document' && isWeb(this.properties);
    return isPage ? undefined : this.properties.text('ValueValue');
  }

  /** UI Automation has no property for a field of one line, so a browser's counts as one only if it says so. */
  private ownScope(inBrowser: boolean): TextScope {
    const { properties } = this;
    if (!inBrowser && !isWeb(properties)) return 'whole';
    const oneLine =
      ['combobox', 'spinbutton'].includes(roleOf(properties)) ||
      /(^|;)multiline=false/.test(properties.text('AriaProperties') ?? '');
    return oneLine ? 'whole' : 'unsure';
  }

  /** The outermost editable document that holds the element, within its page and its window. */
  private async enclosingEditor(): Promise<Element | undefined> {
    let [next, properties] = [this.element as Element | undefined, this.properties];
    let editor: Element | undefined;
    for (let depth = 0; next && depth < MAX_DEPTH; depth++) {
      // Select-all goes to a window, and stays in it.
      if (properties.number('NativeWindowHandle') || properties.number('ControlType') === CONTROL.Document) break;
      next = this.own(await this.client.parent(next));
      if (next && isEditor((properties = Properties.of(next)))) editor = next;
    }
    return editor;
  }

  private async extent(editor: Element | undefined): Promise<Extent | undefined> {
    const outer = editor && this.own(await patternOf(editor, 'Text'));
    const child = outer && (await optional(outer.getAsync('RangeFromChild', this.element.pointer)));
    const inner = child && this.own(adopt(IUIAutomationTextRange, child));
    const pattern = inner ? outer : this.own(await patternOf(this.element, 'Text'));
    const whole = pattern && (await wholeRange(pattern, this.own));
    const range = inner ?? whole;
    if (!pattern || !range) return undefined;
    const value = this.value();
    // An empty field's Text pattern may give its placeholder.
    const raw = value === '' && !editor ? '' : await textOf(range);
    const text = passageText(raw);
    // The mark that ends a rich text's last paragraph is no part of what can be typed over.
    const closed = value === undefined ? inner || raw.endsWith('\r') : text === `${withNewlines(value)}\n`;
    return { pattern, range, raw, text: closed ? text.replace(/\n$/, '') : text, document: inner && whole };
  }

  private async copy(range: Range): Promise<Range> {
    return this.own(take(IUIAutomationTextRange, await range.getAsync('Clone')));
  }

  /** An empty range at one end of another. */
  private async collapsed(range: Range, endpoint: number): Promise<Range> {
    const caret = await this.copy(range);
    await caret.callAsync('MoveEndpointByRange', endpoint === Start ? End : Start, range.pointer, endpoint);
    return caret;
  }

  private async selection({ pattern, range, raw, text }: Extent, scope: TextScope): Promise<Span | undefined> {
    const array = this.own(adopt(IUIAutomationTextRangeArray, await pattern.getAsync('GetSelection')));
    if (array?.get('get_Length').readInt32LE() !== 1) return undefined;
    const selected = this.own(take(IUIAutomationTextRange, array.get('GetElement', 0)));
    const compare = async (endpoint: number): Promise<number> =>
      (await selected.getAsync('CompareEndpoints', endpoint, range.pointer, endpoint)).readInt32LE();
    if ((await compare(Start)) < 0 || (await compare(End)) > 0) return undefined;
    if (raw === '') return { start: 0, end: 0 };

    const lead = await this.copy(range);
    await lead.callAsync('MoveEndpointByRange', End, selected.pointer, Start);
    const [before, within] = [await textOf(lead), await textOf(selected)];
    if (!raw.startsWith(before + within)) return undefined;
    const [start, end] = [toPassageOffset(raw, before.length), toPassageOffset(raw, before.length + within.length)];
    // Typing over a part's closing break would join it to the next.
    if (end > text.length && scope === 'part') return undefined;
    return { start: Math.min(start, text.length), end: Math.min(end, text.length) };
  }

  private async sides({ range, raw, text, document }: Extent, reach: number): Promise<Partial<Passage>> {
    if (!document) return {};
    const beyond = async (endpoint: number): Promise<string> => {
      const side = await this.collapsed(range, endpoint);
      // A line's end may count as two of the app's characters.
      await side.getAsync('MoveEndpointByUnit', endpoint, TEXT_UNIT.Character, (endpoint === Start ? -2 : 2) * reach);
      return withNewlines(await textOf(side));
    };
    return { before: await beyond(Start), after: withNewlines(raw).slice(text.length) + (await beyond(End)) };
  }

  /** What an app counts as a character may be several UTF-16 units, so the count is searched for from the nearer end. */
  private async caretAt({ range, raw }: Extent, offset: number): Promise<Range> {
    const position = toRawOffset(raw, offset);
    const fromStart = position <= raw.length / 2;
    const distance = fromStart ? position : raw.length - position;
    const [fixed, moving] = fromStart ? [Start, End] : [End, Start];
    if (distance === 0) return this.collapsed(range, fixed);
    for (let [low, high, count] = [1, 2 * distance, distance]; low <= high; count = Math.floor((low + high) / 2)) {
      const probe = await this.collapsed(range, fixed);
      await probe.getAsync('MoveEndpointByUnit', moving, TEXT_UNIT.Character, fromStart ? count : -count);
      const { length } = await textOf(probe);
      if (length === distance) return this.collapsed(probe, moving);
      if (length < distance) low = count + 1;
      else high = count - 1;
    }
    throw cannot('select a part of a character');
  }
}
