import { createHash, randomUUID } from 'node:crypto';
import type { AccessibleNode } from '../contract/accessibility.js';
import type { WindowHandle } from '../contract/display.js';
import { everyBranch, releaseBranch, type Branch } from './branch.js';

export interface Root {
  branch: Branch;
  classic: boolean;
  popup?: WindowHandle;
}

const BROKER_ID = randomUUID();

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

  release(): void {
    for (const { branch } of this.roots) releaseBranch(branch);
  }
}
