// A real run, followed in Chromium from the list to each picture, and then in its export.
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { pageFaults } from '../../support/browser.js';
import { until } from '../../support/service.js';
import { startConsole } from './rig.js';

const FORM = join(import.meta.dirname, '../../fixtures/sign-in.py');
const USER = '</script><img src=x onerror=window.pwned=1>';
const PASSWORD = 'tr0ub4dor&3';
const NOTE = 'I still need that form.';
const WITHHELD = [PASSWORD, 'kept-by-the-person', 'terminal says quartz'];
const GREY = [128, 128, 128];

let rig, page, form, saved, fields;
const file = (name) => join(rig.folder, '..', name);
const openForm = async () => {
  form = rig.spawn('/usr/bin/python3', [FORM, saved]);
  await rig.shown(form);
};

beforeAll(async () => {
  rig = await startConsole();
  ({ page } = rig);
  const { agent } = rig;
  saved = file('saved.txt');
  const terminal = await rig.openWindow('Shell', ['-e', 'sh', '-c', 'echo terminal says quartz; sleep 600']);
  await until(async () => /quartz/.test((await agent.try('observe', { window: 'Shell' })).text));
  await terminal.expectOpen();
  await openForm();
  await until(async () => /kept-by-the-person/.test((await agent.try('observe', { window: 'Sign in' })).text));
  fields = (await agent.try('find', { role: 'edit' })).data.elements;
  await agent.call('type', { name: 'User', text: USER });
  await agent.call('type', { name: 'Password', text: PASSWORD });
  await agent.call('click', { name: 'Save', role: 'button' });
  await agent.try('click', { name: 'Frobnicate', timeout_ms: 0 });
  const closing = agent.try('close_window', { window: 'Sign in' });
  await page.getByLabel('Note for the agent').fill(NOTE);
  await page.keyboard.press('Enter');
  await closing;
  await (await rig.connect('bystander')).call('list_windows');
});
afterAll(() => rig?.close());
afterEach(() => expect(rig.faults).toEqual([]));

const open = (name) => page.getByRole('navigation').getByRole('link', { name }).click();
const stepsOf = (tab) => tab.getByRole('listbox', { name: 'Steps' }).getByRole('option');
const stepOf = (tab) => tab.getByRole('article', { name: 'Step' });

async function pictureOf(tab, name) {
  const image = stepOf(tab).locator(`figure[aria-label=${name}][aria-busy=false] img`);
  await until(() => image.evaluate((each) => each.naturalWidth > 0));
  return Buffer.from((await image.getAttribute('src')).split(',')[1], 'base64');
}

/** The success, the failure and the denial, which end the run. */
async function follow(tab) {
  const step = stepOf(tab);
  await stepsOf(tab).first().waitFor();
  await tab.keyboard.press('End');
  await step.getByText(NOTE, { exact: true }).waitFor();
  expect(await step.innerText()).toMatch(/denied by person \(console\).*Closing a window may lose unsaved work/s);
  await pictureOf(tab, 'Before');

  await tab.keyboard.press('ArrowLeft');
  await step.getByText(/^not_found: .*Frobnicate/).waitFor();
  await pictureOf(tab, 'Window');

  await tab.keyboard.press('ArrowUp');
  await step.getByText(/^clicked .*"Save": confirmed/).waitFor();
  expect(await step.innerText()).toMatch(/about \d+ tokens.*allowed by mode ask.*"name":"Save"/s);
  expect(await step.innerText()).toContain(`Saved ${USER}`);
  expect((await pictureOf(tab, 'Before')).equals(await pictureOf(tab, 'After'))).toBe(false);
  const before = step.getByRole('figure', { name: 'Before' });
  const [target, point] = await Promise.all(
    ['.target', '.click-point'].map((each) =>
      before.locator(each).evaluate((box) => box.getBoundingClientRect().toJSON()),
    ),
  );
  expect(point.x > target.left && point.x < target.right && point.y > target.top && point.y < target.bottom).toBe(true);
  await tab
    .getByRole('listbox', { name: 'Film strip' })
    .getByRole('option', { selected: true })
    .locator('img')
    .waitFor();
  expect(await tab.evaluate(() => window.pwned)).toBeUndefined();
}

test("each client's calls are a run, which is followed step by step", async () => {
  await open('Runs');
  const runs = page.getByRole('region', { name: 'Runs' }).getByRole('listitem');
  await until(async () => (await runs.count()) === 2);
  expect(await runs.allInnerTexts()).toEqual([
    expect.stringMatching(/bystander.*1 step$/s),
    expect.stringMatching(/test-agent.*failed.*1 denied/s),
  ]);
  await runs.last().click();
  await follow(page);
});

test('passwords and terminals are in no text, picture or file', async () => {
  const { steps } = await rig.supervise('run', { id: 1 });
  const shell = await rig.supervise('step', { id: steps.find(({ target }) => target.includes('Shell')).id });
  expect(shell).toMatchObject({ reply: '[withheld, because it is a terminal]', after: null });

  const ids = new Set(steps.flatMap(({ before, after }) => [before, after]).filter(Boolean));
  expect(ids.size).toBeGreaterThan(2);
  const last = await rig.supervise('stepPicture', { id: steps.at(-1).before });
  const isGrey = async (name) => {
    const { x, y, width, height } = fields.find((each) => each.name === name).bounds;
    const part = { left: x - last.bounds.x, top: y - last.bounds.y, width, height };
    const pixels = await sharp(Buffer.from(last.url.split(',')[1], 'base64'))
      .extract(part)
      .removeAlpha()
      .raw()
      .toBuffer();
    return pixels.every((value, index) => value === GREY[index % 3]);
  };
  expect(await Promise.all(['User', 'Password', 'API key'].map(isGrey))).toEqual([false, true, true]);

  const stored = readdirSync(rig.folder).filter((name) => name.startsWith('deskhand.db'));
  const bytes = stored.map((name) => readFileSync(join(rig.folder, name), 'latin1')).join();
  expect(bytes).toContain(NOTE);
  for (const secret of WITHHELD.slice(0, 2)) expect(bytes).not.toContain(secret);
  expect((await rig.supervise('runs', { search: 'quartz' })).runs).toEqual([]);
});

test('search covers replies, errors and notes, and filters survive leaving the page and a reload', async () => {
  await page.getByRole('searchbox').fill('still need');
  await until(async () => (await stepsOf(page).count()) === 1);
  await open('Audit log');
  await page.getByRole('searchbox').fill('Nothing matches');
  await until(async () => (await page.locator('tr.call').count()) === 1);
  await open('Runs');
  expect(await page.getByRole('searchbox').inputValue()).toBe('still need');
  await open('Audit log');
  await until(() => page.url().includes('#log?search=Nothing+matches'));
  await page.reload();
  await page.locator('tr.call').click();
  await page.getByRole('link', { name: 'Show this step in run 1' }).click();
  await stepOf(page)
    .getByText(/^not_found: /)
    .waitFor();
  await page.getByRole('link', { name: 'All runs' }).click();
  await page.getByRole('searchbox').fill('saved </script>');
  await until(async () => (await page.locator('.runs li').count()) === 1);
  await page.locator('.runs li').click();
});

test('a run exports from the console as a page, and as a recording that replay runs', async () => {
  for (const [button, name] of [
    ['HTML', 'console.html'],
    ['Recording', 'run.jsonl'],
  ]) {
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name: button }).click(),
    ]);
    await download.saveAs(file(name));
    for (const secret of WITHHELD) expect(readFileSync(file(name), 'utf8')).not.toContain(secret);
  }
  form.kill();
  await once(form, 'exit');
  rmSync(saved);
  await openForm();
  await rig.stopService();
  await rig.startService(['--tools', 'all']);
  expect(await rig.cli(['replay', file('run.jsonl'), '--var', 'password=another-one'])).toMatchObject({ code: 0 });
  expect(readFileSync(saved, 'utf8')).toBe(USER);
});

test('a failed replay leaves its trace, and names it in its report', async () => {
  const step = { tool: 'click', args: { name: 'Absent' }, window: { title: 'Sign in' } };
  writeFileSync(file('broken.jsonl'), JSON.stringify(step));
  const { code, stdout } = await rig.cli([
    'replay',
    file('broken.jsonl'),
    '--timeout',
    '0',
    '--junit',
    file('junit.xml'),
  ]);
  expect([code, stdout]).toEqual([1, expect.stringContaining(`trace: ${file('junit.trace.html')}`)]);
  expect(readFileSync(file('junit.xml'), 'utf8')).toContain(`[[ATTACHMENT|${file('junit.trace.html')}]]`);
  expect(readFileSync(file('junit.trace.html'), 'utf8')).toMatch(
    /"client":"replay".*not_found: Nothing matches \\"Absent/,
  );
});

test('an export opens with the service stopped, and asks for nothing', async () => {
  await rig.stopService();
  expect(await rig.cli(['trace', '1', '--out', file('command.html')])).toMatchObject({ code: 0 });
  expect(readFileSync(file('command.html')).equals(readFileSync(file('console.html')))).toBe(true);
  const tab = await rig.browser.newPage({ offline: true });
  pageFaults(tab, rig.faults);
  const requests = [];
  tab.on('request', (request) => request.url().startsWith('data:') || requests.push(request.url()));
  await tab.goto(`file://${file('command.html')}`);
  await follow(tab);
  expect(requests).toHaveLength(1);
  await tab.close();
});

test('the command takes the latest run, and refuses what it cannot do', async () => {
  expect((await rig.cli(['trace', '--out', file('latest.html')])).stdout).toMatch(/^Wrote run 4 /);
  expect((await rig.cli(['trace', '99', '--out', file('latest.html')])).stderr).toMatch(
    /^deskhand: There is no run 99/,
  );
  expect((await rig.cli(['trace', '--out', saved])).stderr).toMatch(/never replaced/);
  expect(readFileSync(saved, 'utf8')).toBe(USER);
});

test('a deleted run leaves nothing of its replies on disk', async () => {
  await rig.startService();
  await page.goto('about:blank');
  await page.goto(await rig.link());
  await open('Runs');
  await page.getByRole('link', { name: /test-agent/ }).click();
  await page.getByRole('button', { name: 'Delete…' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await page.getByText('Deleted run 1.').waitFor();
  await page.getByRole('link', { name: /bystander/ }).waitFor();
  expect(await page.getByRole('link', { name: /test-agent/ }).count()).toBe(0);
  for (const name of ['deskhand.db', 'deskhand.db-wal'])
    expect(readFileSync(join(rig.folder, name), 'latin1')).not.toContain(NOTE);
});
