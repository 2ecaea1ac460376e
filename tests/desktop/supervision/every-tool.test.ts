import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { formatStep, HEADER } from '../../../main/qa/recording/recording.js';
import { openPage, type Page } from '../../support/page.js';
import { type Agent, isAlive, type Rig, startRig, until } from '../../support/service.js';
import { auditRows, type Person, signIn } from './person.js';

const PAGE = `<body style="background:#f0f"><h1>Ledger 4711</h1>
  <label>Holder <input id="holder"></label> <label>Key <input id="key" type="password"></label> <button>Bold</button>
  <script>inputs = 0; for (const type of ['pointerdown', 'pointermove', 'wheel', 'keydown', 'click', 'input', 'focusin']) addEventListener(type, () => inputs++, true)</script>`;
const PRIVATE = /Ledger|4711|Vault|chromium/i;
const SECRET = 'zq7wxv9k';

let rig: Rig;
let agent: Agent;
let page: Page;
let person: Person;

interface Row {
  /** A valid call, aimed at the page wherever the tool has an aim. */
  args: () => Record<string, unknown>;
  /** With nothing on the allowlist: refused, or answered without a word or a pixel of the page. */
  strict: 'denied' | 'not_found' | 'blind';
  paused: 'paused' | 'runs';
  /** For a tool that carries text, a call that puts the secret where it must not be logged. */
  secret?: () => Record<string, unknown>;
}

const window = () => ({ window: page.window });
const button = () => ({ ...window(), name: 'Bold' });
const key = () => ({ ...window(), name: 'Key', role: 'edit' });
const file = (name: string) => join(rig.folder, name);
const reads = (args: Row['args'], strict: Row['strict'] = 'denied'): Row => ({ args, strict, paused: 'runs' });
const acts = (args: Row['args'], secret?: Row['secret']): Row => ({ args, strict: 'denied', paused: 'paused', secret });

const ROWS: Record<string, Row> = {
  observe: reads(window),
  find: reads(button),
  read: reads(button),
  screenshot: reads(() => ({ window: 'desktop', marks: true }), 'blind'),
  wait: reads(button),
  list_windows: reads(() => ({}), 'blind'),
  desktop_info: reads(() => ({ x: 300, y: 300 }), 'blind'),
  read_clipboard: reads(() => ({})),
  list_processes: reads(() => ({}), 'blind'),
  scan_image: reads(() => ({ path: file('page.png') })),
  find_image: reads(() => ({
    ...window(),
    template: file('page.png'),
    x: 10,
    y: 30,
    width: 200,
    height: 80,
    min_scale: 1,
    max_scale: 1,
  })),
  compare_images: reads(() => ({ before: file('page.png'), after: file('page.png') })),
  watch: reads(() => ({ window: 'desktop', duration_ms: 50, picture: true }), 'blind'),
  recall: reads(() => ({ name: 'Ledger' }), 'not_found'),
  assert: reads(button),
  assert_visual: reads(() => ({ ...window(), description: 'a form' })),
  baseline: reads(() => ({ ...button(), action: 'save', id: 'bold', overwrite: true, timeout_ms: 0 })),
  record: reads(() => ({ action: 'export', path: file('job.jsonl'), to: file('job.spec.ts') })),
  replay: acts(
    () => ({ path: file('job.jsonl'), variables: { key: 'x' } }),
    () => ({ path: file('job.jsonl'), variables: { key: SECRET } }),
  ),
  click: acts(button),
  type: acts(
    () => ({ ...window(), name: 'Holder', text: 'Ada' }),
    () => ({ ...key(), text: SECRET }),
  ),
  press: acts(
    () => ({ ...window(), keys: 'tab' }),
    () => ({ ...window(), keys: [...SECRET].join(' ') }),
  ),
  act: acts(
    () => ({ ...button(), action: 'invoke' }),
    () => ({ ...key(), action: 'set_value', value: SECRET }),
  ),
  scroll: acts(window),
  drag: acts(() => ({ ...button(), to_name: 'Ledger 4711' })),
  pointer: acts(() => ({ ...button(), action: 'hover' })),
  menu: acts(() => ({ ...button(), path: 'Reload' })),
  fill_form: acts(
    () => ({ ...window(), fields: [{ name: 'Holder', value: 'Ada' }] }),
    () => ({
      ...window(),
      fields: [
        { name: 'Holder', value: 'Ada Lovelace' },
        { name: 'Key', value: SECRET },
      ],
    }),
  ),
  batch: acts(
    () => ({ steps: [{ tool: 'click', args: button() }] }),
    () => ({ steps: [{ tool: 'type', args: { ...key(), text: SECRET } }] }),
  ),
  set_window: acts(() => ({ ...window(), action: 'minimize' })),
  close_window: acts(window),
  launch_app: acts(() => ({ command: 'touch', args: [file('launched')] })),
  write_clipboard: acts(
    () => ({ text: 'Ada' }),
    () => ({ text: SECRET }),
  ),
  finish: acts(() => ({ windows: [page.window] })),
  kill_process: acts(() => ({ pid: page.pid })),
};
const rows = Object.entries(ROWS);

async function showsPage(image: Buffer) {
  const pixels = await sharp(image).removeAlpha().raw().toBuffer();
  return pixels.some((red, at) => at % 3 === 0 && red > 230 && pixels[at + 1]! < 30 && pixels[at + 2]! > 230);
}

async function expectUntouched() {
  expect([isAlive(page.pid), await page.run('inputs'), await page.run('document.hidden')]).toEqual([true, 0, false]);
  expect(readdirSync(rig.folder)).not.toContain('launched');
}

beforeAll(async () => {
  rig = await startRig();
  agent = await rig.connect();
  // Only what is read from pixels is remembered, and this app has no tree.
  const old = await agent.launch('xmessage', ['-title', 'Old', '-fn', '10x20', '-geometry', '300x120', 'Ledger 4711']);
  await until(async () => /Ledger/.test(await agent.call('observe', { window: old.window, mode: 'full' })), 'the text');
  await until(async () => !(await agent.try('recall', { name: 'Ledger' })).isError, 'the memory');
  await agent.call('close_window', { window: old.window });
  page = await openPage(rig, agent, PAGE, 'Vault');
  person = await signIn(rig);
  const step = { tool: 'type', args: { name: 'Key', role: 'edit', text: '${key}' }, window: { title: 'Vault' } };
  writeFileSync(file('job.jsonl'), HEADER + formatStep(step, file('job.jsonl')));
  await agent.call('wait', button());

  const { images } = await agent.try('screenshot', { ...window(), save_path: file('page.png') });
  expect(await showsPage(images[0]!)).toBe(true);
  await page.run('inputs = 0');
});

afterAll(async () => {
  page?.close();
  await rig?.close();
});

it('has a row for every tool', async () => {
  const { tools } = await agent.client.listTools();
  expect(Object.keys(ROWS).sort()).toEqual(tools.map(({ name }) => name).sort());
});

describe('while paused', () => {
  beforeAll(() => rig.cli(['pause']));
  afterAll(() => rig.cli(['resume']));

  it.each(rows)('%s', async (tool, { args, paused }) => {
    const { text, isError } = await agent.try(tool, args());
    expect(isError ? text : 'runs').toMatch(new RegExp(`^${paused}`));
    await expectUntouched();
  });
});

describe('under strict', () => {
  beforeAll(() => person.api.setMode({ mode: 'strict' }));
  afterAll(() => person.api.setMode({ mode: 'allow' }));

  it.each(rows)('%s', async (tool, { args, strict }) => {
    const { text, isError, images, data } = await agent.try(tool, args());
    expect(isError ? text : 'blind').toMatch(new RegExp(`^${strict}`));
    expect(text + JSON.stringify(data)).not.toMatch(PRIVATE);
    for (const image of images) expect(await showsPage(image)).toBe(false);
    await expectUntouched();
  });

  it('admits an app as soon as a rule names it', async () => {
    await person.api.savePolicy({ ...(await person.api.policy()), rules: [{ action: 'allow', app: 'chromium' }] });
    await agent.call('click', button());
    await until(() => page.run('inputs'), 'the click');
  });
});

describe('secret text', () => {
  // The recording lands in the data folder, and is searched with the rest.
  beforeAll(() => agent.call('record', { action: 'start' }));

  const stored = () =>
    readdirSync(rig.dataDir, { recursive: true, encoding: 'utf8' })
      .map((name) => join(rig.dataDir, name))
      .filter((path) => statSync(path).isFile())
      .map((path) => readFileSync(path, 'latin1').replaceAll(' ', ''))
      .join();

  it.each(rows)('%s', async (tool, { args, secret }) => {
    await agent.try(tool, { ...args(), misplaced: SECRET });
    if (secret) {
      await page.run('key.value = "", key.focus()');
      await agent.call('wait', { ...window(), for: 'stable' });
      const { isError } = await agent.try(tool, secret());
      // Chromium takes no value through accessibility, and a failed call must keep the secret as well.
      if (tool !== 'act') expect(isError).toBe(false);
      if (tool !== 'act' && tool !== 'write_clipboard')
        await until(async () => (await page.run('key.value')) === SECRET, 'the text');
    }
    expect((stored() + rig.stderr).includes(SECRET)).toBe(false);
  });

  it('leaves a row for each call, with the text that went to an ordinary field', async () => {
    const log = await auditRows(rig);
    expect(JSON.stringify(log)).toContain('Ada Lovelace');
    const calls = log.filter(({ client, parent }) => client === 'test' && parent === null);
    expect(calls.map(({ tool }) => tool)).toEqual(agent.transcript.map(({ tool }) => tool));
  });
});
