import type { AccessibilityBackend, NodeRef, Tree, TreeRequest } from '../../contract/accessibility.js';
import { pieceOf } from '../../contract/accessibility.js';
import type { BackendHost } from '../../contract/backend.js';
import { DesktopError } from '../../contract/errors.js';
import { hitTest } from './acting/hit-test.js';
import { isSheet, type Item, subtree } from './cache/item.js';
import { Body } from './content/body.js';
import { isOfficeDocument, isOfficeParagraph } from './content/office.js';
import { readPassage, selectSpan } from './content/passage.js';
import { perform } from './acting/perform.js';
import { project } from './listing/projection.js';
import { isPixel } from './listing/visibility.js';
import type { LiveNode } from './acting/live-node.js';
import { moveToCell, readSheet } from './content/sheet.js';
import { readCells } from './content/tables.js';
import { holdsRuns, locateText, readText } from './content/text.js';
import { Trees } from './cache/trees.js';
import type { WindowTree } from './cache/window-tree.js';

const NO_TREE = 'none';
/** For a broker that is asked about a node before it has read that window. */
const UNREAD_WINDOW_NODES = 50_000;

/** AT-SPI. With no accessibility bus it still opens, and gives empty trees until there is one. */
export async function openAccessibility(host: BackendHost, env = process.env): Promise<AccessibilityBackend> {
  const trees = new Trees(env);
  await trees.connect();

  /** Work that is given up on runs to its end, which leaves the cache whole. */
  function bounded<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const signal = host.signal();
    return new Promise((resolve, reject) => {
      const giveUp = (): void => reject(new DesktopError('timeout', 'The app did not answer in time.'));
      if (signal.aborted) return giveUp();
      signal.addEventListener('abort', giveUp, { once: true });
      void work(signal)
        .then(resolve, reject)
        .finally(() => signal.removeEventListener('abort', giveUp));
    });
  }

  async function readTree(request: TreeRequest): Promise<Tree> {
    try {
      const tree = await trees.of(request.window);
      tree?.notePixels(request.changed, request.changedAgoMs);
      if (tree) return await tree.inTurn(() => readMended(tree, request));
    } catch (error) {
      if (!isStale(error)) throw error;
    }
    return { version: NO_TREE, nodes: request.known === NO_TREE ? undefined : [], truncated: false, lagMs: 0 };
  }

  async function treeOf({ window }: Pick<NodeRef, 'window'>): Promise<WindowTree | undefined> {
    if (!trees.cached(window)) await readTree({ window, popups: [], changed: [], maxNodes: UNREAD_WINDOW_NODES });
    const tree = trees.cached(window);
    tree?.moveTo(window);
    return tree;
  }

  /** The node's item, read again this instant. */
  async function current(ref: NodeRef): Promise<{ tree: WindowTree; item: Item }> {
    const tree = await treeOf(ref);
    const item = await tree?.inTurn(() => tree.current(ref.id));
    if (!tree || !item) throw new DesktopError('stale', 'That element is no longer there.');
    return { tree, item };
  }

  /** As `current`, with the text within the node up to date too. */
  async function withText(ref: NodeRef): Promise<{ tree: WindowTree; item: Item }> {
    const { tree, item } = await current(ref);
    if (holdsRuns(item)) await tree.inTurn(() => tree.refresh(true));
    return { tree, item };
  }

  function liveNode(tree: WindowTree, item: Item, signal: AbortSignal): LiveNode {
    const { app } = tree;
    return { app, item, node: tree.describe(item), command: (path, call) => app.command(path, call, signal) };
  }

  /** Asks the app for a change. */
  async function change(
    ref: NodeRef,
    signal: AbortSignal,
    what: string,
    ask: (live: LiveNode) => Promise<boolean>,
  ): Promise<void> {
    const { tree, item } = await current(ref);
    const live = liveNode(tree, item, signal);
    const { node } = live;
    const done = await ask(live);
    tree.mirror.doubt(item, 'facts');
    if (done) return;
    const why = node.states.includes('disabled') ? 'is disabled' : `does not offer ${what} through accessibility`;
    throw new DesktopError('unsupported', `This ${node.role} ${why}.`);
  }

  return {
    async paths() {
      const status = (await trees.connect()) ? { using: 'AT-SPI' } : { using: 'none', fallback: trees.obstacle };
      return [{ name: 'accessibility', ...status }];
    },
    tree: (request) => bounded(() => readTree(request)),
    node: (ref) =>
      bounded(async () => {
        try {
          const { tree, item } = await current(ref);
          return tree.describe(item);
        } catch (error) {
          if (isStale(error)) return undefined;
          throw error;
        }
      }),
    hitTest: (window, point) =>
      bounded(async () => {
        const tree = await treeOf({ window });
        return (await tree?.inTurn(() => hitTest(tree, point)))?.map((key) => tree!.idOf(key));
      }),
    perform: (ref, action, value) =>
      bounded((signal) => change(ref, signal, action, (live) => perform(live, action, value))),
    text: (ref, start, maxLength) =>
      bounded(async (signal) => {
        const { tree, item } = await withText(ref);
        if (!isOfficeDocument(item)) return readText(tree.app, item, start, maxLength);
        const body = Body.of(tree.app, item);
        if (!(start > 0 && (await body.isCurrent())) && !(await body.read(signal)))
          return { ...(await readText(tree.app, item, start, maxLength)), leftOut: 'all that is not in view' };
        const { text, selection } = body;
        const selected = (selection && text.slice(selection.start, selection.end)) || undefined;
        return { ...pieceOf(text, start, maxLength), selected, leftOut: 'any header, footer, footnote or frame' };
      }),
    passage: (ref, reach, near) =>
      bounded(async (signal) => {
        const { tree, item } = await withText(ref);
        if (!isOfficeDocument(item)) return readPassage(tree.app, item, reach, tree.projectionOf(tree.root).scale);
        const body = Body.of(tree.app, item);
        if (await body.read(signal, near)) return body.passage;
        throw new DesktopError('unsupported', "The document's body cannot be reached. Scroll to some of its text.");
      }),
    excerpt: (ref, share) =>
      bounded(async (signal) => {
        const { tree, item } = await current(ref);
        return isOfficeDocument(item)
          ? Body.of(tree.app, item).excerpt(liveNode(tree, item, signal), share)
          : undefined;
      }),
    select: (ref, span) =>
      bounded((signal) =>
        change(ref, signal, 'selecting text', (live) =>
          isOfficeDocument(live.item) ? Body.of(live.app, live.item).select(live, span) : selectSpan(live, span),
        ),
      ),
    cells: (ref, range, formulas) =>
      bounded(async (signal) => {
        const { tree, item } = await current(ref);
        if (!item.facts.table) throw new DesktopError('unsupported', 'That element is not a table.');
        return isSheet(item)
          ? readSheet(liveNode(tree, item, signal), range, formulas)
          : readCells(tree.app, item, range);
      }),
    moveToCell: (ref, cell) =>
      bounded((signal) => change(ref, signal, 'going to a cell', (live) => moveToCell(live, cell))),
    locateText: (ref, text) =>
      bounded(async () => {
        const { tree, item } = await withText(ref);
        const projection = tree.projectionOf(item);
        return (await locateText(tree.app, item, text)).map((rect) => project(projection, rect));
      }),
    close: () => trees.close(),
  };
}

/** Reads a tree, and again if a Writer document in it had to be put right. */
async function readMended(tree: WindowTree, request: TreeRequest): Promise<Tree> {
  const read = await tree.read(request);
  const document = read.version === request.known ? undefined : [...tree.mirror.all()].find(isOfficeDocument);
  const parts = document ? subtree(document) : [];
  const isOdd = (item: Item): boolean => isOfficeParagraph(item) && (!item.facts.text || isPixel(item.facts.extents));
  if (!parts.some(isOdd) || !(await Body.of(tree.app, document!).mendView())) return read;
  for (const item of parts) tree.mirror.doubt(item, 'children');
  return tree.read(request);
}

const isStale = (error: unknown): boolean => error instanceof DesktopError && error.code === 'stale';
