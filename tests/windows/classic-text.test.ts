import { beforeAll, expect, it } from 'vitest';
import type { NodeRef } from '../../native/contract/accessibility.js';
import { center } from '../../native/contract/geometry.js';
import { chord, click } from '../conformance/driving.js';
import { openApp, until } from './session/apps.js';
import { useBackends } from './session/rig.js';

const TEXT = 'one\ntwo 🐟\nthree';
const LONG = 9_000_000;
const EDITS = { plain: '100', rich: '101' };

const rig = useBackends();
let exe: string;
beforeAll(async () => {
  await rig.probes.withoutUiAutomation();
  exe = await rig.session.compile('texts.exe', ['c/texts.c']);
});

async function withEdit(automationId: string, args: string[], body: (ref: NodeRef) => Promise<void>) {
  const { window, end } = await openApp(rig.session, rig.display, exe, args);
  try {
    const { nodes } = await rig.accessibility.tree({ window, popups: [], changed: [], maxNodes: 10 });
    await body({ window, id: nodes!.find((node) => node.automationId === automationId)!.id });
  } finally {
    await end();
  }
}

it.each(Object.entries(EDITS))('selects in a %s edit exactly what typing then replaces', (_, id) =>
  withEdit(id, [], async (ref) => {
    await rig.display.send(click(center((await rig.accessibility.node(ref))!.bounds)));
    await until(async () => (await rig.accessibility.node(ref))!.states.includes('focused'));
    let text = TEXT;
    for (const selection of [
      { start: 16, end: 16 },
      { start: 8, end: 13 },
      { start: 4, end: 4 },
      { start: 0, end: 14 },
    ]) {
      await rig.accessibility.select(ref, selection);
      expect(await rig.accessibility.passage(ref, 9)).toEqual({
        scope: 'whole',
        text,
        selection,
        before: '',
        after: '',
      });
      await rig.display.send(chord('x'));
      text = `${text.slice(0, selection.start)}x${text.slice(selection.end)}`;
      await expect.poll(async () => (await rig.accessibility.passage(ref, 0)).text, { timeout: 20_000 }).toBe(text);
    }
  }),
);

it('reads to the end of a very long text', () =>
  withEdit(EDITS.plain, [String(LONG)], async (ref) => {
    expect(await rig.accessibility.text(ref, LONG - 2, 9)).toMatchObject({ text: 'x!', length: LONG });
  }));

it('gives no passage of a password, and selects nothing in it', () =>
  rig.withForm(async ({ window }) => {
    const { nodes } = await rig.accessibility.tree({ window, popups: [], changed: [], maxNodes: 100 });
    const ref = { window, id: nodes!.find(({ states }) => states.includes('password'))!.id };
    await expect(rig.accessibility.passage(ref, 0)).rejects.toMatchObject({ code: 'unsupported' });
    await expect(rig.accessibility.select(ref, { start: 0, end: 1 })).rejects.toMatchObject({ code: 'unsupported' });
  }));
