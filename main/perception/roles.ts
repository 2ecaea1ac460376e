import type { Role } from '../../native/contract/accessibility.js';
import type { Sighting } from './element.js';

const roles = (...names: Role[]): ReadonlySet<Role> => new Set(names);

/** They hold other elements and say nothing themselves. */
// prettier-ignore
export const CONTAINERS = roles(
  'window', 'group', 'scrollarea', 'toolbar', 'statusbar', 'menubar', 'menu', 'tablist', 'list', 'tree', 'row',
);

/** They show only the part of their content that lies inside them. */
export const VIEWPORTS = roles('scrollarea', 'document');

/** Named by a label beside them. */
export const FIELDS = roles('edit', 'spinbutton', 'combobox', 'slider', 'switch', 'checkbox', 'radio', 'progressbar');

/** Named by the text inside them. */
// prettier-ignore
export const CAPTIONED = roles(
  'button', 'checkbox', 'radio', 'switch', 'link', 'menuitem', 'tab', 'heading', 'text', 'tooltip',
  'listitem', 'treeitem', 'cell', 'header',
);

/** Entries of a collection. One with controls inside is a container for them. */
export const ITEMS = roles('listitem', 'treeitem', 'cell', 'header');

/** They are there to be read, not worked. */
const STATIC = roles('text', 'heading', 'image', 'tooltip', 'alert', 'dialog', 'document');

export function isControl(element: Sighting): boolean {
  return !element.structural && !STATIC.has(element.role);
}

export function takesText({ role, states }: Sighting): boolean {
  if (states.includes('readonly')) return false;
  return states.includes('editable') || role === 'edit' || role === 'spinbutton' || role === 'terminal';
}
