import type { AccessibleNode } from '../../../native/contract/accessibility.js';
import type { Key } from '../../../native/contract/input.js';
import { strike } from '../../conventions/keys.js';
import { ToolError } from '../../core/errors.js';
import { describe } from '../../perception/describe.js';
import type { Element } from '../../perception/element.js';
import type { Look } from '../../perception/screen-model.js';
import type { Actor } from '../course/actor.js';
import { focusLost } from '../course/readiness.js';

const FOCUS_MS = 1000;
/** Between two bursts the focus is checked, and a pause or a cancellation takes hold. */
const BURST = 50;

/** Works one control by its keys, for as long as the app says that it has the focus. It runs under the desktop lock. */
export class ControlKeys {
  private constructor(
    private readonly actor: Actor,
    private readonly look: Look,
    readonly element: Element,
  ) {}

  /** Undefined when the control does not take the focus. */
  static async focus(actor: Actor, look: Look, element: Element): Promise<ControlKeys | undefined> {
    const keys = new ControlKeys(actor, look, element);
    const isFocused = ({ states }: AccessibleNode): boolean => states.includes('focused');
    if (isFocused(await keys.node())) return keys;
    if (!(await actor.ask(look.window, element, 'focus'))) return undefined;
    return (await keys.until(isFocused, FOCUS_MS)) && keys;
  }

  async node(): Promise<AccessibleNode> {
    const node = await this.actor.node(this.look.window, this.element);
    if (!node) throw new ToolError('stale', `${describe(this.element)} went while it was being set. Observe again.`);
    return node;
  }

  /** The control once `holds` is true of it; undefined if that takes longer. */
  until(holds: (node: AccessibleNode) => boolean, limitMs: number): Promise<AccessibleNode | undefined> {
    return this.actor.deadline.poll(limitMs + this.look.lagMs, async () => {
      const node = await this.node();
      return holds(node) && node;
    });
  }

  async press(key: Key, times = 1): Promise<void> {
    for (let left = times; left > 0; left -= BURST)
      await this.send(Array.from({ length: Math.min(left, BURST) }, () => strike([key])).flat());
  }

  type(text: string): Promise<void> {
    return this.send([{ type: 'text', text }]);
  }

  private async send(events: ReturnType<typeof strike>): Promise<void> {
    const { actor, element } = this;
    const { window } = this.look;
    if (!(await this.node()).states.includes('focused'))
      throw new ToolError('focus_lost', `The focus has left ${describe(element)}. Observe before you go on.`);
    if ((await actor.display.input(events, { focus: window.handle })) !== 'sent')
      throw await focusLost(actor, window, `so ${describe(element)} may be partly set`);
  }
}
