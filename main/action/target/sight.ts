import type { AccessibleNode } from '../../../native/contract/accessibility.js';
import type { Accessibility, Desktop, Display } from '../../../native/contract/desktop.js';
import type { Deadline } from '../../core/deadline.js';
import { ToolError } from '../../core/errors.js';
import { describeWindow } from '../../perception/describe.js';
import type { DeskWindow, Element } from '../../perception/element.js';
import type { Look, LookOptions, ScreenModel } from '../../perception/screen-model.js';
import type { WindowRegistry } from '../../perception/window-registry.js';
import type { Gate } from '../../supervision/gate/gate.js';

export interface SightParts {
  desktop: Desktop;
  registry: WindowRegistry;
  model: ScreenModel;
}

/** The desktop as one call may read it: within its deadline, and without what is closed to its client. */
export class Sight {
  readonly desktop: Desktop;
  readonly display: Display;
  readonly accessibility: Accessibility;
  readonly registry: WindowRegistry;
  readonly model: ScreenModel;
  /** Every window as of the last `list`, topmost first, hidden ones included. */
  windows: DeskWindow[] = [];
  /** Whether every look reads automation ids, as a recording needs. */
  readsDetail = false;

  constructor(
    { desktop, registry, model }: SightParts,
    readonly gate: Pick<Gate, 'hides' | 'uncover' | 'reading' | 'masksBackground'>,
    readonly deadline: Deadline,
  ) {
    this.desktop = desktop;
    this.display = desktop.display(deadline);
    this.accessibility = desktop.accessibility(deadline);
    this.registry = registry;
    this.model = model;
  }

  async list(): Promise<DeskWindow[]> {
    return (this.windows = await this.registry.list(this.display));
  }

  /** From the last listing. */
  byId(id: string | undefined): DeskWindow | undefined {
    return this.windows.find((window) => window.id === id);
  }

  sees(window: DeskWindow): boolean {
    return this.gate.hides(window, this.model.latest(window.id)?.elements) === undefined;
  }

  /** Refuses a window that is closed to this client. */
  admit(window: DeskWindow, elements?: readonly Element[]): void {
    const reason = this.gate.hides(window, elements);
    if (reason !== undefined) throw new ToolError('denied', reason);
  }

  /** Reads a window of the last listing. */
  async look(window: DeskWindow, options: LookOptions = {}): Promise<Look> {
    this.admit(window);
    const detail = options.detail || this.readsDetail;
    const look = await this.model.look(window, this.windows, { ...options, detail }, this.deadline);
    this.admit(window, look.elements);
    return look;
  }

  /** The element as its app has it this instant; undefined once it is gone. */
  node(window: DeskWindow, { key }: Element): Promise<AccessibleNode | undefined> {
    return this.accessibility.node({ window, id: key });
  }

  /** The window as it is now. */
  async refresh(window: DeskWindow): Promise<DeskWindow> {
    await this.list();
    const current = this.byId(window.id);
    if (!current) throw new ToolError('stale', `${describeWindow(window)} has closed. See list_windows.`);
    return current;
  }

  async lookAgain(window: DeskWindow, options?: LookOptions): Promise<Look> {
    return this.look(await this.refresh(window), options);
  }
}
