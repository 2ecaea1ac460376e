import { expect } from 'vitest';
import type { Job } from '../tasks/job.js';
import { taskSuite } from '../tasks/suite.js';
import type { Editor } from './editors/editor.js';
import { kate, mousepad } from './editors/native.js';
import { webEditor } from './editors/web.js';

const numbered = (count: number) => Array.from({ length: count }, (_, at) => `line ${at + 1} of the file`).join('\n');

function appending(editor: Editor, lines: number): Job {
  return {
    name: `${editor.name}: append keeps all of ${lines} lines`,
    async run(bench) {
      const [former, text] = [numbered(lines), '\nif (a[0]) {\n    go("now")'];
      const app = await editor.open(bench, former);
      expect(await bench.agent.call('type', { ...(await app.target(0)), text, append: true })).toContain(': confirmed');
      const held = await app.held();
      expect([held.length, held.slice(-100), held === former + text]).toEqual([
        former.length + text.length,
        (former + text).slice(-100),
        true,
      ]);
    },
  };
}

/** The page looks at the clipboard, and pastes only much later. */
function pastingSlowly(kind: 'monaco' | 'textarea', ms: number): Job {
  const script = `addEventListener('paste', ({ clipboardData }) => {
    clipboardData.getData('text/plain');
    for (const end = Date.now() + ${ms}; Date.now() < end; );
  }, true)`;
  return {
    name: `${kind}: a slow paste gets the text, and not what the clipboard held before`,
    async run(bench) {
      const app = await webEditor(kind, 'chromium', script).open(bench, numbered(300));
      await bench.agent.call('write_clipboard', { text: 'my own' });
      const text = numbered(200).toUpperCase();
      const reply = await bench.agent.try('type', { ...(await app.target(0)), text });
      expect(await app.held()).toBe(text);
      expect(reply.text).toContain(': confirmed');
      expect(await bench.agent.call('read_clipboard')).toBe('"my own"');
    },
  };
}

taskSuite([
  pastingSlowly('monaco', 4000),
  pastingSlowly('textarea', 1500),
  ...(['monaco', 'ace', 'codemirror', 'quill'] as const).map((kind) => appending(webEditor(kind), 300)),
  {
    name: 'ace: a lone bracket is not paired, in an editor that was emptied too',
    async run(bench) {
      const app = await webEditor('ace').open(bench, 'old text');
      for (const args of [{ text: '(' }, { text: '' }, { text: '"', append: true }]) {
        expect(await bench.agent.call('type', { ...(await app.target(0)), ...args })).toContain(': confirmed');
        expect(await app.held()).toBe(args.text);
      }
    },
  },
  appending(kate, 100_000),
  appending(mousepad, 100_000),
  {
    name: 'gnumeric: a drawn sheet does not complete what is typed',
    async run(bench) {
      const file = bench.file('winds.csv', 'North\nSouth\n');
      await bench.open('gnumeric', [file]);
      await bench.agent.call('press', { keys: 'down down' });
      expect(await bench.agent.call('type', { text: 'Nor' })).toContain(': confirmed');
      await bench.agent.call('press', { keys: 'enter ctrl+a ctrl+c' });
      await expect.poll(() => bench.agent.call('read_clipboard')).toMatch(/^"North\\nSouth\\nNor(\\n)?"$/);
    },
  },
]);
