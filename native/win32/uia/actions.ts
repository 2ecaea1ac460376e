import type { NodeAction } from '../../contract/accessibility.js';
import { DesktopError } from '../../contract/errors.js';
import { bottom, right, sameRect, type Rect } from '../../contract/geometry.js';
import { LEGACY, SCROLL } from '../api/uia.tables.js';
import { cannot, gone, noSuchOption, parseNumber } from '../branch.js';
import { createBstr } from '../ffi/ole.js';
import { scopedAsync, type Own } from '../ffi/scope.js';
import type { Element, UiaClient } from './client.js';
import { actionFailure, optional } from './failures.js';
import { mustBeTyped } from './fields.js';
import { patternOf, type Pattern, type PatternName } from './patterns.js';
import { Properties } from './properties.js';

/** Runs the call that makes the app act. It may resolve before the call does, if the app holds it in a dialog. */
export type Commit = (call: Promise<void>) => Promise<void>;

const MAX_CONTAINERS = 100;
const MAX_DEPTH = 64;
const MAX_PAGES = 100;

function direction(start: number, end: number, viewStart: number, viewEnd: number): number {
  if (end <= viewStart) return SCROLL.LargeDecrement;
  return start >= viewEnd ? SCROLL.LargeIncrement : SCROLL.NoAmount;
}

/** One action on one element. What it acquires goes to `own`. */
export class Action {
  constructor(
    private readonly client: UiaClient,
    private readonly own: Own,
    private readonly commit: Commit,
  ) {}

  async perform(element: Element, action: NodeAction, value: string | undefined): Promise<void> {
    if (!(await this.attempt(element, action, value))) throw cannot(`${action.replaceAll('_', ' ')} that element`);
  }

  private async attempt(element: Element, action: NodeAction, value: string | undefined): Promise<boolean> {
    switch (action) {
      case 'invoke':
        return (await this.use(element, 'Invoke', (it) => it.callAsync('Invoke'))) || this.defaultAction(element);
      case 'focus':
        return this.act(element.callAsync('SetFocus'));
      case 'toggle':
        return this.use(element, 'Toggle', (it) => it.callAsync('Toggle'));
      case 'select':
        return value === undefined ? this.select(element) : this.pick(element, value);
      case 'expand':
        return this.use(element, 'ExpandCollapse', (it) => it.callAsync('Expand'));
      case 'collapse':
        return this.use(element, 'ExpandCollapse', (it) => it.callAsync('Collapse'));
      case 'scroll_into_view':
        return (await this.use(element, 'ScrollItem', (it) => it.callAsync('ScrollIntoView'))) || this.pageTo(element);
      case 'set_value':
        return this.setValue(element, value);
    }
  }

  private async act(call: Promise<void>): Promise<true> {
    await this.commit(call).catch((error) => {
      throw actionFailure(error);
    });
    return true;
  }

  /** False when the element lacks the pattern. */
  private async use<N extends PatternName>(
    element: Element,
    name: N,
    call: (it: Pattern<N>) => Promise<void>,
  ): Promise<boolean> {
    const pattern = this.own(await patternOf(element, name));
    return pattern !== undefined && this.act(call(pattern));
  }

  private async current(element: Element): Promise<Properties> {
    const fresh = this.own(await this.client.refresh(element));
    if (!fresh) throw gone();
    return Properties.of(fresh);
  }

  /** Every element has the legacy pattern, and without a default action it succeeds and does nothing. */
  private async defaultAction(element: Element): Promise<boolean> {
    if (!(await this.current(element)).text('LegacyIAccessibleDefaultAction')) return false;
    return this.use(element, 'LegacyIAccessible', (it) => it.callAsync('DoDefaultAction'));
  }

  private async select(element: Element): Promise<boolean> {
    return (
      (await this.use(element, 'SelectionItem', (it) => it.callAsync('Select'))) ||
      this.use(element, 'LegacyIAccessible', (it) => it.callAsync('Select', LEGACY.SELFLAG_TAKESELECTION))
    );
  }

  private async setValue(element: Element, value = ''): Promise<boolean> {
    const properties = await this.current(element);
    if (mustBeTyped(properties)) return false;
    if (properties.flag('RangeValueIsReadOnly') === false) {
      const min = properties.number('RangeValueMinimum') ?? -Infinity;
      const number = parseNumber(value, { min, max: properties.number('RangeValueMaximum') ?? Infinity });
      return this.use(element, 'RangeValue', (it) => it.callAsync('SetValue', number));
    }
    if (properties.flag('ValueIsReadOnly')) throw new DesktopError('unsupported', 'That field is read-only.');
    // The string has a scope of its own, since the call may outlast this action.
    const write = (it: Pattern<'Value'>): Promise<void> =>
      scopedAsync((own) => it.callAsync('SetValue', own(createBstr(value)).pointer));
    return (
      (await this.use(element, 'Value', write)) ||
      this.use(element, 'LegacyIAccessible', (it) => it.callAsync('SetValue', value))
    );
  }

  /** Many combo boxes create their options only while they are open. */
  private async pick(element: Element, value: string): Promise<boolean> {
    const list = this.own(await patternOf(element, 'ExpandCollapse'));
    if (list) await optional(list.callAsync('Expand'));
    try {
      const option = await this.findOption(element, value);
      if (!option) throw noSuchOption(value);
      return await this.select(option);
    } finally {
      if (list) await this.commit(optional(list.callAsync('Collapse')));
    }
  }

  /** An exact name wins over one that differs in case. */
  private async findOption(element: Element, value: string): Promise<Element | undefined> {
    let loose: Element | undefined;
    const containers = [element];
    for (const container of containers) {
      for (const child of (await this.client.children(container)).map(this.own)) {
        const properties = Properties.of(child);
        const name = properties.text('Name') ?? '';
        if (properties.flag('SelectionItemIsSelected') === undefined) {
          if (containers.length < MAX_CONTAINERS) containers.push(child);
        } else if (name === value) return child;
        else if (name.toLowerCase() === value.toLowerCase()) loose ??= child;
      }
    }
    return loose;
  }

  private async scrollingAncestor(element: Element): Promise<Element | undefined> {
    let next: Element | undefined = element;
    for (let depth = 0; next && depth < MAX_DEPTH; depth++) {
      next = this.own(await this.client.parent(next));
      if (next && Properties.of(next).flag('IsScrollPatternAvailable')) return next;
    }
    return undefined;
  }

  /** Scrolls the container a page at a time. */
  private async pageTo(element: Element): Promise<boolean> {
    const container = await this.scrollingAncestor(element);
    const scroll = container && this.own(await patternOf(container, 'Scroll'));
    if (!container || !scroll) return false;
    const view = Properties.of(container).bounds();
    let before: Rect | undefined;
    for (let page = 0; page < MAX_PAGES; page++) {
      const now = (await this.current(element)).bounds();
      const across = direction(now.x, right(now), view.x, right(view));
      const down = direction(now.y, bottom(now), view.y, bottom(view));
      if (across === SCROLL.NoAmount && down === SCROLL.NoAmount) return true;
      if (before && sameRect(before, now)) break;
      before = now;
      await this.act(scroll.callAsync('Scroll', across, down));
    }
    return false;
  }
}
