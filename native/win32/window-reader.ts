import { setTimeout as sleep } from 'node:timers/promises';
import type { Role, TreeRequest } from '../contract/accessibility.js';
import type { NativeWindow } from '../contract/display.js';
import type { AppTurns } from './app-turns.js';
import { Budget, everyBranch, releaseBranch, type Branch } from './branch.js';
import { readClassicTree } from './classic/tree.js';
import { outranksUs } from './obstacles.js';
import { Snapshot, type Root } from './snapshot.js';
import { isChromium, wakeChromium } from './uia/chromium.js';
import { optional } from './uia/failures.js';
import type { UiaContext } from './uia/source.js';
import type { UiaTrees } from './uia/tree.js';

const READ_MS = 10_000;
const PAGE_WAKE_MS = 1500;
const PAGE_POLL_MS = 100;
const FRAME_ROLES = new Set<Role>(['window', 'dialog', 'group', 'scrollarea']);

const some = (branch: Branch, test: (one: Branch) => boolean): boolean => [...everyBranch(branch)].some(test);
const showsContent = (root: Branch): boolean => some(root, (one) => one !== root && !FRAME_ROLES.has(one.node.role));
const showsPage = (root: Branch): boolean =>
  some(root, (one) => one.node.role === 'document' && one.children.length > 0);

/** Reads a window through UI Automation, and through its child windows where that shows nothing. */
export class WindowReader {
  constructor(
    private readonly uia: UiaTrees | undefined,
    private readonly turns: AppTurns,
  ) {}

  /** `first` is whether this window has not been read before. */
  async read({ window, popups, maxNodes }: TreeRequest, first: boolean, signal: AbortSignal): Promise<Snapshot> {
    const roots: Root[] = [];
    let [left, truncated] = [maxNodes, false];
    const hwnd = Number(window.handle);
    try {
      // An open menu is what matters most, so it comes before the window has used up the nodes.
      for (const one of outranksUs(hwnd) ? [] : [...popups, window]) {
        let budget!: Budget;
        const newBudget = (): Budget => (budget = new Budget(left, READ_MS, signal));
        const root = await this.readRoot(one, newBudget, first && one === window);
        truncated ||= budget.spent;
        if (!root) continue;
        left -= [...everyBranch(root.branch)].length;
        if (one === window) roots.unshift(root);
        else roots.push({ ...root, popup: one.handle });
      }
      if (window.focused && left > 0) await this.addFocused(window, roots);
      signal.throwIfAborted();
      return new Snapshot(roots, truncated);
    } catch (error) {
      for (const { branch } of roots) releaseBranch(branch);
      throw error;
    }
  }

  private context(window: NativeWindow, uia: UiaTrees): UiaContext {
    return { client: uia.client, commit: (call) => this.turns.commit(window.pid, call) };
  }

  private async readRoot(window: NativeWindow, budget: () => Budget, first: boolean): Promise<Root | undefined> {
    const branch = await this.readUia(window, budget, first);
    if (branch && showsContent(branch)) return { branch, classic: false };
    if (branch) releaseBranch(branch);
    const classic = await readClassicTree(Number(window.handle), budget());
    return classic && showsContent(classic) ? { branch: classic, classic: true } : undefined;
  }

  private async readUia(window: NativeWindow, budget: () => Budget, first: boolean): Promise<Branch | undefined> {
    const { uia } = this;
    if (!uia || this.turns.isHeld(window.pid)) return undefined;
    const hwnd = Number(window.handle);
    const read = (): Promise<Branch | undefined> => optional(uia.read(this.context(window, uia), hwnd, budget()));
    let branch = await read();
    if (!branch || !isChromium(window.className) || showsPage(branch)) return branch;
    // A page that is really empty is waited for only once.
    const end = (await wakeChromium(hwnd)) && first ? performance.now() + PAGE_WAKE_MS : 0;
    while (branch && !showsPage(branch) && performance.now() < end) {
      releaseBranch(branch);
      await sleep(PAGE_POLL_MS);
      branch = await read();
    }
    return branch;
  }

  private async addFocused(window: NativeWindow, roots: Root[]): Promise<void> {
    const [main] = roots;
    const nodes = roots.flatMap(({ branch }) => [...everyBranch(branch)].map(({ node }) => node));
    if (!this.uia || !main || main.classic || nodes.some(({ states }) => states.includes('focused'))) return;
    const focused = await this.uia.focusedWithin(this.context(window, this.uia), new Set(nodes.map(({ id }) => id)));
    if (focused) main.branch.children.push(focused);
  }
}
