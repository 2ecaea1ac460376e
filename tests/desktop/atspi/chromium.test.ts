import { readFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { center, containsRect } from '../../../native/contract/geometry.js';
import { openAccessibility } from '../../../native/linux/atspi/index.js';
import { Connection } from '../../../native/linux/atspi/bus/connection.js';
import { type AppWindow, eventually, hostWith, useSession } from './session.js';

const session = useSession();
const FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
  '--password-store=basic',
  '--disable-quic',
];
/** Chromium scales its own controls and its pages differently. */
const SCALE = '--force-device-scale-factor=1.25';
/** Runs each script that the server hands out, and answers once its effect is drawn. */
const RUNNER = `<script>(async () => {
  for (let result = null; ; await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))) {
    result = eval(await (await fetch('/next', { method: 'POST', body: JSON.stringify(result ?? null) })).text());
  }
})()</script>`;

let waiting: ServerResponse | undefined;
let answer: (result: unknown) => void = () => {};
const server = createServer(async (request, response) => {
  if (request.url !== '/next') return void response.end(readFileSync('tests/fixtures/controls.html', 'utf8') + RUNNER);
  const result = JSON.parse(await text(request));
  waiting = response;
  answer(result);
});

async function run(script: string) {
  await eventually(() => expect(waiting).toBeDefined());
  const result = new Promise((resolve) => (answer = resolve));
  waiting!.end(script);
  waiting = undefined;
  return result;
}

let app: AppWindow;
beforeAll(async () => {
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  app = await session.launch(['chromium', ...FLAGS, ...sandbox, '--disable-gpu', SCALE, url], /Controls/, {}, false);
  await run('0');
});
afterAll(() => void server.close().closeAllConnections());

test('wakes the page for the first read, and says what each thing is', async () => {
  const nodes = (await app.read({ detail: true })).nodes!;
  const named = (name: string) => nodes.find((node) => node.name === name);
  expect(named('Controls')).toMatchObject({ role: 'document', url: expect.stringMatching(/^http:\/\/127/) });
  expect(named('Read the terms and agree 🙂 now.')).toMatchObject({ role: 'text', automationId: 'terms' });
  expect(named('terms')).toMatchObject({ role: 'link' });
  expect(named('Name')).toMatchObject({
    role: 'edit',
    value: 'Ada',
    states: expect.arrayContaining(['editable', 'required']),
  });
  expect(named('Fixed')!.states).toEqual(['focusable', 'readonly']);
  expect(named('Country')).toMatchObject({ role: 'combobox', value: 'Spain' });
  expect(named('Bold')).toMatchObject({ role: 'button', states: ['focusable', 'checkable', 'checked'] });
  expect(named('Rich')).toMatchObject({ role: 'edit', value: 'one two\nthree' });
  expect(named('Far')!.states).toContain('offscreen');
  expect(named('Secret')).not.toHaveProperty('value');
  expect(nodes.filter(({ role }) => role === 'canvas')).toHaveLength(1);
  expect(JSON.stringify(nodes)).not.toMatch(/hunter2|\ufffc/);
});

test('gives the text of the page, its tables and its selection', async () => {
  const page = app.ref(await app.find('document'));
  const whole = await session.backend.text(page, 0, 5000);
  expect(whole.text).toMatch(/^Order\nRead the terms and agree 🙂 now\.\nName Ada[^]*\nItem\tPrice\nTea\t4\nWaiting\n/);
  expect(whole.text).not.toMatch(/hunter2|•/);
  const table = app.ref(await app.find('table'));
  expect(await session.backend.cells(table, { firstRow: 1, lastRow: 9, firstColumn: 0, lastColumn: 9 })).toEqual([
    ['Tea', '4'],
  ]);
  await run('getSelection().setBaseAndExtent(terms.firstChild, 5, terms.children[1].firstChild, 3)');
  await eventually(async () => expect((await session.backend.text(page, 0, 1)).selected).toBe('the terms and agr'));
  const sentence = await app.find('text', /^Read the/);
  const places = await session.backend.locateText(page, 'NOW');
  expect(places.map((place) => containsRect(sentence.bounds, place) && place.width < 50)).toEqual([true]);
});

test('works its controls', async () => {
  await app.perform(await app.find('combobox', 'Country'), 'select', 'Peru');
  await app.perform(await app.find('slider', 'Volume'), 'set_value', '80');
  await app.perform(await app.find('checkbox', 'Paid'), 'toggle');
  await app.perform(await app.find('button', 'More'), 'expand');
  await app.perform(await app.find('edit', 'Name'), 'focus');
  const state = '[country.value, volume.value, paid.checked, more.open, document.activeElement.id]';
  await eventually(async () => expect(await run(state)).toEqual(['Peru', '80', true, true, 'customer']));
  await app.find('combobox', 'Country', ({ value }) => value === 'Peru');
  await expect(app.perform(await app.find('edit', 'Name'), 'set_value', 'x')).rejects.toMatchObject({
    code: 'unsupported',
  });
});

test('lists an open drop-down where a click reaches it', async () => {
  await session.click(await app.find('combobox', 'Country'));
  await session.click(await app.find('menuitem', 'France', ({ popup }) => popup));
  await eventually(async () => expect(await run('country.value')).toBe('France'));
});

test('hits each control at its centre, and lists a context menu', async () => {
  const inView = (await app.nodes()).filter(
    ({ name, states }) => /^(terms|Name|Bold|More)$/.test(name) && !states.includes('offscreen'),
  );
  expect(inView).toHaveLength(4);
  for (const node of inView) expect(await session.backend.hitTest(app.window, center(node.bounds))).toContain(node.id);
  await session.click(await app.find('heading'), 'right');
  await app.find('menuitem', /^Reload/, ({ popup }) => popup);
  await session.press('escape');
  await run('target.scrollIntoView()');
});

test('sees at once that a target is covered, moved or disabled', async () => {
  const target = await app.find('button', 'Target');
  const hits = async () => (await session.backend.hitTest(app.window, center(target.bounds)))!.includes(target.id);
  for (let round = 1; round <= 5; round++) {
    await run('cover.hidden = false');
    expect(await hits()).toBe(false);
    await run('cover.hidden = true');
    expect(await hits()).toBe(true);
    await run(`target.style.left = '${4 * round}px'; target.disabled = ${round % 2 === 1}`);
    const now = (await app.now(target))!;
    expect([now.bounds.x - target.bounds.x, now.states.includes('disabled')]).toEqual([5 * round, round % 2 === 1]);
  }
  await run('target.remove()');
  expect(await app.now(target)).toBeUndefined();
});

test('asks a tenth as much about one change among 1,000 controls, and follows a scroll', async () => {
  const sent = vi.spyOn(Connection.prototype, 'send');
  const callsOf = async (work: () => Promise<unknown>) => {
    sent.mockClear();
    await work();
    return sent.mock.calls.reduce((sum, [, , calls]) => sum + calls.length, 0);
  };
  await run(
    `rows.innerHTML = Array.from({ length: 500 }, (_, i) => '<div><button>B' + i + '</button><input></div>').join('')`,
  );
  const whole = await callsOf(() => app.find('button', 'B499'));
  const note = await app.find('text', 'Waiting');
  await app.agreesWithApp();
  await run(`note.textContent = 'Done'`);
  const one = await callsOf(async () => {
    const { nodes } = await app.read({ changed: [note.bounds] });
    expect(nodes!.find(({ id }) => id === note.id)?.name).toBe('Done');
  });
  expect(one).toBeLessThan(whole / 10);

  await app.perform(await app.find('button', 'B300'), 'scroll_into_view');
  await app.find('button', 'B300', ({ states }) => !states.includes('offscreen'));
  await app.agreesWithApp();
  const { nodes, truncated } = await app.read({ maxNodes: 100 });
  expect([nodes!.length, truncated]).toEqual([100, true]);
});

test('says that a page was read only in part', async () => {
  await run(`rows.innerHTML = '<p>Tide</p>'.repeat(1500)`);
  await app.find('text', 'Tide');
  const other = await openAccessibility(hostWith());
  onTestFinished(() => other.close());
  const { nodes } = await other.tree({ window: app.window, popups: [], changed: [], maxNodes: 400 });
  const page = app.ref(nodes!.find(({ role }) => role === 'document')!);
  expect((await other.text(page, 0, 200)).text).toContain('left out');
  expect((await session.backend.text(page, 0, 200)).text).not.toContain('left out');
});
