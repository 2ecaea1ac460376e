import fc from 'fast-check';
import { expect } from 'vitest';
import type { Workbench } from '../tasks/job.js';
import type { Editor } from './editors/editor.js';

/** Words that editors complete, correct, pair or count in another unit. */
// prettier-ignore
const WORDS = [
  'North', 'Nor', 'north', 'plain', 'words', 'teh', '(c)', '1/2', '--', 'i', '"quoted"', "it's", 'f(a[0])', '{', '(', 'if x:',
  '<b>', '&amp;', '*star*', 'Grüße', '你好', '🙂', 'a🙂b', 'www.example.org', '007', '...', 'x = 1;', '#',
];
const word = fc.constantFrom(...WORDS);
const line = fc.array(word, { minLength: 1, maxLength: 5 }).map((words) => words.join(' '));
const lines = (most: number) =>
  fc
    .array(fc.tuple(fc.constantFrom('\n', '\n', '\n\n', '\n  '), line), { maxLength: most, size: 'max' })
    .chain((rest) => line.map((first) => first + rest.flat().join('')));

const TEXTS = {
  text: fc.oneof(
    { weight: 5, arbitrary: line },
    { weight: 3, arbitrary: lines(3) },
    lines(150),
    line.map((each) => `\n${each}\n`),
    fc.constant(''),
  ),
  paragraph: fc.oneof({ weight: 6, arbitrary: line }, lines(1), fc.constant('')),
  // A cell that begins as a number or a formula is one.
  cell: fc
    .tuple(fc.constantFrom('North', 'Nor', 'north', 'No', 'Grüße', '你好'), fc.option(line))
    .map(([first, rest]) => (rest ? `${first} ${rest}` : first)),
};
/** More paragraphs than this would leave the view. */
const MOST_PARAGRAPHS = 24;

/** Makes seeded edits, and compares the app's text with a model after each. Gives how each call ended. */
export async function randomEdits(bench: Workbench, editor: Editor, count: number, seed: number) {
  const { unit } = editor;
  let model = Array.from({ length: unit === 'text' ? 300 : 8 }, (_, at) => `North line ${at + 1}`).join('\n');
  const app = await editor.open(bench, model);
  const kinds = unit === 'cell' ? ['replace', 'append'] : ['replace', 'append', 'append', 'caret'];
  const edit = fc.record({ kind: fc.constantFrom(...kinds), text: TEXTS[unit], at: fc.nat(1000), span: fc.nat(3) });
  const tally = { confirmed: 0, unverified: 0, refused: 0 };

  for (const [index, { kind, text: drawn, at, span }] of fc
    .sample(edit, { numRuns: count, seed, unbiased: true })
    .entries()) {
    const parts = unit === 'text' ? [model] : model.split('\n');
    const text = parts.length >= MOST_PARAGRAPHS ? drawn.replaceAll('\n', '') : drawn;
    const place = at % parts.length;
    let args: Record<string, unknown> = { text };
    // The caret is placed once the editor has the focus.
    if (kind === 'caret' && index > 0 && text !== '') {
      const [first] = model.split('\n');
      const characters = [...first].slice(0, 12);
      const start = at % (characters.length + 1);
      const end = Math.min(characters.length, start + span);
      await app.select(start, end);
      await bench.agent.call('wait', { for: 'stable' });
      const offset = (upTo: number) => characters.slice(0, upTo).join('').length;
      parts[0] = parts[0].slice(0, offset(start)) + text + parts[0].slice(offset(end));
    } else {
      const append = kind === 'append' && (unit === 'text' || parts[place].length < 60);
      args = { ...(await app.target(place)), text, append };
      parts[place] = append ? parts[place] + text : text;
    }
    const reply = await bench.agent.try('type', args);
    if (!reply.isError) model = parts.join('\n');
    const what = `edit ${index + 1} in ${editor.name}, ${JSON.stringify(args).slice(0, 300)}: ${reply.text.slice(0, 500)}`;
    expect(await app.held(), what).toBe(model);
    if (reply.data.verdict !== 'confirmed' && process.env.EDIT_TRACE) console.log(what);
    tally[reply.isError ? 'refused' : reply.data.verdict === 'confirmed' ? 'confirmed' : 'unverified']++;
  }
  return tally;
}
