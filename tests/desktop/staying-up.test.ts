import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { SelectionOwner } from '../../native/linux/x11/selection-owner.js';
import { readSelection } from '../../native/linux/x11/selection-reader.js';
import { Connection } from '../../native/linux/x11/xcb/connection.js';
import { type Agent, isAlive, type Rig, startRig, until } from '../support/service.js';

let rig: Rig;
let agent: Agent;
beforeAll(async () => {
  rig = await startRig();
  process.env.XAUTHORITY = rig.env.XAUTHORITY;
  agent = await rig.connect();
});
afterAll(() => rig?.close());

/** Copies as a person's app would. Returns what reads the clipboard as another app would. */
function copy(formats: Record<string, string>, selection = 'CLIPBOARD') {
  const [own, other] = [0, 1].map(() => new Connection(rig.env.DISPLAY, () => undefined));
  onTestFinished(() => [own, other].forEach((x) => x.close()));
  const offer = Object.entries(formats).map(
    ([type, text]) => [type, { type, bits: 8, data: Buffer.from(text) }] as const,
  );
  new SelectionOwner(own, selection, { fetched() {}, lost() {} }).claim(new Map(offer));
  return async () => {
    const value = await readSelection(other, selection, 'UTF8_STRING', AbortSignal.timeout(1000)).catch(
      () => undefined,
    );
    return Buffer.from(value?.data ?? []).toString();
  };
}

it('withholds what a password manager has copied', async () => {
  copy({ UTF8_STRING: 'hunter2!', 'x-kde-passwordManagerHint': 'secret' });
  expect((await agent.try('read_clipboard')).text).toMatch(/^denied: A password manager has marked/);
});

it('refuses a picture larger than any screen by its header', async () => {
  const path = join(rig.folder, 'huge.png');
  const create = { width: 9900, height: 4400, channels: 3, background: 'white' } as const;
  await sharp({ create }).png({ compressionLevel: 1 }).toFile(path);
  expect((await agent.try('scan_image', { path })).text).toContain('over the limit of 42 megapixels');
});

it('does not export a step that a replay would refuse', async () => {
  const [path, to] = [join(rig.folder, 'a.jsonl'), join(rig.folder, 'a.spec.ts')];
  writeFileSync(
    path,
    '{"tool":"click","args":{"name":"A","button":"${which}"}}\n{"tool":"click","args":{"nmae":"B"}}\n',
  );
  expect((await agent.try('record', { action: 'export', path, to })).text).toMatch(
    /line 2: click has no argument "nmae"/,
  );
  expect((await rig.cli(['export', path, to])).stderr).toContain('line 2');
});

it("keeps no terminal's text on disk", async () => {
  const { window } = await agent.launch('xterm', [
    '-fa',
    'Mono',
    '-fs',
    '14',
    '-e',
    'sh',
    '-c',
    'echo token $((6*7))4242; cat',
  ]);
  await agent.call('wait', { window, name: '424242' });
  expect((await agent.try('recall', { name: '424242' })).text).toMatch(/^not_found/);
});

it("puts the person's clipboard back when the service is killed during a paste", async () => {
  // This window takes keys and never fetches the text, so the paste lasts.
  const { window } = await agent.launch('xev', ['-event', 'keyboard']);
  const read = copy({ UTF8_STRING: 'mine' });
  void agent.try('type', { window, text: 'theirs', method: 'paste' }).catch(() => undefined);
  await until(async () => (await read()) === 'theirs', 'the paste');
  const { pid } = rig.process;
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').trim().split(' ').map(Number);
  await rig.stop('SIGKILL');
  await until(() => !children.some(isAlive), 'the end of the brokers');
  await expect.poll(read, { timeout: 30_000 }).toBe('mine');
});
