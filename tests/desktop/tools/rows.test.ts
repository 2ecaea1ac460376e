import { afterAll, beforeAll, expect, test } from 'vitest';
import { openPage } from '../../support/page.js';
import { startRig } from '../../support/service.js';

const button = (label: string, id: string) =>
  `<button onclick="pressed.push('${id}'); out.textContent = pressed">${label}</button>`;
const PAGE = `<script>pressed = []</script><p id="out">none</p>
<h2>People</h2>
<table border="1"><tr><th>Name<th>State<th>Action
  <tr><th scope="row">Row 40<td>open<td>${button('Edit', 'row 40')}
  <tr><th scope="row">Row 5<td>locked<td>
  <tr><th scope="row">Ann Lee<td>open<td><ul><li>${button('Edit', 'ann lee')}</ul>
</table>
<ul><li>Pears, 3 kg ${button('Drop', 'pears')}<li>Plums<ul><li>Damson ${button('Drop', 'damson')}</ul><li>Figs</ul>
<div><span>Order 70</span> ${button('Ship', 'order 70')}</div>
<div role="tablist" aria-label="Views" onclick="for (const tab of this.children) tab.ariaSelected = tab === event.target">
  <button role="tab" aria-selected="true">Day</button><button role="tab" id="week" aria-selected="false">Week</button></div>
<fieldset><legend>Size</legend><label><input type="radio" name="s" checked> Small</label>
  <label><input type="radio" name="s" id="large"> Large</label></fieldset>
<p>Wrap</p><label><input type="radio" name="w" checked> Paper</label> <label><input type="radio" name="w" id="cloth"> Cloth</label>
<p>Post</p><label><input type="radio" name="p" checked> Slow</label> <label><input type="radio" name="p" id="fast"> Fast</label>
<label>Fruit <select size="2" id="fruit"><option>Kiwi<option>Lime</select></label>
<label>Story <textarea id="story">Once</textarea></label>`;

let rig, agent, page;
beforeAll(async () => {
  rig = await startRig();
  agent = await rig.connect();
  page = await openPage(rig, agent, PAGE);
});
afterAll(async () => {
  page.close();
  await rig.close();
});

test.each([
  ['Edit', 'Row 5', 'not_found'],
  ['Edit', 'Row 4', 'not_found'],
  ['Edit', 'Ann', 'not_found'],
  ['Edit', 'open', 'ambiguous'],
  ['Edit', 'People', 'ambiguous'],
  ['Drop', 'Figs', 'not_found'],
  ['Drop', 'Plums', 'not_found'],
  ['Ship', 'Order 7', 'not_found'],
])('%s near %s is %s', async (name, near, code) => {
  expect((await agent.try('click', { name, role: 'button', near })).text).toMatch(new RegExp(`^${code}:`));
  expect(await page.run('pressed.splice(0)')).toEqual([]);
});

test.each([
  ['Edit', 'Row 40', 'row 40'],
  ['Edit', 'Ann Lee', 'ann lee'],
  ['Drop', 'Pears', 'pears'],
  ['Drop', 'Damson', 'damson'],
  ['Ship', '70', 'order 70'],
])('%s near %s is that of its row', async (name, near, id) => {
  await agent.call('click', { name, role: 'button', near });
  expect(await page.run('pressed.splice(0)')).toEqual([id]);
});

test("a caption speaks for its own radio buttons, not for the next group's", async () => {
  const fill = async (name: string, value: string) =>
    (await agent.try('fill_form', { fields: [{ name, value }] })).text;
  for (const [name, value] of [
    ['Wrap', 'Fast'],
    ['Post', 'Cloth'],
    ['Size', 'Fast'],
  ] as const)
    expect(await fill(name, value)).toMatch(/^not_found:/);
  expect(await page.run('[cloth.checked, fast.checked]')).toEqual([false, false]);
  expect(await fill('Post', 'Fast')).toMatch(/^filled 1 field: confirmed/);
  expect(await page.run('[cloth.checked, fast.checked]')).toEqual([false, true]);
});

test('select picks a tab, a radio button or an entry of a list, and leaves a text alone', async () => {
  for (const [name, value] of [
    ['Views', 'Week'],
    ['Size', 'Large'],
    ['Fruit', 'Lime'],
  ])
    expect(await agent.call('act', { name, action: 'select', value })).toContain(': confirmed');
  expect((await agent.try('act', { name: 'Story', action: 'select', value: 'x' })).text).toMatch(/^unsupported:/);
  expect(await page.run('[week.ariaSelected, large.checked, fruit.value, story.value]')).toEqual([
    'true',
    true,
    'Lime',
    'Once',
  ]);
});
