import type { Exposure, LeafPath } from '../supervision/gate/gate.js';
import { TARGET } from './shapes.js';
import type { Tool } from './tool.js';

/** Where no schema has checked the arguments, a misplaced secret could stand under any name but these. */
// prettier-ignore
const HARMLESS = [
  ...TARGET, 'tool', 'method', 'action', 'button', 'count', 'hold', 'repeat', 'interval_ms', 'timeout_ms', 'for',
  'direction', 'amount', 'path', 'command',
];

/** What the audit log may show of the value at `path` in a call's arguments, by what its tool declares. */
export function exposureOf(
  tools: ReadonlyMap<unknown, Tool>,
  call: { tool: unknown; args?: unknown; valid: boolean },
  path: LeafPath,
): Exposure {
  const tool = tools.get(call.tool);
  if (tool?.runsSteps === 'given' && path[0] === 'steps' && path[2] === 'args') {
    const step = (call.args as { steps: Record<PropertyKey, typeof call> }).steps[path[1]!]!;
    return exposureOf(tools, { ...step, valid: false }, path.slice(3));
  }
  const names = path.filter((part) => typeof part === 'string');
  const key = names.join('.');
  if (!tool || !Object.hasOwn(tool.input, names[0] ?? '')) return HARMLESS.includes(key) ? 'logged' : 'withheld';
  if (tool.typed?.includes(key)) return 'typed';
  if (tool.pressed?.includes(key)) return 'pressed';
  return tool.logged?.includes(key) && (call.valid || HARMLESS.includes(names.at(-1)!)) ? 'logged' : 'withheld';
}
