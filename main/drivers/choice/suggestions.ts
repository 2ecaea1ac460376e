import { perform } from '../../action/course/perform.js';
import { holdsValue } from '../../action/target/control.js';
import { isExpecting, type Expected } from '../../action/verdict/expectation.js';
import type { Outcome } from '../../action/verdict/outcome.js';
import { describe } from '../../perception/describe.js';
import type { Element } from '../../perception/element.js';
import { match } from '../../perception/match.js';
import { pageOf } from '../../perception/pages.js';
import { takesText } from '../../perception/roles.js';
import type { Driver } from '../driver.js';
import { markOf } from '../field-proof.js';
import { leave } from '../leaving.js';
import { typeAct } from '../typing.js';
import { awaitOptions, close, OPEN_MS, pick } from './drop-down.js';
import { noSuchOption, oneOf } from './options.js';

/** The lengths of the beginnings that are typed to make a field show what it has. */
const BEGINNINGS = [3, 1];

/** A page's field that suggests as it is typed into. The page takes a choice from its list, and not from the text. */
export const suggesting: Driver = {
  matches: (element, look) =>
    element.role === 'combobox' &&
    takesText(element) &&
    element.states.some((state) => state === 'collapsed' || state === 'expanded') &&
    pageOf(look, element) !== undefined,
  async set(actor, field, value, expected) {
    if (value === '') return undefined;
    const { element } = field;
    const write = (text: string, awaited?: Expected): Promise<Outcome> =>
      perform(actor, typeAct(markOf(element), { text }), awaited);
    const characters = [...value];
    const beginnings = BEGINNINGS.filter((length) => length < characters.length);
    let near: Element[] = [];
    for (const text of [value, ...beginnings.map((length) => characters.slice(0, length).join(''))]) {
      await write(text);
      const { now, options } = await awaitOptions(actor, field, value, text === value ? OPEN_MS : OPEN_MS / 2);
      if (match(options, { name: value }).length > 0)
        return pick(actor, element, oneOf(options, value, element), now, expected);
      if (options.length > near.length) near = options;
      if (near.length > 1) break;
    }
    if (near.length === 0) {
      const outcome = { ...(await write(value, expected)), did: `set ${describe(element)}` };
      const left = outcome.verdict === 'confirmed' && !isExpecting(expected) && (await leave(actor, field, true));
      if (left && !holdsValue(left.element, value)) throw noSuchOption([], value, element, ' It keeps no other text.');
      return { ...outcome, note: 'as text: it suggested nothing' };
    }
    await close(actor, field);
    await write(element.value ?? '');
    await close(actor, field);
    throw noSuchOption(near, value, element, ' It holds its old text. For free text, use type.');
  },
};
