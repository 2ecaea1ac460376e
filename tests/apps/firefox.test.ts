import { expect, onTestFinished, test } from 'vitest';
import { browsingSuite } from '../support/browsing.js';
import { openPage } from '../support/page.js';
import { startRig } from '../support/service.js';

browsingSuite('firefox');

test('finds text and covers at twice the scale', async () => {
  const rig = await startRig({ env: { GDK_SCALE: '2' } });
  onTestFinished(() => rig.close());
  const agent = await rig.connect();
  const html = `<script>var pressed = []; onpointerdown = (event) => pressed.push(event.target.id)</script>
    <p><button id="book">Book seat</button></p><p id="times" style="margin-top: 100px">Timetable</p>
    <div id="cover" style="position: fixed; top: 0; left: 0; width: 400px; height: 80px; background: #fe98">Offer</div>`;
  const page = await openPage(rig, agent, html, 'Test page', 'firefox');
  onTestFinished(() => page.close());
  await agent.call('wait', { for: 'element', name: 'Book seat', role: 'button' });
  expect((await agent.try('click', { name: 'Book seat', method: 'pointer' })).text).toMatch(/^obscured/);
  await agent.call('click', { name: 'Timetable' });
  expect(await page.run('pressed')).toEqual(['times']);
});
