// Ordinary work in real apps, done as an agent would do it. The benchmark counts what these cost.
import { mkdirSync, readdirSync } from 'node:fs';
import { expect } from 'vitest';
import { binding } from '../../main/store/database.js';
import { openPage } from '../support/page.js';
import type { Job } from '../tasks/job.js';
import { openOffice, paragraph, sheetOf } from './editors/office.js';

const LEASE = [
  'Residential lease',
  'This agreement is made between Acme Ltd and the tenant named below.',
  '1. Term. The lease runs for twelve months from 1 March.',
  '2. Rent. The tenant pays Acme Ltd 900 euros on the first day of each month.',
  '3. Deposit. The deposit is two months of rent, held until the keys are returned.',
  '4. Pets. No pets are allowed.',
  '5. Repairs. Acme Ltd repairs the roof, the heating and the pipes.',
  '6. Notice. Either side may end the lease with 30 days of notice.',
];
const EDITS = [
  ['900 euros', '950 euros'],
  ['No pets are', 'One cat is'],
  ['30 days', '60 days'],
];
const ORDERS = Array.from({ length: 20 }, (_, at) => [`part ${at + 1}`, `${((at * 7) % 20) + 1}`, `bin ${at % 4}`]);
const SETTINGS = Array.from({ length: 300 }, (_, at) => `option_${at + 1} = ${at % 7}`);

export const WRITER_JOB = 'writer: a first look, a Replace All and three small edits';

export const everydayJobs: Job[] = [
  {
    name: WRITER_JOB,
    async run(bench) {
      const { agent } = bench;
      const { lines } = await openOffice(bench, 'text', LEASE.map(paragraph).join(''));
      const table = await agent.call('observe');
      expect(table).toMatch(/^\[\d+\] menubar with "File" "Edit" .*\n[^]*^\[\d+\] toolbar "Standard" \d+ buttons$/m);
      expect(table).toContain(JSON.stringify(LEASE[5]));
      expect(await agent.call('menu', { path: 'Edit > Find and Replace' })).toMatch(/confirmed\n\+ w\d+ "Find and/);
      const fields = [
        { name: 'Find', value: 'Acme Ltd' },
        { name: 'Replace', value: 'Bolt plc' },
      ];
      await agent.call('fill_form', { fields });
      await agent.call('click', { name: 'Replace All' });
      await agent.call('click', { name: 'Close', role: 'button' });
      for (const [replace, text] of EDITS) await agent.call('type', { replace, text });
      const edits = [['Acme Ltd', 'Bolt plc'], ...EDITS];
      expect(await lines()).toEqual(LEASE.map((line) => edits.reduce((now, [a, b]) => now.replace(a, b), line)));
    },
  },
  {
    name: 'writer: a title is made bold and centred from the toolbar',
    async run(bench) {
      const { agent } = bench;
      const { lines, saved } = await openOffice(bench, 'text', LEASE.map(paragraph).join(''));
      await agent.call('observe');
      await agent.call('act', { action: 'select', phrase: LEASE[0] });
      expect(await agent.call('click', { name: 'Bold' })).toMatch(/^~ \[\d+\] button "Bold" checked/m);
      await agent.call('click', { name: 'Center' });
      await agent.call('type', { after: '30 days of notice.', text: '\nSigned in Oslo.' });
      expect(await lines()).toEqual([...LEASE, 'Signed in Oslo.']);
      const styles = [...(await saved()).matchAll(/<text:p text:style-name="(\w+)"/g)].map(([, name]) => name);
      expect(styles.filter((name) => name === styles[0])).toHaveLength(1);
    },
  },
  {
    name: 'calc: a table is selected, sorted and given a total',
    async run(bench) {
      const { agent } = bench;
      const { rows } = await openOffice(bench, 'spreadsheet', sheetOf(ORDERS));
      await agent.call('observe');
      expect(await agent.call('press', { keys: 'ctrl+shift+end' })).toMatch(/^~ \d+ cells in A1:C20 now selected$/m);
      expect(await agent.call('menu', { path: 'Data > Sort Descending' })).toMatch(/^~ \d+ cells in A1:C20 changed/m);
      await agent.call('type', { cell: 'A22', text: 'Parts\t=COUNTA(A1:A20)' });
      expect(await agent.call('read', { range: 'B22' })).toContain('"20"');
      const sorted = ORDERS.toSorted(([a], [b]) => (a < b ? 1 : -1)).map((row) => row.join('|'));
      expect((await rows()).filter(Boolean)).toEqual([...sorted, 'Parts|20']);
    },
  },
  {
    name: 'kate: two settings are changed, and one is added',
    async run(bench) {
      const { agent } = bench;
      const file = bench.file('app.conf', `${SETTINGS.join('\n')}\n`);
      await bench.open('kate', ['--new', '--block', file]);
      await agent.call('find', { name: 'option_210' });
      await agent.call('type', { replace: 'option_210 = 6', text: 'option_210 = 64' });
      await agent.call('type', { replace: 'option_3 = 2', text: 'option_3 = off' });
      expect(await agent.call('press', { keys: 'ctrl+end' })).toMatch(/option_3 = off\\n[^…]{0,25}…"/);
      expect(await agent.call('type', { text: 'retries = 5\n' })).toContain('= "…retries = 5\\n…" (');
      await agent.call('menu', { path: 'File > Save' });
      const wanted = SETTINGS.with(209, 'option_210 = 64').with(2, 'option_3 = off');
      await bench.saved(file).toBe(`${wanted.join('\n')}\nretries = 5\n`);
    },
  },
  {
    name: 'thunar: a file is renamed, and moved into a new folder',
    async run(bench) {
      const { agent } = bench;
      const folder = bench.file('papers');
      mkdirSync(folder);
      for (const name of ['scan.txt', 'notes.txt', 'todo.txt']) bench.file(`papers/${name}`, name);
      await bench.open('thunar', [folder]);
      await agent.call('menu', { path: 'View > List View' });
      await agent.call('menu', { name: 'scan.txt', path: 'Rename' });
      await agent.call('type', { role: 'edit', text: 'invoice.txt', submit: true });
      await agent.call('menu', { path: 'File > Create Folder' });
      await agent.call('type', { role: 'edit', text: 'Tax', submit: true });
      await agent.call('drag', { name: 'invoice.txt', to_name: 'Tax' });
      await bench.saved(`${folder}/Tax/invoice.txt`).toBe('scan.txt');
      expect(readdirSync(folder).sort()).toEqual(['Tax', 'notes.txt', 'todo.txt']);
    },
  },
  {
    name: 'database: two cells are corrected and written',
    async run(bench) {
      const { agent } = bench;
      const path = bench.file('orders.db');
      const database = new (binding())(path);
      database.exec('create table orders (part text, count text, bin text)');
      for (const row of ORDERS.slice(0, 12)) database.prepare('insert into orders values (?, ?, ?)').run(row);
      const { table } = await bench.open('sqlitebrowser', [path]);
      const browsing = await agent.call('click', { name: 'Browse Data', role: 'tab', expect: 'part 1' });
      expect(table + browsing).not.toMatch(/<\/?(html|p|span|b)\b/);
      await agent.call('type', { name: 'bin 2', near: 'part 3', text: 'bin 9', submit: true });
      await agent.call('type', { name: 'bin 0', near: 'part 5', text: 'bin 8', submit: true });
      await agent.call('click', { name: 'Write Changes' });
      const wanted = ORDERS.slice(0, 12).map(([part, count, bin], at) => [
        part,
        count,
        { 2: 'bin 9', 4: 'bin 8' }[at] ?? bin,
      ]);
      await expect.poll(() => database.prepare('select * from orders').raw().all()).toEqual(wanted);
      database.close();
    },
  },
  {
    name: 'firefox: a booking of two pages is filled in and sent',
    async run(bench) {
      const { agent, rig } = bench;
      const html = `<h1>Book a table</h1><form id="form" onsubmit="sent = [...new FormData(form).values()]; form.innerHTML = '<p>Booked.'; return false">
        <div id="one"><p><label>Name <input name="a"></label><p><label>Guests <input name="b" type="number"></label>
        <p><label>Room <select name="c"><option>Hall<option>Terrace</select></label>
        <p><button type="button" onclick="one.hidden = true; two.hidden = false">Next</button></div>
        <div id="two" hidden><p><label>Wishes <textarea name="d"></textarea></label>
        <p><label><input type="checkbox" name="e"> Remind me</label><p><button>Book</button></div></form>`;
      const page = await openPage(rig, agent, html, 'Booking', 'firefox');
      bench.own(page.pid, page);
      await agent.call('wait', { name: 'Next' });
      await agent.call('observe');
      const fields = Object.entries({ Name: 'Berg', Guests: '4', Room: 'Terrace' });
      await agent.call('fill_form', { fields: fields.map(([name, value]) => ({ name, value })) });
      await agent.call('click', { name: 'Next' });
      await agent.call('type', { name: 'Wishes', text: 'By the window' });
      await agent.call('click', { name: 'Remind me' });
      await agent.call('click', { name: 'Book', role: 'button', expect: 'Booked.' });
      expect(await page.run('sent')).toEqual(['Berg', '4', 'Terrace', 'By the window', 'on']);
    },
  },
];
