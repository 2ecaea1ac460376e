// Takes stored secrets out of trees and pixels where they enter the service, so that nothing above can pass one on.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Accessibility, CallLimit, Desktop, Display, Frame } from '../../native/contract/desktop.js';
import type { NativeWindow } from '../../native/contract/display.js';
import { DesktopError } from '../../native/contract/errors.js';
import { intersect, type Rect, subtract } from '../../native/contract/geometry.js';
import { LIMITS } from '../core/limits.js';
import type { SecretField, SecretFields } from '../secrets/secret-fields.js';
import { maskedPicture } from './masked-picture.js';
import { fill } from './pictures.js';
import { isShown } from './window-relations.js';

/** An app that takes longer to say where its field is has it masked where it was. */
const LOCATE_MS = 1000;

const withOwn = <T extends object>(inner: T, own: Partial<T>): T => Object.setPrototypeOf(own, inner) as T;

function concealingTrees(inner: Accessibility, fields: SecretFields): Accessibility {
  const unlessSecret = <T>(window: NativeWindow, id: string, read: () => Promise<T>): Promise<T> =>
    fields.get(window, id)?.bounds ? Promise.reject(new DesktopError('unsupported', 'It holds a secret.')) : read();
  return withOwn(inner, {
    async tree(request) {
      const tree = await inner.tree(request);
      if (!fields.watches(request.window)) return tree;
      const nodes = tree.nodes?.map((node) => fields.conceal(request.window, node));
      const edits =
        tree.edits && [...tree.edits].map(([at, node]) => [at, fields.conceal(request.window, node)] as const);
      return { ...tree, nodes, edits: edits && new Map(edits) };
    },
    async node(ref) {
      const node = await inner.node(ref);
      return node && fields.watches(ref.window) ? fields.conceal(ref.window, node) : node;
    },
    text: (ref, ...rest) => unlessSecret(ref.window, ref.id, () => inner.text(ref, ...rest)),
    passage: (ref, ...rest) => unlessSecret(ref.window, ref.id, () => inner.passage(ref, ...rest)),
    excerpt: (ref, ...rest) => unlessSecret(ref.window, ref.id, () => inner.excerpt(ref, ...rest)),
    locateText: (ref, ...rest) => unlessSecret(ref.window, ref.id, () => inner.locateText(ref, ...rest)),
  });
}

function concealingPixels(inner: Display, trees: Accessibility, fields: SecretFields): Display {
  async function locate(window: NativeWindow, field: SecretField): Promise<void> {
    if ((await trees.node({ window, id: field.id })) || !field.bounds) return;
    // A page may reveal a password by putting another field in its place.
    await trees.tree({ window, popups: [], changed: [field.bounds], maxNodes: LIMITS.treeNodes });
    field.bounds = undefined;
  }

  /** On the screen or, with `own`, in that window's own pixels. A field is masked even while it shows dots. */
  async function secretAreas(own?: string): Promise<Rect[]> {
    if (fields.all.length === 0) return [];
    const windows = await inner.windows();
    fields.retain(windows);
    const holders = windows.filter((window) => (own === undefined ? isShown(window) : window.handle === own));
    const located = holders.flatMap((window) => fields.in(window).map((field) => locate(window, field)));
    await Promise.race([Promise.allSettled(located), sleep(LOCATE_MS, undefined, { ref: false })]);
    return holders.flatMap((window) => {
      const above = own === undefined ? windows.slice(0, windows.indexOf(window)) : [];
      const solid = above.filter((each) => isShown(each) && each.kind === 'normal').map(({ bounds }) => bounds);
      const parts = fields.in(window).flatMap(({ bounds }) => (bounds && intersect(bounds, window.bounds)) ?? []);
      return parts.flatMap((part) => subtract(part, solid));
    });
  }

  async function masked<T extends Frame | undefined>(grab: () => Promise<T>, own?: string): Promise<T> {
    const before = await secretAreas(own);
    const frame = await grab();
    // The field may have moved during the grab.
    if (frame) for (const area of [...before, ...(await secretAreas(own))]) fill(frame, area);
    return frame;
  }

  return withOwn(inner, {
    capture: (region) => masked(() => inner.capture(region)),
    captureWindow: (handle) => masked(() => inner.captureWindow(handle), handle),
    picture: async (request) =>
      maskedPicture(inner, { ...request, masks: [...request.masks, ...(await secretAreas())] }, secretAreas),
  });
}

export function concealingDesktop(desktop: Desktop, fields: SecretFields): Desktop {
  const accessibility = (limit: CallLimit): Accessibility => concealingTrees(desktop.accessibility(limit), fields);
  const display = (limit: CallLimit): Display => concealingPixels(desktop.display(limit), accessibility(limit), fields);
  return withOwn(desktop, { accessibility, display });
}
