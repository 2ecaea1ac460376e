// The library as a project that has installed it uses it, with the examples of docs/testing-apps.md.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { ROOT } from '../../../main/core/installation.js';
import { connect, expect as expectOn } from '../../../main/library/index.js';
import { openPage } from '../../support/page.js';
import { type Rig, startRig } from '../../support/service.js';

const manual = readFileSync(join(ROOT, 'docs/testing-apps.md'), 'utf8');
const examples = (language: string) =>
  [...manual.matchAll(/```(\w+)\n(.*?)```/gs)].flatMap(([, kind, code]) => (kind === language ? code! : []));

let rig: Rig;
let project: string;

function node(args: string[], env: Record<string, string> = {}) {
  return new Promise<{ code: number; output: string }>((resolve) => {
    const options = { cwd: project, env: { ...process.env, DESKHAND_DATA_DIR: rig.dataDir, ...env } };
    execFile(process.execPath, args, options, (error, stdout, stderr) =>
      resolve({ code: error ? 1 : 0, output: stdout + stderr }),
    );
  });
}

beforeAll(async () => {
  rig = await startRig();
  project = join(rig.folder, 'project');
  mkdirSync(join(project, 'node_modules'), { recursive: true });
  symlinkSync(ROOT, join(project, 'node_modules/deskhand'));
  for (const scope of ['@playwright', '@types'])
    symlinkSync(join(ROOT, 'node_modules', scope), join(project, 'node_modules', scope));
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
});
afterAll(() => rig?.close());

it("runs the manual's scripts", async () => {
  expect(examples('js')).toHaveLength(2);
  for (const [index, code] of examples('js').entries()) {
    writeFileSync(join(project, `example-${index}.js`), code);
    const printed = /console\.log.*\/\/ (.*)/.exec(code)![1]!;
    expect(await node([`example-${index}.js`])).toEqual({ code: 0, output: expect.stringContaining(printed) });
  }
  expect(existsSync(join(project, 'calculator.png'))).toBe(true);
});

it(
  "replays the manual's recording, and runs an export of that on two workers and as two shards",
  { timeout: 300_000 },
  async () => {
    const [written, recorded] = [join(project, 'written.jsonl'), join(project, 'recorded.jsonl')];
    writeFileSync(written, examples('jsonl')[0]!);
    const agent = await rig.connect();
    await agent.call('record', { action: 'start', path: recorded });
    await agent.call('replay', { path: written, variables: { factor: 6 } });
    await agent.call('baseline', {
      action: 'save',
      id: 'nine',
      name: '9',
      role: 'button',
      folder: join(project, 'pictures'),
    });
    await agent.call('close_window');
    await agent.call('assert', { window: 'galculator', is: 'gone' });
    expect(await agent.call('record', { action: 'stop' })).toMatch(/^recorded 7 steps[^\n]*$/);
    await agent.call('record', { action: 'export', path: recorded, to: join(project, 'recorded.spec.ts') });
    expect((await rig.cli(['export', written, join(project, 'written.spec.ts')])).code).toBe(0);
    writeFileSync(join(project, 'manual.spec.ts'), examples('ts')[0]!);
    if (process.env.DESKHAND_TRACE)
      for (const name of ['recorded.jsonl', 'recorded.spec.ts', 'written.spec.ts'])
        process.stderr.write(readFileSync(join(project, name)));

    async function playwright(...flags: string[]) {
      const cli = [join(ROOT, 'node_modules/@playwright/test/cli.js'), 'test', '--reporter=json', '--timeout=120000'];
      const { code, output } = await node([...cli, ...flags], { DESKHAND_VAR_factor: '6' });
      expect(code, output).toBe(0);
      const suites = JSON.parse(output).suites as {
        specs: { title: string; tests: { results: { parallelIndex: number }[] }[] }[];
      }[];
      return suites.flatMap(({ specs }) =>
        specs.map(({ title, tests }) => ({ title, worker: tests[0]!.results[0]!.parallelIndex })),
      );
    }
    const together = await playwright('--workers=2');
    expect(together.map(({ title }) => title).sort()).toEqual(['multiplies', 'recorded', 'written']);
    expect(new Set(together.map(({ worker }) => worker)).size).toBe(2);
    const shards = await Promise.all(
      [1, 2].map((shard) => playwright('recorded', 'written', `--shard=${shard}/2`, `--output=shard-${shard}`)),
    );
    expect(shards.map((tests) => tests.map(({ title }) => title))).toEqual([['recorded'], ['written']]);
  },
);

it('attaches its trace to a test that fails', async () => {
  const spec = `import { test } from 'deskhand/playwright';
    test('fails', ({ desktop }) => desktop.call('observe', { window: 'Nowhere' }));`;
  writeFileSync(join(project, 'failing.spec.ts'), spec);
  const cli = join(ROOT, 'node_modules/@playwright/test/cli.js');
  const { code, output } = await node([cli, 'test', 'failing', '--reporter=json', '--timeout=120000']);
  rmSync(join(project, 'failing.spec.ts'));
  const { attachments } = JSON.parse(output).suites[0].specs[0].tests[0].results[0];
  const { path } = attachments.find(({ name }: { name: string }) => name === 'deskhand trace');
  expect([code, readFileSync(path, 'utf8')]).toEqual([1, expect.stringMatching(/"reply":"not_found: [^}]*Nowhere/)]);
});

it('has types that accept the examples and the exports, and refuse a wrong role', async () => {
  writeFileSync(
    join(project, 'wrong.ts'),
    `import { connect } from 'deskhand';\n(await connect()).window().getByRole('buton');`,
  );
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: 'nodenext',
    target: 'es2023',
    checkJs: true,
    allowJs: true,
    skipLibCheck: true,
    types: ['node'],
  };
  writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, include: ['*'] }));
  const { output } = await node([join(ROOT, 'node_modules/typescript/bin/tsc')]);
  expect(output.trim().split('\n')).toEqual([expect.stringMatching(/^wrong\.ts.*"buton"/)]);
});

it('works a form with locators that wait', async () => {
  const desktop = await connect({ dataDir: rig.dataDir, directory: project, timeout_ms: 30_000 });
  const window = desktop.window({ app: 'chromium', title: 'Order' });
  const page = await openPage(
    rig,
    undefined,
    `<label>City <input id="city"></label> <label><input type="checkbox" id="gift"> Gift</label>
    <p>First <button>Pick</button></p><p>Second <button id="pick" disabled onclick="document.title = 'Picked'">Pick</button></p>`,
    'Order',
  );
  try {
    await window.getByLabel('City').fill('Zürich');
    await window.getByLabel('Gift').setChecked(true);
    await expectOn(window.getByLabel('City')).toHaveValue('Zürich');
    expect(await page.run('[city.value, gift.checked]')).toEqual(['Zürich', true]);

    const picks = window.getByRole('button', { name: 'Pick' });
    expect(await picks.all()).toHaveLength(2);
    await expect(picks.click({ timeout_ms: 0 })).rejects.toMatchObject({ name: 'DeskhandError', code: 'ambiguous' });
    await page.run('setTimeout(() => (pick.disabled = false), 800)');
    await picks.near('Second').click({ expect: 'Picked' });
    expect(await window.getByLabel('City').text()).toBe('Zürich');
    const unchecked = expectOn(window.getByLabel('Gift')).not.toBeChecked({ timeout_ms: 0 });
    await expect(unchecked).rejects.toMatchObject({ code: 'expectation_failed' });
    await expect(expectOn(window).toMatchBaseline('absent')).rejects.toMatchObject({ code: 'not_found' });
    await expect(window.call('assert_visual', { description: 'A form' })).rejects.toMatchObject({
      code: 'unsupported',
    });
  } finally {
    page.close();
    await desktop.close();
  }
});
