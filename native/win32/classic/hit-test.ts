import { containsPoint, type Point } from '../../contract/geometry.js';
import { user32 } from '../api/windows.tables.js';
import type { Branch } from '../branch.js';
import { packPoint, rootOf, type Hwnd } from '../hwnd.js';
import { windowNodeId } from './tree.js';

/** Clicks pass through these, yet Windows may name them, since it does not ask another process's windows. */
const SEE_THROUGH = new Set(['group', 'text', 'image', 'separator', 'window', 'dialog']);

/** The id of the child window under the point, or of its item there; undefined when that is not sure. */
export async function classicIdAt(
  window: Hwnd,
  point: Point,
  find: (id: string) => Branch | undefined,
): Promise<string | undefined> {
  const hit = user32.WindowFromPoint(packPoint(point));
  const control = rootOf(hit) === window ? find(windowNodeId(hit)) : undefined;
  if (!control || SEE_THROUGH.has(control.node.role)) return undefined;
  if (control.children.length === 0) return control.node.id;
  // Items have no windows, so the one that was there is asked whether it still is.
  const item = control.children.find(({ node }) => containsPoint(node.bounds, point));
  const now = await item?.source.read();
  return now && containsPoint(now.bounds, point) ? now.id : undefined;
}
