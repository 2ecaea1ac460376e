import { READY_MS } from '../qa/recording/retry.js';
import { describeSpec, windowsOf, type WindowSpec } from '../qa/recording/window-spec.js';
import type { Session } from './session.js';
import { Locator } from './locator.js';
import { Locatable } from './locatable.js';
import { DeskhandError } from './types.js';
import type { ActionOptions, Arguments, Query, Rect, Result, Role, TypeOptions, WindowInfo } from './types.js';

/** A window, which need not be open yet. */
export class Window extends Locatable {
  /**
   * A text is looked up for each call, as a tool's `window` is. A spec stays with the window that it first finds,
   * whatever becomes of its title.
   */
  constructor(
    session: Session,
    private readonly wanted: string | WindowSpec | undefined,
    private id?: string,
  ) {
    super(session);
    if (id !== undefined) session.taken.add(id);
  }

  /** Whether it stands for one window that has been found. */
  get wasFound(): boolean {
    return this.id !== undefined;
  }

  async target(): Promise<Arguments> {
    const { wanted, session } = this;
    if (typeof wanted !== 'object') return { window: this.id ?? wanted };
    const { windows, text } = await session.once('list_windows', {});
    if (windows.some(({ id }) => id === this.id)) return { window: this.id };
    const all = windowsOf(windows, wanted);
    const free = all.filter(({ id }) => !session.taken.has(id));
    const [window, ...more] = free.length > 0 ? free : all;
    if (!window)
      throw new DeskhandError('not_found', `not_found: There is no window ${describeSpec(wanted)}.\n${text}`);
    if (more.length > 0)
      throw new DeskhandError('ambiguous', `ambiguous: Several windows match ${describeSpec(wanted)}.\n${text}`);
    session.taken.add(window.id);
    return { window: (this.id = window.id) };
  }

  locator(query: Query): Locator {
    return new Locator(this, query);
  }

  getByRole(role: Role, query: Omit<Query, 'role'> = {}): Locator {
    return this.locator({ role, ...query });
  }

  getByText(text: string, query: Omit<Query, 'name'> = {}): Locator {
    return this.locator({ name: text, ...query });
  }

  /** The field that a label names. */
  getByLabel(label: string, query: Omit<Query, 'name'> = {}): Locator {
    return this.locator({ name: label, exact: true, ...query });
  }

  /** Types at the caret. */
  type(text: string, options?: TypeOptions): Promise<Result> {
    return this.call('type', { text, ...options });
  }

  /** Presses a key or a chord, such as `ctrl+s`, or several with spaces between. */
  press(keys: string, options?: ActionOptions & { repeat?: number; hold?: 'down' | 'up' }): Promise<Result> {
    return this.call('press', { keys, ...options });
  }

  fillForm(fields: { name: string; value: string; near?: string }[], options?: ActionOptions): Promise<Result> {
    return this.call('fill_form', { fields, ...options });
  }

  focus(): Promise<Result> {
    return this.call('set_window', { action: 'focus' });
  }

  /** Moves it, resizes it, or both. */
  move(bounds: Partial<Rect>): Promise<Result> {
    return this.call('set_window', { action: 'move', ...bounds });
  }

  /** Asks it to close. An app with unsaved work may open a dialog instead. */
  close(): Promise<Result> {
    return this.call('close_window');
  }

  /** Its elements as an agent would read them. */
  async observe(): Promise<string> {
    return (await this.call('observe', { mode: 'full' })).text;
  }

  /** Its title, app and place, once it is open. */
  async info(): Promise<WindowInfo> {
    return (await this.call('assert', { timeout_ms: this.session.options.timeout_ms ?? READY_MS })).windows[0]!;
  }

  async bounds(): Promise<Rect> {
    return (await this.info()).bounds;
  }

  protected pictured(): Promise<Arguments> {
    return this.target();
  }
}
