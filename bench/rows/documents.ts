import assert from 'node:assert/strict';
import { openOffice, paragraph, sheetOf } from '../../tests/apps/editors/office.js';
import { Workbench } from '../../tests/tasks/job.js';
import { type Arena, inArena } from '../arena.js';
import { median, quiet, type Result } from '../measure.js';
import { textTokens } from '../tokens.js';

const ROUNDS = 5;
const PARAGRAPHS_ON_A_PAGE = 7.4;
const TARGET = { ms: 1000, tokens: 80, growth: 10 };

interface Cost {
  first: number;
  median: number;
  tokens: number;
}

async function measure(
  arena: Arena,
  kind: 'text' | 'spreadsheet',
  body: string,
  edit: (round: number) => Record<string, unknown>,
): Promise<Cost> {
  const bench = new Workbench(arena.rig, arena.agent);
  try {
    // Writer goes on loading after it shows a document, and at 1,000 pages answers nothing for 3 s of that.
    await quiet((await openOffice(bench, kind, body)).pid);
    const times: number[] = [];
    let tokens = 0;
    for (let round = 0; round <= ROUNDS; round++) {
      const { ms, text } = await arena.call('type', edit(round));
      assert.match(text, /: confirmed/);
      times.push(ms);
      tokens = Math.max(tokens, textTokens(JSON.stringify(edit(round)) + text));
    }
    return { first: times[0]!, median: median(times.slice(1)), tokens };
  } finally {
    await bench.close();
  }
}

function phrase(arena: Arena, pages: number): Promise<Cost> {
  const count = Math.round(pages * PARAGRAPHS_ON_A_PAGE);
  const body = Array.from({ length: count }, (_, at) =>
    paragraph(`${'Long words fill the page. '.repeat(25)}End ${at}.`),
  );
  const edit = (round: number) => ({
    replace: `End ${Math.floor((count * (round + 1)) / (ROUNDS + 2))}.`,
    text: 'Fin.',
  });
  return measure(arena, 'text', body.join(''), edit);
}

const cell = (arena: Arena, row: number): Promise<Cost> =>
  measure(arena, 'spreadsheet', sheetOf([['a']]), (round) => ({ cell: `F${row + 100 * round}`, text: 'paid' }));

const timeRow = (work: string, ms: number, tokens: number): Result => ({
  work,
  deskhand: `${Math.round(ms)} ms, ${tokens} tokens`,
  target: `< ${TARGET.ms} ms, < ${TARGET.tokens} tokens`,
  holds: ms < TARGET.ms && tokens < TARGET.tokens,
});

function growthRow(work: string, large: Cost, small: Cost): Result {
  const growth = Math.max(large.first / small.first, large.median / small.median);
  return {
    work,
    deskhand: `${Math.round(large.first)} ms first, then ${Math.round(large.median)} ms`,
    ratio: `${growth.toFixed(1)}×`,
    target: `≤ ${TARGET.growth}×`,
    holds: growth <= TARGET.growth,
  };
}

export const documents = () =>
  inArena(async (arena) => {
    const [text, sheet] = [await phrase(arena, 100), await cell(arena, 50_000)];
    return [
      timeRow('The first phrase edit in 100 pages of Writer', text.first, text.tokens),
      timeRow('A later one', text.median, text.tokens),
      timeRow('A cell at row 50,000 of Calc', sheet.median, sheet.tokens),
      growthRow('A cell at row 500,000', await cell(arena, 500_000), sheet),
    ];
  });

export const longDocument = () =>
  inArena(async (arena) => [
    growthRow('A phrase edit in 1,000 pages', await phrase(arena, 1000), await phrase(arena, 100)),
  ]);
