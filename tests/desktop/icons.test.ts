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
  rig = await startRig({ flags: ['--policy', 'ask', '--tools', 'all', '--approval-seconds', '1'] });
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
