// What a trace may not show.
import type { NativeWindow } from '../../../native/contract/display.js';
import { overlaps, type Rect, subtract, translate } from '../../../native/contract/geometry.js';
import { isTerminal, listsWindow } from '../../conventions/apps.js';
import type { Element } from '../../perception/element.js';
import { isPopup, isShown } from '../../perception/window-relations.js';
import { isPasswordField } from '../audit/password-input.js';
import type { OffLimits } from '../gate/off-limits.js';
import type { SharedParts } from '../parts.js';
import { judgeSight } from '../policy/judge.js';
import type { LastRead } from '../supervisor/api.js';

const TERMINAL = 'it is a terminal';
/** A terminal in a web page is drawn somewhere near this hidden field. */
const WEB_TERMINAL = 'xterm-helper-textarea';

export interface DiscretionParts extends Pick<SharedParts, 'policy' | 'redactor' | 'service'> {
  offLimits: OffLimits;
}

/** Judges windows for one client's trace. Each reason completes "withheld, because". */
export class Discretion {
  constructor(
    private readonly parts: DiscretionParts,
    private readonly client: string,
  ) {}

  /** A menu is read as part of its owner. */
  lastRead(window: NativeWindow): LastRead | undefined {
    const host = this.parts.offLimits.family(window).find((each) => !isPopup(each));
    return host && this.parts.service.lastRead(host.handle);
  }

  /** Why no text of this window is kept, if so. */
  ofText(window: NativeWindow): string | undefined {
    const hasTerminal = this.lastRead(window)?.elements.some(({ role }) => role === 'terminal');
    return this.ofWindow(window) ?? (hasTerminal ? TERMINAL : undefined);
  }

  /** Why no pixel of this window is kept, if so. */
  ofPixels(window: NativeWindow): string | undefined {
    const { policy, offLimits } = this.parts;
    const read = this.lastRead(window);
    const reason = this.ofWindow(window);
    if (reason) return reason;
    const requester = { tools: [], client: this.client, family: offLimits.family };
    if (offLimits.window(window, read?.elements) ?? judgeSight(policy.current, requester, window)) {
      return 'it is closed to this agent';
    }
    if (!read)
      return ['panel', 'desktop'].includes(window.kind)
        ? undefined
        : 'it had not been read, so its password fields were unknown';
    const resized = read.bounds.width !== window.bounds.width || read.bounds.height !== window.bounds.height;
    return resized && !isPopup(window) && read.elements.some(this.isSecret)
      ? 'its password fields may have moved'
      : undefined;
  }

  /** Where a window that may be pictured shows what may not. */
  fieldsIn(window: NativeWindow): Rect[] {
    const read = this.lastRead(window);
    if (!read) return [];
    const corner = isPopup(window) ? read.bounds : window.bounds;
    return read.elements
      .filter((element) => !element.states.includes('offscreen') && this.isSecret(element))
      .map(({ bounds }) => translate(bounds, corner.x - read.bounds.x, corner.y - read.bounds.y));
  }

  /** All that must be painted over in a picture of this part of the screen. `windows` are topmost first. */
  masks(windows: readonly NativeWindow[], region: Rect): Rect[] {
    const masked: Rect[] = [];
    const above: Rect[] = [];
    for (const window of windows.filter((each) => isShown(each) && overlaps(each.frame, region))) {
      const hidden = this.ofPixels(window) ? [window.frame] : this.fieldsIn(window);
      masked.push(...hidden.flatMap((rect) => subtract(rect, above)));
      above.push(window.frame);
    }
    if (this.parts.policy.current.mode === 'strict') masked.push(...subtract(region, above));
    return masked.filter((rect) => overlaps(rect, region));
  }

  private ofWindow(window: NativeWindow): string | undefined {
    const { lists } = this.parts.policy.current;
    const family = this.parts.offLimits.family(window);
    if (family.some((each) => listsWindow(lists.password_managers, each))) return 'it is a password manager';
    const isListed = family.some((each) => isTerminal(each) || listsWindow(lists.terminals, each));
    const inPage = this.lastRead(window)?.elements.some(({ className }) => className?.includes(WEB_TERMINAL));
    return isListed || inPage ? TERMINAL : undefined;
  }

  private readonly isSecret = (element: Element): boolean => {
    const { role, name, value = '' } = element;
    return role === 'terminal' || isPasswordField(element) || this.parts.redactor.holds(`${name}\n${value}`);
  };
}
