import { Locator } from './locator.js';
import { DeskhandError, type Arguments, type BaselineOptions, type Waiting } from './types.js';
import type { Window } from './window.js';

/** Each is tried until it holds or `timeout_ms` has passed, which is 5 s by default. */
export interface Assertions {
  /** It exists, even if it is scrolled away. */
  toBeVisible(options?: Waiting): Promise<void>;
  toBeGone(options?: Waiting): Promise<void>;
  toBeInView(options?: Waiting): Promise<void>;
  toBeEnabled(options?: Waiting): Promise<void>;
  toBeDisabled(options?: Waiting): Promise<void>;
  toBeChecked(options?: Waiting): Promise<void>;
  toBeFocused(options?: Waiting): Promise<void>;
  toBeSelected(options?: Waiting): Promise<void>;
  /** Its whole value, or for a text, its whole text. */
  toHaveValue(value: string, options?: Waiting): Promise<void>;
  toContainText(text: string, options?: Waiting): Promise<void>;
  toMatchBaseline(id: string, options?: BaselineOptions): Promise<void>;
  not: Pick<Assertions, 'toBeVisible' | 'toBeEnabled' | 'toBeChecked'>;
}

export function expect(subject: Locator | Window): Assertions {
  const check = async (claim: Arguments, options?: Waiting): Promise<void> => {
    const exact = subject instanceof Locator ? subject.query.exact : undefined;
    if (claim.is === 'gone' && (await hasClosed(subject))) return;
    await subject.call('assert', { ...claim, exact, ...options });
  };
  const is = (state: string) => (options?: Waiting) => check({ is: state }, options);
  return {
    toBeVisible: is('visible'),
    toBeGone: is('gone'),
    toBeInView: is('in_view'),
    toBeEnabled: is('enabled'),
    toBeDisabled: is('disabled'),
    toBeChecked: is('checked'),
    toBeFocused: is('focused'),
    toBeSelected: is('selected'),
    toHaveValue: (value, options) => check({ value }, options),
    toContainText: (contains, options) => check({ contains }, options),
    toMatchBaseline: (id, options = {}) => matchBaseline(subject, id, options),
    not: { toBeVisible: is('gone'), toBeEnabled: is('disabled'), toBeChecked: is('unchecked') },
  };
}

/** A window that was never found proves nothing about an element, since its title may be misspelt. */
async function hasClosed(subject: Locator | Window): Promise<boolean> {
  try {
    await subject.target();
    return false;
  } catch (error) {
    if (!(error instanceof DeskhandError && error.code === 'not_found')) throw error;
    return !(subject instanceof Locator) || subject.window.wasFound;
  }
}

async function matchBaseline(subject: Locator | Window, id: string, options: BaselineOptions): Promise<void> {
  const { session } = subject;
  const { updateBaselines: update = 'none' } = session.options;
  const folder = subject.baselineFolder(options);
  if (update === 'all') return void (await subject.saveBaseline(id, { ...options, overwrite: true }));
  const saved = (await session.once('baseline', { action: 'list', folder })).data.baselines as string[];
  if (!saved.includes(id.normalize('NFC'))) {
    if (update === 'missing') await subject.saveBaseline(id, options);
    const way =
      update === 'missing' ? 'It has been saved now: look at it, and run again.' : 'Save it with saveBaseline.';
    throw new DeskhandError('not_found', `not_found: There was no baseline ${JSON.stringify(id)}. ${way}`);
  }
  try {
    await subject.call('baseline', { action: 'compare', id, ...options, folder });
  } catch (error) {
    const diff = error instanceof DeskhandError ? error.result?.images[0] : undefined;
    if (diff) session.diffs.set(id, diff);
    throw error;
  }
}
