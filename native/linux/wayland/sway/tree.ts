// Reads monitors and windows out of sway's tree, which counts in logical pixels.
import type { Monitor, NativeWindow } from '../../../contract/display.js';
import { enclose, type Rect, translate } from '../../../contract/geometry.js';
import { scaled } from '../compositor.js';
import type { SwayNode } from './ipc.js';

const SCRATCHPAD_OUTPUT = '__i3';

export interface SwayOutput extends Monitor {
  transform: string;
  lit: boolean;
}

export interface SwayWindow extends NativeWindow {
  floating: boolean;
  /** Under Xwayland. */
  xid: number | undefined;
}

export interface Layout {
  /** Physical pixels to a logical one. It is the finest output's for all, so that a window may lie across two. */
  scale: number;
  desktop: Rect;
  outputs: SwayOutput[];
  /** Topmost first. */
  windows: SwayWindow[];
  /** False while a screen locker or a launcher has the keyboard. */
  hasFocus: boolean;
}

const within = (node: SwayNode): SwayNode[] => [node, ...[...node.nodes, ...node.floating_nodes].flatMap(within)];

export function layoutOf(root: SwayNode, programName: (pid: number) => string): Layout {
  const real = root.nodes.filter(({ name }) => name !== SCRATCHPAD_OUTPUT);
  const scale = Math.max(...real.map((output) => output.scale ?? 1));
  const outputs = real
    .toSorted((a, b) => a.rect.x - b.rect.x || a.rect.y - b.rect.y)
    .map((output, index) => ({
      name: output.name ?? '',
      bounds: scaled(output.rect, scale),
      workArea: scaled((output.nodes.find(({ name }) => name === output.current_workspace) ?? output).rect, scale),
      scale,
      primary: index === 0,
      transform: output.transform ?? 'normal',
      lit: output.dpms !== false,
    }));

  const windowsIn = (top: SwayNode, output: SwayNode): SwayWindow[] =>
    within(top)
      .filter(({ shell }) => shell !== undefined)
      .map((node) => {
        const { rect, window_rect: inner, pid = 0 } = node;
        const title = node.border === 'normal' && !node.fullscreen_mode ? node.deco_rect.height : 0;
        const hidden = output.name === SCRATCHPAD_OUTPUT ? 'minimized' : 'elsewhere';
        return {
          handle: String(node.id),
          pid,
          app: programName(pid),
          className: node.app_id ?? node.window_properties?.class ?? '',
          title: node.name ?? '',
          kind: 'normal',
          state: !node.visible ? hidden : node.fullscreen_mode ? 'maximized' : 'normal',
          bounds: scaled(translate(inner, rect.x, rect.y), scale),
          frame: scaled({ ...rect, y: rect.y - title, height: rect.height + title }, scale),
          modal: false,
          focused: node.focused,
          surface: { scale },
          floating: top.type === 'floating_con',
          xid: node.window ?? undefined,
        };
      });
  const layer = (tops: (workspace: SwayNode) => SwayNode[]): SwayWindow[] =>
    root.nodes.flatMap((output) => output.nodes.flatMap(tops).flatMap((top) => windowsIn(top, output)));
  const windows = [...layer((each) => each.floating_nodes.toReversed()), ...layer((each) => each.nodes)];
  const hasFocus = within(root).some(({ focused }) => focused);
  return { scale, desktop: enclose(outputs.map(({ bounds }) => bounds)), outputs, windows, hasFocus };
}
