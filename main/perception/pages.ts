import type { Element, Snapshot } from './element.js';
import { Family } from './family.js';

/** The web document that holds an element. */
export const pageOf = ({ elements }: Snapshot, element: Element): Element | undefined =>
  new Family(elements).ancestors(element).find(({ url }) => url !== undefined);
