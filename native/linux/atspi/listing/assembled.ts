// Drop-downs that an app puts together from plainer widgets, or whose text it only draws.
import { ROLE } from '../bus/protocol.js';
import { type Item, subtree } from '../cache/item.js';
import type { Toolkit } from '../toolkits.js';

export interface Assembly {
  /** Undefined where it takes no text. Its choice is then only drawn, on the button. */
  entry: Item | undefined;
  /** Never shown. It has the name and the label. */
  standIn: Item;
  button: Item;
}

/** The panels between a drop-down and the item of a toolbar that it is. */
const WRAPPERS = 7;

/** LibreOffice hides each of GTK's combo boxes, and puts a field and a button in its place. */
export function assemblyOf({ facts, children }: Item, toolkit: Toolkit): Assembly | undefined {
  if (!toolkit.hostsOffice || facts.role !== ROLE.filler || children.length !== 3) return undefined;
  const [entry, standIn, button] = [ROLE.text, ROLE.comboBox, ROLE.toggleButton].map((role) =>
    children.find((child) => child.facts.role === role),
  );
  if (!entry || !standIn?.hidden || !button) return undefined;
  return { entry: entry.hidden ? undefined : entry, standIn, button };
}

export function nameOfAssembly(item: Item, { standIn, button, entry }: Assembly): string {
  const own = [standIn, button, entry].map((part) => part?.facts.name).find(Boolean);
  if (own) return own;
  let holder = item.parent;
  for (let depth = 0; holder?.children.length === 1 && depth < WRAPPERS; depth++, holder = holder.parent)
    if (holder.facts.name) return holder.facts.name;
  return '';
}

const isCellView = ({ facts }: Item): boolean => facts.name === 'GtkCellView';

/** An option of GTK 4's old combo box. */
export const isDrawnOption = ({ facts, children }: Item, toolkit: Toolkit): boolean =>
  toolkit.drawsChoices && facts.name === 'GtkGizmo' && children.some(isCellView);

/** Whether the name of one of GTK 4's options, or the choice of its combo box, is in the pixels alone. */
export function isDrawn(item: Item, toolkit: Toolkit): boolean {
  const face = toolkit.drawsChoices && item.facts.role === ROLE.comboBox && item.children[0];
  return face ? subtree(face).some(isCellView) : isDrawnOption(item, toolkit);
}
