import type { Client, PerClient } from '../../core/client.js';
import type { Deadline } from '../../core/deadline.js';
import type { DeskWindow, Element } from '../../perception/element.js';
import type { ImageStore } from '../../perception/image-store.js';
import { ownerChain } from '../../perception/window-relations.js';
import { hostsOf, isHost } from '../../supervision/gate/client-hosts.js';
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
    const hosts = await hostsOf(this.client, this.display);
    return isHost(window, this.windows, hosts);
  }
}
