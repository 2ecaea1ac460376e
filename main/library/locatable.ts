import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { fromOrigin } from '../qa/recording/points.js';
import type { Session } from './session.js';
import type { ActionOptions, Arguments, BaselineOptions, Rect, Result, ScrollOptions } from './types.js';

/** Large enough that no screenshot is scaled. */
const FULL_SIZE = 16_384;

/** What a window and a locator have in common. Each finds what it stands for afresh, for every call. */
export abstract class Locatable {
  constructor(readonly session: Session) {}

  /** The arguments that name it. Throws `not_found` while its window is not open. */
  abstract target(): Promise<Arguments>;

  /** Where it is now, in screen pixels. */
  abstract bounds(): Promise<Rect>;

  /** The arguments by which `screenshot` knows it. */
  protected abstract pictured(): Promise<Arguments>;

  /** Calls any tool on it, once it is ready. */
  call(tool: string, args: Arguments = {}): Promise<Result> {
    return this.session.patiently(tool, async () => ({ ...(await this.target()), ...args }), args.timeout_ms);
  }

  /** Calls a tool whose points (`x`, `y`, `to_x`, `to_y`, `via`) count from its corner. A drag may end on `drop`. */
  callFromCorner(tool: string, args: Arguments, drop?: { mark(): Promise<number> }): Promise<Result> {
    const prepare = async (): Promise<Arguments> => {
      const placed = fromOrigin(args, await this.bounds());
      return { window: (await this.target()).window, ...placed, to_mark: await drop?.mark() };
    };
    return this.session.patiently(tool, prepare, args.timeout_ms);
  }

  /** Chooses from a window's menu bar, or from an element's context menu: `File > Save As`. */
  menu(path: string, options?: ActionOptions): Promise<Result> {
    return this.call('menu', { path, ...options });
  }

  scroll(options?: ScrollOptions): Promise<Result> {
    return this.call('scroll', options);
  }

  /** Its picture at full size, also written to `path` if that is given. */
  async screenshot({ path }: { path?: string } = {}): Promise<Buffer> {
    const prepare = async (): Promise<Arguments> => ({ ...(await this.pictured()), max_edge: FULL_SIZE });
    const image = (await this.session.patiently('screenshot', prepare)).images[0]!;
    if (path !== undefined) {
      await mkdir(dirname(this.session.path(path)), { recursive: true });
      await writeFile(this.session.path(path), image);
    }
    return image;
  }

  saveBaseline(id: string, options: BaselineOptions & { overwrite?: boolean } = {}): Promise<Result> {
    return this.call('baseline', { action: 'save', id, ...options, folder: this.baselineFolder(options) });
  }

  baselineFolder({ folder = this.session.options.baselines }: BaselineOptions): string | undefined {
    return folder === undefined ? undefined : this.session.path(folder);
  }
}
