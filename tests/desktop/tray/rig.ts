import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { ROUTES } from '../../../main/supervision/supervisor/protocol.js';
import { launchChromium, pageFaults } from '../../support/browser.js';
import { startRig, until } from '../../support/service.js';

export const HOSTILE_TITLE = '=cmd()|<img src=x onerror=window.pwned=1><marquee>&amp;</marquee>';

/** A service with the default policy, and a browser. Once it is stopped, the shell or a packaged app may take its place. */
export async function startStage() {
  const [rig, browser] = await Promise.all([startRig({ flags: [] }), launchChromium()]);
  const stored = (name) => readFileSync(join(rig.dataDir, name), 'utf8');
  const endpoint = () =>
    existsSync(join(rig.dataDir, 'endpoint.json')) ? JSON.parse(stored('endpoint.json')) : undefined;
  const xdotool = async (...args) => (await promisify(execFile)('xdotool', args, { env: rig.env })).stdout.trim();
  const shown = (app) => xdotool('search', '--sync', '--onlyvisible', '--pid', `${app.pid}`);
  const link = async () => (await rig.cli(['console'])).stdout.trim();
  let credential;

  async function post(route, body) {
    const headers = { authorization: `Bearer ${credential}`, 'content-type': 'application/json' };
    const response = await fetch(new URL(route, endpoint().url), {
      method: 'POST',
      headers,
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  return {
    browser,
    folder: rig.dataDir,
    env: rig.env,
    stored,
    endpoint,
    stopService: rig.stop,
    /** On the port that it had, as a service with a fixed port does. */
    startService: (flags = []) => rig.start(['--port', new URL(rig.endpoint.url).port, ...flags]),
    link,
    cli: rig.cli,
    spawn: rig.spawn,
    shown,

    /** An app opens under the pointer, whose tooltip would then cover some of its marks. */
    async openApp(name) {
      await xdotool('mousemove', '0', '0');
      await shown(rig.spawn(name));
    },

    connect(name) {
      rig.endpoint = endpoint();
      return rig.connect({ name });
    },

    /** Asks the supervisor API, as another console would. */
    async supervise(method, argument) {
      credential ??= (await post(ROUTES.session, { link: (await link()).split('#link=')[1] })).credential;
      return (await post(ROUTES.call, { method, argument })).result;
    },

    /** An app with one window of this title, which ends when that is closed. */
    async openWindow(title, args = []) {
      const app = rig.spawn('xterm', ['-T', title, ...args, ...(args.includes('-e') ? [] : ['-e', 'sleep', '600'])]);
      const handle = Number(await shown(app));
      const running = () => app.exitCode === null && app.signalCode === null;
      return {
        title,
        handle,
        running,
        /** Checks that it is still there, and then takes it away. */
        async expectOpen() {
          expect(await xdotool('getwindowname', `${handle}`)).toBe(title);
          expect(running()).toBe(true);
          app.kill();
          await once(app, 'exit');
        },
      };
    },

    async close() {
      await browser.close();
      await rig.close();
    },
  };
}

/** A service with its console open in a browser, and an agent. */
export async function startConsole() {
  const stage = await startStage();
  const page = await stage.browser.newPage();
  const faults = pageFaults(page);
  const spentLink = await stage.link();
  await page.goto(spentLink);
  const firstPage = await until(() => page.getByRole('heading', { level: 1 }).textContent());
  return { ...stage, page, faults, spentLink, firstPage, agent: await stage.connect('test-agent') };
}
