import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { CallLimit, Desktop, Display, Frame } from '../../native/contract/desktop.js';
import type { LaunchRequest, NativeWindow } from '../../native/contract/display.js';
import { center, type Point } from '../../native/contract/geometry.js';
import type { InputEvent, Key } from '../../native/contract/input.js';
import type { Fixture } from './fixture.js';

const CHECK_MS = 110_000;
const WAIT_MS = 30_000;
const POLL_MS = 20;
/** Notepad goes by it, and would otherwise save in the system's code page. */
const BYTE_ORDER_MARK = '\uFEFF';

export const limit = (): CallLimit => ({ signal: AbortSignal.timeout(CHECK_MS), remainingMs: CHECK_MS });

export async function waitFor<T>(what: string, probe: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const end = Date.now() + WAIT_MS; Date.now() < end; await delay(POLL_MS)) {
    const value = await probe();
    if (value) return value;
  }
  assert.fail(`Waited in vain for ${what}.`);
}

/** Resolves once the first monitor has looked the same twice, some frames apart. */
export async function stillness(display: Display): Promise<void> {
  const [{ bounds }] = await display.monitors();
  await waitFor('a still screen', async () => {
    const { rgba } = await display.capture(bounds);
    await delay(5 * POLL_MS);
    return Buffer.compare(rgba, (await display.capture(bounds)).rgba) === 0;
  });
}

export async function becomes<T>(probe: () => T | Promise<T>, expected: T): Promise<void> {
  let value = await probe();
  for (
    const end = Date.now() + WAIT_MS;
    Date.now() < end && !isDeepStrictEqual(value, expected);
    value = await probe()
  ) {
    await delay(POLL_MS);
  }
  assert.deepEqual(value, expected);
}

export const chord = (...keys: Key[]): InputEvent[] => [
  ...keys.map((key) => ({ type: 'key', key, down: true }) as const),
  ...keys.toReversed().map((key) => ({ type: 'key', key, down: false }) as const),
];

export const click = (point: Point): InputEvent[] => [
  { type: 'move', ...point },
  { type: 'button', button: 'left', down: true },
  { type: 'button', button: 'left', down: false },
];

export const samePixels = (a: Frame, b: Frame): boolean => Buffer.compare(a.rgba, b.rgba) === 0;

export interface App {
  /** As it was when it opened. */
  window: NativeWindow;
  now(): Promise<NativeWindow | undefined>;
  /** Fails if the window does not have the keyboard. */
  send(...events: (InputEvent | InputEvent[])[]): Promise<void>;
  end(): Promise<void>;
}

export async function openApp(
  display: Display,
  request: LaunchRequest,
  matches = (window: NativeWindow): boolean => window.title !== '',
): Promise<App> {
  const before = new Set((await display.windows()).map(({ handle }) => handle));
  await display.launch(request);
  const { handle, pid } = await waitFor(`the window of ${request.command}`, async () =>
    (await display.windows()).find(
      (window) => !before.has(window.handle) && window.kind === 'normal' && matches(window),
    ),
  );
  await waitFor('the new window to take the keyboard', () => display.focusWindow(handle));
  await display.responds(handle, WAIT_MS);
  const now = async () => (await display.windows()).find((window) => window.handle === handle);
  return {
    window: (await now())!,
    now,
    send: async (...events) => assert.equal(await display.input(events.flat(), { focus: handle }), 'sent'),
    async end() {
      await display.kill(pid, true).catch((error) => assert.equal(error.code, 'stale'));
      await waitFor('the app to end', async () => !(await now()) && (await display.lineage(pid)).length === 0);
    },
  };
}

export interface Editor extends App {
  /** Saves, and waits until the file holds this. */
  holds(text: string): Promise<void>;
}

export async function openEditor(
  display: Display,
  fixture: Pick<Fixture, 'folder' | 'editor'>,
  text = '',
): Promise<Editor> {
  const file = join(fixture.folder, `${randomUUID().slice(0, 8)}.txt`);
  writeFileSync(file, BYTE_ORDER_MARK + text);
  const app = await openApp(display, fixture.editor(file), ({ title }) => title.includes(basename(file, '.txt')));
  return {
    ...app,
    async holds(expected) {
      await app.send(chord('ctrl', 's'));
      await becomes(() => readFileSync(file, 'utf8').replace(BYTE_ORDER_MARK, '').replaceAll('\r\n', '\n'), expected);
    },
  };
}

/** A check's body that is given an editor holding `text`. */
export function withEditor(
  text: string,
  body: (editor: Editor, display: Display, context: { desktop: Desktop; fixture: Fixture }) => Promise<void>,
): (desktop: Desktop, fixture: Fixture) => Promise<void> {
  return async (desktop, fixture) => {
    const display = desktop.display(limit());
    const editor = await openEditor(display, fixture, text);
    try {
      await body(editor, display, { desktop, fixture });
    } finally {
      await editor.end();
    }
  };
}

/** Runs `body` while another app's window lies over the middle of this one. */
export async function whileCovered(display: Display, fixture: Fixture, app: App, body: (cover: App) => Promise<void>) {
  const cover = await openApp(display, fixture.controls.launch);
  try {
    const { x, y } = center(app.window.bounds);
    await display.setWindowBounds(cover.window.handle, { ...cover.window.bounds, x: x - 60, y: y - 60 });
    await becomes(() => display.windowAt({ x, y }), cover.window.handle);
    await body(cover);
  } finally {
    await cover.end();
  }
}
