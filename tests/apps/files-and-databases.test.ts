import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { binding } from '../../main/store/database.js';
import type { Workbench } from '../tasks/job.js';
import { taskSuite } from '../tasks/suite.js';

const Database = binding();
const WAIT = { timeout: 20_000 };
const CITIES = ['Oslo', 'Lima', 'Rome'];
const item = (number: number) => ({ name: `Row ${number}`, city: CITIES[number % 3]!, stock: 500 });
type Item = ReturnType<typeof item>;
const ITEMS = Array.from({ length: 60 }, (_, index) => item(index + 1));
const edited = (items: Item[], name: string, change: Partial<Item>) =>
  items.map((each) => (each.name === name ? { ...each, ...change } : each));

/** Opens a database that holds these items, in this order, and one more table that nothing may touch. */
async function browseItems(bench: Workbench, items: Item[]) {
  const path = bench.file('items.db');
  rmSync(path, { force: true });
  const database = new Database(path);
  database.exec("create table items (name text, city text, stock int); create table notes as select 'keep' as note");
  for (const each of items) database.prepare('insert into items values (@name, @city, @stock)').run(each);
  database.close();
  // With --table, the app races with its own loading, and sometimes asks whether to abort it.
  await bench.open('sqlitebrowser', [path]);
  await bench.agent.call('click', { name: 'Browse Data', role: 'tab', expect: items[0]!.name });
  const tables = () => {
    const saved = new Database(path, { readonly: true });
    try {
      return ['items', 'notes'].map((table) => saved.prepare(`select * from ${table}`).all());
    } finally {
      saved.close();
    }
  };
  return {
    /** Writes whatever was changed, quits, and compares every table. */
    async endsWith(expected: Item[]) {
      await bench.agent.call('press', { keys: 'ctrl+s' });
      expect(await bench.agent.call('press', { keys: 'ctrl+q' })).toMatch(/: confirmed \(w\d+ closed\)/);
      expect(tables()).toEqual([expected, [{ note: 'keep' }]]);
    },
  };
}

const FILES = { 'report.txt': 'new', 'old report.txt': 'older', 'notes.txt': 'some notes', 'Archive/2019.txt': 'kept' };

async function browseFiles(bench: Workbench) {
  const folder = bench.file('papers');
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    bench.file(join('papers', name), text);
  }
  await bench.open('thunar', [folder]);
  const contents = () =>
    Object.fromEntries(
      readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => {
        const path = join(folder, name);
        return [name, statSync(path).isDirectory() ? 'folder' : readFileSync(path, 'utf8')];
      }),
    );
  /** What is undefined must be gone. */
  return (changes: object) => expect.poll(contents, WAIT).toEqual({ ...FILES, Archive: 'folder', ...changes });
}

taskSuite([
  {
    name: 'database: edit a cell by its row, and refuse one whose row is out of view or lacks it',
    async run(bench) {
      const { agent } = bench;
      const database = await browseItems(bench, ITEMS);
      await agent.call('type', { name: '500', near: 'Row 7', text: '77', submit: true });
      for (const target of [
        { name: '500', near: 'Row 50' },
        { name: 'Lima', near: 'Row 3' },
        { name: '500', near: 'Row 7' },
      ])
        expect((await agent.try('type', { ...target, text: '1', submit: true })).text).toMatch(/^not_found:/);
      await database.endsWith(edited(ITEMS, 'Row 7', { stock: 77 }));
    },
  },
  {
    name: 'database: a replay follows its row to a new place, or fails',
    async run(bench) {
      const { agent } = bench;
      const path = bench.file('edit.jsonl');
      const first = await browseItems(bench, ITEMS);
      const mark = await agent.mark({ name: 'Lima', near: 'Row 4' });
      await agent.call('record', { action: 'start', path });
      await agent.call('type', { mark, text: 'Kyiv', submit: true });
      await agent.call('record', { action: 'stop' });
      expect(readFileSync(path, 'utf8')).toContain('"name":"Lima","near":"Row 4"');
      await first.endsWith(edited(ITEMS, 'Row 4', { city: 'Kyiv' }));

      const shuffled = [...ITEMS.slice(39, 47), ...ITEMS.slice(0, 39), ...ITEMS.slice(47)];
      const second = await browseItems(bench, shuffled);
      await agent.call('replay', { path });
      await second.endsWith(edited(shuffled, 'Row 4', { city: 'Kyiv' }));

      // "Row 40" is in view, with the same city, and "Row 4" is not.
      const away = [...ITEMS.slice(39), ...ITEMS.slice(4, 39), ...ITEMS.slice(0, 4)];
      const moved = edited(ITEMS, 'Row 4', { city: 'Bern' });
      for (const items of [away, moved]) {
        const database = await browseItems(bench, items);
        const { isError, text } = await agent.try('replay', { path, timeout_ms: 500 });
        expect({ isError, text }).toEqual({ isError: true, text: expect.stringContaining('"Row 4"') });
        await database.endsWith(items);
      }
    },
  },
  {
    name: 'database: choose a table and a tab, and delete one record',
    async run(bench) {
      const { agent } = bench;
      const database = await browseItems(bench, ITEMS);
      const select = (target: object, value: string) => agent.call('act', { ...target, action: 'select', value });
      expect(await select({ name: 'Table' }, 'notes')).toMatch(/: confirmed[^]*"keep"/);
      await select({ name: 'Table' }, 'items');
      for (const tab of ['Edit Pragmas', 'Browse Data'])
        expect(await select({ name: 'Execute SQL', role: 'tab' }, tab)).toContain(': confirmed');
      await agent.call('click', { name: 'Row 1' });
      await agent.call('click', { name: 'Delete Record' });
      await database.endsWith(ITEMS.slice(1));
    },
  },
  {
    name: 'files: rename a file, make a folder and move another into it',
    async run(bench) {
      const { agent } = bench;
      const holds = await browseFiles(bench);
      await agent.call('menu', { path: 'View > Icon View' });
      await agent.call('menu', { name: 'report.txt', path: 'Rename' });
      await agent.call('type', { role: 'edit', text: 'Bericht für März.md', submit: true });
      await agent.call('menu', { path: 'File > Create Folder' });
      await agent.call('type', { role: 'edit', text: 'Tax', submit: true });
      const renamed = { 'report.txt': undefined, 'Bericht für März.md': 'new', Tax: 'folder' };
      await holds(renamed);
      await agent.call('drag', { name: 'notes.txt', to_name: 'Tax' });
      await holds({ ...renamed, 'notes.txt': undefined, 'Tax/notes.txt': 'some notes' });
    },
  },
  {
    name: 'files: delete the one file that is named, in a list',
    async run(bench) {
      const { agent } = bench;
      const holds = await browseFiles(bench);
      await agent.call('menu', { path: 'View > List View' });
      await agent.call('click', { name: 'Today', near: 'report.txt' });
      await agent.call('press', { keys: 'shift+delete', expect: 'permanently' });
      await agent.call('click', { name: 'Delete', role: 'button' });
      await holds({ 'report.txt': undefined });
      await agent.call('wait', { for: 'gone', name: '3 bytes', role: 'cell' });
      // "old report.txt" is still there.
      for (const target of [{ name: 'Today', near: 'report.txt' }, { name: 'report.txt' }])
        expect((await agent.try('click', target)).text).toMatch(/^not_found:/);
      expect(await agent.call('press', { keys: 'ctrl+q' })).toMatch(/: confirmed \(w\d+ closed\)/);
      await holds({ 'report.txt': undefined });
    },
  },
]);
