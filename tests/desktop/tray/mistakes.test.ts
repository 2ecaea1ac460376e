// What a new user does wrong in the console, or finds in a small window.
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { until } from '../../support/service.js';
import { startConsole } from './rig.js';

let rig, page, agent;
beforeAll(async () => {
  rig = await startConsole();
  ({ page, agent } = rig);
});
afterAll(() => rig?.close());
afterEach(() => expect(rig.faults).toEqual([]));

const open = (name) => page.getByRole('navigation').getByRole('link', { name }).click();
const button = (name) => page.getByRole('button', { name, exact: true });
const config = () => (existsSync(join(rig.folder, 'config.toml')) ? rig.stored('config.toml') : '');
const alertAt = (label) =>
  page
    .getByRole('listitem')
    .filter({ has: page.getByText(label, { exact: true }) })
    .getByRole('alert');

async function enter(label, text) {
  await page.getByRole('textbox', { name: label, exact: true }).fill(text);
  await page.keyboard.press('Enter');
}

test('a double click on Connect connects', async () => {
  const file = join(rig.env.HOME, '.cursor', 'mcp.json');
  await button('Connect Cursor').click();
  // The second half comes once the button has turned into Remove.
  await button('Remove Cursor').hover();
  await until(() => button('Remove Cursor').isEnabled());
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await button('Connect Windsurf').dblclick();
  await button('Remove Windsurf').waitFor();
  expect(readFileSync(file, 'utf8')).toContain('deskhand');
});

test('an entry whose program is gone is broken, and Repair mends it', async () => {
  const file = join(rig.env.HOME, '.cursor', 'mcp.json');
  const gone = join(rig.folder, 'old', 'node');
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(
    file,
    JSON.stringify({ mcpServers: { deskhand: { command: gone, args: ['stdio', '--policy', 'strict'] } } }),
  );
  await page.reload();
  await page.getByText('Broken').waitFor();
  await page.getByText(gone).waitFor();
  await button('Repair Cursor').click();
  await page.getByText('Broken').waitFor({ state: 'detached' });
  const { command, args } = JSON.parse(readFileSync(file, 'utf8')).mcpServers.deskhand;
  expect([existsSync(command), args.slice(-2)]).toEqual([true, ['--policy', 'strict']]);
});

test.each([
  ['Address', 'not an address', /such as 127\.0\.0\.1/],
  ['Address', '0.0.0.0', /First turn on allow_remote/],
  ['Allowed hosts', '*.example.com', /no \*.*such as/],
  ['Virtual desktop size', '99999x99999', /such as 1920x1080/],
  ['Stop key', 'banana', /such as Control\+Alt\+Shift\+S/],
  ['OCR models', 'no such folder', /There is no folder.*such as/],
  ['Seconds to answer a prompt', '1.5', /whole number from 1 to 45, such as 45/],
])('%s refuses %j at the field, with an example', async (label, text, why) => {
  await open('Settings');
  await enter(label, text);
  await alertAt(label).getByText(why).waitFor();
  expect(config()).toBe('');
});

test('the last tool group cannot be taken away', async () => {
  await page.getByRole('checkbox', { name: 'default' }).click();
  await alertAt('Tool groups')
    .getByText(/at least one group/)
    .waitFor();
  expect(config()).toBe('');
});

test('a port that is taken is refused', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  await expect(rig.supervise('saveSetting', { name: 'port', value: server.address().port })).rejects.toThrow(
    /Another program uses port/,
  );
  server.close();
});

test('keeping fewer audit rows says how many would go, and asks', async () => {
  for (let call = 0; call < 8; call++) await agent.call('list_windows');
  const count = async () => (await rig.supervise('audit', {})).rows.length;
  const rows = await count();
  await enter('Rows of audit log', '3');
  await page.getByRole('dialog', { name: `Delete ${rows - 2} audit rows?` }).waitFor();
  await button('Cancel').click();
  expect([config(), await count()]).toEqual(['', rows]);
  await enter('Rows of audit log', '3');
  await button('Delete and save').click();
  await until(() => config().includes('audit_rows = 3'));
  await button('Reset Rows of audit log').click();
  await until(() => !config().includes('audit_rows'));
});

test("a rule's tool is picked from a list, and the log says what changed", async () => {
  await open('Policy');
  for (const [opener, tool] of [
    ['Add rule', 'kill_process'],
    ['Edit rule 1', 'drag'],
  ]) {
    await button(opener).click();
    await page.getByRole('radio', { name: 'Deny', exact: true }).check();
    await page.getByRole('combobox', { name: 'Tool' }).selectOption(tool);
    await button('Save rule').click();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  }
  await page.getByRole('radio', { name: /^Strict/ }).click();
  await open('Audit log');
  await page.getByText('Change policy from "ask" to "strict"').waitFor();
  await page.getByText('Change the rule from: Deny kill_process; to: Deny drag').waitFor();
  await page.getByText('Add the rule: Deny kill_process').waitFor();
});

test('Escape closes a dialog after a click on its backdrop', async () => {
  await open('Policy');
  await button('Add rule').click();
  await page.mouse.click(4, 4);
  await page.keyboard.press('Escape');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
});

test('a prompt shows every button at 390 px, and Escape denies after a click on its backdrop', async () => {
  const { lists, revision } = await rig.supervise('policy');
  await rig.supervise('savePolicy', { lists, revision, rules: [{ action: 'allow', app: 'galculator' }] });
  await page.setViewportSize({ width: 390, height: 664 });
  const reply = agent.try('launch_app', { command: 'galculator' });
  const prompt = page.getByRole('alertdialog');
  await button('Always allow').waitFor();
  const frame = await prompt.boundingBox();
  const buttons = await prompt.getByRole('button').all();
  expect(buttons).toHaveLength(5);
  for (const each of buttons) {
    const { x, y, width, height } = await each.boundingBox();
    expect([x >= frame.x, x + width <= frame.x + frame.width, y + height <= frame.y + frame.height]).toEqual([
      true,
      true,
      true,
    ]);
  }
  await page.mouse.click(4, 4);
  await page.keyboard.press('Escape');
  expect((await reply).text).toMatch(/^denied: A person denied/);
  await page.setViewportSize({ width: 1280, height: 720 });
});

test('under strict, Always allow for a launch does what it says', async () => {
  const first = agent.try('launch_app', { command: 'galculator' });
  await page.getByText('Other arguments or another folder will ask again').waitFor();
  await button('Always allow').click();
  const { pid, windows } = (await first).data;
  process.kill(pid);
  await agent.call('wait', { for: 'gone', window: windows[0].id });
  expect(await agent.call('launch_app', { command: 'galculator' })).toMatch(/confirmed\nw\d+ "galculator"/);
  const other = agent.try('launch_app', { command: 'galculator', args: ['--version'] });
  await button('Deny').click();
  expect((await other).text).toMatch(/^denied: A person denied/);
});

test("in the live view, a calculator's marks leave its keys' labels free", async () => {
  await open('Live');
  const keys = (await agent.try('find', { window: 'galculator', role: 'button' })).data.elements.map(
    ({ mark }) => `${mark}`,
  );
  await page.locator('.mark', { hasText: new RegExp(`^${keys[0]}$`) }).waitFor();
  const measure = () =>
    page.locator('.mark').evaluateAll((marks) =>
      marks.map((mark) => ({
        number: mark.textContent,
        box: mark.getBoundingClientRect().toJSON(),
        badge: mark.firstChild.getBoundingClientRect().toJSON(),
        size: parseFloat(getComputedStyle(mark.firstChild).fontSize),
      })),
    );
  const covered = (marks) =>
    marks.filter(({ number, box }) => {
      const [x, y] = [box.width / 4, box.height / 4];
      const covers = ({ badge }) =>
        badge.right > box.left + x &&
        badge.left < box.right - x &&
        badge.bottom > box.top + y &&
        badge.top < box.bottom - y;
      return keys.includes(number) && marks.some(covers);
    });
  const followed = await measure();
  expect(covered(followed)).toEqual([]);
  expect(Math.min(...followed.map(({ size }) => size))).toBeGreaterThanOrEqual(9);
  await page.getByRole('radio', { name: 'Whole screen' }).check();
  expect(covered(await measure())).toEqual([]);
});
