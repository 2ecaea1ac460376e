import { isKind } from '../../conventions/apps.js';
import type { Client, PerClient } from '../../core/client.js';
import type { Deadline } from '../../core/deadline.js';
import type { DeskWindow, Element } from '../../perception/element.js';
import { showsProcess } from '../../perception/window-relations.js';
import type { ImageStore } from '../../perception/image-store.js';
import { ownerChain } from '../../perception/window-relations.js';
import type { Attention } from '../course/attention.js';
import { Sight, type SightParts } from './sight.js';

export interface FinderParts extends SightParts {
  images: ImageStore;
  attention: PerClient<Attention>;
}

/** A sight with what one client has been shown and last worked in, which is what its targets refer to. */
export class Finder extends Sight {
  readonly attention: Attention;
  readonly images: ImageStore;
  /** Menu items that may have been made anew since their marks were given, and are then found by name. */
  readonly standIns = new Map<number, Element>();

  constructor(
    parts: FinderParts,
    readonly client: Client,
    gate: Sight['gate'],
    deadline: Deadline,
  ) {
    super(parts, gate, deadline);
    this.attention = parts.attention.of(client);
    this.images = parts.images;
  }

  /** Makes it this client's default window. */
  workIn(window: DeskWindow): void {
    this.attention.lastWindows = ownerChain(window, this.windows).map(({ id }) => id);
  }

  /** Whether the client itself runs in that window, as an agent does in its terminal or editor. */
  async hostsClient(window: DeskWindow): Promise<boolean> {
    // A lookup that fails with its call is made again by the next.
    this.attention.hostPids ??= this.findHosts().catch((error: unknown) => {
      this.attention.hostPids = undefined;
      throw error;
    });
    if (window.kind === 'panel' || window.kind === 'desktop') return false;
    return showsProcess(window, this.windows, await this.attention.hostPids);
  }

  private async findHosts(): Promise<number[]> {
    const pid = await this.client.process();
    const lineage = pid === undefined ? [] : await this.display.lineage(pid);
    // The shell's process owns every folder window, and is the ancestor of whatever the person started.
    return lineage.filter(({ name }) => !isKind('shell', name)).map((each) => each.pid);
  }
}
