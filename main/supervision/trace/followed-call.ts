import { isDeepStrictEqual } from 'node:util';
import type { WindowHandle } from '../../../native/contract/display.js';
import { center } from '../../../native/contract/geometry.js';
import type { DeskWindow, Element } from '../../perception/element.js';
import type { CallGate, Onlooker } from '../gate/call-gate.js';
import type { Intent } from '../gate/gate.js';
import { locate } from '../wording.js';
import type { Take } from './camera.js';
import type { Spot } from './types.js';

const MAX_SPOTS = 12;

/** What a call's gate tells of it while it runs. */
export class FollowedCall implements Onlooker {
  readonly began = performance.now();
  readonly intents: Intent[] = [];
  /** What it read or aimed at. */
  readonly windows = new Map<WindowHandle, DeskWindow>();
  element: Element | undefined;
  /** Each target once, where it was last seen before its input. */
  readonly spots = new Map<string, Spot>();
  before: Promise<Take> | undefined;
  reason: string | undefined;
  note = '';

  constructor(
    readonly gate: CallGate,
    private readonly picture: (window: WindowHandle) => Promise<Take>,
  ) {}

  reading(window: DeskWindow, element?: Element): void {
    this.windows.set(window.handle, window);
    this.element ??= element;
  }

  /** An intent is first judged some requests ahead of its input, which lets the picture come before that. */
  intends(intent: Intent): void {
    if (this.intents.at(-1) === intent) return;
    this.intents.push(intent);
    const window = locate(intent).window as DeskWindow | undefined;
    if (!window) return;
    const element = 'element' in intent ? intent.element : undefined;
    this.reading(window, element);
    const point = intent.kind === 'pointer' ? intent.point : undefined;
    // By its place in the element, which a scroll leaves as it is, and which tells the ends of a drag apart.
    const { x = 0, y = 0 } = element?.bounds ?? {};
    const isMiddle = element && point && isDeepStrictEqual(point, center(element.bounds));
    const key = JSON.stringify([element?.mark, point && !isMiddle ? [point.x - x, point.y - y] : null]);
    const known = this.spots.get(key);
    // Typing moves and grows its own target.
    if (known && !point) return;
    if ((element ?? point) && this.spots.size < MAX_SPOTS) this.spots.set(key, { bounds: element?.bounds, point });
    const wasScrolled =
      known?.point && this.spots.size === 1 && (known.point.x !== point?.x || known.point.y !== point.y);
    if (!this.before || wasScrolled) this.before = this.picture(window.handle);
  }

  asked(reasons: string[], note: string | undefined): void {
    this.reason = [...new Set(reasons)].join(' ');
    this.note = note?.trim() ?? '';
  }
}
