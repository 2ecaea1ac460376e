import { cascade } from '../../action/target/cascade.js';
import { search } from '../../action/target/search.js';
import { hasTarget, isPoint, locateElement, notFound, scopeOf, windowOfMark } from '../../action/target/target.js';
import { ToolError } from '../../core/errors.js';
import { plural, quote } from '../../core/text.js';
import { elementLine } from '../../perception/describe.js';
import type { Element } from '../../perception/element.js';
import { elementData, windowData } from '../reply.js';
import * as shape from '../shapes.js';
import { defineTool } from '../tool.js';

const SHOWN = 50;

export const find = defineTool({
  name: 'find',
  description: 'Search a window for elements, scrolled-away ones too. name also matches part of a name or value.',
  effect: 'read',
  input: {
    ...shape.target,
    regex: shape.name.optional(),
    class_name: shape.name.optional(),
    within: shape.mark.optional().describe("A container's mark"),
    has: shape.name.optional().describe("A descendant's text"),
    boxes: shape.flag,
  },
  logged: [...shape.TARGET, 'regex', 'class_name', 'within', 'has'],
  async run(args, { actor, reply }): Promise<void> {
    if (!hasTarget(args) && (args.regex ?? args.class_name ?? args.within ?? args.has) === undefined) {
      throw new ToolError(
        'invalid_argument',
        'Say what to find: name, role, automation_id, regex, class_name, within or has.',
      );
    }
    const anchor = args.mark ?? args.within;
    const atPoint = isPoint(args) ? await locateElement(actor, args) : undefined;
    const scope = atPoint
      ? [atPoint.look.window]
      : anchor === undefined
        ? await scopeOf(actor, args.window)
        : [await windowOfMark(actor, anchor, args.window)];
    const filters = atPoint ? { mark: atPoint.element.mark } : args;
    const { looks, hits, rung } = await cascade(actor, scope, {
      name: args.name,
      detail: (args.automation_id ?? args.class_name) !== undefined,
      inText: args.role === undefined,
      select: (look) => search(look, filters),
    });
    if (hits.length === 0) {
      const name = args.name ?? args.regex ?? args.has ?? args.class_name;
      throw notFound({ ...args, name }, looks, scope.length === 1 ? scope[0]!.id : 'any window');
    }

    const toLine = (each: Element): string => {
      actor.attention.shownNames.set(each.mark, each.name);
      const id =
        args.automation_id === undefined && args.class_name !== undefined && each.automationId
          ? ` id ${quote(each.automationId, 80)}`
          : '';
      return elementLine(each, { boxes: args.boxes }) + id;
    };
    const found = looks.filter((look) => hits.some((hit) => hit.look === look));
    for (const look of found) {
      const elements = hits.filter((hit) => hit.look === look).map(({ element }) => element);
      reply.line(`${plural(elements.length, 'match')} in ${look.window.id}, from ${rung}`);
      reply.lines(
        elements,
        toLine,
        (left) => `${left.length} more: narrow the search with role, near or within`,
        SHOWN,
      );
      for (const note of look.notes) reply.line(note);
    }
    reply.data.elements = hits.map(({ element }) => elementData(element));
    reply.data.windows = found.map(({ window }) => windowData(window));
    if (scope.length === 1) actor.workIn(scope[0]!);
  },
});
