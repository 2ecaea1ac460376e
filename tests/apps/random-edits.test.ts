import { afterAll, beforeAll, expect, test } from 'vitest';
import { startRig } from '../support/service.js';
import { runJob } from '../tasks/job.js';
import { featherpad, kate, mousepad } from './editors/native.js';
import { calc, writer } from './editors/office.js';
import { webEditor } from './editors/web.js';
import { randomEdits } from './random-edits.js';

const EDITORS = [
  writer,
  calc,
  kate,
  mousepad,
  featherpad,
  ...(['textarea', 'monaco', 'ace', 'codemirror', 'quill'] as const).map((kind) => webEditor(kind)),
  ...(['textarea', 'monaco'] as const).map((kind) => webEditor(kind, 'firefox')),
];
const EDITS = Math.ceil(Number(process.env.EDITS ?? 2000) / EDITORS.length);
const SEED = Number(process.env.EDIT_SEED ?? 1);
const tallies: Record<string, Awaited<ReturnType<typeof randomEdits>>> = {};

let rig;
beforeAll(async () => (rig = await startRig()));
afterAll(async () => {
  await rig.close();
  console.table(tallies);
});

test.each(EDITORS.map((editor, index) => [editor.name, editor, SEED * 100 + index] as const))(
  'random edits in %s match a model, or leave the text as it was',
  async (name, editor, seed) => {
    await runJob(rig, {
      name,
      run: async (bench) => void (tallies[name] = await randomEdits(bench, editor, EDITS, seed)),
    });
    expect(tallies[name].refused).toBeLessThanOrEqual(0.05 * EDITS);
  },
  120_000 + EDITS * 10_000,
);
