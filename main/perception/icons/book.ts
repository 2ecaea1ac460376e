import { type Database, migrate } from '../../store/database.js';
import { distance, SAME_PICTURE } from './glyph.js';

interface Entry {
  id: number;
  name: string;
  glyph: Uint8Array;
}

const MIGRATIONS = [
  `CREATE TABLE taught_icons (id INTEGER PRIMARY KEY, app TEXT NOT NULL, name TEXT NOT NULL, glyph BLOB NOT NULL) STRICT;
   CREATE INDEX taught_icons_by_app ON taught_icons (app);`,
];

/** The names that were taught for pictures, each for one app. */
export class IconBook {
  private readonly byApp = new Map<string, { entries: Entry[]; names: WeakMap<Uint8Array, string | undefined> }>();

  constructor(private readonly database: Database) {
    migrate(database, 'taught_icons', MIGRATIONS);
  }

  nameOf(app: string, glyph: Uint8Array): string | undefined {
    const { names } = this.pageOf(app);
    if (!names.has(glyph)) names.set(glyph, this.alike(app, glyph)[0]?.name);
    return names.get(glyph);
  }

  /** Replaces what was taught for that picture. Without a name, it only forgets. */
  teach(app: string, glyph: Uint8Array, name: string | undefined): void {
    this.database.transaction(() => {
      for (const { id } of this.alike(app, glyph))
        this.database.prepare('DELETE FROM taught_icons WHERE id = ?').run(id);
      if (name === undefined) return;
      const insert = this.database.prepare('INSERT INTO taught_icons (app, name, glyph) VALUES (?, ?, ?)');
      insert.run(app, name, Buffer.from(glyph));
    })();
    this.byApp.delete(app);
  }

  /** Nearest first. */
  private alike(app: string, glyph: Uint8Array): Entry[] {
    return this.pageOf(app)
      .entries.map((entry) => ({ entry, apart: distance(entry.glyph, glyph) }))
      .filter(({ apart }) => apart <= SAME_PICTURE)
      .sort((a, b) => a.apart - b.apart)
      .map(({ entry }) => entry);
  }

  private pageOf(app: string): { entries: Entry[]; names: WeakMap<Uint8Array, string | undefined> } {
    if (!this.byApp.has(app)) {
      const select = this.database.prepare<[string], Entry>('SELECT id, name, glyph FROM taught_icons WHERE app = ?');
      this.byApp.set(app, { entries: select.all(app), names: new WeakMap() });
    }
    return this.byApp.get(app)!;
  }
}
