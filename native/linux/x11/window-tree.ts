import { translate, type Rect } from '../../contract/geometry.js';
import type { Connection, Pending } from './xcb/connection.js';
import { askAtoms, askText, askWords, selectEvents } from './xcb/properties.js';
import { Core, EVENT_MASK, NONE, Resource, Shape, WINDOW_CLASS } from './xcb/protocol.js';

/** A viewable child of the root: a window manager's frame, a popup, or an app's bare window. */
export interface Layer {
  id: number;
  /** With its border. */
  rect: Rect;
  border: number;
  depth: number;
  overrideRedirect: boolean;
  inputOnly: boolean;
}

/** What the server and the app say of a window. */
export interface WindowFacts {
  id: number;
  /** The child of the root that holds it, or itself. */
  layer: number;
  /** A popup is not the window manager's. */
  managed: boolean;
  viewable: boolean;
  /** On the screen, with shadows. */
  rect: Rect;
  pid: number;
  title: string;
  className: string;
  types: string[];
  states: string[];
  protocols: string[];
  iconic: boolean;
  transientFor: number | undefined;
  workspace: number | undefined;
  /** Left, right, top and bottom. */
  decorations: number[];
  shadows: number[];
}

export interface WindowTree {
  screen: Rect;
  hasWindowManager: boolean;
  workspace: number;
  /** Both topmost first. */
  layers: Layer[];
  windows: WindowFacts[];
}

/** A change in any other property, such as the time of the last key press, leaves the tree as it was. */
// prettier-ignore
export const TREE_PROPERTIES = [
  '_NET_CLIENT_LIST', '_NET_CURRENT_DESKTOP', '_NET_SUPPORTING_WM_CHECK', '_NET_WM_NAME', 'WM_NAME', 'WM_CLASS',
  '_NET_WM_WINDOW_TYPE', '_NET_WM_STATE', 'WM_STATE', 'WM_PROTOCOLS', 'WM_TRANSIENT_FOR', '_NET_WM_DESKTOP',
  '_NET_FRAME_EXTENTS', '_GTK_FRAME_EXTENTS', '_NET_WM_PID',
];

const VIEWABLE = 2;
export const ICONIC_STATE = 3;
const CLIENT_PID = 2;

/** The server knows who is behind each connection, while `_NET_WM_PID` is optional and wrong from a sandbox. */
export function serverKnowsPids(x: Connection): boolean {
  if (!x.supports(Resource.QueryClientIds)) return false;
  return x.call(Resource.QueryClientIds, 1, x.newId(), CLIENT_PID)?.pid === process.pid;
}

/** The window and its ancestors, up to a child of the root. Empty once it is gone. */
export function ancestry(x: Connection, window: number): number[] {
  const line: number[] = [];
  for (let next: number | undefined = window; next !== x.root; next = x.call(Core.QueryTree, next)?.parent) {
    if (next === undefined || next === NONE) return [];
    line.push(next);
  }
  return line;
}

/** The part of a layer that is drawn, or that takes the pointer, in screen coordinates. */
export function askShape(x: Connection, layer: Layer, kind: number): () => Rect[] {
  if (!x.supports(Shape.GetRectangles)) return () => [layer.rect];
  const pending = x.ask(Shape.GetRectangles, layer.id, kind);
  const { rect, border } = layer;
  return () => pending()?.rects.map((part) => translate(part, rect.x + border, rect.y + border)) ?? [];
}

/** Reads every top-level window, and asks for the events that tell of a change in one. */
export function readWindowTree(x: Connection, pidsFromServer: boolean): WindowTree {
  const root = {
    geometry: x.ask(Core.GetGeometry, x.root),
    tree: x.ask(Core.QueryTree, x.root),
    clients: askWords(x, x.root, '_NET_CLIENT_LIST'),
    workspace: askWords(x, x.root, '_NET_CURRENT_DESKTOP'),
    check: askWords(x, x.root, '_NET_SUPPORTING_WM_CHECK'),
  };
  const order = root.tree()!.children.reverse();
  const layers = collect(order.map((id) => askLayer(x, id)));
  // A window manager that has died leaves its properties behind, but not its window.
  const [check] = root.check();
  const hasWindowManager = check !== undefined && x.call(Core.GetGeometry, check) !== undefined;
  const listed = root.clients();
  const drawn = layers.filter((layer) => !layer.inputOnly);
  const clients = hasWindowManager ? listed : drawn.filter((layer) => !layer.overrideRedirect).map(({ id }) => id);

  const layerOf = new Map(clients.map((id) => [id, ancestry(x, id).at(-1) ?? NONE]));
  const frames = new Set(layerOf.values());
  const popups = drawn.filter((layer) => layer.overrideRedirect && !frames.has(layer.id));
  const windows = collect([
    ...clients.map((id) => askFacts(x, { id, layer: layerOf.get(id)!, managed: true }, pidsFromServer)),
    ...popups.map(({ id }) => askFacts(x, { id, layer: id, managed: false }, pidsFromServer)),
  ]).sort((a, b) => order.indexOf(a.layer) - order.indexOf(b.layer));
  return { screen: root.geometry()!.rect, hasWindowManager, workspace: root.workspace()[0] ?? 0, layers, windows };
}

function collect<T>(pending: Pending<T>[]): T[] {
  return pending.map((reply) => reply()).filter((value) => value !== undefined);
}

function askLayer(x: Connection, id: number): Pending<Layer> {
  const pending = [x.ask(Core.GetWindowAttributes, id), x.ask(Core.GetGeometry, id)] as const;
  return () => {
    const attributes = pending[0]();
    const geometry = pending[1]();
    if (attributes?.mapState !== VIEWABLE || !geometry) return undefined;
    const { rect, border, depth } = geometry;
    return {
      id,
      rect: { ...rect, width: rect.width + 2 * border, height: rect.height + 2 * border },
      border,
      depth,
      overrideRedirect: attributes.overrideRedirect !== 0,
      inputOnly: attributes.windowClass === WINDOW_CLASS.inputOnly,
    };
  };
}

function askFacts(
  x: Connection,
  known: Pick<WindowFacts, 'id' | 'layer' | 'managed'>,
  pidsFromServer: boolean,
): Pending<WindowFacts> {
  const { id } = known;
  // Before the reads, so that no change falls between the two. Focus events only wake those who wait for the focus.
  selectEvents(x, id, EVENT_MASK.property | EVENT_MASK.structure | EVENT_MASK.focus);
  const attributes = x.ask(Core.GetWindowAttributes, id);
  const geometry = x.ask(Core.GetGeometry, id);
  const origin = x.ask(Core.TranslateCoordinates, id, x.root, 0, 0);
  const client = pidsFromServer ? x.ask(Resource.QueryClientIds, 1, id, CLIENT_PID) : undefined;
  const claimedPid = pidsFromServer ? undefined : askWords(x, id, '_NET_WM_PID');
  const titles = [askText(x, id, '_NET_WM_NAME'), askText(x, id, 'WM_NAME')];
  const names = askText(x, id, 'WM_CLASS');
  const types = askAtoms(x, id, '_NET_WM_WINDOW_TYPE');
  const states = askAtoms(x, id, '_NET_WM_STATE');
  const protocols = askAtoms(x, id, 'WM_PROTOCOLS');
  const state = askWords(x, id, 'WM_STATE');
  const transientFor = askWords(x, id, 'WM_TRANSIENT_FOR');
  const workspace = askWords(x, id, '_NET_WM_DESKTOP');
  const decorations = askWords(x, id, '_NET_FRAME_EXTENTS');
  const shadows = askWords(x, id, '_GTK_FRAME_EXTENTS');
  return () => {
    const facts = {
      ...known,
      viewable: attributes()?.mapState === VIEWABLE,
      pid: client?.()?.pid ?? claimedPid?.()[0] ?? 0,
      title: titles.map((title) => title()).find(Boolean) ?? '',
      className: names().split('\0')[1] ?? '',
      types: types().map((type) => type.replace('_NET_WM_WINDOW_TYPE_', '')),
      states: states().map((name) => name.replace('_NET_WM_STATE_', '')),
      protocols: protocols(),
      iconic: state()[0] === ICONIC_STATE,
      transientFor: transientFor()[0],
      workspace: workspace()[0],
      decorations: decorations(),
      shadows: shadows(),
    };
    const [size, place] = [geometry(), origin()];
    return size && place && { ...facts, rect: { ...size.rect, ...place } };
  };
}
