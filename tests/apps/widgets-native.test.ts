// Each toolkit's own widgets, set in one call and graded by what the app holds.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startRig } from '../support/service.js';

let rig, agent;
beforeAll(async () => {
  rig = await startRig();
  agent = await rig.connect();
});
afterAll(() => rig.close());

const filler = (window: string) => async (values: Record<string, string>) => {
  const fields = Object.entries(values).map(([name, value]) => ({ name, value }));
  return (await agent.try('fill_form', { window, fields })).text;
};

async function open(script: string, ...args: string[]) {
  const file = join(rig.folder, `${script}${args.join()}.json`);
  const path = fileURLToPath(new URL(`../fixtures/widgets/${script}`, import.meta.url));
  const { window, pid } = await agent.launch('/usr/bin/python3', [path, ...args, file]);
  onTestFinished(() => void process.kill(pid));
  const state = () => existsSync(file) && JSON.parse(readFileSync(file, 'utf8'));
  return {
    fill: filler(window),
    holds: (values: object) => expect.poll(state, { timeout: 5000 }).toMatchObject(values),
  };
}

const CONFIRMED = /^filled \d+ fields?: confirmed/;
const COMMON = { Volume: '73', Weight: '12.5', Home: 'Tromsø', Insured: 'true' };
const HELD = { Volume: 73, Weight: 12.5, Home: 'Tromsø', Port: 'Hamburg' };

test('GTK 3', async () => {
  const { fill, holds } = await open('gtk.py', '3');
  const Manifest = join(rig.folder, 'cargo list.txt');
  writeFileSync(Manifest, 'tea');
  expect(await fill({ ...COMMON, Port: 'Hamburg', Lights: 'true', Manifest })).toMatch(CONFIRMED);
  expect(await fill({ Port: 'Hai' })).toMatch(/^not_found[^]*"Haifa"/);
  await holds({ ...HELD, Insured: true, Lights: true, Manifest });
});

test('GTK 4', async () => {
  const { fill, holds } = await open('gtk.py', '4');
  expect(await fill({ ...COMMON, Lights: 'true' })).toMatch(CONFIRMED);
  await holds({ ...HELD, Port: 'Bergen', Insured: true, Lights: true });
});

test('Qt', async () => {
  const { fill, holds } = await open('qt.py');
  const dates = { Arrival: '2031-11-23', Leaving: '2032-03-04', Hour: '17:45' };
  expect(await fill({ ...COMMON, Port: 'Hamburg', ...dates, Phone: '5551234567' })).toMatch(CONFIRMED);
  expect(await fill({ Port: 'Rome' })).toMatch(/^not_found[^]*"Haifa"/);
  await holds({ ...HELD, ...dates, Insured: 2, Phone: '(555) 123-4567' });
});
