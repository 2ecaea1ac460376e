// A compositor that lets Deskhand neither see nor touch. Apps still describe themselves, and take actions, over AT-SPI.
import type { NativeWindow } from '../../contract/display.js';
import { DesktopError } from '../../contract/errors.js';
import { containsPoint, type Rect } from '../../contract/geometry.js';
import { Accessible, has, ROLE, STATE } from '../atspi/bus/protocol.js';
import { framesOf } from '../atspi/cache/frames.js';
import { Apps, Inquiry } from './accessible/apps.js';
import { type Compositor, programNames, type Selections } from './compositor.js';

const PATIENCE_MS = 1000;
/** No window's place is known, so each gets a cell of its own in a row, where none seems to cover another. */
const CELL = 10_000;
const CELLS = 256;
const ROW: Rect = { x: 0, y: 0, width: CELL * CELLS, height: CELL };
const NOT_WINDOWS = new Set([ROLE.toolTip, ROLE.window, ROLE.menu, ROLE.popupMenu]);

type Unplaced = Omit<NativeWindow, 'frame'>;

/** `cause` gives a sentence that says why, and what would help. */
export function openBlind(cause: () => string, selections?: Selections): Compositor {
  const apps = new Apps(process.env);
  const programName = programNames();
  let inquiries = new Map<number, Inquiry<Unplaced[]>>();
  const cells: (string | undefined)[] = [];
  const refusal =
    (what: string, way = '') =>
    (): never => {
      throw new DesktopError('unsupported', `${cause()} So Deskhand cannot ${what}.${way && ` ${way}`}`);
    };

  async function windowsOf(pid: number): Promise<Unplaced[]> {
    const name = programName(pid);
    const frames = (await Promise.all((await apps.of({ pid, app: name })).map((app) => framesOf(app)))).flat();
    const tops = frames.filter(({ role = 0, extents }) => extents && !NOT_WINDOWS.has(role));
    const handleOf = ({ app, path }: (typeof tops)[number]): string => app.name + path;
    const main = tops.find(({ role }) => role === ROLE.frame);
    return Promise.all(
      tops.map(async (top) => {
        const states = await top.app.get(top.path, Accessible.states);
        const owner = main && top.role !== ROLE.frame ? handleOf(main) : undefined;
        return {
          handle: handleOf(top),
          pid,
          app: name,
          className: '',
          title: top.title,
          kind: owner ? 'dialog' : 'normal',
          state: 'normal',
          bounds: top.extents!,
          owner,
          modal: !!states && has(states, STATE.modal),
          focused: top.active,
          surface: { scale: 1, unseen: true },
        };
      }),
    );
  }

  async function windows(): Promise<NativeWindow[]> {
    const bus = await apps.bus().catch(refusal('list windows, for there is no accessibility bus either'));
    inquiries = new Map((await bus.processes()).map((pid) => [pid, inquiries.get(pid) ?? new Inquiry<Unplaced[]>([])]));
    const asked = [...inquiries].map(([pid, inquiry]) => inquiry.renew(() => windowsOf(pid), PATIENCE_MS));
    const all = (await Promise.all(asked)).flat();
    cells.forEach((handle, index) => all.some((window) => window.handle === handle) || (cells[index] = undefined));
    const rank = ({ focused, owner }: Unplaced): number => 2 * Number(owner !== undefined) + Number(focused);
    return all
      .sort((a, b) => rank(b) - rank(a))
      .map((window) => {
        if (!cells.includes(window.handle)) cells[[...cells, undefined].indexOf(undefined)] = window.handle;
        const bounds = { ...window.bounds, x: cells.indexOf(window.handle) * CELL, y: 0 };
        return { ...window, bounds, frame: bounds };
      });
  }

  const noClipboard = refusal('reach the clipboard');
  const noControl = refusal('focus, move or close a window');
  return {
    blind: true,
    selections: selections ?? {
      types: noClipboard,
      fetch: noClipboard,
      offer: noClipboard,
      fetches: noClipboard,
      owns: noClipboard,
    },
    paths: async () => [
      { name: 'compositor', using: 'AT-SPI alone', fallback: cause() },
      { name: 'windows', using: 'those that apps describe over AT-SPI, at made-up places' },
    ],
    monitors: async () => [{ name: 'unknown', bounds: ROW, workArea: ROW, scale: 1, primary: true }],
    windows,
    windowAt: async (point) => (await windows()).find(({ frame }) => containsPoint(frame, point))?.handle,
    focusWindow: noControl,
    setWindowState: noControl,
    setWindowBounds: noControl,
    closeWindow: noControl,
    inputObstacle: async () => undefined,
    pointer: refusal('find or move the pointer'),
    grab: refusal('see the screen', 'Use observe and read.'),
    damage: () => [],
    send: refusal('send keys or clicks', 'Use act, or click with method accessibility.'),
    close: async () => apps.close(),
  };
}
