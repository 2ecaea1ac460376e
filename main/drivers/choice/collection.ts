// Options that are on show: those of a list box, a tree or a tab bar.
import type { Actor } from '../../action/course/actor.js';
import type { LocatedElement } from '../../action/course/aim.js';
import { perform } from '../../action/course/perform.js';
import { click } from '../../action/pointer/pointer.js';
import { controlAct } from '../../action/target/control.js';
import { locateElement } from '../../action/target/target.js';
import type { Expected } from '../../action/verdict/expectation.js';
import { Disappointment, type Outcome } from '../../action/verdict/outcome.js';
import { unless } from '../../core/errors.js';
import { quote } from '../../core/text.js';
import { describe } from '../../perception/describe.js';
import type { Element } from '../../perception/element.js';
import { Family } from '../../perception/family.js';
import { match } from '../../perception/match.js';
import { pageOf } from '../../perception/pages.js';
import type { Look } from '../../perception/screen-model.js';
import { giveValue, judgedBy, proving } from '../field-proof.js';
import { setToggle } from '../toggle.js';
import { isChosen, isOption, oneOf } from './options.js';

const CHILDREN_MS = 2500;

export function optionsIn({ elements }: Look, holder: Element | undefined): Element[] {
  const family = new Family(elements);
  return elements.filter((each) => isOption(each) && family.ancestors(each).some(({ mark }) => mark === holder?.mark));
}

export async function choose(actor: Actor, option: Element, expected: Expected): Promise<Outcome> {
  if (option.role === 'radio') return setToggle(actor, option, 'true', expected);
  const { mark } = option;
  const did = `selected ${describe(option)}`;
  if (option.role === 'cell' && option.parent !== undefined) {
    // A page's grid may select the row, and say nothing of its cells.
    const { look } = await locateElement(actor, { mark });
    const holds = ({ elements }: Look): boolean =>
      elements.some(
        (each) => (each.mark === mark || (each.role === 'row' && each.key === option.parent)) && isChosen(each),
      );
    if (pageOf(look, option))
      return holds(look)
        ? { did, verdict: 'confirmed', looks: [look] }
        : giveValue(actor, option, judgedBy(click({ mark }), holds), expected, did);
  }
  const selected = await unless(giveValue(actor, option, controlAct({ mark }, 'select'), expected, did), 'unsupported');
  return selected ?? giveValue(actor, option, proving(click({ mark }), mark, isChosen), expected);
}

/** For a value that is no option's name, and may be a path through a tree or several options of a list. */
export function chooseByParts(
  actor: Actor,
  field: LocatedElement,
  value: string,
  expected: Expected,
): Promise<Outcome> | undefined {
  const options = optionsIn(field.look, field.element);
  const isNamed = (name: string): boolean => match(options, { name }).length > 0;
  if (isNamed(value)) return undefined;
  const path = value.split(/\s+>\s+/);
  if (path.length > 1 && isNamed(path[0]!)) return followPath(actor, field, path, expected);
  const names = value.split(/\s*[,\n]\s*/);
  if (field.element.role !== 'list' || names.length < 2 || !names.every(isNamed)) return undefined;
  const wanted = names.map((name) => oneOf(options, name, field.element));
  return chooseSeveral(actor, field, wanted, expected);
}

async function followPath(
  actor: Actor,
  { look, element: tree }: LocatedElement,
  path: string[],
  expected: Expected,
): Promise<Outcome> {
  let options = optionsIn(look, tree);
  for (const [at, name] of path.slice(0, -1).entries()) {
    const branch = oneOf(nearestFirst(options, name), name, tree);
    await perform(actor, controlAct({ mark: branch.mark }, 'expand'));
    await actor.deadline.poll(CHILDREN_MS, async () => {
      const now = await actor.lookAgain(look.window);
      const [inside, all] = [optionsIn(now, branch), optionsIn(now, tree)];
      // A native tree lists all of its rows as siblings.
      options = inside.length > 0 ? inside : all.slice(all.findIndex(({ mark }) => mark === branch.mark) + 1);
      return match(options, { name: path[at + 1] }).length > 0;
    });
  }
  const leaf = path.at(-1)!;
  return choose(actor, oneOf(nearestFirst(options, leaf), leaf, tree), expected);
}

/** Of namesakes, the one that is least deep, and then the first. All of the options if there is none. */
function nearestFirst(options: Element[], name: string): Element[] {
  const family = new Family(options);
  const depth = (each: Element): number =>
    options.filter((other) => other.key === each.parent).length + family.ancestors(each).length;
  const [first] = match(options, { name }).sort((a, b) => a.bounds.x - b.bounds.x || depth(a) - depth(b));
  return first ? [first] : options;
}

async function chooseSeveral(
  actor: Actor,
  { look, element: list }: LocatedElement,
  wanted: Element[],
  expected: Expected,
): Promise<Outcome> {
  const isWanted = ({ mark }: Element): boolean => wanted.some((each) => each.mark === mark);
  const wrong = (now: Look): Element[] => optionsIn(now, list).filter((each) => isChosen(each) !== isWanted(each));
  const did = `set ${describe(list)}`;
  let outcome: Outcome = { did, verdict: 'confirmed', looks: [look] };
  const turns = wrong(look);
  for (const option of turns) {
    const { mark } = option;
    const act = proving(click({ mark }, { modifiers: ['ctrl'] }), mark, (now) => isChosen(now) === isWanted(now));
    outcome = await giveValue(actor, option, act, option === turns.at(-1) ? expected : {}, did);
  }
  const now = await actor.lookAgain(look.window);
  if (wrong(now).length === 0) return { ...outcome, target: list };
  const held = optionsIn(now, list).filter(isChosen);
  throw new Disappointment(outcome, `it now holds ${quote(held.map(({ name }) => name).join(', '), 200)}.`);
}
