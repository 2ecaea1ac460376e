import { afterAll, beforeAll, expect, test } from 'vitest';
import { icon } from '../fixtures/icon-shapes.js';
import { openPage, type Page } from '../support/page.js';
import { type Agent, type Rig, startRig } from '../support/service.js';

const BUTTONS = (['bin', 'magnifier', 'printer', 'kite'] as const).map(
  (shape) =>
    `<button style="padding:6px" onclick="pressed.push('${shape}'); this.nextSibling.textContent = 'ran'">${icon(shape, 20)}</button><p></p>`,
);

let rig: Rig;
let agent: Agent;
let page: Page;
beforeAll(async () => {
  rig = await startRig({
    env: { DESKHAND_OCR_LANGUAGES: 'de,fr,es,ru,ja' },
    flags: ['--policy', 'ask', '--tools', 'all', '--approval-seconds', '1'],
  });
  agent = await rig.connect();
  page = await openPage(rig, undefined, `<script>pressed = []</script><h1>Letters</h1>${BUTTONS.join('')}`);
  await agent.call('wait', { window: page.window, for: 'element', name: 'Letters' });
});
afterAll(async () => {
  page.close();
  await rig.close();
});

test('clicks nameless icons by meaning and by a taught name, and neither an absent one nor a bin unasked', async () => {
  const { window } = page;
  const seen = await agent.call('observe', { window, mode: 'full' });
  expect(seen).toMatch(/button guess "Delete"\n.*button guess "Search"\n.*button guess "Print"/);
  expect(await agent.call('find', { window, name: 'trash' })).toContain('button guess "Delete"');
  await agent.call('click', { window, name: 'printer' });
  expect((await agent.try('click', { window, name: 'Settings' })).text).toMatch(/^not_found: /);
  expect((await agent.try('click', { window, name: 'Remove' })).text).toMatch(/^denied: /);

  const kite = Number([...seen.matchAll(/\[(\d+)\] button/g)].at(-1)![1]);
  await agent.call('recall', { mark: kite, teach: 'Fly' });
  expect(await agent.call('click', { window, name: 'fly' })).toContain('button taught "Fly"');
  expect(await page.run('pressed')).toEqual(['printer', 'kite']);
});

test("takes an icon's meaning from its image's file or its class, whatever it looks like", async () => {
  const { window } = page;
  const controls = {
    Print: icon('magnifier', 20, '#222', 'class="icon-left lucide lucide-printer"'),
    Settings: '<span role="img" class="fa fa-gear">\uf013</span>',
    Share: '<img src="/static/share.svg?v=2" width="20" height="20">',
  };
  const buttons = Object.entries(controls).map(
    ([name, inside]) => `<button style="padding:6px" onclick="pressed.push('${name}')">${inside}</button> `,
  );
  await page.load(`<script>pressed = []</script><h1>Clues</h1>${buttons.join('')}`);
  await agent.call('wait', { window, for: 'element', name: 'Clues' });
  for (const name of Object.keys(controls)) await agent.call('click', { window, name, timeout_ms: 2000 });
  expect(await page.run('pressed')).toEqual(Object.keys(controls));
});

test('reads accents, Cyrillic and kana on a canvas, and clicks by them', async () => {
  const { window } = page;
  const labels = ['Größe ändern', 'Préférences système', 'Añadir página', 'Сохранить файл', 'ファイルを開く'];
  await page.load(`<canvas width="700" height="260" onclick="row = Math.floor((event.offsetY - 10) / 45)"></canvas><script>
    const pen = document.querySelector('canvas').getContext('2d');
    pen.font = '20px sans-serif';
    ${JSON.stringify(labels)}.forEach((text, row) => pen.fillText(text, 20, 40 + row * 45));
  </script>`);
  await agent.call('wait', { window, for: 'element', name: labels[0], timeout_ms: 50_000 });
  const seen = await agent.call('observe', { window, mode: 'full' });
  expect(
    labels.filter((label) => !seen.includes(`"${label}"`)),
    seen,
  ).toEqual([]);
  expect(seen).not.toContain('ocr_languages');
  await agent.call('click', { window, name: labels[3] });
  expect(await page.run('row')).toBe(3);
});
