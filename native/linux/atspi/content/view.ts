// The pieces of a Writer body that are in view. Writer misreports them in two cases, which moving the view puts right.
import type { App } from '../bus/app.js';
import { Accessible, Component, COORDINATES, type Reference, ROLE } from '../bus/protocol.js';
import { isPixel } from '../listing/visibility.js';
import type { Blanks } from './blanks.js';
import type { Chain } from './chain.js';
import { type Piece, readPieces } from './flow.js';
import { Sweep } from './sweep.js';

interface Listed {
  path: string;
  isPlaced: boolean;
}

export class View {
  /** Pieces that stayed without a place when the view moved: the cells of a table that reaches out of it. */
  private beyond = new Set<string>();

  constructor(
    private readonly app: App,
    private readonly document: string,
    private readonly chain: Chain,
    private readonly blanks: Blanks,
  ) {}

  async read(): Promise<Piece[] | undefined> {
    const listed = await this.list(this.document);
    const placed = ((await this.place(listed)) ?? listed).filter(({ isPlaced }) => isPlaced);
    const paths = placed.map(({ path }) => path);
    return readPieces(this.app, this.document, paths);
  }

  /** Whether anything had to be put right. Texts are lost as a long document opens, and when it is walked. */
  async mend(): Promise<boolean> {
    const isMoved = (await this.place(await this.list(this.document))) !== undefined;
    if (!(await this.blanks.firstLost((await this.read()) ?? [])) || !(await this.chain.isLong())) return isMoved;
    await (await Sweep.of(this.app, this.document))?.lookAway();
    this.blanks.trust((await this.read())?.map(({ path }) => path) ?? []);
    return true;
  }

  /** A piece that was first met out of view comes into it without a place, and has one after the next scroll. */
  private async place(listed: Listed[]): Promise<Listed[] | undefined> {
    if (listed.every(({ path, isPlaced }) => isPlaced || this.beyond.has(path))) return undefined;
    await (await Sweep.of(this.app, this.document))?.nudge();
    const now = await this.list(this.document);
    this.beyond = new Set(now.filter(({ isPlaced }) => !isPlaced).map(({ path }) => path));
    return now;
  }

  private async list(holder: string): Promise<Listed[]> {
    const within = async ([, path]: Reference): Promise<Listed[]> => {
      const [role, extents] = await this.app.ask(path, [Accessible.role, Component.extents(COORDINATES.window)]);
      if (role === ROLE.table || role === ROLE.tableCell) return this.list(path);
      const [, , width = 0, height = 0] = extents ?? [];
      return role === ROLE.paragraph || role === ROLE.heading ? [{ path, isPlaced: !isPixel({ width, height }) }] : [];
    };
    return (await Promise.all(((await this.app.get(holder, Accessible.children)) ?? []).map(within))).flat();
  }
}
