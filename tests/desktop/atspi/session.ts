// A private desktop with both back ends in this process, and real apps on it.
import { spawn } from 'node:child_process';
import { afterAll, beforeAll, expect, vi } from 'vitest';
import type {
  AccessibilityBackend,
  AccessibleNode,
  NodeAction,
  Role,
  Tree,
  TreeRequest,
} from '../../../native/contract/accessibility.js';
import type { BackendHost, VirtualDesktop } from '../../../native/contract/backend.js';
import type { DisplayBackend, NativeWindow } from '../../../native/contract/display.js';
import { center } from '../../../native/contract/geometry.js';
import type { Button } from '../../../native/contract/input.js';
import { openAccessibility } from '../../../native/linux/atspi/index.js';
import { openDisplay } from '../../../native/linux/x11/display.js';
import { startVirtualDesktop } from '../../../native/linux/x11/virtual-desktop.js';

export const eventually = <T>(check: () => T | Promise<T>) => vi.waitFor(check, { timeout: 45_000, interval: 50 });

export function hostWith(signal = () => new AbortController().signal): BackendHost {
  const fastPaths = { dxgi: 'off', graphicsCapture: 'off', uiaEvents: 'off', systemOcr: 'off' } as const;
  return { options: { dataDir: '', version: '0', fastPaths, elevate: false }, remember() {}, signal, fail() {} };
}

export class Session {
  desktop!: VirtualDesktop;
  display!: DisplayBackend;
  backend!: AccessibilityBackend;

  /** Starts an app, and resolves once its window has a tree, if it is to have one. */
  async launch(command: string[], title: RegExp, env: Record<string, string> = {}, tree = true) {
    const known = await this.display.windows();
    spawn(command[0]!, command.slice(1), {
      cwd: process.env.HOME,
      env: { ...process.env, ...env },
      stdio: 'ignore',
    }).unref();
    const app = await this.window(title, known);
    if (tree) await eventually(async () => expect((await app.read()).nodes!.length).toBeGreaterThan(1));
    return app;
  }

  window(title: RegExp, except: NativeWindow[] = []) {
    return eventually(async () => {
      const fresh = (await this.display.windows()).filter(({ handle }) => !except.some((old) => old.handle === handle));
      const window = fresh.find(
        (other) => ['normal', 'dialog'].includes(other.kind) && title.test(`${other.app} ${other.title}`),
      );
      if (!window) throw new Error(`No window matches ${title}`);
      return new AppWindow(this, window);
    });
  }

  press(...keys: string[]) {
    const event = (down: boolean) => (key: string) => ({ type: 'key', key, down }) as const;
    return this.display.send([...keys.map(event(true)), ...keys.toReversed().map(event(false))]);
  }

  click(node: AccessibleNode, button: Button = 'left') {
    const events = [true, false].map((down) => ({ type: 'button', button, down }) as const);
    return this.display.send([{ type: 'move', ...center(node.bounds) }, ...events]);
  }

  wheel(node: AccessibleNode, dy: number) {
    return this.display.send([
      { type: 'move', ...center(node.bounds) },
      { type: 'wheel', dx: 0, dy },
    ]);
  }
}

export class AppWindow {
  constructor(
    private readonly session: Session,
    public window: NativeWindow,
  ) {}

  /** As the service asks: with the window as it is now, its popups, and where pixels changed. */
  async read(request: Partial<TreeRequest> = {}): Promise<Tree> {
    const { display, backend } = this.session;
    const windows = await display.windows();
    this.window = windows.find(({ handle }) => handle === this.window.handle) ?? this.window;
    const popups = windows.filter(({ kind, pid }) => kind === 'menu' && pid === this.window.pid);
    const changed = request.changed ?? display.damage() ?? [this.window.bounds];
    return backend.tree({ window: this.window, popups, maxNodes: 20_000, ...request, changed });
  }

  async nodes() {
    return (await this.read()).nodes!;
  }

  /** Waits for a node. */
  find(role: Role, name: string | RegExp = /^/, test: (node: AccessibleNode) => unknown = () => true) {
    return eventually(async () => {
      const named = (node: AccessibleNode) =>
        typeof name === 'string' ? node.name.trim() === name : name.test(node.name);
      const alike = (await this.nodes()).filter((node) => node.role === role && named(node));
      const node = alike.find(test);
      if (!node) throw new Error(`No such ${role} ${name} among ${JSON.stringify(alike.slice(0, 3))}`);
      return node;
    });
  }

  ref(node: AccessibleNode) {
    return { window: this.window, id: node.id };
  }

  now(node: AccessibleNode) {
    return this.session.backend.node(this.ref(node));
  }

  perform(node: AccessibleNode, action: NodeAction, value?: string) {
    return this.session.backend.perform(this.ref(node), action, value);
  }

  /** Waits until the node has this state, or this value. */
  becomes(node: AccessibleNode, expected: string) {
    return eventually(async () => {
      const now = await this.now(node);
      expect([now?.value, ...(now?.states ?? [])]).toContain(expected);
    });
  }

  /** Waits until the cache says what reading everything again says. */
  agreesWithApp() {
    return eventually(async () => {
      const cached = await this.nodes();
      const other = await openAccessibility(hostWith());
      const fresh = other.tree({ window: this.window, popups: [], changed: [], maxNodes: 20_000 });
      expect(cached).toEqual((await fresh.finally(() => other.close())).nodes);
    });
  }

  quit() {
    process.kill(this.window.pid, 'SIGKILL');
  }
}

export function useSession(): Session {
  const session = new Session();
  beforeAll(async () => {
    session.desktop = await startVirtualDesktop();
    Object.assign(process.env, session.desktop.env);
    session.display = await openDisplay(hostWith());
    session.backend = await openAccessibility(hostWith());
  });
  afterAll(async () => {
    await session.backend.close();
    await session.display.close();
    await session.desktop.close();
  });
  return session;
}
