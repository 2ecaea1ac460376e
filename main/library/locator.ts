import type { NodeAction } from '../../native/contract/accessibility.js';
import { plural } from '../core/text.js';
import { READY_MS } from '../qa/recording/retry.js';
import { Locatable } from './locatable.js';
import { DeskhandError } from './types.js';
import type {
  ActionOptions,
  Arguments,
  ClickOptions,
  DragOptions,
  ElementInfo,
  Query,
  Rect,
  Result,
  TypeOptions,
} from './types.js';

/** A way to find one element. Nothing is looked up until it is used. */
export class Locator extends Locatable {
  constructor(
    readonly window: Locatable & { wasFound: boolean },
    readonly query: Query,
  ) {
    super(window.session);
  }

  async target(): Promise<Arguments> {
    const { exact, ...query } = this.query;
    return { ...(await this.window.target()), ...query };
  }

  /** The one of its matches that is nearest to a text. */
  near(text: string): Locator {
    return new Locator(this.window, { ...this.query, near: text });
  }

  /** One of its matches, from 1, in reading order. */
  nth(nth: number): Locator {
    return new Locator(this.window, { ...this.query, nth });
  }

  click(options?: ClickOptions): Promise<Result> {
    return this.call('click', options);
  }

  hover(options?: ActionOptions): Promise<Result> {
    return this.call('pointer', { action: 'hover', ...options });
  }

  /** Replaces a field's text. */
  fill(text: string, options?: TypeOptions): Promise<Result> {
    return this.call('type', { text, ...options });
  }

  /** Works it through accessibility, without the pointer. */
  act(action: NodeAction | 'copy', options?: ActionOptions & { value?: string }): Promise<Result> {
    return this.call('act', { action, ...options });
  }

  /** Ticks or clears it, unless it is so already. */
  setChecked(checked: boolean): Promise<Result> {
    return this.setValue(String(checked));
  }

  /** Gives any field a value: a combo box's option, a slider's number, a text. */
  setValue(value: string): Promise<Result> {
    return this.session.patiently('fill_form', async () => ({
      ...(await this.window.target()),
      fields: [{ mark: await this.mark(), value }],
    }));
  }

  dragTo(drop: Locator, options: DragOptions = {}): Promise<Result> {
    const prepare = async (): Promise<Arguments> => ({
      ...(await this.target()),
      to_mark: await drop.mark(),
      ...options,
    });
    return this.session.patiently('drag', prepare, options.timeout_ms);
  }

  /** Its whole text or value. */
  async text(): Promise<string> {
    const pages = await this.pages({});
    return pages.map(({ text }) => (text as string | undefined) ?? '').join('');
  }

  /** A table's cells, by rows. `range` is such as `A1:D20`. */
  async cells(range?: string): Promise<string[][]> {
    return (await this.pages({ range })).flatMap(({ cells }) => (cells as string[][] | undefined) ?? []);
  }

  /** Its matches now, without waiting for any. */
  async all(): Promise<ElementInfo[]> {
    try {
      return (await this.call('assert', { exact: this.query.exact, timeout_ms: 0 })).elements;
    } catch (error) {
      if (error instanceof DeskhandError && error.code === 'expectation_failed') return [];
      throw error;
    }
  }

  /** Its one match, once there is one. */
  async element(): Promise<ElementInfo> {
    const waiting = { exact: this.query.exact, timeout_ms: this.session.options.timeout_ms ?? READY_MS };
    const result = await this.call('assert', waiting);
    const { elements } = result;
    if (elements.length === 1) return elements[0]!;
    const what = `${plural(elements.length, 'element')} match ${JSON.stringify(this.query)}`;
    throw new DeskhandError('ambiguous', `ambiguous: ${what}. Use near or nth.`, result);
  }

  async mark(): Promise<number> {
    return (await this.element()).mark;
  }

  async bounds(): Promise<Rect> {
    return (await this.element()).bounds;
  }

  protected async pictured(): Promise<Arguments> {
    return { mark: await this.mark() };
  }

  private async pages(args: Arguments): Promise<Result['data'][]> {
    const mark = await this.mark();
    const pages: Result['data'][] = [];
    do pages.push((await this.session.once('read', { mark, ...args, cursor: pages.at(-1)?.cursor })).data);
    while (pages.at(-1)!.cursor !== undefined);
    return pages;
  }
}
