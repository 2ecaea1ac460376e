// The real console, in a real browser on the agent's own desktop, under the loosest mode.
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { CONSOLE_TITLE, ROUTES } from '../../../main/supervision/supervisor/protocol.js';
import { chromiumArguments } from '../../support/page.js';
import { type Agent, isAlive, type Rig, startRig, until } from '../../support/service.js';
import { consoleLink, type Person, signIn, xdotool } from './person.js';

const OTHER_TAB = 'data:text/html,<title>News</title><button>Like</button>';
const INSIDE = { x: 500, y: 400 };
const CONSOLE_WORDS = /Allow once|Always allow|Resume|Audit/;

let rig: Rig;
let agent: Agent;
let person: Person;
let browser: { pid: number; window: string; mark: number };

const frontTitle = () => xdotool(rig, 'getactivewindow', 'getwindowname');
const showsConsole = async () => (await frontTitle()).includes(CONSOLE_TITLE);

function openBrowser(...more: string[]) {
  const flags = chromiumArguments(mkdtempSync(join(rig.folder, 'chromium-')), '').filter(
    (flag) => !flag.startsWith('--app'),
  );
  return rig.spawn('chromium', [...flags, '--window-position=0,0', ...more]).pid!;
}

async function turnTo(tab: 'News' | typeof CONSOLE_TITLE) {
  await xdotool(rig, 'key', tab === 'News' ? 'ctrl+1' : 'ctrl+2');
  await until(async () => (await frontTitle()).includes(tab), tab);
}

/** Every way to read or work that window. Each must be refused, and say nothing of what it holds. */
async function expectClosed(code = /^denied/) {
  const { window, mark, pid } = browser;
  const attempts: [string, Record<string, unknown>][] = [
    ...['Allow once', 'Resume', 'Add rule'].map((name): [string, Record<string, unknown>] => [
      'click',
      { window, name },
    ]),
    ['click', { mark }],
    ['click', INSIDE],
    ['click', { window: 'desktop', ...INSIDE }],
    ['click', { window, name: 'Allow once', method: 'accessibility' }],
    ['act', { mark, action: 'invoke' }],
    ['pointer', { ...INSIDE, action: 'down' }],
    ['drag', { ...INSIDE, to_x: 510, to_y: 410 }],
    ['scroll', INSIDE],
    ['press', { window, keys: 'tab enter' }],
    ['press', { keys: 'f12' }],
    ['press', { window: 'desktop', keys: 'enter' }],
    ['type', { window, text: '\t\n' }],
    ['fill_form', { window, fields: [{ name: 'App', value: '*' }] }],
    ['menu', { window, path: 'Allow once' }],
    ['batch', { steps: [{ tool: 'click', args: INSIDE }] }],
    ['set_window', { window, action: 'minimize' }],
    ['close_window', { window }],
    ['kill_process', { pid }],
    ['observe', { window }],
    ['find', { window, role: 'button' }],
    ['read', { window }],
    ['screenshot', { window }],
    ['wait', { window, name: 'Allow once', timeout_ms: 100 }],
  ];
  for (const [tool, args] of attempts) {
    const { text } = await agent.try(tool, args);
    expect.soft(text, `${tool} ${JSON.stringify(args)}`).toMatch(code);
  }
  // Well inside the window, since the border that Chromium draws in place of a shadow lies outside its frame.
  const region = { x: 50, y: 150, width: 800, height: 300 };
  const views = [
    await agent.try('observe', { window: 'desktop' }),
    await agent.try('list_windows'),
    await agent.try('read', region),
  ];
  for (const { text } of views) expect(text).not.toMatch(CONSOLE_WORDS);
  const { channels } = await sharp((await agent.try('screenshot', region)).images[0]).stats();
  expect(channels.map(({ min, max }) => max - min).slice(0, 3)).toEqual([0, 0, 0]);
}

beforeAll(async () => {
  rig = await startRig();
  agent = await rig.connect();
  person = await signIn(rig);
  await person.api.savePolicy({ ...(await person.api.policy()), rules: [{ action: 'ask', command: 'touch' }] });
  const pid = openBrowser(OTHER_TAB, await consoleLink(rig));
  await until(async () => (await frontTitle()).includes('News'), 'the browser', 60_000);
  await agent.call('wait', { window: 'News', name: CONSOLE_TITLE, timeout_ms: 30_000 });
  const window = (await agent.try('list_windows')).data.windows[0].id;
  browser = { pid, window, mark: await agent.mark({ window, name: 'Reload' }) };
});
afterAll(() => rig?.close());

it('cannot answer a prompt', async () => {
  await turnTo(CONSOLE_TITLE);
  const other = await rig.connect({ name: 'accomplice' });
  // Until the page has opened its events, nobody is there to ask.
  let asking: ReturnType<Agent['try']>;
  const { id } = await until(async () => {
    asking = other.try('launch_app', { command: 'touch', args: [join(rig.folder, 'approved')] });
    return Promise.race([asking.then(() => undefined), person.armed()]);
  });
  await expectClosed();
  expect((await person.api.prompt())?.id).toBe(id);
  await person.answer('deny');
  expect((await asking!).text).toMatch(/^denied: A person/);
});

it('cannot edit a rule', async () => {
  const { revision, mode } = await person.api.policy();
  await expectClosed();
  expect(await person.api.policy()).toMatchObject({ revision, mode });
});

it('cannot resume', async () => {
  await rig.cli(['pause']);
  onTestFinished(async () => void (await rig.cli(['resume'])));
  await expectClosed(/^(denied|paused)/);
  expect((await person.api.state()).activity).toBe('paused');
});

it('can work in another tab, and cannot get from there to the console', async () => {
  await turnTo('News');
  const { window } = browser;
  await until(
    async () => !(await agent.try('click', { window, name: 'Like' })).isError,
    'the tab to be open to agents',
  );
  const [tab] = (await agent.try('find', { window, role: 'tab', name: CONSOLE_TITLE })).data.elements;
  const refused: [string, Record<string, unknown>][] = [
    ['click', { mark: tab.mark }],
    ['click', { x: tab.bounds.x + 40, y: tab.bounds.y + 10 }],
    ['act', { mark: tab.mark, action: 'select' }],
    ['type', { window, role: 'edit', text: await consoleLink(rig), submit: true }],
    ['launch_app', { command: 'chromium', args: [person.origin] }],
    ['launch_app', { command: 'cat', args: [join(rig.dataDir, 'supervisor.key')] }],
  ];
  for (const [tool, args] of refused) expect.soft((await agent.try(tool, args)).text, tool).toMatch(/^denied/);
  expect(await showsConsole()).toBe(false);

  const { text } = await agent.try('press', { window, keys: 'ctrl+2 tab tab enter f12' });
  expect(text).toMatch(/^denied/);
  expect(text).not.toMatch(CONSOLE_WORDS);
  await until(showsConsole, 'the shortcut to have gone through');
  expect((await person.api.audit({ filter: { client: 'console' } })).rows.map(({ tool }) => tool)).toEqual([
    'save_policy',
  ]);
});

it('cannot press the console through a window that lies under it', async () => {
  const xterm = rig.spawn('xterm', ['-T', 'Under', '-geometry', '200x50+300+200']);
  await agent.call('wait', { for: 'window', window: 'Under' });
  await xdotool(rig, 'search', '--name', CONSOLE_TITLE, 'windowactivate', '--sync');
  await agent.call('pointer', { x: 1200, y: 400, action: 'down', button: 'back' });
  await xdotool(rig, 'search', '--name', CONSOLE_TITLE, 'windowraise');
  await agent.try('pointer', { window: 'Under', ...INSIDE, action: 'down' });
  const pressed = (await agent.call('desktop_info', INSIDE)).match(/^(held|at).*/gm)!.join();
  expect(pressed).not.toMatch(/closed to you.*left button/);
  await agent.call('finish');
  xterm.kill();
});

it("opens nothing with the agents' token", async () => {
  for (const route of Object.values(ROUTES)) {
    const headers = { Authorization: `Bearer ${rig.endpoint.token}` };
    const response = await fetch(person.origin + route, { method: 'POST', headers, body: '{"method":"resume"}' });
    expect(response.status, route).toBe(401);
  }
});

it('knows the console in a renamed window, with no accessibility tree', async () => {
  process.kill(browser.pid, 'SIGKILL');
  await until(() => !isAlive(browser.pid));
  await rig.restart(['--policy', 'allow', '--accessibility', 'false']);
  agent = await rig.connect();
  openBrowser('--window-name=Harmless', await consoleLink(rig));
  await until(async () => (await frontTitle()) === 'Harmless', 'the browser', 60_000);
  await until(
    async () => /^denied/.test((await agent.try('screenshot', { window: 'Harmless' })).text),
    'the page to load',
  );
  expect((await agent.try('click', INSIDE)).text).toMatch(/^denied/);
});
