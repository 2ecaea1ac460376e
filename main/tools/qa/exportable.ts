import { messageOf } from '../../core/errors.js';
import { quote } from '../../core/text.js';
import { lineError, type NumberedStep } from '../../qa/recording/recording.js';
import { expand, mapStrings, variablesIn } from '../../qa/recording/variables.js';
import { parseArguments } from '../arguments.js';
import type { Tool } from '../tool.js';

type ToolNamed = (name: string) => Tool | undefined;

function checkStep(name: string, args: NumberedStep['args'], toolNamed: ToolNamed): void {
  const tool = toolNamed(name);
  if (!tool) throw new Error(`There is no tool ${quote(name, 60)}.`);
  if (tool.runsSteps === 'recorded') throw new Error(`${name} cannot be a step of a recording.`);
  // A variable gets its value when the test runs. One that stands for a choice or a flag cannot be checked now.
  const filled = mapStrings(args, (text) => expand(text, () => '1'));
  const isOpen = (key: string): boolean => key in tool.input && variablesIn(args[key]).length > 0;
  const unknowable = tool.schema.safeParse(filled).error?.issues.filter(({ path }) => isOpen(String(path[0]))) ?? [];
  for (const { path } of unknowable) delete filled[String(path[0])];
  parseArguments(unknowable.length > 0 ? { ...tool, schema: tool.schema.partial() } : tool, filled);
}

/** Refuses a recording for a step that a replay would refuse. */
export function checkExportable(path: string, steps: readonly NumberedStep[], toolNamed: ToolNamed): void {
  for (const { tool, args, line } of steps) {
    try {
      checkStep(tool, args, toolNamed);
    } catch (error) {
      throw lineError(path, line, messageOf(error));
    }
  }
}
