import type { InputResult } from '../contract/desktop.js';
import { DesktopError } from '../contract/errors.js';
import type { InputEvent, Press } from '../contract/input.js';

const nameOf = (press: Press): string => (press.type === 'key' ? `key ${press.key}` : `button ${press.button}`);

/** Which keys and buttons are down. The service and the broker each keep one, since either can die. */
export class HeldInput {
  private down = new Map<string, Press>();

  list(): Press[] {
    return [...this.down.values()];
  }

  /** The events that let go of everything, last pressed first. */
  releases(): Press[] {
    return this.list()
      .reverse()
      .map((press) => ({ ...press, down: false }));
  }

  /** If `send` fails, any of the presses may have happened, so all of them count as held. A cover is met first. */
  async track(events: readonly InputEvent[], send: () => Promise<InputResult>): Promise<InputResult> {
    const presses = events.filter((event) => 'down' in event);
    const fresh = presses.filter((press) => press.down && !this.down.has(nameOf(press)));
    for (const press of fresh) this.down.set(nameOf(press), press);
    const result = await send().catch((error: unknown) => {
      if (error instanceof DesktopError && error.code === 'obscured')
        for (const press of fresh) this.down.delete(nameOf(press));
      throw error;
    });
    for (const press of result === 'sent' ? presses : fresh.map((each) => ({ ...each, down: false }))) {
      if (press.down) this.down.set(nameOf(press), press);
      else this.down.delete(nameOf(press));
    }
    return result;
  }
}
