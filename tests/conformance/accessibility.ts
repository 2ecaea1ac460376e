import assert from 'node:assert/strict';
import type { AccessibleNode, NodeRef } from '../../native/contract/accessibility.js';
import type { Desktop } from '../../native/contract/desktop.js';
import { center, containsRect } from '../../native/contract/geometry.js';
import { becomes, click, limit, openApp, waitFor, type App } from './driving.js';
import type { Check, Fixture } from './fixture.js';

const MAX_NODES = 2000;

async function withControl(
  desktop: Desktop,
  { controls }: Fixture,
  role: 'button' | 'checkbox',
  body: (found: { app: App; node: AccessibleNode; ref: NodeRef; nodes: AccessibleNode[] }) => Promise<void>,
): Promise<void> {
  assert(controls[role], `The fixture names no ${role}.`);
  const app = await openApp(desktop.display(limit()), controls.launch);
  try {
    const found = await waitFor(`the ${role} in the tree`, async () => {
      const window = (await app.now())!;
      const request = { window, popups: [], changed: [], fresh: true, maxNodes: MAX_NODES };
      const { nodes = [] } = await desktop.accessibility(limit()).tree(request);
      const node = nodes.find(
        (each) => each.role === role && each.name === controls[role] && !each.states.includes('disabled'),
      );
      return node && { node, nodes, ref: { window, id: node.id } };
    });
    await body({ app, ...found });
  } finally {
    await app.end();
  }
}

export const ACCESSIBILITY_CHECKS: Check[] = [
  {
    name: 'reads a tree in screen coordinates',
    run: (desktop, fixture) =>
      withControl(desktop, fixture, 'button', async ({ node, nodes, ref }) => {
        assert(nodes.every(({ parent }, index) => parent < index));
        assert.equal(new Set(nodes.map(({ id }) => id)).size, nodes.length);
        assert(node.bounds.width > 0 && containsRect(ref.window.bounds, node.bounds));
        const accessibility = desktop.accessibility(limit());
        assert.equal((await accessibility.node(ref))?.name, node.name);
        const hit = await accessibility.hitTest(ref.window, center(node.bounds));
        assert(hit === undefined || hit.includes(node.id));
      }),
  },
  {
    name: 'sees a checkbox change when it is clicked at its bounds',
    run: (desktop, fixture) =>
      withControl(desktop, fixture, 'checkbox', async ({ app, node, ref }) => {
        await app.send(click(center(node.bounds)));
        const checked = async () => (await desktop.accessibility(limit()).node(ref))?.states.includes('checked');
        await becomes(checked, !node.states.includes('checked'));
      }),
  },
];
