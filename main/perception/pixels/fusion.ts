import type { Role } from '../../../native/contract/accessibility.js';
import { area, center, containsPoint, containsRect, type Rect } from '../../../native/contract/geometry.js';
import type { Sighting } from '../element.js';
import { type Figure, labelFor } from './controls.js';
import { groupBy } from './group-by.js';

// prettier-ignore
const CONTROLS = new Set<Role>([
  'button', 'checkbox', 'radio', 'switch', 'link', 'menuitem', 'tab', 'listitem', 'treeitem', 'cell', 'header', 'icon',
]);
const FIELDS = new Set<Role>(['edit', 'spinbutton', 'combobox', 'slider']);
const PLAIN = new Set<Role>(['text', 'heading', 'progressbar', 'scrollbar', 'separator']);
/** A letter's width in line heights lies between these. */
const NARROWEST_LETTER = 0.3;
const WIDEST_LETTER = 1.15;

/** Whether ink of this size could spell the text. */
function couldSpell(ink: Rect, text: string): boolean {
  const letter = ink.width / ink.height / text.length;
  return letter >= NARROWEST_LETTER && letter <= WIDEST_LETTER;
}

export function couldHold(ink: Rect, text: string): boolean {
  return ink.width / ink.height >= NARROWEST_LETTER * (text.length - 1);
}

/** What the accessibility tree already says about the pixels of a window. */
export class Explanation {
  private readonly leaves: Sighting[];
  private readonly hosts: Sighting[];
  private readonly unlabelled: Sighting[];

  /** `opaque` areas are not explained by whatever holds them. */
  constructor(accessible: readonly Sighting[], opaque: readonly Rect[]) {
    const shown = accessible
      .filter(({ states }) => !states.includes('offscreen'))
      .sort((a, b) => area(a.bounds) - area(b.bounds));
    const explains = ({ role, value, structural, bounds }: Sighting): boolean =>
      !structural &&
      (CONTROLS.has(role) || FIELDS.has(role) || PLAIN.has(role) || Boolean(value)) &&
      !opaque.some((rect) => containsRect(bounds, rect));
    this.leaves = shown.filter(explains);
    this.hosts = shown.filter((sighting) => !explains(sighting));
    this.unlabelled = this.leaves.filter(({ name, role }) => name === '' && (CONTROLS.has(role) || FIELDS.has(role)));
  }

  /** The smallest element that accounts for what is drawn there. */
  ownerOf(drawn: Rect): Sighting | undefined {
    return this.leaves.find(({ bounds }) => containsPoint(bounds, center(drawn)));
  }

  hostOf(drawn: Rect): Sighting | undefined {
    return this.hosts.find(({ bounds }) => containsRect(bounds, drawn));
  }

  /** Whether the ink on a control may say something other than its name does, as the 7 on a key named Seven. */
  mayDiffer(ink: Rect, owner: Sighting, wanted: string | undefined): boolean {
    if (!CONTROLS.has(owner.role)) return false;
    return owner.name === '' || !couldSpell(ink, owner.name) || (wanted !== undefined && couldSpell(ink, wanted));
  }

  /** The text drawn on each control, or beside one that has no name, by key. */
  captions(figures: readonly Figure[]): Map<string, string> {
    const captions = new Map<string, string>();
    const free: Figure[] = [];
    for (const figure of figures) {
      const owner = this.ownerOf(figure.face);
      if (!owner) free.push(figure);
      else if (CONTROLS.has(owner.role) && figure.name !== '' && figure.name !== owner.name) {
        captions.set(owner.key, [captions.get(owner.key), figure.name].filter(Boolean).join(' '));
      }
    }
    for (const control of this.unlabelled) {
      const label = captions.has(control.key) ? undefined : labelFor(control, free);
      if (label?.certain) captions.set(control.key, label.label.name);
    }
    return captions;
  }
}

/** One list: each pixel element follows the accessible one that it is drawn in, or else all of them. */
export function merge(
  accessible: readonly Sighting[],
  drawn: readonly Sighting[],
  captions: ReadonlyMap<string, string>,
): Sighting[] {
  const parents = new Set(accessible.map(({ parent }) => parent));
  const following = groupBy(drawn, ({ parent }) => (parents.has(parent) ? undefined : parent));
  const captioned = (sighting: Sighting): Sighting => {
    const caption = captions.get(sighting.key);
    if (caption === undefined) return sighting;
    return sighting.name === ''
      ? { ...sighting, name: caption }
      : { ...sighting, aliases: [...(sighting.aliases ?? []), caption] };
  };
  return accessible
    .flatMap((sighting) => [captioned(sighting), ...(following.get(sighting.key) ?? [])])
    .concat(following.get(undefined) ?? []);
}
