import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import type { Agent } from '../support/service.js';
import { taskSuite } from '../tasks/suite.js';
import { bold, openOffice, paragraph, sheetOf } from './editors/office.js';

const section = (number: number) => `Section ${number}. ${'Long words fill the page. '.repeat(24)}End ${number}.`;
const sections = (count: number) => Array.from({ length: count }, (_, at) => section(at + 1));
const tableOf = (rows: string[][]) =>
  sheetOf(rows).replace('>', '><table:table-column table:number-columns-repeated="2"/>');
const TABLE = tableOf([
  ['Part', 'Count'],
  ['bolt', '40'],
]);

async function readWhole(agent: Agent, mark: number) {
  let [text, cursor] = ['', undefined];
  do {
    const { data } = await agent.try('read', { mark, cursor });
    [text, cursor] = [text + data.text, data.cursor];
  } while (cursor);
  return text;
}

taskSuite([
  {
    name: 'writer: three clauses of a lease are changed and exported in ten calls',
    async run(bench) {
      const { agent } = bench;
      const rent = `<text:p>Rent is ${bold('900 euros')} a month.</text:p>`;
      const filler = sections(30);
      const body = [...filler.slice(0, 20).map(paragraph), rent, TABLE, ...filler.slice(20).map(paragraph)].join('');
      const { saved, lines, file } = await openOffice(bench, 'text', body + paragraph('The tenant’s pets: none.'));
      await agent.call('type', { replace: 'Rent is 900 euros', text: 'Rent is 950 euros' });
      await agent.call('type', { replace: "tenant's pets: none.", text: 'tenant’s pets: one cat.\nNo dogs.' });
      await agent.call('type', { replace: '40', near: 'bolt', text: '75' });
      await agent.call('press', { keys: 'ctrl+s' });
      await agent.call('menu', { path: 'File > Export As > Export Directly as PDF', expect: 'Name' });
      await agent.call('type', { name: 'Name', role: 'edit', text: bench.file('lease.pdf'), submit: true });
      await bench.saved(bench.file('lease.pdf')).toMatch(/^%PDF[^]*%%EOF/);
      expect(agent.transcript.length).toBeLessThanOrEqual(10);
      expect(readFileSync(file, 'utf8')).toContain('No dogs.');
      expect(await lines()).toEqual([
        ...filler.slice(0, 20),
        ...['Rent is 950 euros a month.', 'Part', 'Count', 'bolt', '75'],
        ...filler.slice(20),
        ...['The tenant’s pets: one cat.', 'No dogs.'],
      ]);
      const plain = (await saved()).replace(/<\/text:span><text:span[^>]*>/g, '');
      expect(plain).toMatch(/>Rent is <text:span[^>]*>950 euros<\/text:span> a month/);
      expect(await agent.call('read', { lines: '22-23' })).toContain('22: "Part\\tCount"\n23: "bolt\\t75"');
      await agent.call('act', { action: 'select', phrase: 'bolt' });
      expect(await agent.call('read', { role: 'table' })).toContain('A2: "bolt" "75"');
    },
  },
  {
    name: 'writer: a phrase that runs over a page’s end is replaced, and lines are selected for a command',
    async run(bench) {
      const { agent } = bench;
      const all = sections(20);
      const { lines, saved } = await openOffice(bench, 'text', all.map(paragraph).join(''));
      // One of these lies on two pages.
      for (const at of [6, 7, 8]) await agent.call('type', { replace: all[at], text: `Short ${at}${'!'.repeat(600)}` });
      await agent.call('act', { action: 'select', lines: '14-16' });
      expect((await agent.try('read', { selection: true })).data.text).toBe(all.slice(13, 16).join('\n'));
      await agent.call('press', { keys: 'ctrl+e' });
      expect(await lines()).toEqual(all.map((text, at) => (at < 6 || at > 8 ? text : `Short ${at}${'!'.repeat(600)}`)));
      const styles = [...(await saved()).matchAll(/<text:p text:style-name="(\w+)"/g)].map(([, name]) => name);
      expect(styles.flatMap((name, at) => (name === styles[14] ? at + 1 : []))).toEqual([14, 15, 16]);
    },
  },
  {
    name: 'writer: a hundred pages, more than it keeps laid out, are read, searched and edited whole',
    async run(bench) {
      const { agent } = bench;
      const all = sections(740).with(300, '');
      const { lines, mark } = await openOffice(bench, 'text', all.map(paragraph).join(''));
      expect(await agent.call('find', { name: 'End 200.' })).toMatch(/1 match in all of .*\nline 200: /);
      expect(await agent.call('observe')).toContain('"Section 1. ');
      expect((await readWhole(agent, mark)).split('\n')).toEqual(all);
      for (const number of [500, 100]) await agent.call('type', { replace: `End ${number}.`, text: 'Fin.' });
      expect(await lines()).toEqual(all.map((line) => line.replace(/End [15]00\./, 'Fin.')));
    },
  },
  {
    name: 'writer: in a long document, a phrase is changed without paging through, and only if it stands once',
    async run(bench) {
      const { agent } = bench;
      const all = sections(600).map((text, at) => (at % 9 === 8 ? '' : text));
      const cells = Array.from({ length: 90 }, (_, at) => [`part ${at}.`, `bin ${at}.`]);
      const item = (text: string) => `<text:list-item>${paragraph(text)}</text:list-item>`;
      const { lines, mark } = await openOffice(
        bench,
        'text',
        [
          `<text:section text:name="Front">${['Said twice.', ...all.slice(0, 20)].map(paragraph).join('')}</text:section>`,
          ...all.slice(20, 200).map(paragraph),
          tableOf(cells),
          `<text:list text:style-name="Numbering_20_123">${item('first duty')}${item('second duty')}</text:list>`,
          ...[...all.slice(200), 'Said twice.'].map(paragraph),
        ].join(''),
      );
      let held = (await lines()).join('\n');
      expect(await agent.call('observe')).toContain('"Section 3. ');
      await agent.call('write_clipboard', { text: 'mine' });
      const tall = Array.from({ length: 80 }, (_, at) => `New ${at}`).join('\n');
      for (const [replace, text] of [
        ['End 400.', 'Fin.'],
        ['bin 60.', 'box'],
        ['second duty', 'last duty\nand more'],
        [`End 98.\n\n${section(100).slice(0, 220)}`, 'Joined'],
        ['End 300.', tall],
      ]) {
        expect(await agent.call('type', { replace, text })).toMatch(/^replaced .* in \[\d+\] document: confirmed$/);
        held = held.replace(replace, text);
      }
      await agent.call('act', { action: 'select', phrase: 'End 2.' });
      expect((await agent.try('read', { selection: true })).data.text).toBe('End 2.');
      await agent.call('type', { text: 'Two.' });
      expect((await agent.try('type', { replace: 'Said twice.', text: 'x' })).text).toMatch(/^ambiguous: .*2 matches/);
      await agent.call('type', { text: '!' });
      held = held.replace('End 2.', 'Two.!');
      expect((await lines()).join('\n')).toBe(held);
      expect(await agent.call('read_clipboard')).toContain('"mine"');
      const plain = (await readWhole(agent, mark)).replaceAll('\t', '\n').replace(/^[•\p{Co}] /gmu, '');
      expect(plain).toBe(held);
    },
  },
  {
    name: 'writer: a paragraph that was read out of view is clicked where it is, once it has come into view',
    async run(bench) {
      const { agent } = bench;
      const all = sections(60);
      const { lines, mark } = await openOffice(bench, 'text', all.map(paragraph).join(''));
      await agent.call('read');
      await agent.call('press', { keys: 'ctrl+end' });
      const { elements } = (await agent.try('find', { within: mark, role: 'edit' })).data;
      const wanted = elements.find(({ value }) => value.startsWith('Section 58.'));
      await agent.call('click', { mark: wanted.mark });
      await agent.call('type', { text: '#' });
      const saved = await lines();
      expect(saved[57]).toContain('#');
      expect(saved.with(57, saved[57].replace('#', ''))).toEqual(all);
    },
  },
  {
    name: 'calc: twenty rows are filled with formulas, and the total is read, in six calls',
    async run(bench) {
      const { agent } = bench;
      const { rows } = await openOffice(bench, 'spreadsheet', sheetOf([['North', 'Count', 'Price', 'Sum']]));
      const block = Array.from({ length: 20 }, (_, at) => `Nor\t${at + 1}\t2\t=B${at + 2}*C${at + 2}`);
      const text = [...block, 'teh total\t\t\t=sum(D2:D21)'].join('\n');
      expect(await agent.call('type', { cell: 'A2', text })).toMatch(/^typed into A2:D22 .*: confirmed$/);
      expect(await agent.call('read', { range: 'D22' })).toContain('D22: "420"');
      expect(agent.transcript.length).toBeLessThan(6);
      await agent.call('press', { keys: 'ctrl+home' });
      expect((await agent.try('read', { range: 'C21:D22', formulas: true })).data.cells).toEqual([
        ['2', '=B21*C21'],
        ['', '=SUM(D2:D21)'],
      ]);
      await agent.call('type', { text: 'Here', submit: true });
      expect(await rows()).toEqual([
        'Here|Count|Price|Sum',
        ...block.map((_, at) => `Nor|${at + 1}|2|${2 * (at + 1)}`),
        'teh total|420',
      ]);
    },
  },
  {
    name: 'calc: a cell far down or on another sheet is written, and a selected range is left alone',
    async run(bench) {
      const { agent } = bench;
      const stock = Array.from({ length: 300 }, (_, at) => [`part ${at + 1}`, `bin ${at + 1}`]);
      const other = sheetOf([['x']]).replace('"One"', '"Two words"');
      const { rows, saved } = await openOffice(bench, 'spreadsheet', sheetOf(stock) + other);
      expect(await agent.call('find', { name: 'part 290' })).toContain('A290: "part 290" beside "bin 290"');
      await agent.call('press', { keys: 'shift+down shift+right' });
      await agent.call('type', { cell: 'B2', text: '' });
      expect(await agent.call('type', { cell: 'F50000', text: '"far", away' })).toContain(': confirmed');
      expect(await agent.call('type', { cell: "'Two words'!B1", text: '007' })).toMatch(/unverified .*B1 shows "7"/);
      expect((await agent.try('read', { range: 'One!A1' })).text).toMatch(/^unsupported: .*tab "One"/);
      expect((await agent.try('type', { cell: 'Three!A1', text: 'x' })).text).toMatch(/^not_found: .*"Two words"/);
      await agent.call('type', { text: 'half' });
      expect((await agent.try('type', { cell: 'A1', text: 'x' })).text).toMatch(/^busy: /);
      await agent.call('press', { keys: 'escape' });
      const kept = stock.map((row) => row.join('|')).with(1, 'part 2');
      expect((await rows()).filter(Boolean)).toEqual([...kept, '"far", away', 'x|7']);
      expect(await saved()).toMatch(/number-rows-repeated="4969[89]"/);
    },
  },
]);
