// Each toolkit's own widgets, set in one call and graded by what the app holds.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startRig } from '../support/service.js';
import { runJob } from '../tasks/job.js';
import { openOffice, paragraph } from './editors/office.js';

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
  expect(await fill({ ...COMMON, Port: 'Hamburg', Lights: 'true' })).toMatch(CONFIRMED);
  expect(await fill({ Port: 'Hai' })).toMatch(/^not_found[^]*"Haifa"/);
  await holds({ ...HELD, Insured: true, Lights: true });
});

test('Qt', async () => {
  const { fill, holds } = await open('qt.py');
  const dates = { Arrival: '2031-11-23', Leaving: '2032-03-04', Hour: '17:45' };
  expect(await fill({ ...COMMON, Port: 'Hamburg', ...dates, Phone: '5551234567' })).toMatch(CONFIRMED);
  expect(await fill({ Port: 'Rome' })).toMatch(/^not_found[^]*"Haifa"/);
  await holds({ ...HELD, ...dates, Insured: 2, Phone: '(555) 123-4567' });
});

test('LibreOffice', () =>
  runJob(rig, {
    name: 'widgets',
    async run(bench) {
      const { agent } = bench;
      const { file, lines } = await openOffice(bench, 'text', ['Stores', 'Tea'].map(paragraph).join(''));
      const fill = async (values: Record<string, string>) => {
        const fields = Object.entries(values).map(([name, value]) => ({ name, value }));
        return (await agent.try('fill_form', { fields })).text;
      };
      expect(await agent.call('observe', { mode: 'full' })).toContain('combobox "Font Size" = "12 pt"');
      expect(await fill({ 'Paragraph Style': 'Heading 2' })).toMatch(CONFIRMED);
      expect(await fill({ 'Paragraph Style': 'Haeding 3' })).toMatch(/^not_found[^]*"Heading 3"/);
      await agent.call('type', { text: 'Dry ' });
      await agent.call('act', { action: 'select', phrase: 'Tea' });
      expect(await fill({ 'Font Name': 'DejaVu Serif', 'Font Size': '14' })).toMatch(CONFIRMED);
      await agent.call('act', { action: 'select', phrase: 'Dry' });
      expect(await fill({ 'Font Size': '13.5' })).toMatch(CONFIRMED);

      await agent.call('menu', { path: 'Format > Page Style' });
      expect(await agent.call('click', { name: 'Page', role: 'tab' })).toContain(
        'combobox "Page layout" = "Right and left"',
      );
      // The last of its list, and one that OCR misreads.
      expect(await fill({ Format: 'Japanese Postcard', 'Page numbers': 'i, ii, iii, ...' })).toMatch(CONFIRMED);
      expect(await fill({ Format: 'A9' })).toMatch(/^not_found[^]*"A6"/);
      expect(await fill({ Landscape: 'true', Top: '1', 'Background covers margins': 'false' })).toMatch(CONFIRMED);
      expect(await fill({ Top: '2 pt' })).toMatch(/^invalid_argument/);
      await agent.call('click', { name: 'OK' });

      expect(await lines()).toEqual(['Dry Stores', 'Tea']);
      const xml = readFileSync(file, 'utf8');
      expect(xml).not.toContain('Haeding');
      expect(xml).toMatch(/<text:h [^>]*outline-level="2"/);
      expect(xml).toContain('fo:font-size="13.5pt"');
      expect(xml).toMatch(/style:font-name="DejaVu Serif\d?" fo:font-size="14pt"/);
      const page = /<style:page-layout-properties [^>]*num-format="i"[^>]*>/.exec(xml)?.[0];
      expect(page).toMatch(/page-width="(5\.82\d*in|14\.8\d*cm)".*"landscape".*margin-top="1(in|cm)"/);
    },
  }));
