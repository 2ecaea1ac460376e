import type { NativeWindow, RawFrame, WindowHandle } from '../../../contract/display.js';
import { Accessible, has, ROLE, STATE } from '../../atspi/bus/protocol.js';
import { framesOf, matchFrame } from '../../atspi/cache/frames.js';
import { Apps, Inquiry } from './apps.js';
import { type Popup, Popups } from './popups.js';

const PATIENCE_MS = 150;
/** An app that has not named a window's frame by then has none. */
const FRAME_WAIT_MS = 10_000;

type Listed = NativeWindow & { floating: boolean; xid?: number };
type Nature = Pick<NativeWindow, 'kind' | 'modal'>;

interface Known {
  since: number;
  /** The app's window that last had the keyboard before this one came. */
  opener: WindowHandle | undefined;
  nature: Inquiry<Nature | undefined>;
  popups: Inquiry<Popup[]>;
}

/** sway tells neither of popups nor of which windows are dialogs, so the apps are asked. */
export class WindowDetails {
  private readonly apps: Apps;
  private known = new Map<WindowHandle, Known>();
  /** By the time at which each last had the keyboard, the latest first. */
  private recent: WindowHandle[] = [];
  private readonly watched = new Map<number, Popups[]>();

  constructor(
    env: NodeJS.ProcessEnv,
    private readonly see: () => Promise<RawFrame>,
  ) {
    this.apps = new Apps(env);
  }

  /** `ofXwayland` are the popups that the X server has told of, if it could be asked. */
  async complete(listed: Listed[], ofXwayland: NativeWindow[] | undefined): Promise<NativeWindow[]> {
    this.track(listed);
    const focused = listed.find((window) => window.focused);
    const [popups, ...windows] = await Promise.all([
      focused && !(focused.xid && ofXwayland) ? this.popupsOf(focused, listed) : [],
      ...listed.map((window) => this.classify(window)),
    ]);
    return [...(ofXwayland ?? []), ...popups, ...windows];
  }

  close(): void {
    this.apps.close();
  }

  private track(listed: Listed[]): void {
    const first = ({ handle, pid }: Listed): Known => {
      // sway numbers windows in the order of their coming.
      const older = listed.filter((other) => other.pid === pid && Number(other.handle) < Number(handle));
      const opener = this.recent.find((each) => older.some((other) => other.handle === each)) ?? older[0]?.handle;
      return {
        since: performance.now(),
        opener,
        nature: new Inquiry<Nature | undefined>(undefined),
        popups: new Inquiry<Popup[]>([]),
      };
    };
    this.known = new Map(listed.map((window) => [window.handle, this.known.get(window.handle) ?? first(window)]));
    const focused = listed.filter((window) => window.focused).map(({ handle }) => handle);
    this.recent = [...new Set([...focused, ...this.recent])].filter((handle) => this.known.has(handle));
    for (const pid of this.watched.keys()) if (!listed.some((window) => window.pid === pid)) this.watched.delete(pid);
  }

  /** sway floats a window that has a parent. */
  private async classify({ floating, xid: _, ...window }: Listed): Promise<NativeWindow> {
    const { since, opener, nature } = this.known.get(window.handle)!;
    if (!floating || opener === undefined || !this.known.has(opener)) return window;
    const unasked = !nature.answer && performance.now() - since < FRAME_WAIT_MS;
    const told = unasked ? await nature.renew(() => this.natureOf(window), PATIENCE_MS) : nature.answer;
    return told?.kind === 'normal' ? window : { ...window, kind: 'dialog', modal: !!told?.modal, owner: opener };
  }

  private async natureOf(window: NativeWindow): Promise<Nature | undefined> {
    const frames = await Promise.all((await this.apps.of(window)).map((app) => framesOf(app)));
    const frame = matchFrame(frames.flat(), window)?.frame;
    const states = await frame?.app.get(frame.path, Accessible.states);
    if (!frame || !states) return undefined;
    const modal = has(states, STATE.modal);
    return { kind: frame.role === ROLE.frame && !modal ? 'normal' : 'dialog', modal };
  }

  /** A popup closes when its window loses the keyboard, so only that window's app is asked. */
  private async popupsOf({ floating: _, xid: __, ...window }: Listed, listed: Listed[]): Promise<NativeWindow[]> {
    const others = listed.filter(({ pid, handle }) => pid === window.pid && handle !== window.handle);
    const ask = async (): Promise<Popup[]> =>
      (await Promise.all((await this.watch(window)).map((popups) => popups.over(window, others)))).flat();
    const popups = await this.known.get(window.handle)!.popups.renew(ask, PATIENCE_MS);
    return popups.map(({ path, bounds }) => ({
      ...window,
      handle: `${window.handle}:${path}`,
      title: '',
      kind: 'menu',
      state: 'normal',
      bounds,
      frame: bounds,
      owner: window.handle,
      focused: false,
    }));
  }

  private async watch(window: NativeWindow): Promise<Popups[]> {
    const known = this.watched.get(window.pid);
    if (known?.length) return known;
    const bus = await this.apps.bus();
    const all = (await this.apps.of(window)).map((app) => new Popups(app, this.see));
    this.watched.set(window.pid, all);
    await Promise.all(all.map(({ app, hear }) => bus.watch(app, hear)));
    return all;
  }
}
