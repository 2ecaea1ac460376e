// A person answers in real Chromium; each answer is graded by whether the app really closed.
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { CONSOLE_TITLE } from '../../../main/supervision/supervisor/protocol.js';
import { until } from '../../support/service.js';
import { HOSTILE_TITLE, startConsole } from './rig.js';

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

const prompt = () => page.getByRole('alertdialog');
const button = (name) => prompt().getByRole('button', { name, exact: true });
const withdrawn = () => prompt().waitFor({ state: 'detached' });

/** Opens an app and has an agent ask to close it. */
async function askToClose(title, { by = agent, signal } = {}) {
  const app = await rig.openWindow(title);
  const reply = by.try('close_window', { window: app.title }, { signal });
  await prompt().waitFor();
  return { app, reply };
}

test('Allow once closes the window, and the next close asks again', async () => {
  const { app, reply } = await askToClose('First draft');
  expect(await prompt().getByRole('heading').innerText()).toMatch(
    /^test-agent wants to close the window "First draft"/,
  );
  expect(await prompt().getByLabel('Exact arguments').innerText()).toContain(`"window": "${app.title}"`);
  expect(await prompt().getByRole('timer').innerText()).toMatch(/Denies in \d+ s/);
  await until(() =>
    prompt()
      .getByRole('img')
      .evaluate((image) => image.naturalWidth > 0),
  );
  expect(app.running()).toBe(true);
  await button('Allow once').click();
  expect((await reply).isError).toBeFalsy();
  await until(() => !app.running());

  const next = await askToClose('Second draft');
  await page.keyboard.press('Escape');
  expect((await next.reply).text).toMatch(/^denied/);
  await next.app.expectOpen();
});

test('Deny keeps the window, and its note reaches the agent', async () => {
  const { app, reply } = await askToClose('Keep me');
  await page.getByLabel('Note for the agent').fill('I am still reading that.');
  await button('Deny').click();
  expect((await reply).text).toMatch(/^denied.*I am still reading that\./s);
  await app.expectOpen();
});

test('keys and clicks that were under way as the prompt opened cannot allow', async () => {
  const app = await rig.openWindow('Busy hands');
  // In the page, so that a slow machine cannot put the stray input after the prompt has armed.
  await page.evaluate(() => {
    new MutationObserver((_changes, observer) => {
      const dialog = document.querySelector('[role=alertdialog]');
      if (!dialog) return;
      observer.disconnect();
      window.focusedAtFirst = document.activeElement.tagName;
      for (const each of dialog.querySelectorAll('button')) if (/allow/i.test(each.textContent)) each.click();
      window.typing = setInterval(() => dispatchEvent(new KeyboardEvent('keydown', { key: 'a' })), 50);
    }).observe(document.body, { childList: true, subtree: true });
  });
  const reply = agent.try('close_window', { window: app.title });
  await prompt().waitFor();
  expect(await page.evaluate(() => window.focusedAtFirst)).toBe('DIV');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Space');

  // The service would take an answer by now. A press that began while the person was typing still does not count.
  await until(async () => (await rig.supervise('prompt')).armsInMs === 0);
  await button('Allow once').hover({ force: true });
  await page.mouse.down();
  await page.evaluate(() => clearInterval(window.typing));
  await until(() => button('Allow once').isEnabled());
  await page.mouse.up();
  await button('Deny').click();
  expect((await reply).text).toMatch(/^denied/);
  await app.expectOpen();
});

test('the keyboard alone can allow', async () => {
  const { app, reply } = await askToClose('By keyboard');
  await until(() => button('Allow once').isEnabled());
  await until(async () => {
    await page.keyboard.press('Tab');
    return page.evaluate(() => document.activeElement.textContent === 'Allow once');
  });
  await page.keyboard.press('Enter');
  await reply;
  await until(() => !app.running());
});

test('a cancelled call takes its prompt away', async () => {
  const cancel = new AbortController();
  const { app, reply } = await askToClose('Never mind', { signal: cancel.signal });
  cancel.abort();
  await expect(reply).rejects.toThrow();
  await withdrawn();
  await app.expectOpen();
});

test('Pause refuses the waiting call and every action until Resume', async () => {
  const { app, reply } = await askToClose('Hold on');
  await button('Pause agents').click();
  expect((await reply).text).toMatch(/^paused/);
  await withdrawn();
  expect((await agent.try('close_window', { window: app.title })).text).toMatch(/^paused/);
  await app.expectOpen();

  await page.getByRole('button', { name: 'Resume agents' }).click();
  await page.getByRole('button', { name: 'Pause agents' }).waitFor();
  const again = await askToClose('Go on');
  await button('Allow once').click();
  await again.reply;
  await until(() => !again.app.running());
});

test('a title of HTML and a formula stays text in the prompt, the log and the CSV', async () => {
  const { app, reply } = await askToClose(HOSTILE_TITLE);
  expect(await prompt().getByRole('heading').innerText()).toContain(HOSTILE_TITLE);
  await button('Deny').click();
  await reply;
  await app.expectOpen();

  await page.getByRole('link', { name: 'Audit log' }).click();
  await page.getByRole('searchbox').fill('=cmd(');
  await until(async () => (await page.locator('tbody tr').count()) === 1);
  await page.locator('tbody tr').click();
  expect(await page.getByRole('definition').allInnerTexts()).toContainEqual(expect.stringContaining(HOSTILE_TITLE));
  expect(await page.evaluate(() => [window.pwned, document.querySelector('marquee')])).toEqual([undefined, null]);

  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'CSV' }).click(),
  ]);
  const lines = (await (await download.createReadStream()).toArray()).join('').trim().split('\n');
  expect(lines).toHaveLength(2);
  expect(lines[1]).toContain(HOSTILE_TITLE);
  expect(lines[1]).not.toMatch(/(^|,)"?[=+@-]/);
});

test('Allow for this client holds for that client alone, until it is revoked', async () => {
  const trusted = await rig.connect('trusted');
  const first = await askToClose('Shared', { by: trusted });
  await button('Allow for this client').click();
  await first.reply;
  await until(() => !first.app.running());

  const second = await rig.openWindow('Shared');
  await trusted.try('close_window', { window: second.title });
  await until(() => !second.running());

  const third = await askToClose('Shared');
  await button('Deny').click();
  await third.reply;
  await page.getByRole('link', { name: 'Live' }).click();
  await page.getByRole('button', { name: 'Revoke' }).click();
  await page.getByRole('button', { name: 'Revoke' }).waitFor({ state: 'detached' });
  const fourth = trusted.try('close_window', { window: third.app.title });
  await button('Deny').click();
  await fourth;
  await third.app.expectOpen();
});

test('Always allow adds the rule that it showed, which answers from then on, until it is removed', async () => {
  const { app, reply } = await askToClose('Scratch');
  const rule = await prompt().locator('#always-rules span').innerText();
  await button('Always allow').click();
  await reply;
  await until(() => !app.running());

  const another = await rig.openWindow('Scratch');
  await (await rig.connect('newcomer')).try('close_window', { window: another.title });
  await until(() => !another.running());

  await page.getByRole('link', { name: 'Policy', exact: true }).click();
  await page.getByRole('listitem').getByText(rule, { exact: true }).waitFor();
  await page.getByRole('button', { name: 'Remove rule 1' }).click();
  await page.getByText('No rules yet').waitFor();
  const last = await askToClose('Scratch');
  await button('Deny').click();
  await last.reply;
  await last.app.expectOpen();
});

test('no answer is a denial', async () => {
  await rig.supervise('saveSetting', { name: 'approval_seconds', value: 3 });
  const { app, reply } = await askToClose('Nobody home');
  expect((await reply).text).toMatch(/^denied: Nobody answered within 3 s/);
  await withdrawn();
  await app.expectOpen();
});
