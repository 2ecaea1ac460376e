import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { ROOT } from '../../../main/core/installation.js';
import { openPage, type Browser } from '../../support/page.js';
import { until } from '../../support/service.js';
import { selectByHand, type Editor } from './editor.js';

const TYPES = { '.js': 'text/javascript', '.css': 'text/css' };
const MODULES = {
  codemirror: 'dist/index.js',
  ...Object.fromEntries(
    ['autocomplete', 'commands', 'language', 'lint', 'search', 'state', 'streamparser', 'view'].map((name) => [
      `@codemirror/${name}`,
      'dist/index.js',
    ]),
  ),
  ...Object.fromEntries(['common', 'highlight', 'lr'].map((name) => [`@lezer/${name}`, 'dist/index.js'])),
  '@marijn/find-cluster-break': 'src/index.js',
  crelt: 'index.js',
  'style-mod': 'src/style-mod.js',
  'w3c-keyname': 'index.js',
};

let served: Promise<string> | undefined;
/** The address of the installed npm packages. */
async function servePackages() {
  const server = createServer(async ({ url }, response) => {
    const { pathname } = new URL(url!, 'http://127.0.0.1');
    const content = await readFile(join(ROOT, 'node_modules', pathname)).catch(() => undefined);
    const type = `${TYPES[extname(pathname)] ?? 'application/octet-stream'}; charset=utf-8`;
    response.writeHead(content ? 200 : 404, { 'Access-Control-Allow-Origin': '*', 'Content-Type': type }).end(content);
  }).listen(0, '127.0.0.1');
  await once(server.unref(), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Each puts `START` in an editor named Source, and sets `held`. */
const PAGES = {
  textarea: () =>
    `<textarea id="area" aria-label="Source" rows="20" cols="80"></textarea><script>area.value = START; held = () => area.value</script>`,
  monaco: (
    at: string,
  ) => `<div id="box" style="height:420px"></div><script src="${at}/monaco-editor/min/vs/loader.js"></script><script>
    require.config({ paths: { vs: '${at}/monaco-editor/min/vs' } });
    require(['vs/editor/editor.main'], () => {
      const editor = monaco.editor.create(box, { value: START, language: 'python', ariaLabel: 'Source' });
      held = () => editor.getValue();
    })</script>`,
  ace: (
    at: string,
  ) => `<div id="box" style="height:420px"></div><script src="${at}/ace-builds/src-min-noconflict/ace.js"></script><script>
    const editor = ace.edit(box, { value: START, mode: 'ace/mode/python', useWorker: false, textInputAriaLabel: 'Source' });
    editor.textInput.getElement().ariaLabel = 'Source';
    held = () => editor.getValue()</script>`,
  codemirror: (at: string) => `<div id="box"></div><style>.cm-editor { height: 420px }</style>
    <script type="importmap">${JSON.stringify({ imports: Object.fromEntries(Object.entries(MODULES).map(([name, file]) => [name, `${at}/${name}/${file}`])) })}</script>
    <script type="module">import { EditorView, basicSetup } from 'codemirror';
    const view = new EditorView({ doc: START, parent: box, extensions: [basicSetup, EditorView.contentAttributes.of({ 'aria-label': 'Source' })] });
    window.held = () => view.state.doc.toString()</script>`,
  quill: (
    at: string,
  ) => `<link rel="stylesheet" href="${at}/quill/dist/quill.snow.css"><div id="box" style="height:380px"></div>
    <script src="${at}/quill/dist/quill.js"></script><script>
    const quill = new Quill(box, { theme: 'snow' });
    quill.setText(START + '\\n');
    quill.root.ariaLabel = 'Source';
    held = () => quill.getText().slice(0, -1)</script>`,
};

export function webEditor(kind: keyof typeof PAGES, browser: Browser = 'chromium', script = ''): Editor {
  return {
    name: `${kind} in ${browser}`,
    unit: 'text',
    async open(bench, text) {
      const start = `<script>${script};START = ${JSON.stringify(text).replaceAll('<', '\\u003c')}</script>`;
      const other = '<p><textarea id="other" aria-label="Other">Leave me alone</textarea></p>';
      const page = await openPage(
        bench.rig,
        bench.agent,
        start + other + PAGES[kind](await (served ??= servePackages())),
        kind,
        browser,
      );
      bench.own(page.pid, page);
      await until(() => page.run(`typeof held === 'function'`), 'the editor');
      await bench.agent.call('wait', { name: 'Source', role: 'edit', timeout_ms: 30_000 });
      const mark = await bench.agent.mark({ name: 'Source', role: 'edit' });
      return {
        target: async () => ({ mark }),
        held: () => page.run(`other.value === other.defaultValue ? held() : 'The other field has changed.'`),
        select: selectByHand(bench),
      };
    },
  };
}
