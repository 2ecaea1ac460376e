// What must hold in every browser, graded by the page's own state.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Browser, openPage } from './page.js';
import { isAlive, startRig } from './service.js';

const ARTICLE = `<h1>Ferry <i>news</i></h1>
<p>The 😀 ferry leaves from <a href="#pier">the <b>north</b> pier</a> every <strong>hour</strong><sup>1</sup>.</p>
<ol style="list-style: none"><li>Tea<li>Rice and <a href="#salt">salt</a></ol>
<table border="1"><tr><th>Day<th>Boat<tr><td>Monday<td>the <a href="#gull">Gull</a></table>
<p><label><input type="radio">Deck</label></p>
<div contenteditable aria-label="Notes"><p>First <b>line</b></p><p>Second <a href="#x">line</a></p></div>
<iframe srcdoc="<p>Inside <em>a</em> frame</p>"></iframe><p style="margin-top: 2000px">The end</p>`;

const COVERS = {
  'a banner': '<div class="cover" style="background: #fe9" onclick="pressed.push(0)">Join our list</div>',
  'a clear, nameless layer': '<div class="cover" onclick="pressed.push(0)"></div>',
  'an invisible layer': '<div class="cover" style="opacity: 0" onclick="pressed.push(0)">Offer</div>',
  'a layer that no tree holds': '<div class="cover" aria-hidden="true" style="background: #eee"></div>',
  'a frame': '<iframe class="cover" srcdoc="<body onclick=parent.pressed.push(0)>Offer"></iframe>',
};
const BOOKING = `<style>.cover { position: fixed; top: 0; left: 0; width: 400px; height: 150px }</style>
<script>var pressed = []; onpointerdown = (event) => pressed.push(event.target.id)</script>
<p style="margin: 40px"><button id="book">Book seat</button></p><div id="slot"></div>`;

export function browsingSuite(browser: Browser) {
  let rig, agent, page;
  beforeAll(async () => {
    rig = await startRig();
    agent = await rig.connect();
    page = await openPage(rig, agent, ARTICLE, 'Test page', browser);
  });
  afterAll(async () => {
    page?.close();
    await rig.close();
  });
  const show = async (html: string, name: string) => {
    await page.load(html);
    await agent.call('wait', { window: page.window, for: 'element', name });
  };
  const read = async (target = {}) => (await agent.try('read', { window: page.window, ...target })).data.text;
  const click = async (name: string) => (await agent.try('click', { name, method: 'pointer' })).text;

  test('reads all of a page', async () => {
    await expect
      .poll(read, { timeout: 10_000 })
      .toBe(
        'Ferry news\nThe 😀 ferry leaves from the north pier every hour1.\nTea\nRice and salt\nDay\tBoat\n' +
          'Monday\tthe Gull\nDeck\nFirst line\nSecond line\nInside a frame\nThe end',
      );
    const table = await agent.call('observe', { mode: 'full' });
    expect(table).toContain('text "The 😀 ferry leaves from the north pier every hour1."');
    expect(table).toContain('link "the north pier"');
    expect(await read({ name: 'Notes', role: 'edit' })).toBe('First line\nSecond line');
    await page.run(`document.querySelector('p').lastChild.data = ' until dusk.'`);
    await expect.poll(read).toContain('every hour1 until dusk.');
  });

  test('reads a long field within a page to its end', async () => {
    const log = `${'tide '.repeat(900)}last word`;
    await show(`<p>Log</p><textarea aria-label="Entries">${log}</textarea><p>After</p>`, 'Entries');
    expect(await read()).toBe(`Log\n${log}\nAfter`);
  });

  test('works selects, frames and what is scrolled away', async () => {
    await show(
      `<script>var pressed = []</script>
      <select aria-label="Port"><option>Oslo<optgroup label="South"><option>Bari<option>Split</optgroup></select>
      <iframe srcdoc="<button onclick=parent.pressed.push(1)>Framed</button>"></iframe>
      <div style="height: 60px; overflow: auto"><p style="height: 300px">Pane</p><button onclick="pressed.push(2)">Deep</button></div>
      <p style="margin-top: 3000px"><button onclick="pressed.push(3)">Far</button></p>`,
      'Framed',
    );
    expect(await agent.call('fill_form', { fields: [{ name: 'Port', value: 'Split' }] })).toContain('confirmed');
    expect(await page.run(`document.querySelector('select').value`)).toBe('Split');
    for (const name of ['Framed', 'Deep', 'Far']) expect(await click(name)).toMatch(/^clicked/);
    expect(await page.run('pressed')).toEqual([1, 2, 3]);
  });

  test('reaches into a sandboxed frame far below, or says that it was left out', async () => {
    await show(
      `<script>var pressed = []; onmessage = ({ data }) => pressed.push(data)</script><h1>Bookings</h1>
      <iframe sandbox="allow-scripts" style="margin-top: 3000px" srcdoc="<button onclick=parent.postMessage(4,'*')>Berth</button>"></iframe>`,
      'Bookings',
    );
    await expect.poll(read).toMatch(/Berth|A frame is left out/);
    const { text, isError } = await agent.try('find', { name: 'Berth' });
    if (isError) {
      await agent.call('act', { mark: Number(/out of view, \[(\d+)/.exec(text)![1]), action: 'scroll_into_view' });
      await agent.call('wait', { for: 'element', name: 'Berth' });
    }
    expect(await click('Berth')).toMatch(/^clicked/);
    await expect.poll(() => page.run('pressed')).toEqual([4]);
  });

  test.each(Object.entries(COVERS))('presses nothing under %s that came late', async (_, cover) => {
    await show(BOOKING, 'Book seat');
    await page.run(`slot.innerHTML = ${JSON.stringify(cover)},
      new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))`);
    expect(await click('Book seat')).toMatch(/^obscured/);
    expect(await page.run('pressed')).toEqual([]);
  });

  test('presses nothing behind a modal dialog', async () => {
    await show(`${BOOKING}<dialog><button>Dismiss</button></dialog>`, 'Book seat');
    await page.run(`document.querySelector('dialog').showModal()`);
    await agent.call('wait', { for: 'element', name: 'Dismiss', role: 'button' });
    expect(await click('Book seat')).toMatch(/^obscured/);
    expect(await page.run('pressed')).toEqual([]);
  });

  test('scrolls a button out from under a sticky header', async () => {
    const gap = '<div style="height: 1500px"></div>';
    await show(`<nav class="cover" style="background: #eee">Menu</nav>${gap}${BOOKING}${gap}`, 'Menu');
    await page.run(
      'book.scrollIntoView(), new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))',
    );
    expect(await click('Book seat')).toMatch(/^clicked/);
    expect(await page.run('pressed')).toEqual(['book']);
  });

  test('says that a word lies in the part of a long text that is out of view', async () => {
    await show(`<h1>Log</h1><p style="width: 200px">${'tide '.repeat(900)}zebra</p>`, 'Log');
    expect((await agent.try('find', { name: 'zebra' })).text).toContain('holds it in 1 place out of view');
  });

  test('scrolls a list that makes only the rows in view', async () => {
    const list = `<div id="port" style="width: 200px; height: 290px; overflow: auto">
      <div id="rows" role="list" style="height: 3000px; position: relative"></div></div><script>
      (port.onscroll = () => (rows.innerHTML = Array.from({ length: 10 }, (_, at) => Math.floor(port.scrollTop / 30) + at)
        .map((n) => '<div role="listitem" style="position: absolute; top: ' + n * 30 + 'px">Crate ' + n + '</div>').join('')))()</script>`;
    await show(list, 'Crate 3');
    await agent.call('scroll', { role: 'scrollarea', until: 'Crate 30' });
    expect(await page.run('port.scrollTop')).toBeGreaterThan(600);

    // Its rows are made anew in the same places, as counters are.
    for (const direction of ['up', 'up', 'down', 'down'])
      expect(await agent.call('scroll', { role: 'scrollarea', direction, amount: 2 })).toMatch(/: confirmed/);
    const before = await page.run('port.scrollTop');
    await agent.call('scroll', { role: 'scrollarea', amount: 12 });
    await expect.poll(async () => (await page.run('port.scrollTop')) - before).toBeGreaterThan(2 * 290);
  });

  test('clicks through a layer that lets clicks through, and lists its text', async () => {
    await show(`${BOOKING}<div class="cover" style="pointer-events: none; background: #0002">Saved</div>`, 'Saved');
    expect(await agent.call('observe', { mode: 'full' })).toContain('"Saved"');
    expect(await click('Book seat')).toMatch(/^clicked/);
    expect(await page.run('pressed')).toEqual(['book']);
  });

  test('gives the file chooser its own tree', async () => {
    writeFileSync(join(rig.env.HOME, 'cargo list.txt'), 'tea');
    await show('<input type="file" aria-label="Manifest"><p>Upload</p>', 'Upload');
    await agent.call('click', { mark: await agent.mark({ name: 'Manifest', role: 'button' }) });
    await agent.call('wait', { for: 'element', name: 'Cancel', role: 'button', timeout_ms: 20_000 });
    await agent.call('click', { name: 'Home', role: 'listitem' });
    await agent.call('wait', { for: 'element', name: 'cargo list.txt' });
    const table = await agent.call('observe', { mode: 'full' });
    expect(table).toContain('cell "cargo list.txt"');
    expect(table).not.toContain('Manifest');
    await agent.call('click', { name: 'cargo list.txt' });
    await agent.call('click', { name: 'Open', role: 'button' });
    await expect.poll(() => page.run(`document.querySelector('input').files[0]?.name`)).toBe('cargo list.txt');
  });

  test('lives when a title, a name or an attribute holds half an emoji', async () => {
    await show('<button>Shorten</button><input><p>Whole</p>', 'Shorten');
    await page.run(`{
      const half = 'Cut \\ud83d';
      document.title = document.querySelector('button').textContent = document.querySelector('input').value = half;
      for (const name of ['id', 'class', 'placeholder', 'title', 'aria-description', 'aria-roledescription'])
        document.querySelector('input').setAttribute(name, half);
      document.querySelector('p').append(' again');
    }`);
    await expect.poll(read).toContain('Whole again');
    await agent.try('find', { name: 'Nowhere', automation_id: 'none' });
    await agent.call('read', { role: 'edit' });
    expect(isAlive(page.pid)).toBe(true);
    expect(await page.run('document.title.length')).toBe(5);
  });
}
