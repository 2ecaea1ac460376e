import type { AccessibleNode } from '../../native/contract/accessibility.js';
import { intersect, type Rect } from '../../native/contract/geometry.js';
import type { Sighting } from './element.js';
import { CONTAINERS, FIELDS, ITEMS } from './roles.js';

export const tidy = (text: string | undefined): string => text?.trim() ?? '';
/** Qt hands over a tooltip's markup as it is. */
const withoutMarkup = (text: string): string =>
  /^<(p|html|qt|b)\b/.test(text) ? text.replace(/<[^>]*>/g, '').trim() : text;

/** One node as an element. `inner` is the text inside it, where nothing else is. */
export function toSighting(node: AccessibleNode, clip: Rect, inner: string[] | undefined, holder?: Sighting): Sighting {
  const { label, hint } = node;
  const own = tidy(node.name);
  const drawn = inner?.join(' ') ?? '';
  const isField = FIELDS.has(node.role);
  // GTK names a combo box after its choice, which would change the name with the value.
  const stable = isField && own === node.value ? '' : own;
  const name = (isField && tidy(label)) || stable || tidy(label) || drawn || (isField ? '' : withoutMarkup(tidy(hint)));
  const aliases = [...new Set([own, drawn, tidy(hint)])].filter((alias) => alias && alias !== name);

  const visible = intersect(node.bounds, clip);
  const states: Sighting['states'] = node.states.filter((state) => state !== 'offscreen');
  if (!visible || node.states.includes('offscreen')) states.push('offscreen');
  // Spelt out, because a spread or a delete gives each its own hidden class, and a large page took three times as long.
  const sighting: Sighting = {
    key: node.id,
    role: node.role,
    value: states.includes('password') || (node.value === name && !isField) ? undefined : node.value,
    valueLength: node.valueLength,
    drawn: node.drawn,
    actions: node.actions,
    aliases: aliases.length > 0 ? aliases : undefined,
    parent: holder?.key,
    automationId: node.automationId,
    className: node.className,
    clues: undefined,
    range: node.range,
    table: node.table,
    url: node.url,
    popup: node.popup,
    structural: undefined,
    source: 'accessibility',
    name,
    states,
    bounds: visible ?? node.bounds,
  };
  if (isStructural(node, sighting, inner !== undefined)) sighting.structural = true;
  return sighting;
}

function isStructural(node: AccessibleNode, { role, name, value, states }: Sighting, isLeaf: boolean): boolean {
  if (node.parent < 0 && node.popup === undefined) return true;
  if (CONTAINERS.has(role)) return !(name && role === 'statusbar') && !value && !node.table;
  if (name || value) return false;
  if (ITEMS.has(role)) return !isLeaf || !(states.includes('focused') || states.includes('checkable'));
  return ['text', 'heading', 'image', 'icon', 'alert', 'dialog', 'tooltip'].includes(role);
}
