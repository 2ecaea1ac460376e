// Tells a Writer piece that is empty from one whose text is lost (see sweep.ts).
import type { App } from '../bus/app.js';
import { type Piece, startOf } from './flow.js';

/** The place behind a text is given a little to the left of where a character would begin. */
const CARET_PIXELS = 3;

export class Blanks {
  private readonly known = new Set<string>();

  constructor(private readonly app: App) {}

  /** An empty piece is taken at its word only if it starts at its top, and where the text before it does. */
  async firstLost(pieces: Piece[]): Promise<Piece | undefined> {
    let model = pieces.find(({ text }) => text !== '');
    for (const piece of pieces) {
      if (piece.text !== '') model = piece;
      else if (!this.known.has(piece.path)) {
        const [own, usual] = await Promise.all([startOf(this.app, piece), startOf(this.app, model ?? pieces[0]!)]);
        if (own.x > usual.x || own.x < usual.x - CARET_PIXELS || !own.isOnTop) return piece;
        this.known.add(piece.path);
      }
    }
    return undefined;
  }

  /** For pieces that the view has just passed over. */
  trust(paths: string[]): void {
    for (const path of paths) this.known.add(path);
  }
}
