import { ToolError } from '../../core/errors.js';
import { quote } from '../../core/text.js';
import { describeWindow } from '../../perception/describe.js';
import type { DeskWindow } from '../../perception/element.js';
import { prefer } from '../../perception/match.js';
import { fold } from '../../perception/names.js';
import { dialogsOf, isAddressable, isShown, ownerChain } from '../../perception/window-relations.js';
import type { Finder } from './finder.js';
import type { Sight } from './sight.js';

const LISTED = 12;

export const isDesktop = (query: string | undefined): boolean => query?.trim().toLowerCase() === 'desktop';

/** The windows of the last listing that this client may know of. */
export function knownWindows(sight: Sight): DeskWindow[] {
  return sight.windows.filter((window) => isAddressable(window) && sight.sees(window));
}

function offer(windows: readonly DeskWindow[]): string {
  if (windows.length === 0) return 'No window is open to you.';
  const more = windows.length > LISTED ? '; see list_windows for the rest' : '';
  return `Open: ${windows.slice(0, LISTED).map(describeWindow).join(', ')}${more}.`;
}

/** The windows whose id, title or app the text names, the best kind of match only. */
export function windowsMatching(windows: readonly DeskWindow[], query: string): DeskWindow[] {
  const text = fold(query);
  if (/^w\d+$/.test(text)) return windows.filter(({ id }) => id === text);
  const app = text.replace(/\.exe$/, '');
  return prefer(
    windows.filter(
      (window) => fold(window.title).includes(text) || window.app.includes(app) || fold(window.className) === text,
    ),
    (window) => fold(window.title) === text || window.app === app,
  );
}

/** Lists the windows afresh, and picks the one that is named or the client's default. */
export async function chooseWindow(finder: Finder, query: string | undefined): Promise<DeskWindow> {
  await finder.list();
  if (isDesktop(query)) throw new ToolError('invalid_argument', 'This needs one window, not the whole desktop.');
  const window = query === undefined ? await defaultWindow(finder) : await namedWindow(finder, query);
  finder.admit(window);
  finder.gate.reading(window);
  return window;
}

/** Every window on view but the client's own, for `window: "desktop"`. */
export async function desktopWindows(finder: Finder): Promise<DeskWindow[]> {
  await finder.list();
  return withoutHosts(finder, knownWindows(finder).filter(isShown));
}

export async function withoutHosts(finder: Finder, windows: readonly DeskWindow[]): Promise<DeskWindow[]> {
  const hosts = await Promise.all(windows.map((window) => finder.hostsClient(window)));
  return windows.filter((_, index) => !hosts[index]);
}

async function namedWindow(finder: Finder, query: string): Promise<DeskWindow> {
  const known = knownWindows(finder);
  let matches = windowsMatching(known, query);
  if (matches.length > 1) {
    // The agent's own terminal tends to show the very words that it searches for.
    const others = await withoutHosts(finder, matches);
    if (others.length > 0) matches = others;
  }
  const [top] = matches;
  if (!top) {
    const hidden = windowsMatching(finder.windows.filter(isAddressable), query)[0];
    if (hidden) await finder.gate.uncover(hidden);
    // A browser that showed the console when it was last read may have left it since.
    if (hidden) return (await finder.look(hidden, { ocr: 'never' })).window;
    if (/^w\d+$/.test(query) && finder.registry.wasGiven(query)) {
      throw new ToolError('not_found', `${query} has closed. ${offer(known)}`);
    }
    throw new ToolError('not_found', `No window matches ${quote(query, 80)}. ${offer(known)}`);
  }
  // An app with dialogs open over it is one answer: the dialog on top.
  const family = ownerChain(top, finder.windows);
  if (matches.every((each) => family.includes(each) || dialogsOf(each, finder.windows).includes(top))) return top;
  const candidates = matches.slice(0, LISTED).map(describeWindow).join(', ');
  throw new ToolError('ambiguous', `${matches.length} windows match ${quote(query, 80)}: ${candidates}. Pass the id.`);
}

async function defaultWindow(finder: Finder): Promise<DeskWindow> {
  const last = finder.attention.lastWindows.map((id) => finder.byId(id)).find((window) => window !== undefined);
  if (last) return dialogsOf(last, finder.windows)[0] ?? last;
  const foreground = finder.windows.find((window) => window.focused && isAddressable(window));
  if (foreground && !(await finder.hostsClient(foreground))) return foreground;
  const why = foreground
    ? `The foreground window, ${foreground.id}, hosts this client`
    : 'No window is in the foreground';
  throw new ToolError('not_found', `${why}, so pass window. ${offer(knownWindows(finder))}`);
}
