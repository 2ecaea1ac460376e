import type { Actor } from '../../action/course/actor.js';
import { chooseWindow, knownWindows, withoutHosts } from '../../action/target/choose-window.js';
import type { Sight } from '../../action/target/sight.js';
import { isQuery, locateElement, namesElement } from '../../action/target/target.js';
import { ToolError } from '../../core/errors.js';
import { describeWindow } from '../../perception/describe.js';
import type { DeskWindow } from '../../perception/element.js';
import { prefer } from '../../perception/match.js';
import type { Args } from './args.js';
import { fromOrigin } from './points.js';
import type { Step, StepWindow } from './recording.js';
import { describeSpec, windowsOf } from './window-spec.js';

const OFFERED = 8;

/** Turns a replay's durable steps into calls on the desktop as it is now. */
export class Stage {
  /** The window that each alias has been found to be. */
  private readonly bound = new Map<string, string>();

  bind({ alias }: StepWindow, id: string): void {
    if (alias !== undefined) this.bound.set(alias, id);
  }

  /** The step's arguments. Undefined when it waits for something to go, and the very window has gone. */
  async argumentsOf(actor: Actor, step: Step): Promise<Args | undefined> {
    let args = { ...step.args };
    if (step.window) {
      const window = await this.find(actor, step.window);
      const wantsGone = (args.is ?? args.for) === 'gone';
      if (!window && wantsGone && (!namesElement(args) || this.bound.has(step.window.alias ?? ''))) return undefined;
      args.window = (window ?? missing(actor, step.window)).id;
    }
    const window = args.window as string | undefined;
    if (step.origin) {
      const anchor = isQuery(step.origin)
        ? (await locateElement(actor, { ...step.origin, window })).element
        : await chooseWindow(actor, window);
      args = fromOrigin(args, anchor.bounds);
    }
    if (step.to) {
      const there = step.to_window && ((await this.find(actor, step.to_window)) ?? missing(actor, step.to_window));
      const { element } = await locateElement(actor, { ...step.to, window: there?.id ?? window });
      actor.attention.shownNames.set(element.mark, element.name);
      args.to_mark = element.mark;
    }
    return args;
  }

  private async find(actor: Actor, spec: StepWindow): Promise<DeskWindow | undefined> {
    await actor.list();
    const known = actor.byId(this.bound.get(spec.alias ?? ''));
    if (known) return known;
    const taken = [...this.bound.values()];
    // Another alias stands for another window, however alike their titles are.
    const free = knownWindows(actor).filter(({ id }) => spec.alias === undefined || !taken.includes(id));
    const matches = windowsOf(free, spec);
    const others = matches.length > 1 ? await withoutHosts(actor, matches) : matches;
    const pids = taken.map((id) => actor.byId(id)?.pid);
    const [window, ...more] = prefer(others, ({ pid }) => pids.includes(pid));
    if (more.length > 0) {
      const all = [window!, ...more].slice(0, OFFERED).map(describeWindow).join(', ');
      throw new ToolError('ambiguous', `Several windows match ${describeSpec(spec)}: ${all}. Close all but one.`);
    }
    if (window) this.bind(spec, window.id);
    return window;
  }
}

function missing(sight: Sight, spec: StepWindow): never {
  const open = knownWindows(sight).slice(0, OFFERED).map(describeWindow).join(', ') || 'none';
  throw new ToolError('not_found', `There is no window ${describeSpec(spec)}. Open: ${open}.`);
}
