import type { Element, Sighting } from './element.js';

/** Which of a window's elements hold which. */
export class Family<Member extends Sighting = Element> {
  private readonly byKey: Map<string, Member>;

  constructor(elements: readonly Member[]) {
    this.byKey = new Map(elements.map((element) => [element.key, element]));
  }

  get(key: string | undefined): Member | undefined {
    return key === undefined ? undefined : this.byKey.get(key);
  }

  /** Its parent first. */
  ancestors(element: Member): Member[] {
    const chain: Member[] = [];
    for (let each = this.get(element.parent); each; each = this.get(each.parent)) chain.push(each);
    return chain;
  }

  /** The depth of the innermost container that holds both. */
  kinship(a: Member, b: Member): number {
    const holders = new Set([b, ...this.ancestors(b)]);
    return this.ancestors(a).filter((each) => holders.has(each)).length;
  }
}
