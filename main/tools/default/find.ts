import { cascade } from '../../action/target/cascade.js';
import { searchContent, type Findings } from '../../action/target/content-search.js';
import { search } from '../../action/target/search.js';
import { hasTarget, isPoint, locateElement, notFound, scopeOf, windowOfMark } from '../../action/target/target.js';
import { ToolError } from '../../core/errors.js';
import { plural, quote } from '../../core/text.js';
import { describe, elementLine } from '../../perception/describe.js';
import type { Element } from '../../perception/element.js';
import type { Look } from '../../perception/screen-model.js';
import { elementData, windowData } from '../reply.js';
import * as shape from '../shapes.js';
import { defineTool } from '../tool.js';

const SHOWN = 50;

export const find = defineTool({
  name: 'find',
  description: 'Search a window for elements, and all of its document or table for text. name also matches parts.',
  effect: 'read',
  input: {
    ...shape.target,
    regex: shape.name.optional(),
    class_name: shape.name.optional(),
    within: shape.mark.optional().describe("A container's mark"),
    has: shape.name.optional().describe("A descendant's text"),
    boxes: shape.flag,
    cursor: shape.cursor,
  },
  logged: [...shape.TARGET, 'regex', 'class_name', 'within', 'has', 'cursor'],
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
    const narrows = args.mark ?? args.near ?? args.nth ?? args.has ?? args.class_name ?? args.automation_id;
    const seeksText =
      (args.name ?? args.regex) !== undefined && narrows === undefined && !atPoint && scope.length === 1;
    let searched: Promise<Findings[]> | undefined;
    const inContent = async ([look]: Look[]): Promise<Findings[]> =>
      seeksText && look ? (searched ??= searchContent(actor, look, args)) : [];
    const isFound = async (all: Look[]): Promise<boolean> => (await inContent(all)).some(({ count }) => count > 0);
    const { looks, hits, rung } = await cascade(actor, scope, {
      name: args.name,
      detail: (args.automation_id ?? args.class_name) !== undefined,
      inText: args.role === undefined,
      select: (look) => search(look, filters),
      isFound,
    });
    const findings = await inContent(looks);
    const notes = findings.flatMap(({ note }) => note ?? []);
    if (hits.length === 0 && !(await isFound(looks))) {
      const name = args.name ?? args.regex ?? args.has ?? args.class_name;
      const noted = looks.map((look) => ({ ...look, notes: [...look.notes, ...notes] }));
      throw notFound({ ...args, name }, noted, scope.length === 1 ? scope[0]!.id : 'any window');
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
    for (const { holder, count, lines } of findings.filter((each) => each.count > 0)) {
      reply.line(`${plural(count, 'match')} in all of ${describe(holder)}`);
      const shown = reply.list(lines, () => 'and more');
      if (shown < count) reply.line(`${count - shown} more: search for a longer text`);
    }
    for (const note of notes) reply.line(note);
    reply.data.elements = hits.map(({ element }) => elementData(element));
    reply.data.windows = found.map(({ window }) => windowData(window));
    if (scope.length === 1) actor.workIn(scope[0]!);
  },
});
