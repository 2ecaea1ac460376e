import type { NodeAction, State } from '../../../native/contract/accessibility.js';
import { hasCode, ToolError } from '../../core/errors.js';
import { quote } from '../../core/text.js';
import { describe } from '../../perception/describe.js';
import type { Element } from '../../perception/element.js';
import { Family } from '../../perception/family.js';
import { fold, lookalike } from '../../perception/names.js';
import { pageOf } from '../../perception/pages.js';
import { isAt, positionOf } from '../../perception/ranges.js';
import type { Look } from '../../perception/screen-model.js';
import type { Act } from '../course/act.js';
import type { Actor } from '../course/actor.js';
import type { Target } from '../course/aim.js';
import { checkEnabled, checkReceptive, hasKeyboard, isSteady } from '../course/readiness.js';
import { ControlKeys } from '../keyboard/control-keys.js';
import { bringIntoView } from '../pointer/bring-into-view.js';
import { closesSoon } from '../verdict/busyness.js';
import { PROVEN, type Sent } from '../verdict/outcome.js';
import { locateElement } from './target.js';

const VERBS: Record<NodeAction, string> = {
  invoke: 'invoked',
  focus: 'focused',
  toggle: 'toggled',
  select: 'selected',
  expand: 'expanded',
  collapse: 'collapsed',
  scroll_into_view: 'scrolled to',
  set_value: 'set',
};

const FOLD_MS = 1500;

const has = (element: Element, state: State): boolean => element.states.includes(state);

/** Qt marks no tab as selected, and names the bar after the current one. */
const isCurrentTab = (bar: Element, name: string): boolean =>
  bar.role === 'tablist' && name !== '' && fold(bar.name) === fold(name);

export function holdsValue(element: Element, value: string): boolean {
  const held = element.value ?? '';
  if (element.range && value.trim() !== '') return isAt(positionOf(element), Number(value));
  if (element.valueLength !== undefined) return value.startsWith(held) && element.valueLength >= [...value].length;
  if (element.drawn) return element.value !== undefined && lookalike(fold(held)) === lookalike(fold(value));
  return element.role === 'combobox' ? fold(held) === fold(value) : held === value;
}

/** The state that shows an action to have worked, where there is one. */
function goalOf(
  action: NodeAction,
  before: Element,
  value: string | undefined,
): ((after: Element, look: Look) => boolean) | undefined {
  if (value !== undefined) {
    if (has(before, 'password')) return undefined;
    return (after, { elements }) => {
      if (holdsValue(after, value) || isCurrentTab(after, value)) return true;
      if (action !== 'select' || after.role === 'combobox') return false;
      const selected = elements.filter((each) => has(each, 'selected') && fold(each.name) === fold(value));
      return selected.some((each) => new Family(elements).ancestors(each).includes(after));
    };
  }
  if (action === 'focus')
    return (after, { elements }) =>
      has(after, 'focused') || elements.some((each) => each.parent === after.key && has(each, 'focused'));
  if (action === 'toggle')
    return (after) => has(after, 'checked') !== has(before, 'checked') || has(after, 'mixed') !== has(before, 'mixed');
  if (action === 'select')
    return (after, { elements }) =>
      has(after, 'selected') ||
      has(after, 'checked') ||
      elements.some((each) => each.key === after.parent && isCurrentTab(each, after.name));
  if (action === 'scroll_into_view') return (after) => !has(after, 'offscreen');
  if (!folds(before)) return undefined;
  if (action === 'expand' || action === 'collapse') return (after) => has(after, 'expanded') === (action === 'expand');
  return undefined;
}

export function checkValue(element: Element, action: NodeAction, value: string | undefined): void {
  if (action !== 'set_value') return;
  if (value === undefined) throw new ToolError('invalid_argument', 'set_value needs value.');
  const { range } = element;
  const number = value.trim() === '' ? NaN : Number(value);
  if (range && range.max > range.min && !(number >= range.min && number <= range.max)) {
    throw new ToolError(
      'invalid_argument',
      `${describe(element)} takes a number from ${range.min} to ${range.max}, not ${quote(value, 40)}.`,
    );
  }
}

const folds = (element: Element): boolean => has(element, 'expanded') || has(element, 'collapsed');

/** In a tree grid the name is a cell's, and it is the row that opens. */
function foldingRow(element: Element, { elements }: Look): Element {
  const row = element.role === 'cell' && !folds(element) && elements.find(({ key }) => key === element.parent);
  return row && row.role === 'row' && folds(row) ? row : element;
}

/** A click on a page's tree item may only select it, or follow its link. Its arrow keys open and close it. */
async function foldByKey(actor: Actor, look: Look, element: Element, opens: boolean): Promise<boolean> {
  const keys = await ControlKeys.focus(actor, look, element);
  await keys?.press(opens ? 'right' : 'left');
  return !!(await keys?.until(({ states }) => states.includes('expanded') === opens, FOLD_MS));
}

/** Works an element through accessibility, without the pointer. */
export function controlAct(target: Target, action: NodeAction, given?: string): Act {
  const value = action === 'set_value' || action === 'select' ? given : undefined;
  return {
    async aim(actor) {
      const { look, element: named } = await locateElement(actor, target, {
        suits: ({ actions }) => actions.includes(action),
      });
      const element = action === 'expand' || action === 'collapse' ? foldingRow(named, look) : named;
      checkValue(element, action, value);
      return {
        look,
        element,
        intent: { kind: 'control', window: look.window, element, elements: look.elements, action, value },
      };
    },
    async attempt(actor, aim, tried): Promise<Sent | undefined> {
      const [look, element] = [aim.look!, aim.element!];
      if (element.source !== 'accessibility') {
        throw new ToolError(
          'unsupported',
          `${describe(element)} was read from pixels, so only the pointer and keys can work it.`,
        );
      }
      if (action !== 'scroll_into_view') checkEnabled(element);
      await checkReceptive(actor, look);
      const isBranch =
        (action === 'expand' || action === 'collapse') &&
        ['treeitem', 'row', 'cell'].includes(element.role) &&
        (element.role !== 'cell' || folds(element));
      const byKeys = isBranch && (pageOf(look, element) !== undefined || !element.actions.includes(action));
      if ((action === 'focus' || byKeys) && !(await hasKeyboard(actor, look, tried))) return undefined;
      if (!(await isSteady(actor, look, tried))) return undefined;

      const goal = goalOf(action, element, value);
      const did = `${VERBS[action]} ${action === 'select' && value !== undefined ? `${quote(value, 80)} in ` : ''}${describe(element)}`;
      if (goal?.(element, look)) return { did, proof: PROVEN };
      if (action === 'scroll_into_view') return void (await bringIntoView(actor, look, element, tried));
      try {
        const isDone = byKeys && goal && (await foldByKey(actor, look, element, action === 'expand'));
        if (!isDone) await actor.accessibility.perform({ window: look.window, id: element.key }, action, value);
      } catch (error) {
        // An app that exits in answer never acknowledges the request.
        if (hasCode(error, 'app_hung', 'unknown_outcome') && (await closesSoon(actor, look.window))) return { did };
        if (!hasCode(error, 'unsupported')) throw error;
        const offers = element.actions.length > 0 ? `It offers ${element.actions.join(', ')}; or use` : 'Use';
        throw new ToolError('unsupported', `${describe(element)} does not take ${action}. ${offers} click or type.`);
      }
      const holds = (after: Look): boolean =>
        after.elements.some((each) => each.mark === element.mark && goal!(each, after));
      const silent = has(element, 'password') && value !== undefined ? 'a password is not read back' : undefined;
      return {
        did,
        gesture: VERBS[action],
        // A menu item's effect closes its menu, and so takes the item away.
        proof: goal && element.popup === undefined ? { by: 'state', holds } : { by: 'change', silent },
        advice: action === 'set_value' ? 'try type' : 'if nothing follows, try click with method pointer',
      };
    },
  };
}
