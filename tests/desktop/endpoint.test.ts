import { type IncomingHttpHeaders, request } from 'node:http';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { LIMITS } from '../../main/core/limits.js';
import { type Rig, startRig, until } from '../support/service.js';

let rig: Rig;
beforeAll(async () => void (rig = await startRig()));
afterAll(() => rig.close());

const LIST = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' });
const port = () => new URL(rig.endpoint.url).port;

/** Always to the rig's own address: only the headers vary. */
function send(headers: Record<string, string> = {}, body = LIST, method = 'POST') {
  const usual = {
    authorization: `Bearer ${rig.endpoint.token}`,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  };
  return new Promise<{ status?: number; headers: IncomingHttpHeaders; text: string }>((resolve, reject) => {
    request(rig.endpoint.url, { method, agent: false, headers: { ...usual, ...headers } }, (response) => {
      let text = '';
      response.on('data', (chunk) => (text += chunk));
      response.on('end', () => resolve({ status: response.statusCode, headers: response.headers, text }));
    })
      .on('error', reject)
      .end(method === 'POST' ? body : undefined);
  });
}
const statusWith = async (headers: Record<string, string>) => (await send(headers)).status;

describe('a web page that reaches the port gets nothing', () => {
  test('without the token, even on loopback', async () => {
    expect(await statusWith({})).toBe(200);
    for (const authorization of ['', 'Bearer', 'Bearer wrong', rig.endpoint.token])
      expect(await statusWith({ authorization })).toBe(401);
    expect(statSync(join(rig.dataDir, 'endpoint.json')).mode & 0o077).toBe(0);
  });

  test('under a name that it has rebound, or from another origin', async () => {
    for (const host of ['page.test', `page.test:${port()}`, 'localhost.page.test', 'page.test@localhost'])
      expect(await statusWith({ host })).toBe(403);
    for (const origin of ['http://page.test', 'null', 'http://127.0.0.1:1'])
      expect(await statusWith({ origin })).toBe(403);
    expect(await statusWith({ host: `localhost:${port()}`, origin: `http://localhost:${port()}` })).toBe(200);
  });

  test('by CORS', async () => {
    const preflight = await send(
      { origin: 'http://page.test', 'access-control-request-method': 'POST' },
      '',
      'OPTIONS',
    );
    for (const { headers } of [preflight, await send()])
      expect(Object.keys(headers).join()).not.toContain('access-control');
  });
});

test('a request that is too large, is not JSON or has an ended session is refused with the cause', async () => {
  const large = ' '.repeat(LIMITS.requestBytes) + LIST;
  const kept = { connection: 'keep-alive' };
  expect(await send(kept, large)).toMatchObject({ status: 413, text: expect.stringContaining('limit') });
  expect(await send({ ...kept, 'transfer-encoding': 'chunked' }, large)).toMatchObject({ status: 413 });
  expect(await send({}, '{')).toMatchObject({ status: 400, text: expect.stringContaining('-32700') });
  for (const body of ['null', '7', '{"params":7}']) expect((await send({}, body)).status).toBe(400);
  expect(await statusWith({ 'mcp-session-id': 'ended' })).toBe(404);
  expect(await statusWith({})).toBe(200);
});

test('an abandoned session makes room for a new client, and a listening one does not', async () => {
  const params = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'one of many', version: '1' } };
  const join = () => send({}, JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params }));
  const sessions = await Promise.all(Array.from({ length: LIMITS.clients }, join));
  expect((await join()).status).toBe(200);

  const listening = new AbortController();
  const listen = ({ headers }: Awaited<ReturnType<typeof join>>) =>
    fetch(rig.endpoint.url, {
      signal: listening.signal,
      headers: {
        authorization: `Bearer ${rig.endpoint.token}`,
        accept: 'text/event-stream',
        'mcp-session-id': String(headers['mcp-session-id']),
      },
    });
  const streams = await Promise.all(sessions.map(listen));
  for (let answer = await join(); answer.status === 200 && streams.length <= 2 * LIMITS.clients; answer = await join())
    streams.push(await listen(answer));
  expect(await join()).toMatchObject({ status: 503, text: expect.stringContaining('busy') });
  listening.abort();
  await until(async () => (await join()).status === 200, 'a free place');
});

test('the token survives a restart, and a new one ends the old at once', async () => {
  const old = rig.endpoint.token;
  await rig.restart();
  expect(rig.endpoint.token).toBe(old);
  const { stdout } = await rig.cli(['rotate-token']);
  expect(await statusWith({})).toBe(401);
  rig.endpoint = JSON.parse(readFileSync(join(rig.dataDir, 'endpoint.json'), 'utf8'));
  expect(await statusWith({})).toBe(200);
  expect(stdout).not.toContain(rig.endpoint.token);
});

test('a named host is let in, with the token and no other name', async () => {
  // To Deskhand this address is like a network's, and no other machine can reach it.
  await rig.restart(['--host', '127.0.0.2', '--allow-remote', '--allowed-hosts', 'Desk.test:47800']);
  expect((await rig.cli(['call', 'list_windows'])).code).toBe(0);
  const host = `desk.test:${port()}`;
  expect(await statusWith({ host })).toBe(200);
  expect(await statusWith({ host, authorization: '' })).toBe(401);
  expect(await statusWith({ host: 'other.test' })).toBe(403);
});

test.each([[[]], [['--allow-remote']], [['--allowed-hosts', 'desk.test']]])(
  'binding beyond loopback is refused with only %j',
  async (flags) => {
    const { code, stderr } = await rig.cli(['serve', '--port', '0', '--host', '0.0.0.0', ...flags], {
      DESKHAND_DATA_DIR: join(rig.folder, 'remote'),
    });
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/^deskhand: 0.0.0.0 is beyond loopback.*--allow-remote.*\n$/),
    ]);
  },
);
