import type { NativeWindow, WindowKind, WindowState } from '../../contract/display.js';
import { isEmpty, overlaps, type Rect } from '../../contract/geometry.js';
import type { WindowFacts, WindowTree } from './window-tree.js';

export interface ListedWindow {
  window: NativeWindow;
  facts: WindowFacts;
}

export interface ListContext {
  /** The window that has the X input focus, or holds the one that has. */
  focus: number | undefined;
  programName(pid: number): string;
  sameClient(a: number, b: number): boolean;
}

const ALL_WORKSPACES = 0xffff_ffff;
const KIND_OF_TYPE: Record<string, WindowKind> = {
  DESKTOP: 'desktop',
  DOCK: 'panel',
  NOTIFICATION: 'notification',
  SPLASH: 'notification',
  TOOLTIP: 'tooltip',
  DND: 'tooltip',
};

/** Moves each edge outwards by its extent, or inwards for a `sign` of -1. */
export function extend(rect: Rect, [left = 0, right = 0, top = 0, bottom = 0]: number[], sign: 1 | -1): Rect {
  const extended = {
    x: rect.x - sign * left,
    y: rect.y - sign * top,
    width: rect.width + sign * (left + right),
    height: rect.height + sign * (top + bottom),
  };
  return isEmpty(extended) ? rect : extended;
}

/** Turns what X says into the platform-neutral list. */
export function listWindows(tree: WindowTree, context: ListContext): ListedWindow[] {
  const shown = tree.windows.filter((facts) => isListed(facts, tree));
  const owners = new Map(shown.map((facts) => [facts, ownerOf(facts, shown, context)]));
  const holder = shown.find(({ id }) => id === context.focus);
  const focused = holder && (holder.managed ? holder : (owners.get(holder) ?? holder));
  return shown.map((facts) => {
    const bounds = extend(facts.rect, facts.shadows, -1);
    const owner = owners.get(facts);
    const window: NativeWindow = {
      handle: String(facts.id),
      pid: facts.pid,
      app: context.programName(facts.pid) || facts.className.toLowerCase(),
      className: facts.className,
      title: facts.title,
      kind: kindOf(facts),
      state: stateOf(facts, tree),
      bounds,
      frame: extend(bounds, facts.decorations, 1),
      ...(owner && { owner: String(owner.id) }),
      modal: facts.states.includes('MODAL'),
      focused: facts === focused,
    };
    return { window, facts };
  });
}

function isListed(facts: WindowFacts, tree: WindowTree): boolean {
  // Toolkits keep popups of a pixel, or off the screen, for grabs and drags.
  if (!facts.managed) return facts.rect.width > 1 && facts.rect.height > 1 && overlaps(facts.rect, tree.screen);
  return facts.viewable || ['minimized', 'elsewhere'].includes(stateOf(facts, tree));
}

function kindOf({ types, managed, transientFor }: WindowFacts): WindowKind {
  const special = types.find((type) => Object.hasOwn(KIND_OF_TYPE, type));
  if (special) return KIND_OF_TYPE[special]!;
  if (!managed) return 'menu';
  return types.includes('DIALOG') || transientFor !== undefined ? 'dialog' : 'normal';
}

function stateOf({ managed, states, workspace, iconic }: WindowFacts, tree: WindowTree): WindowState {
  if (!managed) return 'normal';
  if (states.includes('HIDDEN')) return 'minimized';
  if (workspace !== undefined && workspace !== ALL_WORKSPACES && workspace !== tree.workspace) return 'elsewhere';
  if (iconic) return 'minimized';
  const fills = states.includes('MAXIMIZED_VERT') && states.includes('MAXIMIZED_HORZ');
  return fills || states.includes('FULLSCREEN') ? 'maximized' : 'normal';
}

function ownerOf(facts: WindowFacts, all: WindowFacts[], context: ListContext): WindowFacts | undefined {
  // A submenu names its menu, and a careless app may name windows in a circle.
  const seen = new Set<WindowFacts>();
  for (let next: WindowFacts | undefined = facts; next && !seen.has(next);) {
    if (next !== facts && next.managed) return next;
    seen.add(next);
    const parent: number | undefined = next.transientFor;
    next = all.find(({ id }) => id === parent);
  }
  if (facts.managed && facts.transientFor === undefined && !facts.states.includes('MODAL')) return undefined;

  const kin = all.filter(
    (other) =>
      other.managed &&
      other.viewable &&
      (!facts.managed || (other !== facts && kindOf(other) === 'normal')) &&
      (context.sameClient(other.id, facts.id) || (facts.pid !== 0 && other.pid === facts.pid)),
  );
  return kin.find(({ id }) => id === context.focus) ?? kin[0];
}
