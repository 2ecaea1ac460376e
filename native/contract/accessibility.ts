import type { NativeWindow, PathStatus, WindowHandle } from './display.js';
import type { Point, Rect } from './geometry.js';

/** The words that agents see, the same on every platform. `group` is any container with no role of its own. */
// prettier-ignore
export const ROLES = [
  'window', 'dialog', 'alert', 'group', 'scrollarea', 'document', 'toolbar', 'statusbar', 'tooltip',
  'button', 'checkbox', 'radio', 'switch', 'link', 'edit', 'spinbutton', 'combobox', 'slider',
  'text', 'heading', 'image', 'icon', 'canvas', 'terminal', 'progressbar', 'scrollbar', 'separator',
  'menubar', 'menu', 'menuitem', 'tablist', 'tab', 'list', 'listitem', 'tree', 'treeitem',
  'table', 'row', 'cell', 'header',
] as const;
export type Role = (typeof ROLES)[number];

/**
 * `checked` is also a toggle button that is down. `offscreen` is scrolled away; hidden nodes are not sent.
 * `live` is a part of a page whose changes are announced.
 */
// prettier-ignore
export const STATES = [
  'focused', 'disabled', 'checked', 'mixed', 'selected', 'expanded', 'collapsed', 'readonly', 'required', 'invalid',
  'password', 'multiline', 'editable', 'checkable', 'focusable', 'default', 'busy', 'modal', 'offscreen', 'live',
] as const;
export type State = (typeof STATES)[number];

// prettier-ignore
export const NODE_ACTIONS = [
  'invoke', 'focus', 'toggle', 'select', 'expand', 'collapse', 'scroll_into_view', 'set_value',
] as const;
export type NodeAction = (typeof NODE_ACTIONS)[number];

/** How much of a node's text a tree carries. `text` gives the rest. */
export const TREE_TEXT_LIMIT = 2000;

export interface Range {
  min: number;
  max: number;
  /** Its number, and the words that the app gives for that, where it has both. */
  shown?: { number: number; text: string };
}

export interface AccessibleNode {
  /** The same for as long as the node lives, in a new broker too, and never that of another node. */
  id: string;
  /** The index of its parent in the tree's list; -1 for a root. */
  parent: number;
  role: Role;
  /** Its accessible name; for static text, the text. */
  name: string;
  /** The text of the node that the app declares as its label. */
  label?: string;
  /** A placeholder, tooltip or description: the name of last resort. */
  hint?: string;
  /** A field's text, a range's number, a combo box's choice. Never set for a password. */
  value?: string;
  /** The whole text's length in characters, where `value` holds only its start. */
  valueLength?: number;
  /** The app only draws an option's name or a combo box's choice, inside `bounds`. */
  drawn?: true;
  /** May be left out of a tree where it costs a request for each node and `detail` is not asked for. */
  automationId?: string;
  className?: string;
  /** The name of an image's file, without the rest of its address. */
  imageFile?: string;
  /** Unclipped. Empty when the app gives none. */
  bounds: Rect;
  states: State[];
  /** What `perform` can be expected to do. */
  actions: NodeAction[];
  range?: Range;
  table?: { rows: number; columns: number };
  /** A web document's address. */
  url?: string;
  /** The popup that it is drawn in, when that is not the window itself. */
  popup?: WindowHandle;
}

export interface TreeRequest {
  window: NativeWindow;
  /** Its open menus and drop-downs, whose nodes join its tree. */
  popups: NativeWindow[];
  /** The version that the caller holds. */
  known?: string;
  /** Where pixels changed since `known`. Apps do not announce everything, so nodes there are read again. */
  changed: Rect[];
  /** How long ago the latest of those changes was. */
  changedAgoMs?: number;
  /** The answer may be `edits`. */
  takesEdits?: boolean;
  /** Trust no cache. */
  fresh?: boolean;
  /** Fill in `automationId` and `className` for every node. */
  detail?: boolean;
  maxNodes: number;
}

export interface Tree {
  /** Unique to this content and this broker. */
  version: string;
  /**
   * In document order, each parent before its children. Of a huge table or list, only the cells in
   * view. Empty when the app offers no tree; undefined when the version is the known one, or with `edits`.
   */
  nodes?: AccessibleNode[];
  /** The nodes that differ from the known version's, which has as many, by their place. */
  edits?: Map<number, AccessibleNode>;
  /** `maxNodes` was reached. */
  truncated: boolean;
  /** For how long this toolkit's tree may trail its pixels. */
  lagMs: number;
}

/** A node of the tree last read for that window. */
export interface NodeRef {
  window: NativeWindow;
  id: string;
}

/** Every offset in this contract counts UTF-16 units. */
export interface NodeText {
  text: string;
  /** Of the whole text. A surrogate pair beyond `end`, which has not been read, may count as one. */
  length: number;
  /** Where the text after this piece starts. */
  end: number;
  selected?: string;
  /** What the document may hold beyond this text, which shows only when it is in view. */
  leftOut?: string;
}

/** Cuts between characters, never inside a surrogate pair. */
export function pieceOf(whole: string, start: number, maxLength: number): NodeText {
  let end = Math.min(whole.length, start + maxLength);
  if (end > 0 && whole.codePointAt(end - 1)! > 0xffff) end += end - 1 > start ? -1 : 1;
  return { text: whole.slice(start, end), length: whole.length, end };
}

/** With both offsets the same, it is a caret. */
export interface Span {
  start: number;
  end: number;
}

/**
 * How a node's text relates to what select-all would reach from there.
 * - `whole`: they are the same, as in a plain field.
 * - `part`: the node is one piece of a document, such as a paragraph or a page.
 * - `unsure`: a script may keep the real text, as a code editor in a web page does, and show only a window onto it.
 */
export type TextScope = 'whole' | 'part' | 'unsure';

/** A node's text as an edit needs it: uncut, with `\n` for every line's end. */
export interface Passage {
  scope: TextScope;
  text: string;
  /** In `text`. Undefined when the app does not say reliably. */
  selection?: Span;
  /** For a `part`, the document's text on either side, with the line break between. Else, or if unknown, empty. */
  before: string;
  after: string;
}

/** What is in view of a document that is too long for its app to give quickly. */
export interface Excerpt extends Passage {
  isAllSelected: boolean;
}

/** A longer text is not edited. */
export const PASSAGE_LIMIT = 2 ** 25;

/** From 0, and inclusive. */
export interface CellRange {
  firstRow: number;
  lastRow: number;
  firstColumn: number;
  lastColumn: number;
}

/** From 0. */
export interface CellPlace {
  row: number;
  column: number;
}

/**
 * Calc tells only the start of some formulas. `told` gives that, with `CUT_FORMULA` after it. `whole` may move the
 * sheet's cursor to such a cell and back, to read the formula bar.
 */
export type Formulas = 'told' | 'whole';
export const CUT_FORMULA = '…';
export const isCutFormula = (text: string): boolean => /^\{?=/.test(text) && text.endsWith(CUT_FORMULA);

/** What a platform implements for the accessibility broker. One blocked app must not hold up calls on another. */
export interface AccessibilityBackend {
  paths(): Promise<PathStatus[]>;
  tree(request: TreeRequest): Promise<Tree>;
  /** One node as it is this instant, with full detail and `parent` -1; undefined once it is gone or hidden. */
  node(ref: NodeRef): Promise<AccessibleNode | undefined>;
  /** The ids from the innermost node under the point outwards; undefined when the app cannot say reliably. */
  hitTest(window: NativeWindow, point: Point): Promise<string[] | undefined>;
  /**
   * Resolves once the app has taken the request, even if that opens a modal dialog. Rejects with
   * `unsupported` when nothing was done. `select` with a value picks that option of a combo box or list.
   */
  perform(ref: NodeRef, action: NodeAction, value?: string): Promise<void>;
  /** A piece of a field's or a document's text. A password's is never given. */
  text(ref: NodeRef, start: number, maxLength: number): Promise<NodeText>;
  /**
   * The text that an edit works on, with at least `reach` characters on either side where the document has them.
   * Rejects with `unsupported` for a password or a node without text, and `invalid_argument` past `PASSAGE_LIMIT`.
   * A document that is slow to give its text may read only what is `near` a span of its last passage again.
   */
  passage(ref: NodeRef, reach: number, near?: Span): Promise<Passage>;
  /** Undefined for any other text. With `share`, from 0 to 1, the caret first goes that far into the document. */
  excerpt(ref: NodeRef, share?: number): Promise<Excerpt | undefined>;
  /** Asks the app to select a span of the last passage or excerpt. Apps may select less, or nothing, so the caller reads it back. */
  select(ref: NodeRef, span: Span): Promise<void>;
  /** The text of these cells, row by row, wherever they are scrolled to. With `formulas`, those come first. */
  cells(ref: NodeRef, range: CellRange, formulas?: Formulas): Promise<string[][]>;
  /** Makes a cell the table's current one, and the only one selected. Rejects with `unsupported` if it is not then. */
  moveToCell(ref: NodeRef, cell: CellPlace): Promise<void>;
  /** Where this text is drawn inside a field or document, by the app's own text ranges. Ignores case. */
  locateText(ref: NodeRef, text: string): Promise<Rect[]>;
  close(): Promise<void>;
}
