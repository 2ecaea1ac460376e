// Prints the benchmark's table as Markdown. With no arguments it runs every row but those on request.
import { cpus, loadavg } from 'node:os';
import type { Result } from './measure.js';
import { installPeers } from './peers.js';
import { click, firstClick, typing } from './rows/acting.js';
import { documents, longDocument } from './rows/documents.js';
import { idle } from './rows/idle.js';
import { libraries } from './rows/libraries.js';
import { ocr } from './rows/ocr.js';
import { largePage, page, widgets } from './rows/reading.js';
import { largeScreen, screenshot } from './rows/screenshot.js';
import { scrolling } from './rows/scrolling.js';
import { everyday, parts, secondRun, tokens } from './rows/suite.js';
import { toolLists } from './rows/tool-lists.js';
import { wayland } from './rows/wayland.js';
import { longRun, traceCost } from './rows/trace.js';

const ROWS: Record<string, () => Promise<Result[]>> = {
  screenshot,
  widgets,
  page,
  click,
  'first-click': firstClick,
  typing,
  scrolling,
  'trace-cost': traceCost,
  'long-run': longRun,
  documents,
  'long-document': longDocument,
  idle,
  'large-page': largePage,
  'large-screen': largeScreen,
  'tool-lists': toolLists,
  ocr,
  libraries,
  tokens,
  everyday,
  'second-run': secondRun,
  parts,
  wayland,
};
/** The first two run the task suite many times, the third needs sway, and the last lays out 1,000 pages. */
const ON_REQUEST = ['second-run', 'parts', 'wayland', 'long-document'];

const names =
  process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ROWS).filter((name) => !ON_REQUEST.includes(name));
const unknown = names.find((name) => !Object.hasOwn(ROWS, name));
if (unknown !== undefined) {
  console.error(`There is no row ${JSON.stringify(unknown)}. The rows are: ${Object.keys(ROWS).join(', ')}.`);
  process.exit(2);
}

const line = (...cells: (string | undefined)[]) => console.log(`| ${cells.map((cell) => cell ?? '').join(' | ')} |`);
console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.versions.node}; ${installPeers().join(', ')}\n`);
line('Work', 'Deskhand', 'Against', 'Ratio', 'Target', 'Met', 'The machine’s limit');
line(...Array<string>(7).fill('---'));
const notes: string[] = [];
for (const name of names) {
  const started = performance.now();
  try {
    for (const { work, deskhand, against, ratio, target, holds, floor } of await ROWS[name]!()) {
      line(work, deskhand, against, ratio, target, holds === undefined ? '' : holds ? 'yes' : '**no**', floor);
    }
  } catch (error) {
    process.exitCode = 1;
    line(name, `failed: ${String(error).replace(/\s+/g, ' ').slice(0, 500)}`, '', '', '', '**no**', '');
  }
  notes.push(`${name} ${Math.round((performance.now() - started) / 1000)} s at load ${loadavg()[0]!.toFixed(1)}`);
}
console.log(`\n${notes.join(', ')}`);
