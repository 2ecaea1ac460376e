import { EventEmitter } from 'node:events';
import type { Tree, TreeRequest } from '../../native/contract/accessibility.js';
import type { Desktop, ScreenVersion } from '../../native/contract/desktop.js';
import { overlaps, type Rect } from '../../native/contract/geometry.js';
import type { Deadline } from '../core/deadline.js';
import { hasCode, ToolError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { Queue } from '../core/queue.js';
import type { Settings } from '../settings/schema.js';
import { diff } from './delta.js';
import { describeWindow } from './describe.js';
import { isListed, type DeskWindow, type Element, type Sighting, type Snapshot } from './element.js';
import { Marks } from './marks.js';
import type { Fused, PixelPerception } from './pixel-perception.js';
import { prune, type Pruned } from './prune.js';
import { rewritesIn, Tickers } from './tickers.js';
import { coversOf, popupsOf } from './window-relations.js';

export interface LookOptions {
  ocr?: 'auto' | 'always' | 'never';
  /** A text that is being searched for, which lets a read of the pixels stop early. */
  wanted?: string;
  /** Read the whole tree again, whatever the app has announced. */
  fresh?: boolean;
  /** Get every automation id and class name. */
  detail?: boolean;
}

export interface RecentChange {
  rect: Rect;
  time: number;
}

/** A snapshot with what vouches for it. */
export interface Look extends Snapshot {
  /** The whole desktop's, topmost first. */
  windows: readonly DeskWindow[];
  /** The screen's version from just before the window was read. */
  version: ScreenVersion;
  /** For how long the tree may trail the pixels. */
  lagMs: number;
  /** Pixel changes of the last moments, each with its time by `performance.now`. */
  recent: RecentChange[];
  /** Its tree has just gone, as it does a moment before the window itself. */
  vacated: boolean;
  /** When the reading began. */
  time: number;
  /** What had to be read again. */
  reread: 'nothing' | 'changed regions' | 'tree';
  tickers: Tickers;
}

/** More pending changes than this count as "everything changed". */
const PENDING_CHANGES = 2000;
const VACATED_MS = 1500;
const RECENT_MS = 250;
const OPEN_CHECK_MS = 200;

type WholeTree = Required<Omit<Tree, 'edits'>>;

class WindowState {
  readonly queue = new Queue();
  readonly tickers = new Tickers();
  version: ScreenVersion | undefined;
  tree: WholeTree | undefined;
  /** Pixel changes that pixel perception has not been told of; undefined for all. */
  unfused: Rect[] | undefined;
  pruned: Pruned = { sightings: [], opaque: [] };
  prunedFor = '';
  /** The last elements read with the pixels, and without. */
  readonly marked = new Map<boolean, { sightings: readonly Sighting[]; elements: readonly Element[] }>();
  /** Until when an empty tree is taken for a window that is closing. */
  hadContentUntil = 0;
  latest: Look | undefined;
}

const NO_TREE: WholeTree = { version: '', nodes: [], truncated: false, lagMs: 0 };

/** What each window holds, read again only where the app or the pixels say that it changed. */
export class ScreenModel extends EventEmitter<{ change: [] }> {
  readonly marks = new Marks();
  /** Set while an action is under way, so that what changes at other times is known to be unprompted. */
  isActedOn = false;
  private readonly states = new Map<string, WindowState>();

  constructor(
    private readonly desktop: Desktop,
    private readonly pixels: PixelPerception,
    private readonly settings: Pick<Settings, 'accessibility' | 'pixels'>,
  ) {
    super();
  }

  async look(
    window: DeskWindow,
    windows: readonly DeskWindow[],
    options: LookOptions,
    deadline: Deadline,
  ): Promise<Look> {
    const state = this.states.get(window.id) ?? new WindowState();
    this.states.set(window.id, state);
    deadline.doing = `reading ${describeWindow(window)}`;
    try {
      const reading = state.queue.run(deadline, () => this.read(state, window, windows, options, deadline));
      return await this.whileOpen(window, reading, deadline);
    } catch (error) {
      if (!hasCode(error, 'app_hung')) throw error;
      throw new ToolError(
        'app_hung',
        `${describeWindow(window)} does not answer. Wait for it, or work in another window.`,
      );
    }
  }

  /** The last look at a window, however old. It is for supervisors and messages, never for answers. */
  latest(windowId: string): Look | undefined {
    return this.states.get(windowId)?.latest;
  }

  forget(windowId: string): void {
    if (!this.states.delete(windowId)) return;
    this.marks.forget(windowId);
    this.pixels.forget(windowId);
    this.emit('change');
  }

  /** An app that is exiting answers nothing more, so the wait for it ends when its window goes. */
  private async whileOpen(window: DeskWindow, reading: Promise<Look>, deadline: Deadline): Promise<Look> {
    for (;;) {
      let timer: NodeJS.Timeout | undefined;
      const pause = new Promise<undefined>((resolve) => (timer = setTimeout(() => resolve(undefined), OPEN_CHECK_MS)));
      const look = await Promise.race([reading, pause]).finally(() => clearTimeout(timer));
      if (look) return look;
      if ((await this.desktop.display(deadline).windows()).every(({ handle }) => handle !== window.handle))
        throw new ToolError('stale', `${describeWindow(window)} has closed. See list_windows.`);
    }
  }

  private async read(
    state: WindowState,
    window: DeskWindow,
    windows: readonly DeskWindow[],
    options: LookOptions,
    deadline: Deadline,
  ): Promise<Look> {
    const popups = popupsOf(window, windows);
    const surfaces = [window, ...popups].map((surface) => surface.bounds);
    const report = await this.desktop.display(deadline).changes(state.version);
    const time = performance.now();
    const changes = report.changes
      .filter(({ rect }) => surfaces.some((surface) => overlaps(surface, rect)))
      .map(({ rect, ageMs }) => ({ rect, time: time - ageMs }));
    const former = state.tree;
    const suspect = [...changes, ...(state.latest ? trailing(state.latest) : [])];
    const changed = suspect.map(({ rect }) => rect);
    const changedAgoMs = time - suspect.reduce((latest, change) => Math.max(latest, change.time), 0);
    const tree = await this.readTree(state, { window, popups, changed, changedAgoMs }, options, deadline);
    const memory = Math.max(RECENT_MS, tree.lagMs);
    const recent = [...(state.latest?.recent ?? []), ...changes].filter((change) => time - change.time < memory);
    state.version = report.version;
    if (state.unfused) state.unfused = state.unfused.concat(changes.map(({ rect }) => rect));
    if ((state.unfused?.length ?? 0) > PENDING_CHANGES) state.unfused = undefined;

    const layout = JSON.stringify([tree.version, surfaces]);
    if (layout !== state.prunedFor) state.pruned = prune(tree.nodes, window, popups, state.pruned);
    state.prunedFor = layout;

    const hasContent = state.pruned.sightings.some(isListed);
    const vacated = !hasContent && time < state.hadContentUntil;
    if (hasContent) state.hadContentUntil = Infinity;
    else if (state.hadContentUntil === Infinity) state.hadContentUntil = time + VACATED_MS;

    const withPixels = this.settings.pixels && options.ocr !== 'never';
    let fused: Fused = { sightings: state.pruned.sightings, notes: [] };
    // A closing window's pixels may already be those of what lay beneath it.
    if (withPixels && !vacated) {
      const covers = coversOf(window, windows).map((cover) => cover.frame);
      const { sightings: accessible, opaque } = state.pruned;
      const scope = options.ocr === 'always' ? 'all' : 'opaque';
      const view = { window, popups, covers, accessible, opaque, changed: state.unfused, wanted: options.wanted };
      fused = await this.pixels.fuse({ ...view, scope }, deadline);
      state.unfused = [];
    }

    const last = state.marked.get(withPixels);
    const elements =
      last?.sightings === fused.sightings ? last.elements : this.marks.assign(window.id, fused.sightings);
    state.marked.set(withPixels, { sightings: fused.sightings, elements });
    if (withPixels || !this.settings.pixels) {
      const rewrites = last ? rewritesIn(diff(last.elements, elements)) : [];
      state.tickers.record(window.bounds, rewrites, this.isActedOn, performance.now());
    }

    const notes = [...fused.notes];
    if (tree.truncated) notes.push(`Only the first ${LIMITS.treeNodes} nodes of its tree were read.`);
    const partly = changes.length > 0 || tree !== former ? 'changed regions' : 'nothing';
    const reread = !former || options.fresh ? 'tree' : partly;
    const differs = state.latest?.elements !== elements;
    const { version, tickers } = state;
    state.latest = {
      window,
      windows,
      popups,
      elements,
      notes,
      version,
      lagMs: tree.lagMs,
      recent,
      time,
      vacated,
      reread,
      tickers,
    };
    if (differs) this.emit('change');
    return state.latest;
  }

  private async readTree(
    state: WindowState,
    subject: Pick<TreeRequest, 'window' | 'popups' | 'changed' | 'changedAgoMs'>,
    { fresh, detail }: LookOptions,
    deadline: Deadline,
  ): Promise<WholeTree> {
    if (!this.settings.accessibility) return NO_TREE;
    const known = state.tree;
    const request = { ...subject, known: known?.version, takesEdits: true, fresh, detail, maxNodes: LIMITS.treeNodes };
    const { nodes, edits, ...tree } = await this.desktop.accessibility(deadline).tree(request);
    if (known && !nodes && !edits) return known;
    return (state.tree = { ...tree, nodes: nodes ?? known?.nodes.map((node, at) => edits?.get(at) ?? node) ?? [] });
  }
}

/** The pixel changes that the tree may not have caught up with when it was read. */
export function trailing({ recent, time, lagMs }: Look): RecentChange[] {
  return recent.filter((change) => time - change.time < lagMs);
}
