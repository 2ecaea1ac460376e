// The built shell and preloads, hosting the real service, on a stand-in for Electron whose pages run in Chromium.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { channel } from '../../../preload/bridges.js';
import { until } from '../../support/service.js';
import { HOSTILE_TITLE, startStage } from './rig.js';
import { launchShell, pageOf } from './shell-rig.js';

const STOP_KEY = 'Control+Alt+Shift+S';

let stage, electron;
beforeAll(async () => {
  stage = await startStage();
  await stage.stopService();
});
afterAll(() => stage?.close());
afterEach(() => expect(electron.faults).toEqual([]));

describe('a running app', () => {
  let agent, consolePage;
  beforeAll(async () => {
    electron = await launchShell(stage);
    consolePage = await pageOf(electron, 'console');
    await consolePage.getByRole('heading', { name: 'Connect', exact: true }).waitFor();
    agent = await stage.connect('test-agent');
  });
  afterAll(() => electron?.quit());

  async function askToClose(title) {
    const app = await stage.openWindow(title);
    const reply = agent.try('close_window', { window: app.title });
    return { app, reply, page: await pageOf(electron, 'approval'), window: electron.living('approval')[0] };
  }

  /** As a person does who is told to try again in a moment. */
  async function chooseUntil(label, done) {
    await until(() => {
      if (!done()) electron.tray.menu.choose(label);
      return done();
    });
  }
  const resume = () => chooseUntil('Resume agents', () => /(idle|working)\.png$/.test(electron.tray.image));

  test('opens the console over the bridge, and only once', async () => {
    await consolePage.getByText('test-agent is connected.').waitFor();
    electron.app.emit('second-instance', {}, ['deskhand']);
    electron.tray.emit('click');
    expect(electron.living('console')).toHaveLength(1);
    expect(electron.userData.startsWith(stage.folder)).toBe(true);
  });

  test('a prompt opens in a window of its own, and Allow once closes the app', async () => {
    const { app, reply, page, window } = await askToClose(HOSTILE_TITLE);
    expect(await page.getByRole('heading').innerText()).toContain(HOSTILE_TITLE);
    expect(electron.tray.image).toMatch(/waiting\.png$/);
    expect(await consolePage.getByRole('alertdialog').count()).toBe(0);
    expect(window.bounds.height).toBe(Math.ceil((await page.getByRole('alertdialog').boundingBox()).height));
    await page.getByRole('button', { name: 'Allow once' }).click({ noWaitAfter: true }).catch(closedByThat(window));
    await reply;
    await until(() => !app.running());
    expect(window.isDestroyed()).toBe(true);
  });

  test("closing the prompt's window denies", async () => {
    const { app, reply, window } = await askToClose('Dismissed');
    window.destroy();
    expect((await reply).text).toMatch(/^denied/);
    await app.expectOpen();
  });

  test('a message counts only from the top frame of the right window', async () => {
    const { app, reply, window } = await askToClose('Guarded');
    const { id } = await stage.supervise('prompt');
    const from = ({ contents }, origin, parent = null) => ({
      sender: contents,
      senderFrame: origin && { origin, parent },
    });
    const [overlay] = electron.living('overlay');
    const answer = [channel('approval', 'answer'), [{ id, choice: 'once' }]];
    for (const [sender, message] of [
      [from(overlay, 'deskhand://overlay'), answer],
      [from(overlay, 'deskhand://approval'), answer],
      [from({ contents: {} }, 'deskhand://approval'), answer],
      [from(window, 'https://example.com'), answer],
      [from(window, 'deskhand://approval', {}), answer],
      [from(window, null), answer],
      [from(window, 'deskhand://approval'), [channel('console', 'call'), ['setMode', { mode: 'allow' }]]],
    ]) {
      expect(await electron.invoke(sender, ...message)).toEqual({
        error: expect.stringMatching(/^Only the \w+ window/),
      });
    }
    window.destroy();
    await reply;
    await app.expectOpen();
  });

  test('the stop key pauses and never resumes; the tray menu resumes', async () => {
    const { app, reply, window } = await askToClose('Stopped');
    electron.shortcuts.get(STOP_KEY)();
    expect((await reply).text).toMatch(/^paused/);
    electron.shortcuts.get(STOP_KEY)();
    expect((await agent.try('close_window', { window: app.title })).text).toMatch(/^paused/);
    expect([window.isDestroyed(), electron.tray.image]).toEqual([true, expect.stringMatching(/paused\.png$/)]);
    await app.expectOpen();
    await resume();
  });

  test('the self-test starts from the menu only after a yes, and the stop key ends it', async () => {
    const asked = () => electron.boxes.filter((box) => box === 'Run the self-test?').length;
    const report = join(stage.folder, 'selftest.json');
    await chooseUntil('Run self-test…', () => asked() > 0);
    expect(existsSync(report)).toBe(false);
    const [before, answer] = [asked(), electron.answer];
    electron.answer = 'Start';
    await chooseUntil('Run self-test…', () => asked() > before);
    electron.answer = answer;
    electron.shortcuts.get(STOP_KEY)();
    await until(() => electron.boxes.at(-1).startsWith('The self-test was stopped'), 'its end', 60_000);
    expect(JSON.parse(readFileSync(report, 'utf8'))).toMatchObject({ stopped: true, checks: [] });
    electron.boxes.length = 0;
    await resume();
  });

  test("the tray menu neither quits nor resumes while an agent's input may be reaching it", async () => {
    await stage.openApp('galculator');
    const refusals = async () =>
      (await stage.supervise('audit', { filter: { client: 'tray', decision: 'denied' } })).rows.map(({ tool }) => tool);
    const earlier = await refusals();
    await agent.call('press', { window: 'galculator', keys: 'shift', hold: 'down' });
    electron.tray.menu.choose('Quit Deskhand');
    expect(electron.notifications.at(-1)).toMatch(/An agent's input .* Pause agents/);

    electron.tray.menu.choose('Pause agents');
    await until(() => electron.tray.menu.template[0].label === 'Resume agents');
    electron.tray.menu.choose('Resume agents');
    expect(electron.notifications.at(-1)).toMatch(/An agent's input .* in a moment/);
    expect((await agent.try('click', { window: 'desktop', x: 5, y: 5 })).text).toMatch(/^paused/);
    expect([electron.exitCode, await refusals()]).toEqual([undefined, ['resume', 'quit', ...earlier]]);
    await resume();
  });

  test('no action runs while the tray menu is open', async () => {
    const app = await stage.openWindow('Frozen');
    const { menu } = electron.tray;
    menu.emit('menu-will-show');
    let answered = false;
    const reply = agent.try('set_window', { window: app.title, action: 'minimize' }).finally(() => (answered = true));
    await until(async () => (await stage.supervise('audit', { filter: { tool: 'set_window' } })).rows.length === 1);
    for (let read = 0; read < 5; read++) expect((await agent.try('list_windows', {})).text).not.toContain('minimized');
    expect(answered).toBe(false);
    menu.emit('menu-will-close');
    expect((await reply).isError).toBeFalsy();
  });

  test('every window is sandboxed, isolated, and can go nowhere', async () => {
    expect(new Set(electron.windows.map(({ url }) => new URL(url).host))).toEqual(
      new Set(['console', 'approval', 'overlay']),
    );
    for (const { options, contents } of electron.windows) {
      expect(options.webPreferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
      expect(contents.openHandler({ url: 'https://example.com' })).toEqual({ action: 'deny' });
      let prevented = false;
      contents.emit('will-frame-navigate', { preventDefault: () => (prevented = true) });
      expect(prevented).toBe(true);
    }
    expect([electron.permits('media'), electron.permits('clipboard-read')]).toEqual([false, false]);
    expect(electron.blockedUrls).toContain('https://*/*');
    const { headers } = await electron.serve('deskhand://console/console/index.html');
    expect(headers.get('content-security-policy')).toMatch(/^default-src 'none'(?!.*unsafe)/);
    for (const path of ['/../cli.js', '/%2e%2e/cli.js', '/assets/..%2f..%2fcli.js', '/console/missing.js']) {
      expect((await electron.serve(`deskhand://console${path}`)).status).toBe(404);
    }
    const verbs = await consolePage.evaluate(() => Object.keys(window.deskhand).sort());
    expect(verbs).toEqual(['call', 'exportAudit', 'setPreferences', 'subscribe']);
  });

  test('the log is exported to the file that the person picks', async () => {
    electron.savePath = join(stage.folder, 'export.jsonl');
    await consolePage.getByRole('link', { name: 'Audit log' }).click();
    await consolePage.getByRole('button', { name: 'JSON Lines' }).click();
    await consolePage.getByText(`Saved ${electron.savePath}`).waitFor();
    const rows = readFileSync(electron.savePath, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(rows).toContainEqual(expect.objectContaining({ tool: 'close_window', outcome: 'ok' }));

    electron.savePath = join(stage.folder, 'no such folder', 'export.csv');
    await consolePage.getByRole('button', { name: 'CSV' }).click();
    await consolePage.getByRole('alert').getByText('no such folder').waitFor();
  });

  test('the console switches the overlay and start at login', async () => {
    const entry = join(stage.env.XDG_CONFIG_HOME, 'autostart', 'deskhand.desktop');
    await consolePage.getByRole('link', { name: 'Settings' }).click();
    await consolePage.getByRole('switch', { name: 'Start at login' }).click();
    await until(() => existsSync(entry));
    expect(readFileSync(entry, 'utf8')).toMatch(/^Exec=.*shell\.js"? .*--hidden$/m);
    await consolePage.getByRole('switch', { name: 'Start at login', checked: true }).click();
    await until(() => !existsSync(entry));
    await consolePage.getByRole('switch', { name: 'Overlay' }).click();
    await until(() => electron.living('overlay').length === 0);
  });

  test('it stays in the tray when the console closes, and Quit leaves nothing', async () => {
    electron.living('console')[0].destroy();
    expect(electron.app.emit('window-all-closed')).toBe(true);
    const { url } = stage.endpoint();
    expect((await agent.try('list_windows', {})).isError).toBeFalsy();
    await chooseUntil('Quit Deskhand', () => electron.tray.destroyed);
    await until(() => electron.exitCode === 0);
    expect([electron.tray.destroyed, electron.shortcuts.size, stage.endpoint()]).toEqual([true, 0, undefined]);
    await expect(fetch(url)).rejects.toThrow();
  });
});

/** Playwright may report that the page closed under the click that closed it. */
const closedByThat = (window) => (error) => expect(window.isDestroyed(), error.message).toBe(true);

describe('starting', () => {
  afterEach(() => electron.quit());

  test('hidden, it opens no console and keeps its preferences; a stop key that is taken is reported', async () => {
    electron = await launchShell(stage, { takenShortcuts: [STOP_KEY] }, ['--hidden']);
    await until(() => electron.notifications.length > 0);
    expect(electron.notifications).toEqual([expect.stringMatching(/stop key .* another app has taken it/)]);
    expect(electron.living()).toEqual([]);
    expect(electron.tray.menu.template[0].accelerator).toBeUndefined();
  });

  test("it says so when an AppImage's launcher has turned the sandbox off", async () => {
    electron = await launchShell(stage, {}, ['--no-sandbox', '--hidden']);
    await until(() => electron.notifications.length > 0);
    expect(electron.notifications).toEqual([expect.stringContaining("without Chromium's sandbox")]);
  });

  test('with --cli it is the command line, and no app', async () => {
    electron = await launchShell(stage, {}, ['--cli', 'console']);
    expect([electron.exitCode, electron.userData, electron.boxes]).toEqual([1, '', []]);
    electron = await launchShell(stage, {}, ['--cli', '--version']);
    expect([electron.exitCode, electron.userData]).toEqual([0, '']);
  });

  test('a second instance leaves at once', async () => {
    electron = await launchShell(stage, { holdsLock: false });
    expect([electron.exitCode, electron.tray, stage.endpoint()]).toEqual([0, undefined, undefined]);
  });

  test('beside a running service, it gives way, opens its console or takes over', async () => {
    await stage.startService();
    const { pid, url } = stage.endpoint();
    electron = await launchShell(stage, {}, ['--hidden']);
    expect([electron.exitCode, electron.boxes]).toEqual([0, []]);
    electron = await launchShell(stage, { answer: 'Open its console' });
    expect(electron.opened).toEqual([expect.stringContaining(`${new URL(url).origin}/supervisor/console/#link=`)]);
    expect(stage.endpoint().pid).toBe(pid);
    electron = await launchShell(stage, { answer: 'Take over' });
    expect(stage.endpoint().pid).toBe(process.pid);
  });

  test('settings that cannot be read are shown, and nothing starts', async () => {
    writeFileSync(join(stage.folder, 'config.toml'), 'polcy = "strict"\n');
    electron = await launchShell(stage);
    expect([electron.exitCode, electron.boxes]).toEqual([1, [expect.stringMatching(/polcy.*policy/s)]]);
    expect(stage.endpoint()).toBeUndefined();
  });

  test('hidden, a start that fails shows no box, and logs the cause', async () => {
    writeFileSync(join(stage.folder, 'config.toml'), 'polcy = "strict"\n');
    writeFileSync(join(stage.folder, 'deskhand.log'), '');
    electron = await launchShell(stage, {}, ['--hidden']);
    expect([electron.exitCode, electron.boxes]).toEqual([1, []]);
    expect(readFileSync(join(stage.folder, 'deskhand.log'), 'utf8')).toMatch(/cannot start.*polcy/);
  });
});
