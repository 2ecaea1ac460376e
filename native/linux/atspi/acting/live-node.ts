import type { AccessibleNode } from '../../../contract/accessibility.js';
import type { App } from '../bus/app.js';
import type { Item } from '../cache/item.js';
import type { Call } from '../bus/wire.js';

/** A node about to be acted on, as it is this instant. */
export interface LiveNode {
  app: App;
  item: Item;
  node: AccessibleNode;
  /** Sends a call that changes something, and says whether the app took it. */
  command: (path: string, call: Call) => Promise<boolean>;
}
