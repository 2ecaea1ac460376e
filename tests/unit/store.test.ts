// A damaged database, a full disk, a broker that stops, and what an older version left on disk.
import { closeSync, openSync, readdirSync, readFileSync, statSync, writeSync } from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { repair } from '../../main/cli/repair.js';
import { ScreenMemory } from '../../main/perception/memory/screens.js';
import { openDatabase } from '../../main/store/database.js';
import { createAuditTable } from '../../main/supervision/audit/audit-table.js';
import { Pause } from '../../main/supervision/gate/pause.js';
import { Broker } from '../../native/broker/broker.js';
import { scratchFolder } from './supervision/rig.js';
import { aWindow } from './supervision/scene.js';

const PAGE = 4096;
const ROWS = 3000;

function damaged(place: (size: number) => number) {
  const folder = scratchFolder();
  const database = openDatabase(folder.database);
  createAuditTable(database);
  new Pause(database);
  const insert = database.prepare(
    "INSERT INTO audit VALUES (NULL, 1, 'a', 'click', ?, '', 'allowed', '', 'ok', 1, NULL)",
  );
  database.transaction(() => Array.from({ length: ROWS }, () => insert.run('x'.repeat(100))))();
  database.close();
  const file = openSync(folder.database, 'r+');
  writeSync(file, Buffer.alloc(PAGE, 0x5a), 0, PAGE, place(statSync(folder.database).size));
  closeSync(file);
  vi.stubEnv('DESKHAND_DATA_DIR', folder.path);
  const output = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => void [vi.unstubAllEnvs(), output.mockRestore()]);
  return folder;
}

it('saves the rows on both sides of a bad page, and keeps the damaged file', () => {
  const folder = damaged((size) => Math.floor(size / PAGE / 2) * PAGE);
  const before = readFileSync(folder.database);
  repair();
  const database = openDatabase(folder.database);
  createAuditTable(database);
  const { count, last } = database.prepare('SELECT count(*) AS count, max(id) AS last FROM audit').get() as never;
  expect([ROWS - count < 40, last, new Pause(database).state]).toEqual([true, ROWS, undefined]);
  database.close();
  const kept = readdirSync(folder.path).find((name) => /damaged-\d+$/.test(name));
  expect(readFileSync(`${folder.path}/${kept}`).equals(before)).toBe(true);
});

it('names the remedy for a file that is no database, and starts paused after it', () => {
  const folder = damaged(() => 0);
  expect(() => openDatabase(folder.database)).toThrow(/deskhand repair/);
  repair();
  const database = openDatabase(folder.database);
  expect(new Pause(database).state).toBeDefined();
  database.close();
});

it('pauses, across a restart too, when the database cannot be written', () => {
  const database = openDatabase(scratchFolder().database);
  const pause = new Pause(database);
  database.pragma('query_only = ON');
  pause.pause('console');
  database.pragma('query_only = OFF');
  expect(new Pause(database).state).toBeDefined();
  pause.resume();
  expect(new Pause(database).state).toBeUndefined();
  database.close();
});

it("clears a terminal's screens from memory as it opens, and keeps the others", () => {
  const folder = scratchFolder();
  const database = openDatabase(folder.database);
  const open = () => new ScreenMemory(database, 1e6, 'models', { warn: expect.unreachable } as never);
  const memory = open();
  for (const app of ['xterm', 'paint'])
    memory.keep(app, { window: aWindow(app), seen: 1, readings: [`in-${app}`] } as never);
  expect([...open().all()].map(({ window }) => window.app)).toEqual(['paint']);
  expect(readFileSync(folder.database, 'latin1') + readFileSync(`${folder.database}-wal`, 'latin1')).not.toContain(
    'in-xterm',
  );
  database.close();
});

it('replaces a broker that stops answering, and blames no app', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let starts = 0;
  const broker = new Broker({
    role: 'accessibility',
    backend: {} as never,
    onDeath() {},
    start(listener) {
      const stops = ++starts === 1;
      const send = ({ type, id, method }: Record<string, never>) => {
        if (type === 'call' && (method === 'open' || !stops)) listener.message({ type: 'result', id, value: 'a tree' });
      };
      return { pid: starts, send: send as never, disconnect() {}, kill: () => listener.exit('SIGKILL') };
    },
  });
  const answer = broker.call('tree', [], { signal: new AbortController().signal, remainingMs: 55_000 });
  await vi.advanceTimersByTimeAsync(25_000);
  expect([await answer, starts]).toEqual(['a tree', 2]);
});
