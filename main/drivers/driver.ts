import type { Actor } from '../action/course/actor.js';
import type { LocatedElement } from '../action/course/aim.js';
import type { Expected } from '../action/verdict/expectation.js';
import type { Outcome, Sent } from '../action/verdict/outcome.js';
import type { Element } from '../perception/element.js';
import type { Look } from '../perception/screen-model.js';
import type { Edit } from './text/edit.js';

/** One kind of widget. It has `set` or `enter`, and either verifies what it has done. */
export interface Driver {
  matches(element: Element, look: Look): boolean;
  /** What it holds, written as it would be set. By default, the element's value. */
  read?(element: Element): string | undefined;
  /** Gives it a value. Undefined leaves that to the next driver that matches. */
  set?(actor: Actor, field: LocatedElement, value: string, expected: Expected): Promise<Outcome | undefined>;
  /** Enters text, under the desktop lock and once it has the caret. */
  enter?(edit: Edit): Promise<Sent>;
}
