import { expect } from 'vitest';
import type { Job } from '../tasks/job.js';
import { taskSuite } from '../tasks/suite.js';
import type { Editor } from './editors/editor.js';
import { kate, mousepad } from './editors/native.js';
import { webEditor } from './editors/web.js';

const LINES = Array.from({ length: 400 }, (_, at) => `    item ${at + 1} costs 5 euros`).with(6, 'café 😀 “so” it is');

function editing(editor: Editor, isWhole = true): Job {
  return {
    name: `${editor.name}: a phrase out of view is found, read, selected and changed, and nothing else is`,
    async run(bench) {
      const { agent } = bench;
      const app = await editor.open(bench, LINES.join('\n'));
      const refusal = async (args: object) => (await agent.try('type', { text: 'x', ...args })).text;
      expect(await refusal({ replace: 'item 39' })).toMatch(/^ambiguous: .* 11 matches .*line 39: .*line 390: /);
      expect(await refusal({ replace: 'Item 400' })).toMatch(/^not_found: .*another case: line 400/);

      expect(await agent.call('type', { replace: 'item 350 costs 5', text: 'item 350 costs (6' })).toMatch(
        /^replaced .* on line 350 of .*: confirmed$/,
      );
      await agent.call('type', { replace: '5 euros', near: 'item 200 ', text: 'nothing\nat all' });
      await agent.call('type', { after: '"so"', text: ' 🎉' });
      await agent.call('type', { before: 'item 1', nth: 1, text: '# ' });
      await agent.call('type', { replace: 'euros\n    item 301 costs 5 ', text: '' });
      const wanted = LINES.with(349, '    item 350 costs (6 euros')
        .with(199, '    item 200 costs nothing\nat all')
        .with(6, 'café 😀 “so” 🎉 it is')
        .with(0, '    # item 1 costs 5 euros')
        .toSpliced(300, 1)
        .join('\n');
      expect(await app.held()).toBe(wanted);

      await agent.call('act', { action: 'select', lines: '250-251' });
      const lines = wanted.split('\n').slice(249, 251).join('\n');
      expect(await agent.call('act', { action: 'copy' })).toContain(JSON.stringify(lines));
      if (!isWhole) {
        expect(await agent.call('read', await app.target(0))).toContain('Left out: any text that this editor keeps');
        return expect((await agent.try('find', { name: 'no such words' })).text).toContain('Not searched in');
      }
      const target = await app.target(0);
      expect((await agent.try('read', { ...target, selection: true })).data.text).toBe(lines);
      expect((await agent.try('read', { lines: '250-251' })).data.text).toBe(lines);
      expect(await agent.call('find', { name: 'ITEM 399' })).toContain('line 399: "    item 399 costs 5 euros"');
    },
  };
}

taskSuite([
  editing(kate),
  editing(mousepad),
  editing(webEditor('textarea')),
  ...(['monaco', 'ace', 'codemirror'] as const).map((kind) => editing(webEditor(kind), false)),
  {
    name: 'a rich text in a page keeps its formatting around the phrase',
    async run(bench) {
      const html = '<p>Rent is <b>900 euros</b> a month.</p><p>Notice is <i>two</i> weeks.</p>';
      const page = await bench.browse(
        `<div id="box" contenteditable role="textbox" aria-multiline="true">${html}</div>`,
      );
      await bench.agent.call('type', { replace: 'Notice is two weeks', text: 'Notice is two months' });
      await bench.agent.call('type', { replace: 'is 900 euros a', text: 'is 950 euros a' });
      expect((await page.run('box.innerHTML')).replaceAll('&nbsp;', ' ')).toBe(
        html.replace('900', '950').replace('weeks', 'months'),
      );
    },
  },
]);
