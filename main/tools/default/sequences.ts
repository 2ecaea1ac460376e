import { z } from 'zod';
import { chooseWindow } from '../../action/target/choose-window.js';
import { awaitExpectation, expectationHolds } from '../../action/verdict/expectation.js';
import { ToolError, toToolError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { plural } from '../../core/text.js';
import { fillFields } from '../../drivers/form.js';
import { formSteps } from '../../qa/recording/durable-step.js';
import { tellChanges } from '../report.js';
import * as shape from '../shapes.js';
import { defineTool } from '../tool.js';

const field = z.strictObject({
  name: shape.name.optional(),
  value: shape.text.optional(),
  secret: shape.name.optional().describe('In place of value, as in type'),
  mark: shape.mark.optional(),
  near: shape.name.optional(),
});

export const fillForm = defineTool({
  name: 'fill_form',
  description:
    'Set several fields by name: edits, checkboxes and radios (true, false), lists, sliders, dates and times (ISO), uploads (a path). Each is checked.',
  effect: 'input',
  input: { ...shape.window, fields: z.array(field).min(1).max(LIMITS.formFields), ...shape.expected },
  logged: ['window', 'fields.name', 'fields.mark', 'fields.near', 'fields.secret', 'timeout_ms'],
  typed: ['fields.value'],
  recorded: { checksParts: true, steps: formSteps },
  async run(args, call): Promise<void> {
    const { actor, reply } = call;
    const odd = args.fields.findIndex(({ value, secret }) => (value === undefined) === (secret === undefined));
    if (odd >= 0) throw new ToolError('invalid_argument', `fields.${odd} needs either value or secret.`);
    const window = await chooseWindow(actor, args.window);
    const heldBefore = await expectationHolds(actor, [await actor.look(window)], args, 'before');
    const { results, last } = await fillFields(actor, window, args.fields, call.services.secrets);
    const failure = results.find((each) => each.failure)?.failure;
    const set = results.filter((each) => !each.failure).length;
    const verdict = results.every((each) => each.verdict === 'confirmed') ? 'confirmed' : 'unverified';
    if (!failure) {
      const looks = last ? [last] : [];
      const did = `filled ${plural(set, 'field')}`;
      reply.outcome(await awaitExpectation(actor, { did, verdict, looks }, args, heldBefore));
    }
    reply.lines(
      results,
      ({ label, failure, verdict, note }) =>
        `${label}: ${failure ? `${failure.code}: ${failure.message}` : `${verdict}${note ? ` (${note})` : ''}`}`,
      (left) => `${left.length} more`,
    );
    if (!call.isStep && !actor.deadline.signal.aborted) await tellChanges(call, { looks: [] });
    if (failure) throw new ToolError(failure.code, `Only ${set} of ${plural(args.fields.length, 'field')} were set.`);
  },
});

const step = z.strictObject({ tool: shape.name, args: z.record(z.string(), z.unknown()).optional() });

export const batch = defineTool({
  name: 'batch',
  description: 'Run several tools in one call, with one merged delta. It stops at the first failure.',
  effect: 'input',
  input: { steps: z.array(step).min(1).max(LIMITS.batchSteps) },
  logged: ['steps.tool'],
  retryable: false,
  runsSteps: 'given',
  async run({ steps }, call): Promise<void> {
    const { actor, reply } = call;
    steps.forEach(({ tool, args }, index) => {
      try {
        call.checkStep(tool, args);
      } catch (error) {
        const { code, message } = toToolError(error);
        throw new ToolError(code, `Step ${index + 1}: ${message} No step was run.`);
      }
    });

    let failure: ToolError | undefined;
    for (const [index, { tool, args }] of steps.entries()) {
      actor.deadline.progress(index, steps.length, `Step ${index + 1}: ${tool}`);
      const result = await call.step(tool, args);
      const [first = '', ...others] = result.text.split('\n');
      if (result.error) {
        const resume =
          index === 0
            ? 'No later step ran.'
            : `Step ${index} was the last to finish; resume at step ${index + 1} once you have looked.`;
        const cause = first.slice(result.error.length + 2);
        failure = new ToolError(result.error, `Step ${index + 1} (${tool}): ${cause} ${resume}`);
      } else reply.line(`${index + 1}. ${first}`);
      reply.list(others, (left) => `${plural(left, 'more line')}: call ${tool} alone`);
      reply.adopt(result);
      if (failure) break;
    }
    if (!call.isStep && !actor.deadline.signal.aborted) await tellChanges(call, { looks: [] });
    if (failure) throw failure;
  },
});
