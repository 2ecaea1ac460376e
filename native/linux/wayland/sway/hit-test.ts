// sway's tree leaves out panels, notifications and launchers. Its mouse bindings do not: one that is bound to windows
// runs only where the pointer is over a window. A scroll of no length sets one off, and means nothing to an app.
import { DesktopError } from '../../../contract/errors.js';
import type { Point, Rect } from '../../../contract/geometry.js';
import type { SwayIpc } from './ipc.js';
import type { VirtualInput } from './virtual-input.js';

const COMMAND = `nop deskhand ${process.pid}`;
const SCROLL_RIGHT = 'button7';
const VIRTUAL_POINTER = /^0:0:\w*virtual_pointer\w*$/;

/** Asks sway itself what the pointer is over. The binding lasts for that instant, and leaves a person's mouse out. */
export class HitTest {
  private device: string | undefined;
  private runs = 0;

  constructor(
    private readonly ipc: SwayIpc,
    private readonly input: VirtualInput,
  ) {}

  /** Moves the pointer. Xwayland's menus are no windows to sway. */
  async findsWindow(point: Point, desktop: Rect): Promise<boolean> {
    const { ipc, input } = this;
    this.device ??= await this.prepare();
    const binding = `--no-warn --whole-window --input-device=${this.device} ${[...input.modifiers(), SCROLL_RIGHT].join('+')}`;
    const before = this.runs;
    await ipc.command(`bindsym ${binding} ${COMMAND}`);
    // sway tells of the binding's run before it answers the next command.
    await input.touch(point, desktop).finally(() => ipc.command(`unbindsym ${binding}`));
    return this.runs > before;
  }

  private async prepare(): Promise<string> {
    await this.ipc.onBinding((command) => command === COMMAND && this.runs++);
    const device = (await this.ipc.inputs()).find(({ identifier }) => VIRTUAL_POINTER.test(identifier));
    if (!device) throw new DesktopError('unsupported', "sway does not list Deskhand's pointer among its devices.");
    return device.identifier;
  }
}
