// An app's menus and toolbars can be nine tenths of its elements, and an agent reaches them by name.
import { plural, quote } from '../core/text.js';
import { describe } from './describe.js';
import { isListed, type Element } from './element.js';
import { Family } from './family.js';

/** A window with fewer commands in its bars lists them all. */
const LEAST_IN_WINDOW = 24;
/** Smaller toolbars, as in a sidebar, count with the named group that holds them. */
const LEAST_IN_BAR = { menubar: 4, toolbar: 6 };
const NAME_LENGTH = 40;

/** The commands of a window that are folded into one line for each bar. */
export class Bars {
  private readonly commands = new Map<Element, Element[]>();
  private readonly bars = new Map<number, Element>();

  constructor(elements: readonly Element[] = []) {
    if (!elements.some(isBar)) return;
    const family = new Family(elements);
    const holders = new Map<Element, Element[]>();
    for (const element of elements.filter(isCommand)) {
      const above = family.ancestors(element);
      const at = above.findIndex(isBar);
      const isNamed = element.name !== '' || (at > 0 && above[0]!.name !== '');
      // A page's toolbar may be the very thing that the agent came for.
      if (at >= 0 && isNamed && !above.some(({ url }) => url !== undefined)) holders.set(element, above.slice(at, -1));
    }
    if (holders.size < LEAST_IN_WINDOW) return;
    this.gather(holders, ([bar]) => bar);
    this.gather(holders, (above) => above.find((each) => each.name && each.structural && !isBar(each)));
  }

  /** The bar that stands for this element. */
  of({ mark }: Element): Element | undefined {
    return this.bars.get(mark);
  }

  /** What a bar stands for, or the element itself. */
  unfold(element: Element): Element[] {
    return this.commands.get(element) ?? [element];
  }

  /** The elements, with each bar in the place of its first command. */
  fold(elements: readonly Element[]): Element[] {
    return [...new Set(elements.map((each) => this.of(each) ?? each))];
  }

  /** `[9] toolbar "Formatting" 23 buttons, checked "Bold"`; undefined for what is no bar. */
  line(bar: Element): string | undefined {
    const commands = this.commands.get(bar);
    if (!commands) return undefined;
    const names = (some: Element[]): string => some.map(({ name }) => quote(name, NAME_LENGTH)).join(' ');
    if (bar.role === 'menubar') return `${describe(bar)} with ${names(commands)}`;
    const checked = commands.filter(({ name, states }) => name && states.includes('checked'));
    return `${describe(bar)} ${plural(commands.length, 'button')}${checked.length > 0 ? `, checked ${names(checked)}` : ''}`;
  }

  private gather(holders: Map<Element, Element[]>, pick: (above: Element[]) => Element | undefined): void {
    const found = new Map<Element, Element[]>();
    for (const [command, above] of holders) {
      const bar = this.of(command) ? undefined : pick(above);
      if (bar) (found.get(bar) ?? found.set(bar, []).get(bar)!).push(command);
    }
    for (const [bar, commands] of found) {
      if (commands.length < LEAST_IN_BAR[bar.role === 'menubar' ? 'menubar' : 'toolbar']) continue;
      this.commands.set(bar, commands);
      for (const { mark } of commands) this.bars.set(mark, bar);
    }
  }
}

const isBar = ({ role, structural }: Element): boolean => !!structural && (role === 'toolbar' || role === 'menubar');

function isCommand(element: Element): boolean {
  const { role, value, popup } = element;
  return (role === 'button' || role === 'menuitem') && !value && !popup && isListed(element);
}

const known = new WeakMap<readonly Element[], Bars>();

export function barsOf(elements: readonly Element[]): Bars {
  return known.get(elements) ?? known.set(elements, new Bars(elements)).get(elements)!;
}
