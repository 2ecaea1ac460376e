import { afterAll, afterEach, beforeAll, beforeEach, expect, it, onTestFinished } from 'vitest';
import type { AccessibleNode, NodeAction, TreeRequest } from '../../native/contract/accessibility.js';
import { HRESULT } from '../../native/win32/api/ole.tables.js';
import { UIA_E } from '../../native/win32/api/uia.tables.js';
import type * as StandIn from './inside/uia-stand-in.js';
import { openApp, until, type App } from './session/apps.js';
import { backendsOf, type Backends } from './session/backends.js';
import type { Remote } from './session/remote.js';
import { startSession, type Session } from './session/session.js';

const SAVE = 'Save 💾';
const RPC_FAILED = 0x800706be;

let session: Session;
let standIn: Remote<typeof StandIn>;
let accessibility: Backends['accessibility'];
let dll: string;
let mimic: string;
let display: Backends['display'];
let app: App;
let request: TreeRequest;
let nodes: AccessibleNode[];

const named = (name: string) => nodes.find((node) => node.name === name)!;
const ref = (name: string) => ({ window: app.window, id: named(name).id });
const perform = (name: string, action: NodeAction, value?: string) => accessibility.perform(ref(name), action, value);
const setRemoved = (name: string, result: number) =>
  standIn.control('SetRemoved', Number(named(name).id.split('.')[1]), result);

beforeAll(async () => {
  session = await startSession();
  let form: string;
  [standIn, dll, form, mimic] = await Promise.all([
    session.load<typeof StandIn>('inside/uia-stand-in.ts'),
    session.compile('uia.dll', ['c/uia-stand-in.c', 'c/uia-stand-in-patterns.c']),
    session.compile('form.exe', ['c/form.c']),
    session.compile('mimic.exe', ['c/mimic.c']),
  ]);
  const backends = backendsOf(standIn);
  ({ accessibility, display } = backends);
  app = await openApp(session, backends.display, form);
  request = { window: app.window, popups: [], changed: [], maxNodes: 100 };
});

beforeEach(async () => {
  await standIn.open(dll);
  await standIn.takeActions();
  nodes = (await accessibility.tree(request)).nodes!;
});

afterEach(async () => {
  await standIn.control('SetActionResult');
  await standIn.control('SetSubtreeResult');
  for (const name of ['ShowEditors', 'ShowApp', 'SetRaised', 'SetOverlay']) await standIn.control(name);
  await standIn.passTime(0);
  await standIn.control('ForgetSelections');
  await accessibility.close();
  expect(await standIn.outstanding()).toEqual({ references: 0, allocations: 0 });
});

afterAll(async () => {
  await app?.end();
  await session?.close();
});

it('maps elements, their patterns and the focused one onto the shared model', async () => {
  const lines = nodes.map((node) => [
    node.parent,
    node.role,
    node.name,
    node.value,
    ...node.states,
    '|',
    ...node.actions,
  ]);
  expect(lines.map((line) => line.filter((word) => word !== undefined).join(' '))).toEqual([
    '-1 dialog Stand-in modal |',
    `0 button ${SAVE} | invoke`,
    '0 edit Name Ada editable focusable | focus set_value',
    '0 edit Secret password editable | set_value',
    '0 checkbox Agree checkable | toggle',
    '0 slider Volume 2.5 | set_value',
    '0 combobox Colour Red collapsed | select expand collapse',
    '0 edit Notes One fish\ntwo FISH 🐟 editable |',
    '0 table Sheet |',
    '0 scrollarea Pane |',
    '9 button Far offscreen | invoke scroll_into_view',
    '9 listitem Listed offscreen | scroll_into_view',
    '0 button Old | invoke',
    '0 cell Cell  focused | set_value',
  ]);
  expect(named('Name').bounds).toEqual({ x: -1900, y: 40, width: 100, height: 20 });
  expect(named('Volume').range).toEqual({ min: 0, max: 10 });
  expect(await standIn.control('TransactionTimeout')).toBeGreaterThan(0);
});

it('reads a window in one request, and walks to the same tree when that fails', async () => {
  const unfocused = { ...request, window: { ...app.window, focused: false } };
  const requestsFor = async () => {
    const before = await standIn.control('Requests');
    const { version } = await accessibility.tree(unfocused);
    return { version, requests: (await standIn.control('Requests')) - before };
  };
  const cached = await requestsFor();
  // The second is for the combo box's choice.
  expect(cached.requests).toBe(2);
  for (const failure of [UIA_E.ELEMENTNOTAVAILABLE, UIA_E.INVALIDOPERATION, RPC_FAILED, HRESULT.E_NOTIMPL]) {
    await standIn.control('SetSubtreeResult', failure);
    const walked = await requestsFor();
    expect(walked.version).toBe(cached.version);
    expect(walked.requests).toBeGreaterThan(nodes.length);
  }
  expect((await accessibility.tree({ ...unfocused, known: cached.version })).nodes).toBeUndefined();
});

it('walks a window whose whole tree timed out, and stops at the limit', async () => {
  await standIn.control('SetSubtreeResult', UIA_E.TIMEOUT);
  expect((await accessibility.tree(request)).nodes).toEqual(nodes);
  const tree = await accessibility.tree({ ...request, maxNodes: 4 });
  expect(tree).toMatchObject({ truncated: true, nodes: nodes.slice(0, 4) });
});

it('acts through each pattern', async () => {
  await perform(SAVE, 'invoke');
  await perform('Name', 'focus');
  await perform('Name', 'set_value', 'Zoë 😀');
  await perform('Agree', 'toggle');
  await perform('Volume', 'set_value', '7.25');
  await perform('Colour', 'select', 'green');
  await perform('Listed', 'scroll_into_view');
  await perform('Far', 'scroll_into_view');
  await perform('Old', 'invoke');
  await perform('Old', 'select');
  await perform('Old', 'set_value', 'legacy');
  // prettier-ignore
  expect(await standIn.takeActions()).toEqual([
    `invoke ${SAVE}`, 'focus Name', 'text Name', 'toggle Agree', 'number Volume',
    'expand Colour', 'select Green', 'collapse Colour', 'reveal Listed', 'page Pane', 'page Pane', 'page Pane',
    'default Old', 'take Old', 'legacy Old',
  ]);
  expect(await accessibility.node(ref('Name'))).toMatchObject({ value: 'Zoë 😀', parent: -1 });
  expect(await accessibility.node(ref('Volume'))).toMatchObject({ value: '7.25' });
  expect(await accessibility.node(ref('Colour'))).toMatchObject({ value: 'Green' });
  expect((await accessibility.node(ref('Agree')))?.states).toContain('checked');
});

it('refuses what cannot be done, and does nothing', async () => {
  await expect(perform('Agree', 'invoke')).rejects.toMatchObject({ code: 'unsupported' });
  await expect(perform('Volume', 'set_value', '11')).rejects.toMatchObject({ code: 'invalid_argument' });
  await expect(perform('Colour', 'select', 'Blue')).rejects.toMatchObject({ code: 'not_found' });
  expect(await standIn.takeActions()).toEqual(['expand Colour', 'collapse Colour']);
});

it.each([
  [UIA_E.ELEMENTNOTENABLED, 'unsupported'],
  [HRESULT.DISP_E_MEMBERNOTFOUND, 'unsupported'],
  [UIA_E.TIMEOUT, 'unknown_outcome'],
  [RPC_FAILED, 'unknown_outcome'],
])('reports an action that ends in %i as %s, without trying another way', async (result, code) => {
  await standIn.control('SetActionResult', result);
  await expect(perform(SAVE, 'invoke')).rejects.toMatchObject({ code });
  expect(await standIn.takeActions()).toHaveLength(1);
});

it('reads classic controls while a modal dialog holds an Invoke', async () => {
  await standIn.control('SetActionResult', 0, 5000);
  await perform(SAVE, 'invoke');
  const names = async () => (await accessibility.tree(request)).nodes!.map(({ name }) => name);
  expect(await names()).toContain('Freeze');
  await until(async () => (await names()).includes(SAVE));
});

it.each([UIA_E.ELEMENTNOTAVAILABLE, HRESULT.CO_E_OBJNOTCONNECTED])('takes %i for an element gone', async (result) => {
  await setRemoved('Agree', result);
  expect(await accessibility.node(ref('Agree'))).toBeUndefined();
  await expect(perform('Agree', 'toggle')).rejects.toMatchObject({ code: 'stale' });
  await setRemoved('Agree', 0);
});

it('reads text, ranges, cells and what lies under a point, but never a password', async () => {
  expect(await accessibility.text(ref('Notes'), 9, 10)).toEqual({
    text: 'two FISH ',
    length: 20,
    end: 18,
    selected: 'One',
  });
  expect((await accessibility.locateText(ref('Notes'), 'fish')).map(({ x }) => x)).toEqual([40, 140]);
  expect(
    await accessibility.cells(ref('Sheet'), { firstRow: 9999, lastRow: 10005, firstColumn: 1, lastColumn: 9 }),
  ).toEqual([['r9999c1', 'r9999c2']]);
  expect(await accessibility.hitTest(app.window, { x: -1850, y: 45 })).toEqual([named('Name').id, nodes[0]!.id]);
  expect(await accessibility.hitTest(app.window, { x: 5, y: 45 })).toBeUndefined();
  await expect(accessibility.text(ref('Secret'), 0, 100)).rejects.toMatchObject({ code: 'denied' });
  expect(await accessibility.locateText(ref('Secret'), 'hunter')).toEqual([]);
  expect(JSON.stringify([nodes, await accessibility.node(ref('Secret'))])).not.toContain('hunter2');
});

async function showEditors() {
  await standIn.control('ShowEditors', 1);
  nodes = (await accessibility.tree(request)).nodes!;
}

it('selects by UTF-16 offsets, whatever the app counts as a character, and reads that back', async () => {
  const text = 'One fish\ntwo FISH 🐟';
  for (const [start, end] of [
    [0, 20],
    [20, 20],
    [9, 12],
    [8, 18],
  ] as const) {
    await accessibility.select(ref('Notes'), { start, end });
    const passage = await accessibility.passage(ref('Notes'), 10);
    expect(passage).toEqual({ scope: 'whole', text, selection: { start, end }, before: '', after: '' });
  }
  await expect(accessibility.select(ref('Notes'), { start: 0, end: 19 })).rejects.toMatchObject({
    code: 'unsupported',
  });
  await expect(accessibility.select(ref('Notes'), { start: 0, end: 21 })).rejects.toMatchObject({ code: 'stale' });
  expect(await standIn.takeActions()).toEqual(['0-21 Notes', '21-21 Notes', '10-13 Notes', '8-19 Notes']);
  await standIn.control('SetSelectedLines', 2);
  expect((await accessibility.passage(ref('Notes'), 10)).selection).toBeUndefined();
  await standIn.control('SetSelectedLines', 1);
});

it('gives a page as a part of its document, without the break that closes it', async () => {
  await showEditors();
  const page = { scope: 'part', text: 'Second 🐟🐟🐟 page', before: 'First\n', after: '\nThird\n' };
  // The selection is on another page.
  expect(await accessibility.passage(ref('Page'), 50)).toEqual(page);
  await accessibility.select(ref('Page'), { start: 9, end: 11 });
  await accessibility.select(ref('Page'), { start: 0, end: 18 });
  expect(await standIn.takeActions()).toEqual(['15-17 Report', '6-24 Report']);
  expect(await accessibility.passage(ref('Page'), 50)).toEqual({ ...page, selection: { start: 0, end: 18 } });
  await accessibility.select(ref('Report'), { start: 6, end: 25 });
  expect(await accessibility.passage(ref('Page'), 50)).toEqual(page);
  expect(await accessibility.passage(ref('Report'), 50)).toMatchObject({
    scope: 'whole',
    text: 'First\nSecond 🐟🐟🐟 page\nThird',
  });
});

it("is unsure of a web page's editor, and has no selection for a bare value and no text for a password", async () => {
  await showEditors();
  expect(await accessibility.passage(ref('Code'), 0)).toMatchObject({ scope: 'unsure', text: 'let a' });
  expect(await accessibility.passage(ref('Search'), 0)).toMatchObject({ scope: 'whole', text: '' });
  const text = named('Name').value;
  expect(await accessibility.passage(ref('Name'), 0)).toEqual({ scope: 'whole', text, before: '', after: '' });
  for (const name of ['Name', 'Secret'])
    await expect(accessibility.select(ref(name), { start: 0, end: 1 })).rejects.toMatchObject({ code: 'unsupported' });
  for (const name of ['Secret', 'Agree'])
    await expect(accessibility.passage(ref(name), 0)).rejects.toMatchObject({ code: 'unsupported' });
});

it('keeps the parts of a selection apart', async () => {
  await standIn.control('SetSelectedLines', 2);
  expect((await accessibility.text(ref('Notes'), 0, 100)).selected).toBe('One\ntwo');
  await standIn.control('SetSelectedLines', 1);
});

it.each([
  [UIA_E.ELEMENTNOTAVAILABLE, { code: 'unsupported', message: expect.stringContaining('row 500') }],
  [UIA_E.TIMEOUT, { code: 'app_hung' }],
])('does not take a cell that fails with %i for an empty one', async (result, refusal) => {
  await setRemoved('Cell', result);
  const range = { firstRow: 499, lastRow: 499, firstColumn: 0, lastColumn: 0 };
  await expect(accessibility.cells(ref('Sheet'), range)).rejects.toMatchObject(refusal);
  await setRemoved('Cell', 0);
});

const APPS = { excel: 1, wordAndWpf: 2, browser: 3 };

async function show(name: keyof typeof APPS, window = app.window) {
  await standIn.control('ShowApp', APPS[name]);
  nodes = (await accessibility.tree({ ...request, window })).nodes!;
}

async function openWindowOfClass(className: string) {
  const other = await openApp(session, display, mimic, [className]);
  onTestFinished(() => other.end());
  return other.window;
}

async function counted(counter: string, work: () => Promise<unknown>) {
  const before = await standIn.control(counter);
  await work();
  return (await standIn.control(counter)) - before;
}

it("reads Excel's cells by their addresses, refuses those out of view, and sets none", async () => {
  await show('excel');
  const read = (firstRow: number, lastRow: number, firstColumn: number, lastColumn: number) =>
    accessibility.cells(ref('Grid'), { firstRow, lastRow, firstColumn, lastColumn });
  expect(named('Grid').table).toEqual({ rows: 1_048_576, columns: 16_384 });
  expect(await read(2, 3, 1, 1)).toEqual([['Wide'], ['41']]);
  expect(await read(2, 2, 0, 2)).toEqual([['Pears', 'Wide', '']]);
  await expect(read(0, 3, 0, 0)).rejects.toThrow(/^A1 is hidden or out of view.*A3:C4/);
  expect(named('B4')).toMatchObject({ role: 'cell', actions: [] });
  await expect(perform('B4', 'set_value', '999')).rejects.toMatchObject({ code: 'unsupported' });
  expect(await standIn.takeActions()).toEqual([]);
});

it.each(['XLMAIN', 'SALFRAME'])('never asks for all of a %s window, nor enters its scroll bar', async (className) => {
  const window = await openWindowOfClass(className);
  expect(await counted('SubtreeRequests', () => show('excel', window))).toBe(0);
  expect(nodes.filter(({ name }) => name.startsWith('Vertical')).map(({ role }) => role)).toEqual(['scrollbar']);
});

it('asks again for a whole tree that once timed out, and waits longer after each time-out', async () => {
  const asked = async (afterMs: number) => {
    await standIn.passTime(afterMs);
    return counted('SubtreeRequests', () => accessibility.tree(request));
  };
  await standIn.control('SetSubtreeResult', UIA_E.TIMEOUT);
  expect([await asked(0), await asked(0), await asked(31_000), await asked(62_000)]).toEqual([1, 0, 1, 0]);
  await standIn.control('SetSubtreeResult');
  expect([await asked(200_000), await asked(200_000)]).toEqual([1, 1]);
});

it("takes several lines in Word's blank page and WPF's tall box, and keeps the page a part", async () => {
  await show('wordAndWpf');
  const takesLines = (name: string) => named(name).states.includes('multiline');
  expect(['Page 1 content', 'Body', 'Subject'].map(takesLines)).toEqual([true, true, false]);
  const page = { bounds: named('Document1').bounds, states: ['multiline', 'editable'] };
  expect(named('Page 1 content')).toMatchObject(page);
  expect(await accessibility.node(ref('Page 1 content'))).toMatchObject(page);
  expect(await accessibility.passage(ref('Page 1 content'), 10)).toMatchObject({ scope: 'part', text: '' });
});

it("knows a page's canvas and contenteditable, and does not trust VS Code's empty text", async () => {
  await show('browser');
  expect(['Comment', '', 'A heron'].map((name) => named(name).role)).toEqual(['edit', 'canvas', 'image']);
  expect(await accessibility.passage(ref('Comment'), 0)).toMatchObject({ scope: 'unsure', text: 'Hello' });
  const editor = ref('The editor is not accessible at this time.');
  expect(await accessibility.passage(editor, 0)).toMatchObject({ scope: 'unsure', text: '' });
});

it('hit-tests through an overlay once that is excluded', async () => {
  const { handle } = await openWindowOfClass('Chrome_WidgetWin_1');
  await standIn.control('SetOverlay', Number(handle));
  const hit = () => accessibility.hitTest(app.window, { x: -1850, y: 45 });
  expect(await hit()).toBeUndefined();
  await display.excludeWindows([handle]);
  expect(await hit()).toContain(named('Name').id);
  await display.excludeWindows([]);
});

it('gives the foreground back when an app takes it on Invoke, but not when the focus was asked for', async () => {
  const { handle } = await openWindowOfClass('Person');
  await standIn.control('SetRaised', Number(app.window.handle));
  await perform(SAVE, 'invoke');
  expect(await standIn.takeActions()).toEqual([`invoke ${SAVE}`]);
  await until(async () => (await display.focusedWindow()) === handle);
  await perform('Name', 'focus');
  await until(async () => (await display.focusedWindow()) === app.window.handle);
});

it('reads only the control whose pixels changed in a quiet window, and all of it when that differs', async () => {
  await accessibility.close();
  await standIn.open(dll, true);
  const { version: known } = await accessibility.tree(request);
  const wholeReads = (y: number) =>
    counted('SubtreeRequests', () =>
      accessibility.tree({ ...request, known, changed: [{ x: -1890, y, width: 1, height: 10 }] }),
    );
  // In the field Name, and then between two controls.
  expect([await wholeReads(45), await wholeReads(28)]).toEqual([0, 1]);
  await perform('Name', 'set_value', 'Unannounced');
  expect(await wholeReads(45)).toBe(1);
});

it('leaks no reference, string or array in 10,000 calls', async () => {
  const before = await standIn.outstanding();
  const refs = Object.fromEntries(nodes.map(({ name }) => [name, ref(name)]));
  expect(await standIn.makeCalls(10_000, request, refs)).toBe(2000);
  expect(before.references).toBeGreaterThan(0);
  expect(await standIn.outstanding()).toEqual(before);
});
