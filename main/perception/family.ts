import type { Element } from './element.js';

/** Which of a window's elements hold which. */
export class Family {
  private readonly byKey: Map<string, Element>;

  constructor(elements: readonly Element[]) {
    this.byKey = new Map(elements.map((element) => [element.key, element]));
  }

  get(key: string | undefined): Element | undefined {
    return key === undefined ? undefined : this.byKey.get(key);
  }

  /** Its parent first. */
  ancestors(element: Element): Element[] {
    const chain: Element[] = [];
    for (let each = this.get(element.parent); each; each = this.get(each.parent)) chain.push(each);
    return chain;
  }

  /** The depth of the innermost container that holds both. */
  kinship(a: Element, b: Element): number {
    const holders = new Set([b, ...this.ancestors(b)]);
    return this.ancestors(a).filter((each) => holders.has(each)).length;
  }
}
