import { resolve } from 'node:path';
import { dataFolder } from '../core/data-folder.js';
import { withDeadline } from '../core/deadline.js';
import { UserError } from '../core/errors.js';
import { readText } from '../core/files.js';
import { plural, quote } from '../core/text.js';
import { variablesIn } from '../qa/recording/variables.js';
import { traceQueries } from '../supervision/trace/trace-queries.js';
import { withRuns, writeTrace } from './trace-file.js';

export interface TraceFlags {
  out?: string;
  list?: boolean;
}

const LIST_MS = 30_000;
const print = (line: string): void => void process.stdout.write(`${line}\n`);

export async function trace(run: string | undefined, { out, list }: TraceFlags): Promise<void> {
  if (list) return listRuns();
  if (!out) throw new UserError('Name the file to write, as in: deskhand trace --out run.html');
  if (run !== undefined && !/^\d{1,15}$/.test(run)) {
    throw new UserError(`A run is a number, and ${quote(run, 60)} is none. \`deskhand trace --list\` shows them.`);
  }
  const file = resolve(out);
  const format = /\.jsonl$/i.test(file) ? 'recording' : 'html';
  const id = await writeTrace(dataFolder(), file, { format, run: run === undefined ? undefined : Number(run) });
  print(`Wrote run ${id} to ${file}`);
  if (format === 'html') return;
  const lines = readText(file)!.split('\n');
  for (const gap of lines.filter((line) => line.startsWith('# '))) print(gap.slice(2));
  const variables = variablesIn(lines);
  if (variables.length > 0) print(`Withheld text became variables. Give each with --var: ${variables.join(', ')}`);
}

function listRuns(): Promise<void> {
  return withRuns(dataFolder(), async (database) => {
    const { runs, next } = await withDeadline(LIST_MS, (deadline) => traceQueries(database).runs({}, deadline));
    for (const { id, started, client, steps, failures, denials } of runs) {
      const counts = `${plural(steps, 'step')}, ${failures} failed, ${denials} denied`;
      print([id, new Date(started).toISOString(), quote(client), counts].join('  '));
    }
    if (next !== undefined) print('Older runs are in the console.');
  });
}
