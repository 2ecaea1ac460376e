// A web page in a real browser window. The test can run code in it, and so grade by the page's own state.
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { until, type Agent, type Rig } from './service.js';

const LINK = `<script>(async () => { for (let answer; ; ) {
  const { code } = await (await fetch('/next', { method: 'POST', body: JSON.stringify(answer ?? {}) })).json();
  try { answer = { value: await (0, eval)(code) }; } catch (error) { answer = { error: String(error) }; }
} })()</script>`;

export function chromiumArguments(profile: string, url: string, size = '1000,800') {
  const offline = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'];
  const quiet = ['--no-first-run', '--disable-gpu', '--disable-extensions', '--password-store=basic', '--test-type'];
  const resolver = '--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1';
  const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  return [
    ...offline,
    ...quiet,
    resolver,
    ...sandbox,
    `--user-data-dir=${profile}`,
    `--window-size=${size}`,
    `--app=${url}`,
  ];
}

/** Everything but loopback goes to a proxy that is not there, and no name is looked up. */
const FIREFOX_PREFERENCES = {
  'network.proxy.type': 1,
  'network.proxy.http': '127.0.0.1',
  'network.proxy.http_port': 9,
  'network.proxy.ssl': '127.0.0.1',
  'network.proxy.ssl_port': 9,
  'network.proxy.failover_direct': false,
  'network.proxy.allow_bypass': false,
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'app.normandy.enabled': false,
  'browser.aboutwelcome.enabled': false,
  'browser.newtabpage.enabled': false,
  'browser.newtab.preload': false,
  'browser.preonboarding.enabled': false,
  'browser.region.update.enabled': false,
  'browser.safebrowsing.malware.enabled': false,
  'browser.safebrowsing.phishing.enabled': false,
  'browser.search.suggest.enabled': false,
  'browser.shell.checkDefaultBrowser': false,
  'browser.startup.homepage_override.mstone': 'ignore',
  'browser.translations.enable': false,
  'browser.ml.enable': false,
  'datareporting.healthreport.uploadEnabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'datareporting.usage.uploadEnabled': false,
  'dom.ipc.processPrelaunch.enabled': false,
  'dom.push.connection.enabled': false,
  'extensions.update.enabled': false,
  'signon.rememberSignons': false,
  'termsofuse.bypassNotification': true,
  'toolkit.telemetry.enabled': false,
};

/** Also writes the profile's preferences. */
export function firefoxArguments(profile: string, url: string) {
  const lines = Object.entries(FIREFOX_PREFERENCES).map((pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});\n`);
  writeFileSync(join(profile, 'user.js'), lines.join(''));
  return ['--no-remote', '--profile', profile, '--width', '1000', '--height', '800', url];
}

const BROWSERS = {
  chromium: { command: 'chromium', argumentsFor: chromiumArguments },
  firefox: { command: 'firefox-esr', argumentsFor: firefoxArguments },
};
export type Browser = keyof typeof BROWSERS;

export type Page = Awaited<ReturnType<typeof openPage>>;

/** Launches a browser through the agent, or without one as a person would (`window` is then the title). */
export async function openPage(
  rig: Pick<Rig, 'folder' | 'spawn'>,
  agent: Agent | undefined,
  body: string,
  title = 'Test page',
  browser: Browser = 'chromium',
) {
  let waiting: ServerResponse | undefined;
  let onAnswer: ((answer: { value?: unknown; error?: string }) => void) | undefined;
  let html = body;
  const server = createServer(async (request, response) => {
    if (request.url !== '/next') {
      response.setHeader('Content-Type', 'text/html; charset=utf-8');
      return response.end(`<!doctype html><html lang="en" translate="no"><title>${title}</title>${html}${LINK}`);
    }
    const text = Buffer.concat(await request.toArray()).toString();
    waiting = response;
    onAnswer?.(JSON.parse(text));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const { command, argumentsFor } = BROWSERS[browser];
  const args = argumentsFor(mkdtempSync(join(rig.folder, `${browser}-`)), url);
  const { window, pid } = agent
    ? await agent.launch(command, args)
    : { window: title, pid: rig.spawn(command, args).pid! };
  await until(() => waiting, 'the page to load', 60_000);

  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  async function run(code: string): Promise<any> {
    const response = await until(() => waiting, 'the page to listen');
    waiting = undefined;
    const answer = new Promise<{ value?: unknown; error?: string }>((resolve) => (onAnswer = resolve));
    response.end(JSON.stringify({ code }));
    const { value, error } = await answer;
    if (error) throw new Error(error);
    return value;
  }
  const painted = () => run('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
  await painted();

  return {
    window,
    pid,
    url,
    /** Evaluates an expression in the page. */
    run,
    /** Replaces the page with another. */
    async load(next: string) {
      html = next;
      // The argument stops Firefox from restoring the old page's frames and fields.
      await run('location.reload(true), new Promise(() => {})');
      await painted();
    },
    close() {
      try {
        process.kill(pid, 'SIGKILL');
      } catch {
        // The test has closed it already.
      }
      server.closeAllConnections();
      server.close();
    },
  };
}
