import { expect } from 'vitest';
import { taskSuite } from '../tasks/suite.js';
import { openOffice, paragraph, sheetOf } from './editors/office.js';

const CLAUSES = Array.from({ length: 15 }, (_, at) => `Clause ${at + 1} stays as it is.`);
const PAGES = Array.from(
  { length: 40 },
  (_, at) => `Section ${at + 1}. ${'Long words fill the page. '.repeat(25)}End ${at + 1}.`,
);

taskSuite([
  {
    name: 'writer: an edit changes its paragraph and no other',
    async run(bench) {
      const { agent } = bench;
      const { lines } = await openOffice(bench, 'text', CLAUSES.map(paragraph).join(''));
      const markOf = (at: number) => agent.mark({ name: CLAUSES[at] });
      expect(await agent.call('type', { mark: await markOf(4), text: 'teh "new" clause' })).toContain(': confirmed');
      expect(await agent.call('type', { mark: await markOf(8), text: ' More.', append: true })).toContain(
        ': confirmed',
      );
      await agent.call('type', { mark: await markOf(11), text: 'One\nTwo' });
      await agent.call('act', { mark: await markOf(1), action: 'set_value', value: 'Set' });
      expect((await agent.try('act', { mark: await markOf(2), action: 'select', value: 'stays' })).text).toMatch(
        /^unsupported: /,
      );
      expect((await agent.try('type', { role: 'document', text: 'All gone' })).text).toMatch(
        /^unsupported: .*paragraph/,
      );
      const wanted = CLAUSES.with(1, 'Set').with(4, 'teh "new" clause').with(8, `${CLAUSES[8]} More.`);
      expect(await lines()).toEqual(wanted.toSpliced(11, 1, 'One', 'Two'));
    },
  },
  {
    name: 'writer: a heading, a list item and a table cell are edited in place',
    async run(bench) {
      const { agent } = bench;
      const list = `<text:list>${['Tea', 'Salt'].map((item) => `<text:list-item>${paragraph(item)}</text:list-item>`).join('')}</text:list>`;
      const table = sheetOf([
        ['Part', 'Count'],
        ['bolt', '40'],
      ]).replace('>', '><table:table-column table:number-columns-repeated="2"/>');
      const { lines, saved } = await openOffice(
        bench,
        'text',
        `<text:h text:outline-level="1">Stores</text:h>${list}${table}${paragraph('End')}`,
      );
      for (const [target, text] of [
        [{ name: 'Stores', role: 'heading' }, 'Cargo'],
        [{ mark: await agent.mark({ name: 'Tea' }) }, 'Green tea\nRice'],
        [{ name: 'B2', role: 'cell' }, '75'],
      ] as const) {
        expect(await agent.call('type', { ...target, text })).toContain(': confirmed');
      }
      expect(await lines()).toEqual(['Cargo', 'Green tea', 'Rice', 'Salt', 'Part', 'Count', 'bolt', '75', 'End']);
      expect(await saved()).toMatch(/<text:h [^>]*>Cargo</);
    },
  },
  {
    name: 'writer: read gives every page, and a paragraph that runs over two is not cut in half',
    async run(bench) {
      const { agent } = bench;
      const { lines, mark } = await openOffice(bench, 'text', PAGES.map(paragraph).join(''));
      let text = '';
      let cursor: string | undefined;
      do {
        const { data, text: reply } = await agent.try('read', { cursor });
        expect(reply).toContain('Left out: any header, footer, footnote or frame');
        text += data.text;
        cursor = data.cursor;
      } while (cursor);
      expect(text).toBe(PAGES.join('\n'));

      let half: number | undefined;
      for (let section = 5; half === undefined; section++) {
        await agent.call('scroll', { mark, until: `Section ${section}.` });
        const [found] = (await agent.try('find', { name: `Section ${section}.`, role: 'edit' })).data.elements;
        if (!found.value.endsWith(`End ${section}.`)) half = found.mark;
      }
      for (const append of [true, false])
        expect((await agent.try('type', { mark: half, text: 'Half', append })).text).toMatch(
          /^unsupported: .*page's end/,
        );
      expect(await lines()).toEqual(PAGES);
    },
  },
  {
    name: 'calc: a cell takes the text as typed, not as completed or corrected',
    async run(bench) {
      const { agent } = bench;
      const { rows } = await openOffice(
        bench,
        'spreadsheet',
        sheetOf([
          ['North', 'Seaside'],
          ['South', 'Hills'],
        ]),
      );
      await agent.call('press', { keys: 'down down' });
      expect(await agent.call('type', { text: 'Nor', submit: true })).toContain(': confirmed');
      expect(await agent.call('type', { text: 'Sou\tSea\nnorth\t12\n' })).toContain(': confirmed');
      await agent.call('type', { text: 'Sout' });
      await agent.call('press', { keys: 'enter' });
      expect(await agent.call('type', { name: 'B2', text: ' "and" (c) dales', append: true })).toContain(': confirmed');
      expect(await agent.call('type', { name: 'B1', text: '=B5*2' })).toContain(': confirmed');
      expect(await rows()).toEqual(['North|24', 'South|Hills "and" (c) dales', 'Nor', 'Sou|Sea', 'north|12', 'Sout']);
    },
  },
  {
    name: 'calc: a correction that the sheet makes as it takes a text is undone, and a format is not confirmed',
    async run(bench) {
      const { agent } = bench;
      const { rows } = await openOffice(bench, 'spreadsheet', sheetOf([['a', 'b']]));
      expect(await agent.call('type', { name: 'A1', text: 'TWo' })).toContain(': confirmed');
      expect(await agent.call('type', { name: 'A1', text: ' "x" -- teh', append: true })).toContain(': confirmed');
      expect(await agent.call('type', { name: 'B1', text: '007' })).toContain(': unverified');
      expect(await rows()).toEqual(['TWo "x" -- teh|7']);
    },
  },
]);
