import type { NodeAction } from '../../../native/contract/accessibility.js';
import type { Client } from '../../core/client.js';
import type { Deadline } from '../../core/deadline.js';
import { unless } from '../../core/errors.js';
import type { Queue } from '../../core/queue.js';
import type { DeskWindow, Element } from '../../perception/element.js';
import type { Predictions } from '../../perception/memory/predictions.js';
import type { Look, LookOptions } from '../../perception/screen-model.js';
import type { Settings } from '../../settings/schema.js';
import type { Gate } from '../../supervision/gate/gate.js';
import type { Press } from '../../../native/contract/input.js';
import { Finder, type FinderParts } from '../target/finder.js';
import type { OpenedWindows } from '../windows/opened-windows.js';
import type { Aim } from './aim.js';
import type { Holds } from './holds.js';

/** What all calls share. */
export interface Machine extends FinderParts {
  predictions: Predictions;
  holds: Holds;
  /** Keeps a read of the clipboard from seeing what another client's paste has put there. */
  clipboard: Queue;
  opened: OpenedWindows;
  settings: Settings;
}

/** A finder that may change things, through its gate. */
export class Actor extends Finder {
  declare readonly gate: Gate;
  readonly predictions: Predictions;
  readonly holds: Holds;
  readonly clipboard: Queue;
  readonly opened: OpenedWindows;
  readonly settings: Settings;
  /** What the call's actions were aimed at, in order. Only `perform` adds to it. */
  readonly aims: Aim[] = [];

  constructor(machine: Machine, client: Client, gate: Gate, deadline: Deadline) {
    super(machine, client, gate, deadline);
    ({ predictions: this.predictions, holds: this.holds } = machine);
    ({ clipboard: this.clipboard, opened: this.opened, settings: this.settings } = machine);
  }

  override async look(window: DeskWindow, options?: LookOptions): Promise<Look> {
    const look = await super.look(window, options);
    this.attention.notices.see(look);
    this.attention.dialogs.see(look);
    return look;
  }

  /** Asks the app to work an element. False when it does not offer that. */
  async ask(window: DeskWindow, { key }: Element, action: NodeAction, value?: string): Promise<boolean> {
    const asked = this.accessibility.perform({ window, id: key }, action, value).then(() => true);
    return (await unless(asked, 'unsupported')) ?? false;
  }

  /** Whether a key, or a button, is being held down. */
  isHolding(kind: Press['type']): boolean {
    return this.desktop.held().some(({ type }) => type === kind);
  }
}
