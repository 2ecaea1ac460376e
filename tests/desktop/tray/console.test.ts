import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { CONSOLE_TITLE } from '../../../main/supervision/supervisor/protocol.js';
import { until } from '../../support/service.js';
import { startConsole } from './rig.js';

let rig, page, agent;
beforeAll(async () => {
  rig = await startConsole();
  ({ page, agent } = rig);
});
afterAll(() => rig?.close());
afterEach(async () => {
  expect(await page.title()).toContain(CONSOLE_TITLE);
  expect(rig.faults).toEqual([]);
});

const open = (name) => page.getByRole('navigation').getByRole('link', { name }).click();
const button = (name) => page.getByRole('button', { name, exact: true });

test('a first run opens on Connect, with the token hidden', async () => {
  expect(rig.firstPage).toBe('Connect');
  await page.getByText('test-agent is connected.').waitFor();
  await page.getByRole('radio', { name: 'HTTP' }).check();
  const { token } = JSON.parse(rig.stored('endpoint.json'));
  expect(await page.content()).not.toContain(token);
  await button('Show token').click();
  await page.getByText(token).waitFor();
});

test("Connect writes a client's configuration, and Remove takes it out again", async () => {
  const file = join(rig.env.HOME, '.cursor', 'mcp.json');
  await button('Connect Cursor').click();
  await button('Remove Cursor').waitFor();
  expect(JSON.parse(readFileSync(file, 'utf8')).mcpServers.deskhand.args).toContain('stdio');
  await button('Remove Cursor').click();
  await button('Connect Cursor').waitFor();
  expect(existsSync(file) ? readFileSync(file, 'utf8') : '').not.toContain('deskhand');
});

test("the doctor's checks are listed, with a verdict", async () => {
  await open('Doctor');
  await page.getByText(/Everything works|Deskhand works here/).waitFor({ timeout: 60_000 });
  await page
    .getByRole('listitem')
    .filter({ hasText: /^capture: ok/i })
    .first()
    .waitFor();
});

test('a page that is chosen while the first one is being decided stays', async () => {
  await page.evaluate(() => {
    const original = window.fetch;
    let isOtherAnswered = false;
    window.fetch = async (...args) => {
      const response = await original(...args);
      if (!/"(clients|audit)"/.test(String(args[1]?.body))) return response;
      const answer = await response.json();
      if (!isOtherAnswered) return ((isOtherAnswered = true), Object.assign(response, { json: async () => answer }));
      window.fetch = original;
      // The click comes just before the answer, and the page hears of it only afterwards.
      addEventListener('hashchange', () => (document.body.dataset.heard = location.hash), { once: true });
      return Object.assign(response, { json: async () => ((location.hash = '#settings'), answer) });
    };
    location.hash = '';
  });
  await page.locator('body[data-heard]').waitFor();
  expect(new URL(page.url()).hash).toBe('#settings');
});

test('a link opens one tab, which stays open across a reload', async () => {
  expect(page.url()).not.toContain('link=');
  await page.reload();
  await button('Pause agents').waitFor();
  const second = await page.context().browser().newPage();
  await second.goto(rig.spentLink);
  await second.getByText('This link has been used').waitFor();
  expect(await second.title()).toContain(CONSOLE_TITLE);
  await second.close();
});

test('the live view shows the desktop with the marks that the agent was given', async () => {
  await open('Live');
  await rig.openApp('galculator');
  const [, mark] = /\[(\d+)\] button "7"/.exec((await agent.try('observe', { window: 'galculator' })).text);
  await until(() => page.getByAltText('The desktop').evaluate((image) => image.naturalWidth > 0));
  await page.getByRole('radio', { name: 'Follow agent' }).check();
  await page.locator('.mark', { hasText: new RegExp(`^${mark}$`) }).hover();
  await page.getByText(`[${mark}] button "7"`).waitFor();
  await page.getByRole('region', { name: 'Recent calls' }).getByText('observe').first().waitFor();
});

test('the live view does not outline a target that was acted on before it opened', async () => {
  await open('Settings');
  await agent.call('pointer', { window: 'galculator', name: '7', action: 'hover' });
  await open('Live');
  await page.getByAltText('The desktop').waitFor();
  expect(await page.locator('.target').count()).toBe(0);
});

test('the log is live, paged and filtered', async () => {
  await open('Audit log');
  const rows = page.locator('tbody tr');
  await rows.first().waitFor();
  for (let call = 0; call < 100; call++) await agent.try('list_windows', {});
  await agent.try('observe', { window: 'no such window' });
  await rows.first().getByText('not_found').waitFor();
  expect(await rows.count()).toBe(100);
  await button('Older').click();
  await page.getByText('Page 2').waitFor();
  await rows.getByText('galculator').first().waitFor();

  await page.getByLabel('Outcome').selectOption('Failed');
  await until(async () => (await rows.count()) === 1);
  await agent.try('observe', { window: 'nor this one' });
  await until(async () => (await rows.count()) === 2);
  await page.getByRole('searchbox').fill('nothing says this');
  await button('Clear filters').click();
  await until(async () => (await rows.count()) === 100);
});

test('a rule applies at once, and one that is refused keeps what was typed', async () => {
  await open('Policy');
  await button('Add rule').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Tool').selectOption('launch_app');
  await button('Save rule').click();
  await dialog
    .getByRole('alert')
    .getByText(/command/)
    .waitFor();
  expect(await dialog.getByLabel('Tool').inputValue()).toBe('launch_app');

  await dialog.getByLabel('Tool').selectOption('');
  await dialog.getByRole('radio', { name: 'Deny' }).check();
  await dialog.getByLabel('App', { exact: true }).fill('galc*');
  await page.keyboard.press('Enter');
  await dialog.waitFor({ state: 'detached' });
  expect((await agent.try('observe', { window: 'galculator' })).isError).toBe(true);

  await button('Edit rule 1').click();
  await dialog.getByLabel('App', { exact: true }).fill('something else');
  await button('Save rule').click();
  await dialog.waitFor({ state: 'detached' });
  expect((await agent.try('observe', { window: 'galculator' })).isError).toBeFalsy();
});

test('the lists can be edited, and a looser file on disk waits for a person', async () => {
  await page.getByText('Risky controls').click();
  await page.getByLabel('Another word').fill('detonate');
  await page.keyboard.press('Enter');
  await button('Remove detonate').waitFor();
  expect(rig.stored('policy.toml')).toContain('detonate');

  appendFileSync(
    join(rig.folder, 'policy.toml'),
    '\n[[rules]]\naction = "allow"\ntool = "close_window"\napp = "sneaky"\n',
  );
  await page.getByText('The policy file was edited to permit more.').waitFor();
  await button('Undo the edit').click();
  await until(() => !rig.stored('policy.toml').includes('sneaky'));
});

test('the mode that never asks is itself asked about', async () => {
  await page.getByRole('radio', { name: /^Allow/ }).click();
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect((await rig.supervise('state')).mode).toBe('ask');
  await page.getByRole('radio', { name: /^Allow/ }).click();
  await button('Stop asking').click();
  await page.getByRole('link', { name: 'Policy: Allow' }).waitFor();
  expect((await rig.supervise('state')).mode).toBe('allow');
});

test('a setting is saved, and a wrong value is named and not saved', async () => {
  await open('Settings');
  const days = page.getByRole('textbox', { name: 'Days of audit log' });
  await days.fill('30');
  await days.press('Enter');
  await button('Reset Days of audit log').waitFor();
  await days.fill('soon');
  await days.press('Enter');
  await page
    .getByRole('alert')
    .getByText(/audit_days/)
    .waitFor();
  expect(rig.stored('config.toml')).toMatch(/^audit_days = 30$/m);
  expect(await page.getByRole('textbox', { name: 'Port' }).isDisabled()).toBe(true);
});

test('Reset takes a setting of the policy out of the file', async () => {
  await page.getByRole('switch', { name: 'Approvals through the client' }).click();
  await button('Reset Approvals through the client').click();
  await button('Reset Approvals through the client').waitFor({ state: 'detached' });
  expect(rig.stored('config.toml')).not.toContain('elicitation');
});

test('when the service goes away the page says so, and a new link in the same tab opens it again', async () => {
  await rig.stopService();
  await page.getByRole('alert').getByText('Deskhand does not answer.').waitFor();
  expect(await button('Pause agents').isDisabled()).toBe(true);
  await rig.startService();
  await page.getByText('This tab needs a new link').waitFor();
  await page.goto(await rig.link());
  await page.getByRole('heading', { name: 'Live' }).waitFor();
});
