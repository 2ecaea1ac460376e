import type { Point } from '../../../native/contract/geometry.js';
import { appsOfKind, listsWindow } from '../../conventions/apps.js';
import { messageOf } from '../../core/errors.js';
import type { Log } from '../../core/log.js';
import { type Database, migrate } from '../../store/database.js';
import type { DeskWindow } from '../element.js';
import type { Reading } from '../ocr/engine.js';
import type { Layout } from '../pixels/layout/index.js';

/** What was found in one area of a window, from the area's own corner. */
export interface RememberedScreen {
  layout: Layout;
  readings: [hash: string, reading: Reading][];
  window: DeskWindow;
  /** Where the area's corner lay in the window. */
  origin: Point;
  seen: number;
}

const MIGRATIONS = [
  `CREATE TABLE screens (
     digest TEXT PRIMARY KEY, reader TEXT NOT NULL, app TEXT NOT NULL, seen INTEGER NOT NULL,
     bytes INTEGER NOT NULL, content TEXT NOT NULL
   ) STRICT;
   CREATE INDEX screens_by_age ON screens (seen, bytes);
   CREATE INDEX screens_by_app ON screens (app, seen);`,
];
/** Raise it whenever the same pixels would be laid out or read differently, or `content` changes its form. */
const READER_VERSION = 2;
/** Pages that are partly filled, and the indexes. */
const ROW_OVERHEAD = 1.25;

/** Screens that were read from pixels, under the digest of those pixels. A failure costs only a second read. */
export class ScreenMemory {
  /** Asked as a screen is stored, when more is known of its window than while it was read. */
  mayKeep: (screen: RememberedScreen) => boolean = () => true;
  private readonly reader: string;

  /** `models` names the OCR models: what others read is not recalled. */
  constructor(
    private readonly database: Database,
    private readonly maxBytes: number,
    models: string,
    private readonly log: Log,
  ) {
    migrate(database, 'screens', MIGRATIONS);
    // Without this, text that was dropped would stay readable in the file's free pages.
    database.pragma('secure_delete = ON');
    this.reader = `${READER_VERSION} ${models}`;
    this.guarded(() => this.trim());
    this.forget(appsOfKind('terminal', 'launcher'));
  }

  recall(digest: string): RememberedScreen | undefined {
    return this.select('digest = ?', digest)[0];
  }

  /** Newest first. */
  latestOf(app: string, count: number): RememberedScreen[] {
    return this.select('app = ? ORDER BY seen DESC LIMIT ?', app, count);
  }

  /** Newest first. Each is fetched only when it is reached, so the database is free in between. */
  *all(): Generator<RememberedScreen> {
    const rows = this.database.prepare('SELECT rowid FROM screens ORDER BY seen DESC').pluck().all() as number[];
    for (const row of rows) yield* this.select('rowid = ?', row);
  }

  keep(digest: string, screen: RememberedScreen): void {
    if (!this.mayKeep(screen)) return;
    const content = JSON.stringify(screen);
    const bytes = Math.ceil(Buffer.byteLength(content) * ROW_OVERHEAD);
    this.guarded(() => {
      this.database
        .prepare('INSERT OR REPLACE INTO screens VALUES (?, ?, ?, ?, ?, ?)')
        .run(digest, this.reader, screen.window.app, screen.seen, bytes, content);
      this.trim();
    });
  }

  size(): { screens: number; bytes: number } {
    const query = 'SELECT count(*) AS screens, total(bytes) AS bytes FROM screens';
    return this.database.prepare<[], { screens: number; bytes: number }>(query).get()!;
  }

  /** Leaves none of the text in the file or its log. */
  clear(): void {
    this.database.exec('DELETE FROM screens');
    this.database.pragma('wal_checkpoint(TRUNCATE)');
  }

  /** Drops the screens of the windows that a list names, and leaves none of their text in the file or its log. */
  forget(list: readonly string[]): void {
    const newest = `SELECT content ->> 'window' AS window FROM screens WHERE rowid IN (SELECT max(rowid) FROM screens GROUP BY app)`;
    this.guarded(() => {
      const rows = this.database.prepare<[], { window: string }>(newest).all();
      const windows = rows.map((row) => JSON.parse(row.window) as DeskWindow).filter((each) => listsWindow(list, each));
      for (const { app } of windows) this.database.prepare('DELETE FROM screens WHERE app = ?').run(app);
      if (windows.length > 0) this.database.pragma('wal_checkpoint(TRUNCATE)');
    });
  }

  private trim(): void {
    if (this.size().bytes <= this.maxBytes) return;
    const oldest = `DELETE FROM screens WHERE rowid IN (SELECT id FROM (
         SELECT rowid AS id, sum(bytes) OVER (ORDER BY seen DESC, rowid DESC) AS total FROM screens
       ) WHERE total > ?)`;
    this.database.prepare(oldest).run(0.9 * this.maxBytes);
  }

  private select(where: string, ...values: (string | number)[]): RememberedScreen[] {
    const query = `SELECT content FROM screens WHERE reader = ? AND ${where}`;
    const screens = this.guarded(() => {
      const contents = this.database.prepare<unknown[], string>(query).pluck();
      return contents.all(this.reader, ...values).map((content) => JSON.parse(content) as RememberedScreen);
    });
    return screens ?? [];
  }

  private guarded<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.log.warn(`Screen memory failed: ${messageOf(error)}`);
      return undefined;
    }
  }
}
