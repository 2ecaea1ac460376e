import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { withDeadline } from '../../../main/core/deadline.js';
import { openDatabase } from '../../../main/store/database.js';
import { exportLine } from '../../../main/supervision/audit/audit-format.js';
import { createAuditTable, DAY_MS, idRange, selectRows } from '../../../main/supervision/audit/audit-table.js';
import { lossFrom } from '../../../main/supervision/audit/loss.js';
import { ProtectedPaths } from '../../../main/supervision/gate/protected-paths.js';
import { traceQueries } from '../../../main/supervision/trace/trace-queries.js';
import { TraceStore } from '../../../main/supervision/trace/trace-store.js';
import { MEGABYTE } from '../../../main/supervision/trace/trace-table.js';
import { sampleStep } from '../../support/sample-step.js';
import { scratchFolder, until } from './rig.js';

const RELEASED = join(import.meta.dirname, '../../fixtures/released');

function openStore(folder = scratchFolder()) {
  const database = openDatabase(folder.database);
  createAuditTable(database);
  const settings = { trace_days: 7, trace_mb: 256 };
  const store = new TraceStore(database, settings, console);
  onTestFinished(() => {
    store.close();
    database.close();
  });
  const queries = traceQueries(database);
  const runs = async (filter = {}) => (await withDeadline(5000, (deadline) => queries.runs(filter, deadline))).runs;
  const shot = (bytes) => ({
    bounds: { x: 0, y: 0, width: 1, height: 1 },
    type: 'image/png',
    content: Buffer.alloc(bytes),
  });
  function addRun(time, steps, pictureBytes = 0) {
    const run = store.openRun('agent', time);
    for (let index = 0; index < steps; index++) {
      store.add(
        run,
        sampleStep(index, { time: time + index, after: pictureBytes ? shot(pictureBytes) : undefined }),
        [],
      );
    }
    return run;
  }
  return { folder, database, settings, store, queries, runs, shot, addRun };
}

test('a database that 0.1.0 wrote gains runs, and its audit rows print as they did', async () => {
  const folder = scratchFolder();
  writeFileSync(folder.database, gunzipSync(readFileSync(join(RELEASED, 'audit-0.1.0.db.gz'))));
  const { database, runs, addRun, queries } = openStore(folder);
  const printed = (filter) => selectRows(database, filter, idRange(database)).map((row) => exportLine(row, 'jsonl'));
  expect(printed({}).join('')).toBe(readFileSync(join(RELEASED, 'audit-0.1.0.jsonl'), 'utf8'));
  expect(printed({ search: 'close_window' })).toHaveLength(1);
  expect(await runs()).toEqual([]);

  // These steps bear the ids of the old rows, and are none of theirs.
  addRun(Date.now(), 3);
  expect(await runs()).toMatchObject([{ steps: 3 }]);
  expect([queries.stepOfRow({ id: 1 }), printed({ search: 'pressed' })]).toEqual([null, []]);
});

test('a run past its age goes, and a younger one stays', async () => {
  const { database, store, runs, addRun } = openStore();
  addRun(Date.now() - 8 * DAY_MS, 300, 100);
  const young = addRun(Date.now() - 6 * DAY_MS, 2);
  expect(lossFrom(database, 'trace_days', 1)).toBe('2 runs');
  store.pruneSoon();
  await until(async () => (await runs()).length === 1);
  expect(await runs()).toMatchObject([{ id: young, steps: 2 }]);
  expect(database.prepare('SELECT count(*) FROM trace_pictures').pluck().get()).toBe(0);
});

test('past the size, old runs go first, and one that is too large alone keeps its text and its newest pictures', async () => {
  const { database, settings, queries, runs, addRun } = openStore();
  settings.trace_mb = 1;
  addRun(Date.now() - 1000, 5, 50_000);
  const large = addRun(Date.now(), 60, 50_000);
  const stored = database.prepare('SELECT sum(length(content)) FROM trace_pictures').pluck();
  await until(() => stored.get() <= MEGABYTE);
  expect(await runs()).toMatchObject([{ id: large, steps: 60 }]);
  const { steps } = queries.run({ id: large });
  expect([steps[0], steps.at(-1)].map(({ after }) => queries.picture({ id: after }) !== null)).toEqual([false, true]);
});

test('an unchanged window is stored once, and again for another run', () => {
  const { database, store, shot } = openStore();
  const same = shot(10);
  for (const run of [store.openRun('one', 1), store.openRun('two', 1)]) {
    for (const index of [1, 2]) store.add(run, sampleStep(index, { before: same, after: same }), []);
  }
  expect(database.prepare('SELECT run FROM trace_pictures').pluck().all()).toEqual([1, 2]);
});

test('a search takes its text literally', async () => {
  const { store, runs, addRun } = openStore();
  addRun(Date.now(), 2);
  const run = store.openRun('agent', Date.now());
  store.add(run, sampleStep(1, { note: '100% sure' }), []);
  expect(await runs({ search: '%' })).toMatchObject([{ id: run }]);
  expect(await runs({ search: "' OR 1 --" })).toEqual([]);
});

test('no tool may name the file that holds the runs', () => {
  const { folder, database } = openStore();
  for (const file of [database.name, `${database.name}-wal`])
    expect(new ProtectedPaths(folder).covers(file, 'read')).toBe(true);
});
