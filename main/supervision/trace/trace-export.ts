import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { built } from '../../core/installation.js';
import { EXPORTED_RUN_ID, exportedPictureId } from '../supervisor/protocol.js';
import type { TraceQueries } from './trace-queries.js';
import type { ExportedRun, RunExport, StepDetail } from './types.js';

/** How an exported page is known, before it is overwritten. */
export const TRACE_SIGN = '<!-- Deskhand trace, version 1 -->';
const SLICE_STEPS = 200;

/** Runs a query, in this process or in the worker. */
export type Ask = <Name extends 'run' | 'steps' | 'picture' | 'recorded'>(
  name: Name,
  request: Parameters<TraceQueries[Name]>[0],
) => Promise<ReturnType<TraceQueries[Name]>>;

/** With no `<`, nothing in it can end its element. */
function dataBlock(id: string, value: unknown): string {
  return `<script type="application/json" id="${id}">${JSON.stringify(value).replaceAll('<', '\\u003c')}</script>\n`;
}

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** The file's text in pieces. The first comes only once the run has been found. */
export function exportRun({ format, run }: RunExport, ask: Ask): AsyncGenerator<string> {
  return format === 'html' ? page(run, ask) : recording(run, ask);
}

async function* recording(id: number, ask: Ask): AsyncGenerator<string> {
  await ask('run', { id });
  yield `${JSON.stringify({ format: 'deskhand-recording', version: 1 })}\n`;
  yield await ask('recorded', { id });
}

/** It can run only its own script, and can load nothing. */
async function* page(id: number, ask: Ask): AsyncGenerator<string> {
  const { run, steps: summaries } = await ask('run', { id });
  const read = (name: string): Promise<string> => readFile(built('renderer', 'trace', name), 'utf8');
  const style = await read('viewer.css');
  const script = (await read('viewer.js')).replace(/<(?=\/?script|!--)/gi, '\\x3c');
  const policy = `default-src 'none'; img-src data:; style-src ${hashOf(style)}; script-src ${hashOf(script)}; base-uri 'none'; form-action 'none'`;
  yield `<!doctype html>
${TRACE_SIGN}
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>Deskhand run ${run.id}</title>
<style>${style}</style>
<div id="root"></div>
`;
  const steps: StepDetail[] = [];
  for (let start = 0; start < summaries.length; start += SLICE_STEPS) {
    steps.push(...(await ask('steps', { ids: summaries.slice(start, start + SLICE_STEPS).map((step) => step.id) })));
  }
  yield dataBlock(EXPORTED_RUN_ID, { format: 'deskhand-trace', version: 1, run, steps } satisfies ExportedRun);
  for (const picture of new Set(steps.flatMap(({ before, after }) => [before, after]))) {
    if (picture !== null) yield dataBlock(exportedPictureId(picture), await ask('picture', { id: picture }));
  }
  yield `<script>${script}</script>\n</html>\n`;
}
