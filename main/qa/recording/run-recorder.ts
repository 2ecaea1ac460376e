import type { Actor } from '../../action/course/actor.js';
import { inert } from '../../supervision/inert-text.js';
import type { Ending as Traced } from '../../supervision/trace/tracer.js';
import type { Args } from './args.js';
import { type Ending, Recorder } from './recorder.js';
import { expand, mapStrings, reference } from './variables.js';

type Withholding = Parameters<Traced['recorded']>[0];

/** Says each call of a traced run as lines of a recording. It has no file, and keeps no step. */
export class RunRecorder extends Recorder {
  constructor() {
    super('');
  }

  /** The call does not wait for this. Returns what gives its lines once it has ended. */
  note(
    actor: Actor,
    tool: Parameters<Recorder['begin']>[1],
    args: Args,
  ): (ending: Ending, withholding: Withholding) => Promise<string> {
    const begun = this.begin(actor, tool, args).catch(() => undefined);
    return async (ending, { isHidden, secluded, row }) => {
      (await begun)?.(ending);
      const gaps = this.gaps.splice(0).map((gap) => gap.replace(/, after \d+ steps?/, ''));
      let steps = this.steps.splice(0);
      // The name that would stand for the mark or the point is text of that window.
      if (secluded && steps.length > 0 && (args.mark ?? args.to_mark ?? args.x ?? args.fields) !== undefined) {
        gaps.push(`${tool.name}: its target is in a window that is withheld`);
        steps = [];
      }
      const names = new Map<string, string>();
      const conceal = (text: string, key: string): string => {
        const given = expand(text, reference);
        if (key === 'tool' || !isHidden(given)) return text;
        if (!names.has(given)) names.set(given, `${key}_${row}${names.size > 0 ? `_${names.size + 1}` : ''}`);
        return reference(names.get(given)!);
      };
      return [
        ...gaps.map((gap) => `# Not recorded: ${isHidden(gap) ? tool.name : inert(gap)}\n`),
        ...steps.map((step) => `${JSON.stringify(mapStrings(this.secrets.protect(step), conceal))}\n`),
      ].join('');
    };
  }

  protected override keep(): void {}
}
