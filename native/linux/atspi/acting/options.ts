import { setTimeout as sleep } from 'node:timers/promises';
import { distance } from 'fastest-levenshtein';
import { DesktopError } from '../../../contract/errors.js';
import type { App } from '../bus/app.js';
import { makesCellsOnDemand } from '../cache/facts.js';
import { closest, type Item } from '../cache/item.js';
import { Accessible, has, ROLE, STATE } from '../bus/protocol.js';
import { cellPath, cellText } from '../content/tables.js';

export interface Option {
  path: string;
  index: number;
  text: string;
}

const MAX_ROWS_SEARCHED = 20_000;
const OPTIONS_QUOTED = 12;
const COMPARED = 60;
const OPENING_MS = 3000;
const OPENING_POLL_MS = 20;
const MENU_HOLDERS = new Set([ROLE.menu, ROLE.comboBox]);

/** The option of a combo box or list with this text. Undefined when it shows none at all. */
export async function chooseOption(app: App, item: Item, text: string): Promise<Option | undefined> {
  const paths = await optionPaths(app, item);
  const options = await Promise.all(
    paths.map(async (path, index) => ({ path, index, text: path && (await cellText(app, path)) })),
  );
  return options.some((option) => option.text) ? matchOption(options, text) : undefined;
}

/** Firefox shows a select's options as a menu of its own window. The path of this one there, once that has opened. */
export async function awaitMenuEntry(app: App, select: Item, text: string): Promise<string | undefined> {
  const search = async (holder: string): Promise<string | undefined> => {
    const children = (await app.get(holder, Accessible.children)) ?? [];
    const found = await Promise.all(
      children.map(async ([, path]) => {
        const [role = 0, states, name] = await app.ask(path, [Accessible.role, Accessible.states, Accessible.name]);
        if (!states || !has(states, STATE.visible)) return undefined;
        const group = role === ROLE.panel && has(states, STATE.selectable);
        if (group || MENU_HOLDERS.has(role)) return search(path);
        return has(states, STATE.selectable) && name === text ? path : undefined;
      }),
    );
    return found.find((path) => path !== undefined);
  };
  const frame = closest(select, ({ parent }) => !parent)!;
  for (const deadline = performance.now() + OPENING_MS; performance.now() < deadline; await sleep(OPENING_POLL_MS)) {
    const path = await search(frame.path);
    if (path) return path;
  }
  return undefined;
}

/** The exact text wins, then the same letters in any case. A part of an option's text is only a near miss. */
export function matchOption(options: Option[], text: string): Option {
  const fold = (words: string): string => words.trim().replace(/\s+/g, ' ').toLowerCase();
  const wanted = fold(text);
  const same = options.find((option) => option.text === text) ?? options.find((option) => fold(option.text) === wanted);
  if (same) return same;
  const holding = wanted ? options.filter((option) => fold(option.text).includes(wanted)) : [];
  const near = [...new Set((holding.length > 0 ? holding : options).map((option) => option.text))].filter(Boolean);
  const away = (name: string): number => distance(fold(name).slice(0, COMPARED), wanted.slice(0, COMPARED));
  if (near.length > OPTIONS_QUOTED) near.sort((a, b) => away(a) - away(b));
  const quoted = near.slice(0, OPTIONS_QUOTED).map((name) => JSON.stringify(name));
  const more = near.length > quoted.length ? ` and ${near.length - quoted.length} more` : '';
  throw new DesktopError('not_found', `No option is ${JSON.stringify(text)}. There are ${quoted.join(', ')}${more}.`);
}

async function optionPaths(app: App, item: Item): Promise<string[]> {
  if (makesCellsOnDemand(app, item.facts)) {
    const length = Math.min(item.facts.table?.rows ?? 0, MAX_ROWS_SEARCHED);
    const pathAt = async (row: number): Promise<string> => (await cellPath(app, item.path, { row, column: 0 })) ?? '';
    return Promise.all(Array.from({ length }, (_, row) => pathAt(row)));
  }
  const list = item.facts.role === ROLE.comboBox ? item.children[0] : item;
  return list ? leavesOf(app, list.path) : [];
}

/** A web list keeps options in groups. */
async function leavesOf(app: App, list: string): Promise<string[]> {
  const children = ((await app.get(list, Accessible.children)) ?? []).map(([, path]) => path);
  if (!app.toolkit.showsPages) return children;
  const expand = async (path: string): Promise<string[]> =>
    (await app.get(path, Accessible.role)) === ROLE.panel ? leavesOf(app, path) : [path];
  return (await Promise.all(children.map(expand))).flat();
}
