import { beforeAll, expect, it } from 'vitest';
import type { AccessibleNode, NodeAction, Role } from '../../native/contract/accessibility.js';
import type { NativeWindow } from '../../native/contract/display.js';
import { center, containsRect } from '../../native/contract/geometry.js';
import { click } from '../conformance/driving.js';
import type * as Probes from './inside/probes.js';
import { EventLog, until, windowWhere } from './session/apps.js';
import { backendsOf, type Backends } from './session/backends.js';
import { useBackends } from './session/rig.js';

const rig = useBackends();
// Windows' UI Automation reads these controls itself, and would leave the classic reader idle.
beforeAll(() => rig.probes.withoutUiAutomation());

async function read(window: NativeWindow, popups: NativeWindow[] = [], accessibility = rig.accessibility) {
  const nodes = (await accessibility.tree({ window, popups, changed: [], maxNodes: 500 })).nodes!;
  const node = (role: Role, name = '') => nodes.find((one) => one.role === role && (one.label ?? one.name) === name)!;
  const ref = (role: Role, name?: string) => ({ window, id: node(role, name).id });
  return { nodes, node, ref };
}

const summary = ({ role, name, label, value, states }: AccessibleNode) =>
  [role, label ?? name, value, ...states.filter((state) => !state.startsWith('focus'))].filter(Boolean).join(' ');

it('reads every kind of control, and only the rows in view', () =>
  rig.withForm(async ({ window }) => {
    const { nodes, node, ref } = await read(window);
    // prettier-ignore
    expect(nodes.map(summary)).toEqual(expect.arrayContaining([
      'edit Name: editable', 'edit Secret: password editable', 'checkbox I agree checkable', 'radio Large checkable',
      'combobox Colour: Red collapsed', 'listitem Pear', 'slider 0', 'tab First selected', 'tab Second', 'header Price',
      'listitem Item 1', 'cell 1.50', 'treeitem Animals collapsed', 'button Save default', 'button Locked disabled',
    ]));
    expect(nodes.length).toBeLessThan(60);
    expect(node('table').table).toEqual({ rows: 500, columns: 2 });
    const range = { firstRow: 499, lastRow: 600, firstColumn: 0, lastColumn: 5 };
    expect(await rig.accessibility.cells(ref('table'), range)).toEqual([['Item 499', '499.50']]);
    expect(JSON.stringify(nodes)).not.toContain('hunter2');
    await expect(rig.accessibility.text(ref('edit', 'Secret:'), 0, 99)).rejects.toMatchObject({ code: 'denied' });
    const hit = await rig.accessibility.hitTest(window, center(node('listitem', 'Pear').bounds));
    expect(hit).toEqual([node('listitem', 'Pear').id, node('list').id, nodes[0]!.id]);
  }));

it('acts so that the app hears of it', () =>
  rig.withForm(async ({ window, events }) => {
    const { ref } = await read(window);
    const steps: [Role, string, NodeAction, string | undefined, string][] = [
      ['edit', 'Name:', 'set_value', 'Zoë 世界', 'name Zoë 世界'],
      ['checkbox', 'I agree', 'toggle', undefined, 'agree 1'],
      ['radio', 'Large', 'select', undefined, 'large 1'],
      ['combobox', 'Colour:', 'select', 'grün', 'colour Grün'],
      ['listitem', 'Pear', 'select', undefined, 'fruit 1'],
      ['slider', '', 'set_value', '42', 'volume 42'],
      ['tab', 'Second', 'select', undefined, 'tab 1'],
      ['listitem', 'Item 2', 'select', undefined, 'row 2'],
      ['button', 'Save', 'invoke', undefined, 'save'],
    ];
    for (const [role, name, action, value, event] of steps) {
      await rig.accessibility.perform(ref(role, name), action, value);
      await events.has(event);
    }
    await rig.accessibility.perform(ref('treeitem', 'Animals'), 'expand');
    expect((await read(window)).node('treeitem', 'Otter')).toBeDefined();
    expect(await rig.accessibility.text(ref('edit', 'Name:'), 4, 1)).toEqual({ text: '世', length: 6, end: 5 });
    await expect(rig.accessibility.perform(ref('button', 'Locked'), 'invoke')).rejects.toMatchObject({
      code: 'unsupported',
    });
    await expect(rig.accessibility.perform(ref('combobox', 'Colour:'), 'select', 'Blue')).rejects.toMatchObject({
      code: 'not_found',
    });
  }));

it('places the items of a window that is laid out from right to left', () =>
  rig.withForm(
    async ({ window, events }) => {
      const { node } = await read(window);
      expect(containsRect(node('list').bounds, node('listitem', 'Pear').bounds)).toBe(true);
      expect(node('tab', 'Second').bounds.x).toBeLessThan(node('tab', 'First').bounds.x);
      await rig.display.send(click(center(node('listitem', 'Pear').bounds)));
      await events.has('fruit 1');
    },
    ['mirrored'],
  ));

it('knows a password by its character, a list that takes no selection, and icons far down a list', () =>
  rig.withForm(
    async ({ window }) => {
      const { nodes, node } = await read(window);
      expect(node('edit', 'Secret:').states).toContain('password');
      expect(JSON.stringify(nodes)).not.toContain('hunter2');
      expect(node('listitem', 'Fixed').actions).toEqual([]);
      expect(node('listitem', 'Item 499')).toBeDefined();
      expect(node('listitem', 'Item 0')).toBeUndefined();
    },
    ['unusual'],
  ));

it("reads a combo box's open list as a popup", () =>
  rig.withForm(async ({ window, events }) => {
    await rig.display.send(click(center((await read(window)).node('combobox', 'Colour:').bounds)));
    const list = await windowWhere(rig.display, ({ kind }) => kind === 'menu');
    const option = (await read(window, [list])).node('listitem', 'Grün');
    expect([list.owner, option.popup]).toEqual([window.handle, list.handle]);
    await rig.display.send(click(center(option.bounds)));
    await events.has('colour Grün');
  }));

it('gives the same ids in a new process, which needs no tree to act on one', () =>
  rig.withForm(async ({ window, events }) => {
    const { nodes, ref } = await read(window);
    const other = await rig.session.load<typeof Probes>('inside/probes.ts');
    await other.withoutUiAutomation();
    const { accessibility }: Backends = backendsOf(other);
    await accessibility.perform(ref('tab', 'Second'), 'select');
    await events.has('tab 1');
    expect((await read(window, [], accessibility)).nodes.map(({ id }) => id)).toEqual(nodes.map(({ id }) => id));
    other.unload();
  }));

it('refuses a hung app, and meanwhile serves another', () =>
  rig.withForm((other) =>
    rig.withForm(async ({ window, events }) => {
      await rig.accessibility.perform((await read(window)).ref('button', 'Freeze'), 'invoke');
      await events.has('frozen');
      const refused = expect(read(window)).rejects.toMatchObject({ code: 'app_hung' });
      expect((await read(other.window)).nodes.length).toBeGreaterThan(20);
      expect(await rig.display.responds(window.handle, 100)).toBe(false);
      await rig.display.grabWindow(window.handle);
      await refused;
      expect(events.lines()).not.toContain('thawed');
    }),
  ));

it('reads a menu bar and an open menu', async () => {
  const events = new EventLog(rig.session);
  await rig.probes.startFormHere(await rig.session.compile('form.dll', ['c/form.c']), events.argument);
  await events.has('ready');
  const window = await windowWhere(rig.display, ({ className }) => className === 'DeskhandForm');
  await until(() => rig.display.focusWindow(window.handle));
  await rig.display.send(click(center((await read(window)).node('menuitem', 'File').bounds)));
  const menu = await windowWhere(rig.display, ({ kind }) => kind === 'menu');
  const { nodes, node } = await read(window, [menu]);
  const items = nodes.filter(({ popup }) => popup === menu.handle);
  expect(items.map(summary)).toEqual(['menu', 'menuitem Open...', 'menuitem Wrap checked', 'menuitem Cut disabled']);
  await rig.display.send(click(center(node('menuitem', 'Open...').bounds)));
  await events.has('open');
});
