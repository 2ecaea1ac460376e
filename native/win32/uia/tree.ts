import { createHash } from 'node:crypto';
import type { Point } from '../../contract/geometry.js';
import { CONTROL, UIA_E } from '../api/uia.tables.js';
import { everyBranch, releaseBranch, type Branch, type Budget } from '../branch.js';
import { ComError } from '../ffi/com.js';
import { scopedAsync } from '../ffi/scope.js';
import { classOf, rootOf, type Hwnd } from '../hwnd.js';
import { failedWith, takeElements, type Element, type UiaClient } from './client.js';
import { optional } from './failures.js';
import { isBlankPage } from './fields.js';
import { isHidden, toNode } from './node.js';
import { Properties } from './properties.js';
import { lacksValue, UiaSource, type UiaContext } from './source.js';

/** Of more children than this, only those in view are kept. */
const HUGE_LIST = 200;
const MAX_DEPTH = 200;
const MAX_VALUE_REQUESTS = 16;
/** How long a window is walked after its whole tree has timed out. Each further time-out doubles that. */
const SLOW_MS = 30_000;
/** Excel's scroll bars hold themselves, and LibreOffice offers every cell, so a request for all never ends. */
const ENDLESS_CLASSES = /^(XLMAIN$|SAL)/;
const SYSTEM_FRAMEWORKS = new Set(['', 'Win32']);

/** The system's own buttons, which `set_window` and `close_window` stand for. */
function isSystemTitleBar(properties: Properties): boolean {
  if (properties.number('ControlType') !== CONTROL.TitleBar) return false;
  return SYSTEM_FRAMEWORKS.has(properties.text('FrameworkId') ?? '');
}

/** For the rare provider that gives no runtime id. The name keeps one element from inheriting another's id. */
function idByPlace(properties: Properties, parentId: string, index: number): string {
  const traits = [parentId, index, properties.number('ControlType'), properties.text('Name')];
  return createHash('sha1').update(JSON.stringify(traits)).digest('base64url');
}

/** Children are cached already, or come in a request for each parent, or in one for each child. */
type Fetching = 'cached' | 'together' | 'singly';

/** One reading of one window. */
class TreeWalk {
  /** Some providers list an ancestor as a child. */
  private readonly seen = new Set<string>();

  constructor(
    private readonly context: UiaContext,
    private readonly hwnd: Hwnd,
    private readonly budget: Budget,
    private readonly fetching: Fetching,
  ) {}

  /** Retains the element if it becomes a branch. */
  async branch(element: Element, parentId: string, index: number, depth: number): Promise<Branch | undefined> {
    const properties = Properties.of(element);
    const id = properties.runtimeId() ?? idByPlace(properties, parentId, index);
    if (this.seen.has(id) || (depth > 0 && this.isLeftOut(properties)) || !this.budget.take()) return undefined;
    this.seen.add(id);
    const node = toNode(properties, id);
    const branch: Branch = { node, source: new UiaSource(this.context, element.retain(), id), children: [] };
    try {
      // A scroll bar's arrows and the characters of a password are nothing to act on or read.
      const leaf = node.role === 'scrollbar' || node.states.includes('password');
      if (depth < MAX_DEPTH && !leaf) await this.addChildren(branch, element, depth);
      return branch;
    } catch (error) {
      releaseBranch(branch);
      throw error;
    }
  }

  /** UI Automation shows dialogs and popups inside their owner, but they are windows of their own. */
  private isLeftOut(properties: Properties): boolean {
    const handle = properties.number('NativeWindowHandle');
    const otherWindow = handle !== undefined && handle !== 0 && handle !== this.hwnd && rootOf(handle) === handle;
    return otherWindow || isHidden(properties) || isSystemTitleBar(properties);
  }

  private addChildren(branch: Branch, element: Element, depth: number): Promise<void> {
    return scopedAsync(async (own) => {
      const children = await this.childrenOf(element);
      children.forEach(own);
      for (const [index, child] of children.entries()) {
        if (this.budget.spent) return;
        if (children.length > HUGE_LIST && Properties.of(child).flag('IsOffscreen')) continue;
        const added = await this.branch(child, branch.node.id, index, depth + 1);
        if (added && isBlankPage(Properties.of(child))) added.node.bounds = branch.node.bounds;
        if (added) branch.children.push(added);
      }
    });
  }

  private async childrenOf(element: Element): Promise<Element[]> {
    if (this.fetching === 'cached') return takeElements(element.get('GetCachedChildren'));
    if (this.fetching === 'singly') return this.walk(element);
    return (await this.step(this.context.client.children(element))) ?? [];
  }

  /** Stops where a long list runs out of view. */
  private async walk(parent: Element): Promise<Element[]> {
    const { client } = this.context;
    const children: Element[] = [];
    let [inView, pastView] = [0, 0];
    let child = await this.step(client.firstChild(parent));
    for (; child; child = await this.step(client.nextSibling(child))) {
      children.push(child);
      const offscreen = Properties.of(child).flag('IsOffscreen');
      if (!offscreen) inView++;
      pastView = offscreen && inView > 0 ? pastView + 1 : 0;
      if (pastView > HUGE_LIST || !this.budget.allows(inView - 1)) break;
    }
    return children;
  }

  /** An element that vanishes meanwhile has nothing more to give. */
  private step<T>(request: Promise<T>): Promise<T | undefined> {
    return request.catch((error) => {
      if (failedWith(error, UIA_E.TIMEOUT)) this.budget.spent = true;
      return undefined;
    });
  }
}

export class UiaTrees {
  /** Windows whose whole tree did not arrive in time. A walk can stop where it likes. */
  private readonly slow = new Map<Hwnd, { until: number; ms: number }>();

  constructor(readonly client: UiaClient) {}

  /** The caller releases the branch. */
  read(context: UiaContext, hwnd: Hwnd, budget: Budget): Promise<Branch | undefined> {
    return scopedAsync(async (own) => {
      const window = own(await this.client.fromWindow(hwnd));
      const whole = window && own(await this.whole(hwnd, window));
      const root = whole ?? (window && own(await this.client.refresh(window)));
      const fetching = whole ? 'cached' : this.isSlow(hwnd) || classOf(hwnd).startsWith('SAL') ? 'singly' : 'together';
      budget.restartClock();
      const branch = root && (await new TreeWalk(context, hwnd, budget, fetching).branch(root, `${hwnd}`, 0, 0));
      const lacking = branch ? [...everyBranch(branch)].filter(({ node }) => lacksValue(node)) : [];
      for (const { node, source } of lacking.slice(0, MAX_VALUE_REQUESTS)) {
        if (source instanceof UiaSource) Object.assign(node, await source.fetchValue(node));
      }
      return branch;
    });
  }

  /** The element with the keyboard, if it lies under one of these nodes: a sheet's active cell may be in no tree. */
  focusedWithin(context: UiaContext, known: ReadonlySet<string>): Promise<Branch | undefined> {
    return scopedAsync(async (own) => {
      const element = own(await optional(this.client.focused()));
      const [id, ...ancestors] = (element && (await this.idsOutwards(element, known))) ?? [];
      if (!element || id === undefined || ancestors.length === 0) return undefined;
      const node = toNode(Properties.of(element), id);
      return { node, source: new UiaSource(context, element.retain(), id), children: [] };
    });
  }

  /** From the element under the point out to the first that is known; undefined if none is. */
  idsAt(point: Point, known: ReadonlySet<string>): Promise<string[] | undefined> {
    return scopedAsync(async (own) => {
      const element = own(await optional(this.client.fromPoint(point)));
      return element && this.idsOutwards(element, known);
    });
  }

  private idsOutwards(start: Element, known: ReadonlySet<string>): Promise<string[] | undefined> {
    return scopedAsync(async (own) => {
      const ids: string[] = [];
      for (let next: Element | undefined = start; next; next = own(await optional(this.client.parent(next)))) {
        const id = Properties.of(next).runtimeId();
        if (id === undefined || ids.length >= MAX_DEPTH) return undefined;
        ids.push(id);
        if (known.has(id)) return ids;
      }
      return undefined;
    });
  }

  private isSlow(hwnd: Hwnd): boolean {
    return performance.now() < (this.slow.get(hwnd)?.until ?? 0);
  }

  private async whole(hwnd: Hwnd, window: Element): Promise<Element | undefined> {
    if (this.isSlow(hwnd) || ENDLESS_CLASSES.test(classOf(hwnd))) return undefined;
    try {
      const whole = await this.client.withSubtree(window);
      this.slow.delete(hwnd);
      return whole;
    } catch (error) {
      if (!(error instanceof ComError)) throw error;
      // One element that vanishes or fails during the request fails all of it, with whatever code its app chose.
      if (error.hresult !== UIA_E.TIMEOUT) return undefined;
      for (const other of this.slow.keys()) if (classOf(other) === '') this.slow.delete(other);
      const ms = 2 * (this.slow.get(hwnd)?.ms ?? SLOW_MS / 2);
      this.slow.set(hwnd, { until: performance.now() + ms, ms });
      return undefined;
    }
  }
}
