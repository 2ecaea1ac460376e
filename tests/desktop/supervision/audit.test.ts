import { statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { ROUTES } from '../../../main/supervision/supervisor/protocol.js';
import { type Rig, startRig, until } from '../../support/service.js';
import { fillLog } from './long-log.js';
import { auditRows, signIn } from './person.js';

const TITLE = '=cmd()|<img src=x onerror=alert(1)>"';

let rig: Rig;
beforeAll(async () => {
  rig = await startRig();
  rig.spawn('xterm', ['-T', TITLE, '-e', 'sh', '-c', `stty raw; exec cat > ${join(rig.folder, 'typed')}`]);
});
afterAll(() => rig?.close());

async function startTyping(name: string) {
  const agent = await rig.connect({ name });
  await agent.call('wait', { for: 'window', window: 'xterm' });
  const typed = () => statSync(join(rig.folder, 'typed'), { throwIfNoEntry: false })?.size ?? 0;
  const before = typed();
  const reply = agent.try('type', { window: 'xterm', text: 'x'.repeat(400), interval_ms: 100 });
  await until(() => typed() > before, 'the first key');
  return { agent, reply, count: () => typed() - before };
}

it('stops a running action at a pause, and releases what was held', async () => {
  const { agent, reply, count } = await startTyping('typist');
  await rig.cli(['pause']);
  expect((await reply).text).toMatch(/^paused/);
  expect(count()).toBeLessThan(400);
  await rig.cli(['resume']);
  await agent.call('press', { keys: 'shift', hold: 'down' });
  await rig.cli(['pause']);
  await until(async () => !(await agent.call('desktop_info')).includes('held:'), 'the key to be released');
  await rig.cli(['resume']);
});

it('has the row of an action that kill -9 cut short, with a hostile title as text', async () => {
  const { reply } = await startTyping('=2+2');
  reply.catch(() => undefined);
  await rig.stop('SIGKILL');
  const cut = { client: '=2+2', tool: 'type', outcome: 'interrupted', target: `${JSON.stringify(TITLE)} (xterm)` };
  expect(await auditRows(rig, '--last', '1')).toMatchObject([cut]);
  expect((await rig.cli(['audit', '--csv', '--last', '1'])).stdout).not.toMatch(/[,\n]"*=/);
  await rig.start();
  expect((await (await signIn(rig)).api.audit({ limit: 1 })).rows).toMatchObject([cut]);
});

it('holds a pause that is given while no service runs', async () => {
  await rig.stop();
  expect((await rig.cli(['console'])).stderr).toMatch(/not running/);
  await rig.cli(['pause']);
  await rig.start();
  expect((await rig.cli(['call', 'press', '{"window":"xterm","keys":"a"}'])).stdout).toMatch(/^paused/);
  await rig.cli(['resume']);
});

it('answers a pause and a page during an export and a search of a million rows', async () => {
  fillLog(rig.dataDir);
  const { api, post, origin } = await signIn(rig);
  const exportUrl = async (request: object) => origin + (await (await post(ROUTES.export, request)).json()).url;
  const url = await exportUrl({ format: 'csv' });
  const stop = new AbortController();
  const order: string[] = [];
  let bytes = 0;
  const exported = (await fetch(url))
    .body!.pipeTo(new WritableStream({ write: (piece) => void (bytes += piece.length) }), { signal: stop.signal })
    .then(
      () => order.push('export'),
      () => order.push('export stopped'),
    );
  await until(() => bytes > 1000, 'the export to begin');
  const [found, page] = await Promise.all([
    api.audit({ filter: { search: '"mark":500}' } }).finally(() => order.push('search')),
    api.audit({ before: 500_001, limit: 50 }).finally(() => order.push('page')),
    api.pause().finally(() => order.push('pause')),
  ]);
  expect([found.rows.map(({ id }) => id), page.rows[0]!.id]).toEqual([[500], 500_000]);
  stop.abort();
  await exported;
  expect(order.slice(2)).toEqual(['search', 'export stopped']);
  expect((await fetch(url)).status).toBe(404);

  const filtered = await (await fetch(await exportUrl({ format: 'jsonl', filter: { search: '0000}' } }))).text();
  const ids = filtered
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line).id);
  expect(ids).toEqual(Array.from({ length: 99 }, (_, index) => (index + 1) * 10_000));
});
