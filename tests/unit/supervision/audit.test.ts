import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { Deadline } from '../../../main/core/deadline.js';
import { exportLine } from '../../../main/supervision/audit/audit-format.js';
import { auditQueries } from '../../../main/supervision/audit/audit-queries.js';
import type { Intent } from '../../../main/supervision/gate/gate.js';
import { exposureOf } from '../../../main/tools/exposure.js';
import { defineTool } from '../../../main/tools/tool.js';
import { startRig, TOOLS, until } from './rig.js';
import { anElement, aWindow, chord, click, typing } from './scene.js';

const SECRET = 'hunter2';
const form = aWindow('form');
const user = anElement('edit', 'User');
const password = anElement('edit', 'Key', { states: ['password'] });

async function logged(tool: string, args: Record<string, unknown>, intents: Intent[], valid = true) {
  const rig = startRig({ settings: { policy: 'allow' } });
  const gate = await rig.begin(tool, { args, valid });
  for (const intent of intents) await gate.permit(intent);
  const meanwhile = rig.rows();
  gate.end(valid ? 'ok' : 'invalid_argument');
  return JSON.stringify([meanwhile, rig.rows()]);
}

describe('text in the log', () => {
  const text = { text: SECRET, expect: SECRET };
  it.each<[string, string, Record<string, unknown>, Intent[]]>([
    ['a password field', 'type', text, [typing(form, SECRET, password)]],
    ['a revealed password', 'type', text, [typing(form, SECRET, anElement('edit', 'Password'))]],
    ['an unknown target', 'type', text, [typing(form, SECRET)]],
    ['no target at all', 'type', text, []],
    ['a field seen in pixels', 'type', text, [typing(form, SECRET, anElement('edit', 'User', { source: 'shape' }))]],
    ['a target that became unknown', 'type', text, [typing(form, SECRET, user), typing(form, SECRET)]],
    ['a password field, then another', 'type', text, [typing(form, SECRET, password), typing(form, SECRET, user)]],
    ['a label', 'type', text, [typing(form, SECRET, anElement('text', 'Key'))]],
    ['a terminal', 'type', text, [typing(form, SECRET, anElement('terminal', ''))]],
    ['a password manager', 'type', text, [typing(aWindow('keepassxc'), SECRET, user)]],
    [
      'a target that became a password field',
      'type',
      text,
      [typing(form, SECRET, user), typing(form, SECRET, password)],
    ],
    ['the field after a Tab', 'type', { text: `me\t${SECRET}` }, [typing(form, `me\t${SECRET}`, user)]],
    [
      'a set value',
      'act',
      { value: SECRET },
      [{ kind: 'control', window: form, element: password, action: 'set_value', value: SECRET }],
    ],
    ['keys', 'press', { keys: `ctrl+a ${SECRET}` }, [chord(form, 'ctrl+a', user), chord(form, 'h', password)]],
    ['the clipboard', 'write_clipboard', text, [{ kind: 'clipboard', access: 'write', text: SECRET }]],
    ['a misspelt step', 'batch', { steps: [{ tool: 'type', args: { txt: SECRET } }] }, []],
    ['steps sent as a string', 'batch', { steps: JSON.stringify([{ tool: 'type', args: text }]) }, []],
    ["a replay's variables", 'replay', { variables: { name: SECRET } }, []],
  ])('is withheld for %s', async (_, tool, args, intents) => {
    expect(await logged(tool, args, intents)).not.toContain(SECRET);
  });

  it('is withheld from an invalid call, which is logged all the same', async () => {
    const log = await logged('tpye', { window: 'w1', content: SECRET, pin: 987654321, list: [[SECRET]] }, [], false);
    expect(log).toMatch(/tpye.*w1.*invalid_argument/);
    expect(log).not.toMatch(/hunter2|987654321/);
  });

  it('is kept for an ordinary field, and for shortcuts anywhere', async () => {
    expect(await logged('type', { text: 'Ada', submit: true }, [typing(form, 'Ada\n', user)])).toContain('Ada');
    expect(await logged('type', { text: 'Ada' }, [typing(form, 'Ada'), typing(form, 'Ada', user)])).toContain('Ada');
    expect(await logged('press', { keys: 'Control+S' }, [chord(form, 'ctrl+s', password)])).toContain('Control+S');
  });

  it('is judged field by field, and step by step', async () => {
    const rig = startRig();
    const fields = [
      { name: 'User', value: 'Ada' },
      { name: 'Key', value: SECRET },
    ];
    const parent = await rig.begin('batch', { args: { steps: [{ tool: 'fill_form', args: { fields } }] } });
    const step = await rig.begin('fill_form', { args: { fields }, parent });
    await step.permit(typing(form, 'Ada', user));
    await step.permit(typing(form, SECRET, password));
    for (const gate of [step, parent]) gate.end('ok');
    expect(rig.rows().map((row) => [row.parent, /Ada.*withheld/.test(row.arguments)])).toEqual([
      [null, true],
      [1, true],
    ]);
  });
});

describe('what a tool declares safe', () => {
  const input = { name: z.string(), pin: z.number(), rows: z.array(z.object({ id: z.string(), to: z.string() })) };
  const args = { name: SECRET, pin: 987654321, rows: [{ id: 'r1', to: SECRET }] };
  const edit = defineTool({ name: 'edit', description: '', effect: 'input', input, run: async () => {} });

  async function row(
    declared: string[] | undefined,
    call: { tool: string; args: Record<string, unknown>; valid: boolean },
  ) {
    const rig = startRig();
    const tools = new Map([...TOOLS, ['edit', { ...edit, logged: declared }]]);
    (await rig.begin(call.tool, { ...call, exposure: (path) => exposureOf(tools, call, path) })).end('ok');
    return rig.rows()[0]!.arguments;
  }

  it.each([
    { tool: 'edit', args, valid: true },
    { tool: 'edit', args, valid: false },
    { tool: 'batch', args: { steps: [{ tool: 'edit', args }] }, valid: true },
  ])('is nothing at first: $tool, valid $valid', async (call) => {
    expect(await row(undefined, call)).toContain(
      '{"name":"[withheld]","pin":"[withheld]","rows":[{"id":"[withheld]","to":"[withheld]"}]}',
    );
  });

  it('is logged, and the arguments beside it are not', async () => {
    expect(await row(['pin', 'rows.id'], { tool: 'edit', args, valid: true })).toBe(
      '{"name":"[withheld]","pin":987654321,"rows":[{"id":"r1","to":"[withheld]"}]}',
    );
  });

  it('leaves out only what may hold a secret', () => {
    interface Schema {
      type?: string;
      items?: Schema;
      properties?: Record<string, Schema>;
    }
    const leaves = ({ type, items, properties }: Schema, path: string[] = []): string[][] => {
      if (properties) return Object.entries(properties).flatMap(([name, each]) => leaves(each, [...path, name]));
      if (items) return leaves(items, path);
      return type === 'boolean' ? [] : [path];
    };
    const withheld = [...TOOLS.values()].flatMap(({ name, schema }) =>
      leaves(z.toJSONSchema(schema) as Schema)
        .filter((path) => exposureOf(TOOLS, { tool: name, valid: true }, path) === 'withheld')
        .map((path) => `${name}.${path.join('.')}`),
    );
    const expectations = ['type', 'press', 'act', 'fill_form'].flatMap((name) => [
      `${name}.expect`,
      `${name}.expect_gone`,
    ]);
    const texts = ['batch.steps.args', 'write_clipboard.text', 'assert.value', 'assert.contains', 'replay.variables'];
    expect(withheld.sort()).toEqual([...expectations, ...texts].sort());
  });
});

describe('the log', () => {
  it('has the row, with its target, before the action runs', async () => {
    const rig = startRig();
    const work = async () =>
      expect(rig.rows()).toMatchObject([{ outcome: 'running', target: 'edit "User" in "form" (form)' }]);
    expect(await rig.call('click', click(form, user), { work })).toBe('ok');
    expect(rig.rows()).toMatchObject([
      { client: 'agent', outcome: 'ok', decidedBy: 'mode ask', durationMs: expect.any(Number) },
    ]);
  });

  it('stops the action when the row cannot be written, and still pauses', async () => {
    const rig = startRig();
    rig.database.pragma('query_only = ON');
    expect(await rig.call('click', click(form, user))).toMatch(/^denied: The audit log cannot be written/);
    expect(rig.machine.ran).toEqual([]);
    await rig.supervise().api.pause();
    expect(rig.supervision.paused()).toBe(true);
  });

  it('closes the rows that a dead service left, and prunes by age and by number', async () => {
    const rig = startRig({ settings: { audit_rows: 5, audit_days: 1 } });
    for (let count = 0; count < 8; count++) await rig.begin('click');
    rig.database.exec('UPDATE audit SET time = 0 WHERE id <= 4');
    await rig.close();
    const again = startRig({ folder: rig.folder, settings: { audit_rows: 3 } });
    await until(() => again.rows().length === 3);
    expect(again.rows().map(({ id, outcome }) => `${id} ${outcome}`)).toEqual([
      '6 interrupted',
      '7 interrupted',
      '8 interrupted',
    ]);
    again.database.exec('UPDATE audit SET time = 0 WHERE id = 6');
    await again.close();
    const last = startRig({ folder: rig.folder });
    await until(() => last.rows().length === 2);
  });

  it('searches for text as it is, filters, and pages', async () => {
    const rig = startRig();
    for (const title of ['100%', '100 x', "a_b'; --", 'axb', '100%'])
      await rig.call('click', click(aWindow('form', title)));
    const page = (filter: object, before?: number) =>
      auditQueries(rig.database).page({ filter, before, limit: 2 }, new Deadline(5000));
    const ids = async (filter: object, before?: number) => (await page(filter, before)).rows.map(({ id }) => id);
    expect([await ids({ search: '100%' }), await ids({ search: "A_B';" }), await ids({ outcome: 'failed' })]).toEqual([
      [5, 1],
      [3],
      [],
    ]);
    expect([(await page({})).next, await ids({}, 4), (await page({}, 3)).next]).toEqual([4, [3, 2], undefined]);
    expect([await ids({ to: 1000 }), await ids({ from: 1000, tool: 'click', client: 'agent' })]).toEqual([[], [5, 4]]);
  });

  it('exports text that no spreadsheet runs', async () => {
    const rig = startRig();
    await rig.call(' @tool', click(aWindow('form', 'a;=cmd()')), { client: rig.clients.join('=cmd("x")\n+1') });
    const [row] = rig.rows();
    expect(exportLine(row!, 'csv')).toContain(`"'=cmd(""x"")\n'+1","' @tool","{}","""a;'=cmd()"" (form)"`);
    expect(JSON.parse(exportLine(row!, 'jsonl'))).toEqual({ ...row, arguments: {} });
    expect(new Date(row!.time).toISOString()).toBe(row!.time);
  });
});
