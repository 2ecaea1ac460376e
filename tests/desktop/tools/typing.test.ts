import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { chromiumArguments, openPage } from '../../support/page.js';
import { startRig } from '../../support/service.js';

let rig, agent, page;
const load = async (html) => {
  await page.load(html);
  await agent.call('observe', { window: page.window, mode: 'full' });
};

beforeAll(async () => {
  rig = await startRig();
  agent = await rig.connect();
  page = await openPage(rig, agent, '<p>Start</p>');
});
afterAll(async () => {
  page.close();
  await rig.close();
});

describe('confirmed is about the value', () => {
  test('a guess that a field adds and selects is declined', async () => {
    await load(`<input id="town" aria-label="Town"><script>town.oninput = ({ inputType }) => { const typed = town.value;
      if (inputType === 'insertText') setTimeout(() => { if (town.value !== typed || !'Northampton'.startsWith(typed)) return;
        town.value = 'Northampton'; town.setSelectionRange(typed.length, 11); }, 30) }</script>`);
    expect(await agent.call('type', { name: 'Town', text: 'North' })).toContain(': confirmed');
    expect(await page.run('town.value')).toBe('North');
  });

  test('a value that is rewritten a moment later, or when the focus leaves, is not confirmed', async () => {
    await load(`<input aria-label="Late" oninput="clearTimeout(window.timer); timer = setTimeout(() => (value = 'other'), 40)">
      <input aria-label="Left" onblur="value = value.slice(0, 2)"><input aria-label="Last">`);
    expect((await agent.try('type', { name: 'Late', text: 'mine' })).text).toMatch(
      /^expectation_failed: .*holds "other"/,
    );
    const fields = [
      { name: 'Left', value: 'whole' },
      { name: 'Last', value: 'x' },
    ];
    expect((await agent.try('fill_form', { fields })).text).toMatch(/"Left": expectation_failed: .*holds "wh"/);
  });

  test('nothing is typed on top of what went wrong', async () => {
    await load(
      `<input id="odd" aria-label="Odd" value="kept " oninput="window.inputs++; value = value.replace('b', 'B')"><script>inputs = 0</script>`,
    );
    expect((await agent.try('type', { name: 'Odd', text: 'abc', append: true })).text).toMatch(/it holds "kept aBc"/);
    expect(await page.run('[odd.value, inputs]')).toEqual(['kept aBc', 3]);
  });

  test('a field that keeps select-all for itself is not typed into', async () => {
    await load(`<div id="one" contenteditable role="textbox" aria-label="First">First block</div><div id="two" contenteditable role="textbox">Second block</div>
      <script>addEventListener('keydown', (event) => { if (!event.ctrlKey || event.key !== 'a') return; event.preventDefault(); window.all = true; });
      addEventListener('copy', (event) => { event.preventDefault(); event.clipboardData.setData('text/plain', one.innerText + '\\n' + two.innerText) });
      addEventListener('paste', () => window.all && (two.textContent = ''))</script>`);
    expect((await agent.try('type', { name: 'First', text: 'New' })).text).toMatch(
      /^unsupported: Select-all reaches other fields/,
    );
    expect(await page.run('[one.innerText, two.innerText]')).toEqual(['First block', 'Second block']);
  });

  test('a field that is only drawn is confirmed when its value is seen, and a drawn line is no field', async () => {
    await load(`<canvas id="pad" tabindex="0" role="none" aria-label="Pad" width="600" height="200"></canvas><script>
      Object.assign(window, { text: 'old', most: 99, keys: [] }); const pen = pad.getContext('2d'); let all = false;
      function draw() { pen.fillStyle = '#eee'; pen.fillRect(0, 0, 600, 200); pen.fillStyle = '#fff'; pen.fillRect(100, 20, 260, 32);
        pen.strokeRect(100.5, 20.5, 260, 32); pen.fillStyle = '#000'; pen.font = '16px sans-serif';
        pen.fillText('Harbour', 20, 42); pen.fillText(text, 108, 42); pen.fillText('Some running text', 20, 120); }
      pad.onkeydown = (event) => { event.preventDefault(); keys.push(event.key); if (event.ctrlKey) all ||= event.key === 'a';
        else if (event.key.length === 1) { text = ((all ? '' : text) + event.key).slice(0, most); all = false; draw(); } }; draw()</script>`);
    expect((await agent.try('type', { name: 'Some running text', text: 'x' })).text).toMatch(/^unsupported: /);
    expect(await page.run('keys')).toEqual([]);
    expect(await agent.call('type', { role: 'edit', text: 'Bergen' })).toContain(': confirmed');
    await page.run('most = 4');
    expect((await agent.try('type', { role: 'edit', text: 'Stavanger' })).text).toMatch(/: unverified/);
    expect(await page.run('text')).toBe('Stav');
  });
});

describe('keys go only where the focus is', () => {
  test('a password stops when the page moves the focus', async () => {
    await load(
      `<input id="secret" type="password" aria-label="Password" oninput="if (value.length === 4) chat.focus()"><input id="chat" aria-label="Chat">`,
    );
    const { text } = await agent.try('type', { name: 'Password', text: 'correct horse battery' });
    expect(text).toMatch(/^focus_lost: .*"Chat" has the focus.*stopped after 4 characters/);
    expect(await page.run('chat.value')).toBe('');
  });

  test("a frame's field gets the text while the address bar has the focus", async () => {
    await load(`<iframe sandbox="allow-scripts" srcdoc="<input aria-label='Code' type='password' oninput='parent.postMessage(value, &quot;*&quot;)'>"></iframe>
      <script>addEventListener('message', ({ data }) => (document.title = 'Holds ' + data))</script>`);
    const html = await page.run(`document.querySelector('iframe').outerHTML + document.scripts[0].outerHTML`);
    const flags = chromiumArguments(mkdtempSync(join(rig.folder, 'tabbed-')), '').slice(0, -1);
    const { window, pid } = await agent.launch('chromium', [...flags, `data:text/html,${encodeURIComponent(html)}`]);
    for (const text of ['B7', 'C9']) {
      await agent.call('press', { window, keys: 'ctrl+l' });
      await agent.call('type', { name: 'Code', text });
      await expect.poll(() => agent.call('list_windows', { window }), { timeout: 10_000 }).toContain(`Holds ${text} `);
      expect((await agent.try('read', { name: 'Address and search bar' })).data.text).toMatch(/^data:text/);
    }
    process.kill(pid, 'SIGKILL');
  });
});
