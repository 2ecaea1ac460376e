// Which of a window's elements hold its long content.
import { area } from '../../../native/contract/geometry.js';
import { unless } from '../../core/errors.js';
import type { Element } from '../../perception/element.js';
import { Family } from '../../perception/family.js';
import type { Look } from '../../perception/screen-model.js';
import type { Sight } from './sight.js';

export const WINDOWED = 'any text that this editor keeps out of view. act with select and lines, then copy, gives it';

const SPECK = 2;

const isEditor = ({ role, states }: Element): boolean => role === 'edit' && states.includes('multiline');

/** An editor that draws its own text, as Ace does, takes its keys in a speck of a field. Its size is its holder's. */
export function sizeOf({ elements }: Look, element: Element): number {
  const { bounds, parent } = element;
  const isSpeck = isEditor(element) && Math.min(bounds.width, bounds.height) <= SPECK;
  const holder = isSpeck ? elements.find(({ key, role }) => key === parent && role === 'group') : undefined;
  return area(holder?.bounds ?? bounds);
}

/** Those in view that fit, largest first. */
export function largest(look: Look, fits: (element: Element) => unknown): Element[] {
  return look.elements
    .filter((each) => each.source === 'accessibility' && !each.states.includes('offscreen') && fits(each))
    .sort((a, b) => sizeOf(look, b) - sizeOf(look, a));
}

/** What `read` gives when only a window is named. */
export const documentOf = (look: Look): Element | undefined =>
  largest(look, (each) => each.role === 'document' || each.role === 'terminal' || isEditor(each))[0];

/** A sheet has far more columns than anyone fills. */
export const isSheet = ({ table }: Element): boolean => (table?.columns ?? 0) > 104;

/** Text views and word processors' documents, largest first. A page is none, but its editors are. */
export function textsOf(look: Look): Element[] {
  const family = new Family(look.elements);
  const sheets = new Set(look.elements.filter(isSheet).flatMap((sheet) => family.ancestors(sheet)));
  const isText = (each: Element): boolean =>
    isEditor(each) || (each.role === 'document' && each.url === undefined && !sheets.has(each));
  return largest(look, (each) => isText(each) && !family.ancestors(each).some(isText));
}

/** Whether it is an editor in a page that may show accessibility only a window onto its text. */
export async function mayBeWindowed(sight: Sight, { window, elements }: Look, element: Element): Promise<boolean> {
  if (!isEditor(element) || !new Family(elements).ancestors(element).some(({ url }) => url !== undefined)) return false;
  const passage = await unless(sight.accessibility.passage({ window, id: element.key }, 0), 'unsupported', 'stale');
  return passage?.scope === 'unsure';
}

/** Thunar's icon and compact views draw their files, and list none of them. */
export function iconViewOf({ window, elements }: Look): Element | undefined {
  if (window.app !== 'thunar') return undefined;
  const tabs = new Set(elements.filter(({ role }) => role === 'tablist').map(({ key }) => key));
  const views = elements.filter(({ role, name, parent }) => role === 'group' && name && tabs.has(parent ?? ''));
  return views.find((view) => !elements.some(({ parent, table }) => parent === view.key && table));
}
