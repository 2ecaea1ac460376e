import assert from 'node:assert/strict';
import type { Workbench } from '../../tasks/job.js';
import { saveByHand, selectByHand, type Editor } from './editor.js';

const NAMESPACES = ['office', 'text', 'table', 'style']
  .map((name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`)
  .join(' ');
const REPEATED_CELL = /<table:table-cell[^>]*columns-repeated="(\d+)"[^>]*[^/]>[^]*?<\/table:table-cell>/g;
const ENTITIES = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

export const paragraph = (text: string) => `<text:p>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</text:p>`;

/** The text of each paragraph and heading in a piece of a flat OpenDocument file. */
function linesOf(xml: string) {
  return [...xml.matchAll(/<text:([ph])(?: [^>]*?)?(?:\/>|>([^]*?)<\/text:\1>)/g)].map(([, , content = '']) =>
    content
      .replace(/<text:s(?: text:c="(\d+)")?\/>/g, (_, count = 1) => ' '.repeat(count))
      .replaceAll('<text:tab/>', '\t')
      .replace(/<[^>]*>/g, '')
      .replace(/&(\w+);/g, (_, name) => ENTITIES[name]),
  );
}

const STYLES = `<office:automatic-styles xmlns:fo="urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0"><style:style style:name="Bold" style:family="text"><style:text-properties fo:font-weight="bold"/></style:style></office:automatic-styles>`;

export const bold = (text: string) => `<text:span text:style-name="Bold">${text}</text:span>`;

/** Opens a document with this body. `body` gives it back as the app saves it. */
export async function openOffice(bench: Workbench, kind: 'text' | 'spreadsheet', body: string) {
  const file = bench.file(
    kind === 'text' ? 'letter.fodt' : 'sheet.fods',
    `<?xml version="1.0"?><office:document ${NAMESPACES} office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.${kind}">${STYLES}<office:body><office:${kind}>${body}</office:${kind}></office:body></office:document>`,
  );
  const profile = `-env:UserInstallation=file://${bench.rig.folder}/office`;
  const { pid } = await bench.agent.launch('soffice', [profile, '--norestore', '--nologo', '--nolockcheck', file]);
  bench.own(pid);
  const ready = await bench.agent.try('wait', { role: kind === 'text' ? 'document' : 'table', timeout_ms: 45_000 });
  assert(ready.data.elements, ready.text);
  const saved = async () =>
    (await saveByHand(bench, file, (xml) => xml.trimEnd().endsWith('</office:document>'))).split('<office:body>')[1];
  return {
    mark: ready.data.elements[0].mark as number,
    pid,
    file,
    saved,
    lines: async () => linesOf(await saved()),
    rows: async () =>
      (await saved())
        .split('<table:table-row')
        .slice(1)
        // Equal neighbours are saved as one cell.
        .map((row) => row.replace(REPEATED_CELL, (cell, count) => cell.repeat(count)))
        .map((row) => linesOf(row).join('|')),
  };
}

export const sheetOf = (rows: string[][]) =>
  `<table:table table:name="One">${rows
    .map((row) => row.map((cell) => `<table:table-cell>${paragraph(cell)}</table:table-cell>`).join(''))
    .map((cells) => `<table:table-row>${cells}</table:table-row>`)
    .join('')}</table:table>`;

export const writer: Editor = {
  name: 'writer',
  unit: 'paragraph',
  async open(bench, text) {
    const { mark, lines } = await openOffice(bench, 'text', text.split('\n').map(paragraph).join(''));
    return {
      target: async (line) => ({ mark: await bench.agent.mark({ within: mark, role: 'edit', nth: line + 1 }) }),
      held: async () => (await lines()).join('\n'),
      select: selectByHand(bench),
    };
  },
};

export const calc: Editor = {
  name: 'calc',
  unit: 'cell',
  async open(bench, text) {
    // The second column keeps equal rows from being saved as one.
    const { rows } = await openOffice(
      bench,
      'spreadsheet',
      sheetOf(text.split('\n').map((line, at) => [line, `row ${at}`])),
    );
    return {
      target: async (line) => ({ name: `A${line + 1}`, role: 'cell' }),
      held: async () => (await rows()).map((row, at) => row.replace(`|row ${at}`, '')).join('\n'),
      select: () => Promise.reject(new Error('A sheet has no caret.')),
    };
  },
};
