import { setTimeout as sleep } from 'node:timers/promises';
import type { AccessibilityBackend, AccessibleNode, CellRange, NodeAction } from '../contract/accessibility.js';
import type { NodeRef, NodeText, Passage, Span, Tree, TreeRequest } from '../contract/accessibility.js';
import { pieceOf, type CellPlace, type Formulas } from '../contract/accessibility.js';
import type { BackendHost } from '../contract/backend.js';
import type { NativeWindow, PathStatus, WindowHandle } from '../contract/display.js';
import type { Point, Rect } from '../contract/geometry.js';
import { CLSID_CUIAutomation8, IUIAutomation } from './api/uia.tables.js';
import { user32 } from './api/windows.tables.js';
import { AppTurns } from './app-turns.js';
import { cannot, gone, withNewlines, type NodeSource } from './branch.js';
import { classicIdAt } from './classic/hit-test.js';
import { usePhysicalPixels } from './dpi.js';
import { EventWatch } from './fast/event-watch.js';
import { openTrust } from './fast/open-trust.js';
import { ComError } from './ffi/com.js';
import { createInstance } from './ffi/ole.js';
import { keepingForeground } from './foreground.js';
import { existing } from './hwnd.js';
import { answers, notResponding } from './messages.js';
import type { Snapshot } from './snapshot.js';
import { isChromium } from './uia/chromium.js';
import { UiaClient } from './uia/client.js';
import { UiaTrees } from './uia/tree.js';
import { WindowReader } from './window-reader.js';

/** Each keeps objects alive inside its app. */
const MAX_SNAPSHOTS = 12;
const REREAD_NODES = 5000;
const GECKO_CLASS = 'MozillaWindowClass';
const PAGE_HIT_MS = 40;
/** Chromium sends its tree from the page's process in batches. */
const LAG_MS = { chromium: 350, other: 50 };

export class Win32Accessibility implements AccessibilityBackend {
  /** Least recently read first. */
  private readonly snapshots = new Map<WindowHandle, { pid: number; snapshot: Snapshot }>();
  private readonly turns = new AppTurns();
  private readonly uia: UiaTrees | undefined;
  private readonly reader: WindowReader;

  /** Takes over the client. Where UI Automation did not start, `client` is the reason. */
  constructor(
    private readonly host: BackendHost,
    private readonly client: UiaClient | string,
    private readonly watch?: EventWatch,
  ) {
    this.uia = typeof client === 'string' ? undefined : new UiaTrees(client);
    this.reader = new WindowReader(this.uia, this.turns);
  }

  async paths(): Promise<PathStatus[]> {
    const [name, { client }] = ['accessibility', this];
    if (typeof client === 'string') return [{ name, using: 'classic controls', fallback: client }];
    const lacks = [!client.cachesSubtrees && 'cached subtrees', !client.hasTimeouts && 'time-outs'].filter(Boolean);
    const fallback = lacks.length > 0 && { fallback: `This system's UI Automation has no ${lacks.join(' or ')}.` };
    const using = `UI Automation (${client.cachesSubtrees ? 'cached' : 'walked'}), classic controls`;
    return [{ name, using, ...fallback }, ...((await this.watch?.paths()) ?? [])];
  }

  tree(request: TreeRequest): Promise<Tree> {
    return this.inTurn(request.window, async (signal) => {
      const { version, nodes, truncated } = (await this.stillTrue(request)) ?? (await this.read(request, signal));
      const lagMs = isChromium(request.window.className) ? LAG_MS.chromium : LAG_MS.other;
      return { version, truncated, lagMs, ...(version !== request.known && { nodes }) };
    });
  }

  async node(ref: NodeRef): Promise<AccessibleNode | undefined> {
    if (!user32.IsWindowVisible(Number(ref.window.handle))) return undefined;
    return this.inTurn(ref.window, async (signal) => {
      const branch = (await this.lastRead(ref.window, signal)).find(ref.id);
      const node = await branch?.source.read();
      return node && { ...node, ...(branch?.node.popup && { popup: branch.node.popup }) };
    });
  }

  hitTest(window: NativeWindow, point: Point): Promise<string[] | undefined> {
    return this.inTurn(window, async (signal) => {
      const snapshot = await this.lastRead(window, signal);
      const [main] = snapshot.roots;
      if (main?.classic) {
        const id = await classicIdAt(Number(window.handle), point, (one) => snapshot.find(one));
        return id === undefined ? undefined : snapshot.outwardsFrom(id);
      }
      // Chromium answers at once with a guess, asks the page, and has its answer the next time.
      if (main && isChromium(window.className))
        await this.uia?.idsAt(point, snapshot.ids).then(() => sleep(PAGE_HIT_MS));
      const ids = main && (await this.uia?.idsAt(point, snapshot.ids));
      const known = ids?.at(-1);
      // A provider that does no hit-testing answers with the window itself.
      if (!ids || known === undefined || ids[0] === main?.branch.node.id) return undefined;
      return [...ids.slice(0, -1), ...snapshot.outwardsFrom(known)];
    });
  }

  perform(ref: NodeRef, action: NodeAction, value?: string): Promise<void> {
    const work = (): Promise<void> => this.withSource(ref, (source) => source.perform(action, value));
    // A list that is opened closes again when its window loses the keyboard.
    return action === 'focus' || action === 'expand' ? work() : keepingForeground(ref.window, work);
  }

  text(ref: NodeRef, start: number, maxLength: number): Promise<NodeText> {
    return this.withSource(ref, async (source) => {
      const { text, selected } = await source.text();
      const piece = pieceOf(withNewlines(text), start, maxLength);
      return { ...piece, ...(selected && { selected: withNewlines(selected) }) };
    });
  }

  passage(ref: NodeRef, reach: number): Promise<Passage> {
    const { className } = ref.window;
    return this.withSource(ref, (source) => source.passage(reach, isChromium(className) || className === GECKO_CLASS));
  }

  async excerpt(): Promise<undefined> {
    return undefined;
  }

  select(ref: NodeRef, span: Span): Promise<void> {
    return this.withSource(ref, (source) => source.select(span));
  }

  cells(ref: NodeRef, range: CellRange, formulas?: Formulas): Promise<string[][]> {
    return this.withSource(ref, (source) => source.cells(range, formulas !== undefined));
  }

  moveToCell(ref: NodeRef, cell: CellPlace): Promise<void> {
    return this.withSource(ref, (source) => source.moveToCell?.(cell) ?? Promise.reject(cannot('go to that cell')));
  }

  locateText(ref: NodeRef, text: string): Promise<Rect[]> {
    return this.withSource(ref, (source) => source.locate(text));
  }

  async close(): Promise<void> {
    for (const handle of [...this.snapshots.keys()]) this.forget(handle);
    await this.watch?.close();
    this.uia?.client.release();
  }

  /** A hung app is refused before anything can block on it. */
  private async inTurn<T>(window: NativeWindow, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const signal = this.host.signal();
    if (!(await answers(existing(window.handle)))) {
      existing(window.handle);
      throw notResponding();
    }
    return this.turns.run(window.pid, signal, () => work(signal));
  }

  private withSource<T>(ref: NodeRef, work: (source: NodeSource) => Promise<T>): Promise<T> {
    return this.inTurn(ref.window, async (signal) => {
      const branch = (await this.lastRead(ref.window, signal)).find(ref.id);
      if (!branch) throw gone();
      return work(branch.source);
    });
  }

  /** A new broker has read nothing yet, but finds the same ids. */
  private async lastRead(window: NativeWindow, signal: AbortSignal): Promise<Snapshot> {
    const request = { window, popups: [], changed: [], maxNodes: REREAD_NODES };
    return this.snapshots.get(window.handle)?.snapshot ?? this.read(request, signal);
  }

  private async stillTrue({ window, popups, known, changed, fresh }: TreeRequest): Promise<Snapshot | undefined> {
    const snapshot = this.snapshots.get(window.handle)?.snapshot;
    if (!snapshot || snapshot.version !== known || snapshot.truncated || fresh || popups.length > 0) return undefined;
    const watchable = snapshot.roots.length === 1 && snapshot.roots.every(({ classic, popup }) => !classic && !popup);
    const isQuiet = (): boolean => !!this.watch?.isQuiet(window);
    return watchable && isQuiet() && (await snapshot.holdsAt(changed)) && isQuiet() ? snapshot : undefined;
  }

  private async read(request: TreeRequest, signal: AbortSignal): Promise<Snapshot> {
    const { handle, pid } = request.window;
    await this.watch?.reset(request.window);
    const old = this.snapshots.get(handle);
    const snapshot = await this.reader.read(request, old === undefined, signal).catch((error) => {
      // The watch has been reset, so it would wrongly call the old tree unchanged.
      this.forget(handle);
      throw error;
    });
    old?.snapshot.release();
    this.snapshots.delete(handle);
    this.snapshots.set(handle, { pid, snapshot });
    for (const [other, kept] of this.snapshots) {
      const idle = other !== handle && (kept.pid === pid || !this.turns.isBusy(kept.pid));
      // Releasing an element may wait for its app.
      if (!idle || user32.IsHungAppWindow(Number(other))) continue;
      if (this.snapshots.size > MAX_SNAPSHOTS || !user32.IsWindow(Number(other))) this.forget(other);
    }
    return snapshot;
  }

  private forget(handle: WindowHandle): void {
    this.snapshots.get(handle)?.snapshot.release();
    this.snapshots.delete(handle);
    this.watch?.forget(handle);
  }
}

function openClient(): UiaClient | string {
  try {
    return new UiaClient(createInstance(CLSID_CUIAutomation8, IUIAutomation));
  } catch (error) {
    if (error instanceof ComError) return `UI Automation did not start: ${error.message}.`;
    throw error;
  }
}

export async function openAccessibility(host: BackendHost): Promise<AccessibilityBackend> {
  usePhysicalPixels();
  const watch = new EventWatch(openTrust('uia_events', host.options.fastPaths.uiaEvents, host.options));
  return new Win32Accessibility(host, openClient(), watch);
}
