import type { Accessibility, Desktop, Display } from '../../../native/contract/desktop.js';
import type { Client, PerClient } from '../../core/client.js';
import type { Deadline } from '../../core/deadline.js';
import { ToolError } from '../../core/errors.js';
import type { Queue } from '../../core/queue.js';
import { describeWindow } from '../../perception/describe.js';
import type { DeskWindow, Element } from '../../perception/element.js';
import type { ImageStore } from '../../perception/image-store.js';
import type { Expectations } from '../../perception/memory/expectations.js';
import type { PixelPerception } from '../../perception/pixel-perception.js';
import type { Look, LookOptions, ScreenModel } from '../../perception/screen-model.js';
import type { WindowRegistry } from '../../perception/window-registry.js';
import { ownerChain } from '../../perception/window-relations.js';
import type { Settings } from '../../settings/schema.js';
import type { Gate } from '../../supervision/gate/gate.js';
import type { Aim } from './act.js';
import type { Attention } from './attention.js';
import type { Holds } from './holds.js';
import type { OpenedWindows } from '../windows/opened-windows.js';

/** What all calls share. */
export interface Machine {
  desktop: Desktop;
  registry: WindowRegistry;
  model: ScreenModel;
  pixels: PixelPerception;
  expectations: Expectations;
  images: ImageStore;
  holds: Holds;
  /** Keeps a read of the clipboard from seeing what another client's paste has put there. */
  clipboard: Queue;
  opened: OpenedWindows;
  attention: PerClient<Attention>;
  settings: Settings;
}

/** The desktop as one call may see it: within its deadline, and through its gate. */
export class Scene {
  readonly display: Display;
  readonly accessibility: Accessibility;
  readonly attention: Attention;
  /** Every window as of the last `list`, topmost first, hidden ones included. */
  windows: DeskWindow[] = [];
  /** What the call's actions were aimed at, in order. */
  readonly aims: Aim[] = [];
  /** Menu items that may have been made anew since their marks were given, and are then found by name. */
  readonly standIns = new Map<number, Element>();

  constructor(
    readonly machine: Machine,
    readonly client: Client,
    readonly gate: Gate,
    readonly deadline: Deadline,
  ) {
    this.display = machine.desktop.display(deadline);
    this.accessibility = machine.desktop.accessibility(deadline);
    this.attention = machine.attention.of(client);
  }

  async list(): Promise<DeskWindow[]> {
    return (this.windows = await this.machine.registry.list(this.display));
  }

  /** From the last listing. */
  byId(id: string | undefined): DeskWindow | undefined {
    return this.windows.find((window) => window.id === id);
  }

  sees(window: DeskWindow): boolean {
    return this.gate.hides(window, this.machine.model.latest(window.id)?.elements) === undefined;
  }

  /** Refuses a window that is closed to this client. */
  admit(window: DeskWindow, elements?: readonly Element[]): void {
    const reason = this.gate.hides(window, elements);
    if (reason !== undefined) throw new ToolError('denied', reason);
  }

  /** Reads a window of the last listing. */
  async look(window: DeskWindow, options: LookOptions = {}): Promise<Look> {
    this.admit(window);
    const look = await this.machine.model.look(window, this.windows, options, this.deadline);
    this.admit(window, look.elements);
    return look;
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
    return window.kind !== 'panel' && window.kind !== 'desktop' && (await this.attention.hostPids).includes(window.pid);
  }

  private async findHosts(): Promise<number[]> {
    const pid = await this.client.process();
    const lineage = pid === undefined ? [] : await this.display.lineage(pid);
    // The shell's process owns every folder window, and is the ancestor of whatever the person started.
    return lineage.filter(({ name }) => name !== 'explorer').map((each) => each.pid);
  }
}
