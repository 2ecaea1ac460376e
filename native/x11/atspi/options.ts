import { DesktopError } from '../../errors.js';
import type { App } from './app.js';
import { makesCellsOnDemand } from './facts.js';
import type { Item } from './item.js';
import { Accessible, ROLE } from './protocol.js';
import { cellPath, cellText } from './tables.js';
import { isBrowser } from './toolkits.js';

export interface Option {
  path: string;
  index: number;
  text: string;
}

const MAX_ROWS_SEARCHED = 20_000;
const OPTIONS_QUOTED = 12;

/** The option of a combo box or list with this text. Undefined when it shows none at all. */
export async function chooseOption(app: App, item: Item, text: string): Promise<Option | undefined> {
  const paths = await optionPaths(app, item);
  const options = await Promise.all(
    paths.map(async (path, index) => ({ path, index, text: path && (await cellText(app, path)) })),
  );
  return options.some((option) => option.text) ? matchOption(options, text) : undefined;
}

/** The exact text wins, then the same letters in any case, then the only option that holds the text. */
export function matchOption(options: Option[], text: string): Option {
  const fold = (words: string): string => words.trim().replace(/\s+/g, ' ').toLowerCase();
  const wanted = fold(text);
  const same = options.find((option) => option.text === text) ?? options.find((option) => fold(option.text) === wanted);
  const holding = wanted ? options.filter((option) => fold(option.text).includes(wanted)) : [];
  const found = same ?? (holding.length === 1 ? holding[0] : undefined);
  if (found) return found;
  const near = (holding.length > 0 ? holding : options).filter((option) => option.text);
  const quoted = near.slice(0, OPTIONS_QUOTED).map((option) => JSON.stringify(option.text));
  const more = near.length > quoted.length ? ` and ${near.length - quoted.length} more` : '';
  throw new DesktopError('not_found', `No option is ${JSON.stringify(text)}. There are ${quoted.join(', ')}${more}.`);
}

async function optionPaths(app: App, item: Item): Promise<string[]> {
  if (makesCellsOnDemand(app, item.facts)) {
    const length = Math.min(item.facts.table?.rows ?? 0, MAX_ROWS_SEARCHED);
    return Promise.all(
      Array.from({ length }, async (_, row) => (await cellPath(app, item.path, { row, column: 0 })) ?? ''),
    );
  }
  const list = item.facts.role === ROLE.comboBox ? item.children[0] : item;
  return list ? leavesOf(app, list.path) : [];
}

/** A web list keeps options in groups. */
async function leavesOf(app: App, list: string): Promise<string[]> {
  const children = ((await app.get(list, Accessible.children)) ?? []).map(([, path]) => path);
  if (!isBrowser(app.toolkit.name)) return children;
  const expand = async (path: string): Promise<string[]> =>
    (await app.get(path, Accessible.role)) === ROLE.panel ? leavesOf(app, path) : [path];
  return (await Promise.all(children.map(expand))).flat();
}
