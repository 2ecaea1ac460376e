import { createHash, randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { AccessibleNode, Role } from '../contract/accessibility.js';
import type { WindowHandle } from '../contract/display.js';
import { containsRect, overlaps, type Rect } from '../contract/geometry.js';
import { everyBranch, releaseBranch, type Branch } from './branch.js';

export interface Root {
  branch: Branch;
  classic: boolean;
  popup?: WindowHandle;
}

const BROKER_ID = randomUUID();
/** Roles that gain no children. Reading more of them one by one costs as much as the whole window. */
const SELF_CONTAINED = new Set<Role>(['button', 'checkbox', 'radio', 'switch', 'link', 'edit', 'text', 'terminal']);
const MAX_REREAD = 4;

/** A window's tree as last read. It owns the branches. */
export class Snapshot {
  readonly nodes: AccessibleNode[] = [];
  readonly version: string;
  private readonly branches = new Map<string, Branch>();

  constructor(
    readonly roots: Root[],
    readonly truncated: boolean,
  ) {
    // WPF shows a menu's items both in their popup and under the menu bar.
    const inPopups = roots.flatMap(({ branch, popup }) => (popup ? [...everyBranch(branch)] : []));
    const popupIds = new Set(inPopups.map(({ node }) => node.id));
    const add = (branch: Branch, parent: number, popup: WindowHandle | undefined): void => {
      const { node } = branch;
      if (this.branches.has(node.id) || (!popup && popupIds.has(node.id))) return;
      Object.assign(node, { parent }, popup && { popup });
      this.branches.set(node.id, branch);
      const index = this.nodes.push(node) - 1;
      for (const child of branch.children) add(child, index, popup);
    };
    for (const { branch, popup } of roots) add(branch, -1, popup);
    this.version = createHash('sha1').update(BROKER_ID).update(JSON.stringify(this.nodes)).digest('base64url');
  }

  get ids(): Set<string> {
    return new Set(this.branches.keys());
  }

  find(id: string): Branch | undefined {
    return this.branches.get(id);
  }

  /** The node and its ancestors. */
  outwardsFrom(id: string): string[] {
    const ids: string[] = [];
    for (let node = this.find(id)?.node; node; node = this.nodes[node.parent]) ids.push(node.id);
    return ids;
  }

  /** Whether each change lies within a control that reads as it did, as after a caret's blink or a hover. */
  async holdsAt(changed: readonly Rect[]): Promise<boolean> {
    const parents = new Set(this.nodes.map(({ parent }) => parent));
    const controls = this.nodes.filter(({ role }, index) => !parents.has(index) && SELF_CONTAINED.has(role));
    const touched = controls.filter(({ bounds }) => changed.some((rect) => overlaps(bounds, rect)));
    if (touched.length > MAX_REREAD) return false;
    if (!changed.every((rect) => touched.some(({ bounds }) => containsRect(bounds, rect)))) return false;
    for (const node of touched) {
      const now = await this.find(node.id)!.source.read();
      if (!isDeepStrictEqual({ ...now, parent: node.parent }, node)) return false;
    }
    return true;
  }

  release(): void {
    for (const { branch } of this.roots) releaseBranch(branch);
  }
}
