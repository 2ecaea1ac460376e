import { createHash } from 'node:crypto';
import { NODE_ACTIONS } from '../../contract/accessibility.js';
import type { AccessibleNode, CellRange, NodeAction, Passage, Role, Span } from '../../contract/accessibility.js';
import { DesktopError } from '../../contract/errors.js';
import { bottom, isEmpty, right, type Rect } from '../../contract/geometry.js';
import { user32, WM, WS } from '../api/windows.tables.js';
import { cannot, gone, secret, statesOf, valueFields, withNewlines } from '../branch.js';
import type { Branch, Budget, NodeSource, WholeText } from '../branch.js';
import { classOf, descendantsOf, parentOf, rootOf, styleOf, threadState, windowRect, type Hwnd } from '../hwnd.js';
import { post } from '../messages.js';
import { passageText } from '../offsets.js';
import { DIALOG_CLASS } from '../window-kind.js';
import { readControl } from './controls.js';
import type { Part } from './part.js';

/** UI Automation's runtime id for a window is this and its handle, so a control keeps its id under either reader. */
const WINDOW_RUNTIME_ID = 42;
const KEY_HASH_LENGTH = 12;
/** These have no text of their own, and by convention the label comes just before them in the tab order. */
const LABELLED_ROLES = new Set<Role>(['edit', 'combobox', 'list', 'table', 'tree', 'slider', 'progressbar']);
const MAX_LABEL_LENGTH = 80;
const BY_HANDLE = 1;

export const windowNodeId = (hwnd: Hwnd): string => `${WINDOW_RUNTIME_ID}.${hwnd | 0}`;

interface Described {
  node: AccessibleNode;
  part: Part;
  children: Described[];
}

function describe(part: Part, id: string, bounds: Rect, disabled: boolean): Described {
  const node: AccessibleNode = {
    id,
    parent: -1,
    role: part.role,
    name: withNewlines(part.name ?? ''),
    bounds,
    states: statesOf({ ...part.states, disabled: disabled || part.states?.disabled }),
    actions: NODE_ACTIONS.filter((action) => part.does?.[action]),
    ...(part.value !== undefined && valueFields(part.value)),
    ...(part.range && { range: part.range }),
    ...(part.table && { table: part.table }),
  };
  const children = (part.items ?? []).map((item) => {
    const key = createHash('sha1').update(item.key).digest('base64url').slice(0, KEY_HASH_LENGTH);
    return describe(item, `${id}/${key}`, item.bounds, disabled);
  });
  return { node, part, children };
}

/** A disabled panel disables what is in it. A window that only waits for its dialog does not. */
function isDisabled(hwnd: Hwnd): boolean {
  const root = rootOf(hwnd);
  for (let next = hwnd; next && next !== root; next = parentOf(next)) if (!user32.IsWindowEnabled(next)) return true;
  return false;
}

function hasFocus(hwnd: Hwnd, role: Role): boolean {
  const { hwndFocus } = threadState(hwnd);
  return hwndFocus === hwnd || (role === 'combobox' && descendantsOf(hwnd).includes(hwndFocus));
}

/** Undefined when it is hidden or gone. */
async function describeControl(hwnd: Hwnd): Promise<Described | undefined> {
  const bounds = windowRect(hwnd);
  if (!user32.IsWindowVisible(hwnd)) return undefined;
  const part = await readControl(hwnd).catch((error) => {
    if (error instanceof DesktopError && error.code === 'stale') return undefined;
    throw error;
  });
  if (!part) return undefined;
  const root = rootOf(hwnd);
  if (hwnd === root) return describe(part, windowNodeId(hwnd), bounds, false);

  const focusable = (styleOf(hwnd) & WS.TABSTOP) !== 0 || part.role === 'edit';
  part.states = { ...part.states, focusable, focused: hasFocus(hwnd, part.role) };
  // Only a dialog can be asked to move its focus.
  if (focusable && classOf(root) === DIALOG_CLASS) {
    part.does = { ...part.does, focus: () => post(root, WM.NEXTDLGCTL, hwnd, BY_HANDLE) };
  }
  const described = describe(part, windowNodeId(hwnd), bounds, isDisabled(hwnd));
  const controlId = user32.GetDlgCtrlID(hwnd);
  // Statics share the id -1, and WinForms uses the handle.
  const lasting = controlId > 0 && controlId < 0xffff;
  Object.assign(described.node, { className: classOf(hwnd) }, lasting && { automationId: String(controlId) });
  return described;
}

function findById(described: Described | undefined, id: string): Described | undefined {
  if (!described || described.node.id === id) return described;
  const child = described.children.find(({ node }) => `${id}/`.startsWith(`${node.id}/`));
  return findById(child, id);
}

/** Reads its control anew for each use, so an item is never reached by a position that it has left. */
class ClassicSource implements NodeSource {
  constructor(
    private readonly hwnd: Hwnd,
    private readonly node: AccessibleNode,
  ) {}

  async read(): Promise<AccessibleNode | undefined> {
    const { label } = this.node;
    const found = findById(await describeControl(this.hwnd), this.node.id);
    return found && { ...found.node, ...(label && { label }) };
  }

  async perform(action: NodeAction, value: string | undefined): Promise<void> {
    const { part, node } = await this.present();
    const act = part.does?.[action];
    if (!act) throw cannot(`${action.replaceAll('_', ' ')} that element`);
    // A message would get through where a click does not.
    if (node.states.includes('disabled') || !user32.IsWindowEnabled(rootOf(this.hwnd))) {
      throw new DesktopError('unsupported', 'That element is disabled, or its window is waiting for a dialog.');
    }
    try {
      await act(value);
    } catch (error) {
      if (!(error instanceof DesktopError && error.code === 'app_hung')) throw error;
      throw new DesktopError('unknown_outcome', 'The app stopped answering, and may yet act. Look before repeating.');
    }
  }

  async text(): Promise<WholeText> {
    const { part } = await this.present();
    if (part.states?.password) throw secret();
    const span = await part.selection?.read();
    const selected = span && withNewlines(part.value ?? '').slice(span.start, span.end);
    return { text: part.value ?? part.name ?? '', ...(selected && { selected }) };
  }

  async passage(): Promise<Passage> {
    const { value, selection } = (await this.present()).part;
    if (value === undefined || !selection) throw cannot("read that element's text");
    return { scope: 'whole', text: passageText(value), selection: await selection.read(), before: '', after: '' };
  }

  async select(span: Span): Promise<void> {
    const { selection } = (await this.present()).part;
    if (!selection) throw cannot("select in that element's text");
    await selection.set(span);
  }

  async cells(range: CellRange): Promise<string[][]> {
    const { part } = await this.present();
    if (!part.cells) throw cannot('read that element by rows and columns');
    return part.cells(range);
  }

  async locate(): Promise<Rect[]> {
    return [];
  }

  release(): void {}

  private async present(): Promise<Described> {
    const found = findById(await describeControl(this.hwnd), this.node.id);
    if (!found) throw gone();
    return found;
  }
}

function toBranch(hwnd: Hwnd, { node, children }: Described, budget: Budget): Branch[] {
  if (!budget.take()) return [];
  const source = new ClassicSource(hwnd, node);
  return [{ node, source, children: children.flatMap((child) => toBranch(hwnd, child, budget)) }];
}

function labels(text: AccessibleNode, control: AccessibleNode): boolean {
  if (text.role !== 'text' || text.name.length > MAX_LABEL_LENGTH || !LABELLED_ROLES.has(control.role)) return false;
  return text.bounds.x < right(control.bounds) && text.bounds.y < bottom(control.bounds);
}

/** A window's tree from its child windows, for apps in which UI Automation shows nothing. */
export async function readClassicTree(window: Hwnd, budget: Budget): Promise<Branch | undefined> {
  const branches = new Map<Hwnd, Branch>();
  for (const hwnd of [window, ...descendantsOf(window)]) {
    const parent = branches.get(parentOf(hwnd));
    // A combo box's inner windows are the combo box.
    if (hwnd !== window && (!parent || parent.node.role === 'combobox' || isEmpty(windowRect(hwnd)))) continue;
    const described = await describeControl(hwnd);
    const [branch] = described ? toBranch(hwnd, described, budget) : [];
    if (budget.spent && !branch) break;
    if (!branch) continue;
    const before = parent?.children.at(-1)?.node;
    if (before && labels(before, branch.node)) branch.node.label = before.name;
    parent?.children.push(branch);
    branches.set(hwnd, branch);
  }
  return branches.get(window);
}
