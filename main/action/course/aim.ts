import type { Role } from '../../../native/contract/accessibility.js';
import type { Point } from '../../../native/contract/geometry.js';
import type { Element } from '../../perception/element.js';
import type { Look } from '../../perception/screen-model.js';
import type { Intent } from '../../supervision/gate/gate.js';

export interface Target {
  window?: string;
  mark?: number;
  name?: string;
  role?: Role;
  automation_id?: string;
  near?: string;
  nth?: number;
  x?: number;
  y?: number;
  image?: string;
}

/** A target, found. A point on the bare desktop has no look, and neither has a window, a process or the clipboard. */
export interface Located {
  look?: Look;
  element?: Element;
  /** Set when the target was given as coordinates. */
  point?: Point;
}

export interface LocatedElement extends Located {
  look: Look;
  element: Element;
}

/** A target found, with what is about to be done to it. */
export interface Aim extends Located {
  intent: Intent;
  /** The other end of a drag, which the policy judges too. */
  destination?: Aim;
}

export const intentsOf = ({ intent, destination }: Aim): Intent[] =>
  destination ? [destination.intent, intent] : [intent];
