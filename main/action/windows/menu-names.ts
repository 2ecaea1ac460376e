// An app by the name that the desktop's menu gives it.
import type { LaunchRequest, MenuEntry } from '../../../native/contract/display.js';
import { ToolError } from '../../core/errors.js';
import { editDistance, quote } from '../../core/text.js';
import { fold } from '../../perception/names.js';

const OFFERED = 5;

/** The program that is meant; or else the request as it is, with the names that are near its command. */
export function fromMenu(given: LaunchRequest, entries: MenuEntry[]): { request: LaunchRequest; near: string[] } {
  const wanted = fold(given.command);
  const named = entries.filter(({ names }) => names.some((name) => fold(name) === wanted));
  const lines = new Set(named.map(({ request }) => [request.command, ...request.args].join(' ')));
  if (lines.size > 1) {
    const programs = [...lines].map((line) => quote(line, 120)).join(', ');
    throw new ToolError(
      'ambiguous',
      `${lines.size} apps are named ${quote(given.command, 80)}: ${programs}. Pass the program.`,
    );
  }
  if (named[0]) return { request: named[0].request, near: [] };
  const distanceTo = (name: string): number => {
    if (name.includes(wanted) || wanted.includes(name)) return 0;
    return Math.min(
      ...[name, name.slice(0, wanted.length), ...name.split(' ')].map((part) => editDistance(part, wanted)),
    );
  };
  const near = entries
    .map(({ names }) => ({ name: names[0]!, distance: Math.min(...names.map((name) => distanceTo(fold(name)))) }))
    .filter(({ distance }) => distance <= wanted.length / 3)
    .sort((a, b) => a.distance - b.distance);
  return { request: given, near: [...new Set(near.map(({ name }) => name))].slice(0, OFFERED) };
}
