import { readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { describe, expect, it, onTestFinished } from 'vitest';
import { CONSOLE_TITLE, ROUTES } from '../../../main/supervision/supervisor/protocol.js';
import { BROWSER_PID, startRig, until } from './rig.js';
import { aWindow, click, closing } from './scene.js';

const browser = aWindow('chromium', 'News', { pid: BROWSER_PID });

async function startServer() {
  const rig = startRig();
  const server = createServer(async (incoming, response) => {
    if (!(await rig.supervision.handle(incoming, response))) response.writeHead(418).end();
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  await rig.supervision.listening(origin);
  const post = (route: string, body: unknown, secret = '', headers = {}) =>
    fetch(origin + route, {
      method: 'POST',
      body: JSON.stringify(body),
      headers: { Authorization: `Bearer ${secret}`, ...headers },
    });
  const link = () => rig.supervision.consoleLink().split('#link=')[1];
  async function signIn() {
    const { credential } = await (await post(ROUTES.session, { link: link() })).json();
    const ask = async (method: string, argument?: unknown) =>
      (await post(ROUTES.call, { method, argument }, credential)).json();
    return { credential, ask };
  }
  return { ...rig, origin, post, link, signIn, key: readFileSync(rig.folder.supervisorKey, 'utf8') };
}

describe('the console over HTTP', () => {
  it('opens by a link that works once, and by nothing else', async () => {
    const { post, link } = await startServer();
    const once = link();
    const first = await post(ROUTES.session, { link: once });
    expect([first.status, first.headers.get('set-cookie')]).toEqual([200, null]);
    expect((await post(ROUTES.session, { link: once })).status).toBe(401);
    for (const route of Object.values(ROUTES)) {
      for (const secret of ['', 'a-token', link()])
        expect((await post(route, { method: 'state' }, secret)).status).toBe(401);
    }
  });

  it("gives the data folder's key links and a pause, but not the policy, and nothing in a browser", async () => {
    const { post, key, origin, supervision } = await startServer();
    expect((await post(ROUTES.link, {}, key)).status).toBe(200);
    await post(ROUTES.call, { method: 'pause' }, key);
    expect(supervision.paused()).toBe(true);
    expect((await post(ROUTES.call, { method: 'setMode', argument: { mode: 'allow' } }, key)).status).toBe(403);
    expect((await post(ROUTES.call, { method: 'resume' }, key, { Origin: origin })).status).toBe(401);
    expect(supervision.paused()).toBe(true);
  });

  it('refuses other origins, framing and paths out of its folder', async () => {
    const { post, signIn, origin } = await startServer();
    const { credential } = await signIn();
    for (const headers of [{ Origin: 'http://127.0.0.1:1' }, { Origin: 'null' }, { 'Sec-Fetch-Site': 'same-site' }]) {
      expect((await post(ROUTES.call, { method: 'state' }, credential, headers)).status).toBe(403);
    }
    const { headers } = await post(ROUTES.call, { method: 'state' }, credential, { Origin: origin });
    expect(headers.get('content-security-policy')).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
    expect(headers.get('access-control-allow-origin')).toBeNull();
    const status = (path: string) =>
      new Promise((resolve) => request(origin, { path }, (response) => resolve(response.resume().statusCode)).end());
    const paths = [
      '/supervisor/../cli.js',
      '/supervisor/%2e%2e/cli.js',
      '/supervisor/..\\cli.js',
      '/supervisor/api/download/x',
      '/mcp',
    ];
    expect(await Promise.all(paths.map(status))).toEqual([404, 404, 404, 404, 418]);
  });

  it('names what is wrong with a request', async () => {
    const { ask } = await (await startServer()).signIn();
    expect(await ask('constructor')).toEqual({ error: 'There is no such method.' });
    expect((await ask('setMode', { mode: 'yolo' })).error).toMatch(/^mode: /);
    expect((await ask('saveSetting', { name: 'policy', value: 3 })).error).toMatch(/"strict"/);
  });

  it('counts as a supervisor while its events flow', async () => {
    const { post, signIn, call, supervision } = await startServer();
    const { credential, ask } = await signIn();
    const events = await post(ROUTES.events, {}, credential);
    const asking = call('close_window', closing(aWindow('editor')));
    await ask('answer', { id: (await until(async () => (await ask('prompt')).result)).id, choice: 'deny' });
    expect(await asking).toMatch(/^denied: A person/);
    await events.body!.cancel();
    await until(() => !supervision.supervised());
  });

  it("believes no loosening that an agent's input may have caused", async () => {
    const { signIn, post, link, call, supervision, rows } = await startServer();
    const { ask } = await signIn();
    const policy = (await ask('policy')).result;
    const work = async () => {
      const replies = [
        await ask('setMode', { mode: 'allow' }),
        await ask('savePolicy', { ...policy, rules: [{ action: 'allow', command: '*' }] }),
        await ask('saveSetting', { name: 'elicitation', value: true }),
        await ask('settlePolicy', { id: '', accept: true }),
        await ask('answer', { id: '', choice: 'once' }),
        await ask('rotateToken'),
      ];
      for (const reply of replies) expect(reply.error).toMatch(/An agent's input/);
      expect((await post(ROUTES.session, { link: link() })).status).toBe(401);
      await ask('pause');
      expect((await ask('resume')).error).toMatch(/An agent's input/);
      await ask('setMode', { mode: 'strict' });
    };
    expect(await call('click', click(browser), { work })).toBe('ok');
    expect([supervision.mode(), supervision.paused()]).toEqual(['strict', true]);
    expect(rows().filter(({ decidedBy }) => decidedBy === 'agent input in flight')).toHaveLength(7);
    await until(async () => !(await ask('resume')).error);
  });

  it('believes none while an agent holds a key, or the system saw it press', async () => {
    const { signIn, machine } = await startServer();
    const { ask } = await signIn();
    Object.assign(machine, { windows: [browser], held: [{ type: 'key', key: 'space' }] });
    expect((await ask('setMode', { mode: 'allow' })).error).toMatch(/An agent's input/);
    Object.assign(machine, { held: [], injected: true });
    expect((await ask('answer', { id: '', choice: 'once' })).error).toMatch(/An agent's input/);
  });

  it('takes a change while an agent works in another app', async () => {
    const { signIn, call, supervision } = await startServer();
    const { ask } = await signIn();
    await call('click', click(aWindow('editor')), { work: () => ask('setMode', { mode: 'allow' }) });
    expect(supervision.mode()).toBe('allow');
  });

  it('closes the whole browser while the page shows under a title that is not its own', async () => {
    const { post, signIn, begin, machine } = await startServer();
    const { credential, ask } = await signIn();
    const events = await post(ROUTES.events, {}, credential);
    const gate = await begin('observe', { effect: 'read' });
    const titled = (title: string) => (machine.windows = [browser, aWindow('chromium', title, { pid: BROWSER_PID })]);
    await ask('presence', { visible: true, tag: 'k3f9' });
    titled(`${CONSOLE_TITLE} · k3f9`);
    expect(gate.hides(browser)).toBeUndefined();
    titled(`${CONSOLE_TITLE} · decoy`);
    expect(gate.hides(browser)).toBeDefined();
    await ask('presence', { visible: false, tag: 'k3f9' });
    expect(gate.hides(browser)).toBeUndefined();
    await events.body!.cancel();
  });
});
