import { ROLE, type Reference } from '../bus/protocol.js';
import { type Message, valuesOf } from '../bus/wire.js';

export type Doubt = 'placement' | 'facts' | 'children';

/** What an event puts in doubt about its node, where that is less than everything. */
const DOUBTS = new Map<string, Doubt | undefined>([
  ['TextCaretMoved', undefined],
  ['TextSelectionChanged', undefined],
  ['TextAttributesChanged', undefined],
  ['Announcement', undefined],
  ['BoundsChanged', 'placement'],
  ['StateChanged', 'facts'],
  ['PropertyChange', 'facts'],
  ['SelectionChanged', 'facts'],
  ['ActiveDescendantChanged', 'facts'],
]);
/** A cache entry, as far as the role. */
const ADDED_NODE = '((so)(so)(so)iiassu';

export function doubtFrom({ member = '' }: Message): Doubt | undefined {
  return DOUBTS.has(member) ? DOUBTS.get(member) : 'children';
}

/** The path of a top-level node that has opened or come to the front. */
export function frameIn({ member, path }: Message): string | undefined {
  return member === 'Create' || member === 'Activate' ? path : undefined;
}

/** Qt's and GTK 4's context menus are nobody's children. Only an event gives their path. */
export function strayMenuIn(event: Message): string | undefined {
  if (event.member === 'StateChanged' && event.signature.startsWith('si')) {
    const [state, on] = valuesOf(event, 'si');
    return state === 'showing' && on === 1 ? event.path : undefined;
  }
  if (event.member !== 'AddAccessible' || !event.signature.startsWith(ADDED_NODE)) return undefined;
  const entry = valuesOf(event, `${ADDED_NODE})`)[0] as [Reference, ...unknown[]];
  return entry.at(-1) === ROLE.menu ? entry[0][1] : undefined;
}
