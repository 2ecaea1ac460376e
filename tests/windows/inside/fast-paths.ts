// The fast paths without brokers. Forked with a path's name, this module is that path's throwaway process.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { systemEngine } from '../../../main/perception/ocr/system.js';
import type { Ink } from '../../../main/perception/ocr/engine.js';
import { Deadline } from '../../../main/core/deadline.js';
import type { FastPathChoice } from '../../../native/contract/backend.js';
import type { NativeWindow } from '../../../native/contract/display.js';
import type { Rect } from '../../../native/contract/geometry.js';
import { GdiCapture } from '../../../native/win32/capture.js';
import { usePhysicalPixels } from '../../../native/win32/dpi.js';
import { LASTINPUTINFO, user32 } from '../../../native/win32/fast/api/desktop.tables.js';
import { EventWatch } from '../../../native/win32/fast/event-watch.js';
import { FastCapture } from '../../../native/win32/fast/fast-capture.js';
import { openTrust } from '../../../native/win32/fast/open-trust.js';
import { sameColours } from '../../../native/win32/fast/pixels.js';
import { WindowsOcr } from '../../../native/win32/fast/system-ocr.js';
import { runTrial } from '../../../native/win32/fast/trial-process.js';
import { serveTrial } from '../../../native/win32/fast/trials/index.js';
import { drawSample } from '../../../native/win32/fast/trials/ocr.js';
import { TestCard } from '../../../native/win32/fast/trials/test-card.js';
import type { FastPathName } from '../../../native/win32/fast/verdicts.js';
import { kernel32 } from '../../../native/win32/api/processes.tables.js';
import { listMonitors, virtualDesktop } from '../../../native/win32/monitors.js';
import { useStandIn } from './fast-stand-in.js';

export { holdTrial } from '../../../native/win32/fast/trials/index.js';
export { display } from './backends.js';
export { accounts, setFaults, setScript, useStandIn } from './fast-stand-in.js';

type Choices = Partial<Record<'dxgi' | 'graphicsCapture' | 'systemOcr' | 'uiaEvents', FastPathChoice>>;

const TRIAL = { script: fileURLToPath(import.meta.url), startMs: 60_000, limitMs: 60_000 };
const VERSION = 'test';

/** Counts how often the plain path is asked. Like GDI on a window that the GPU draws, it may see nothing. */
class CountingCapture extends GdiCapture {
  grabs = 0;
  seesWindows = false;

  override grab(region: Rect) {
    this.grabs++;
    return super.grab(region);
  }

  override async grabWindow(handle: string) {
    return this.seesWindows ? super.grabWindow(handle) : undefined;
  }
}

const reference = new GdiCapture();
const plain = new CountingCapture();
let capture: FastCapture | undefined;
let ocr: WindowsOcr | undefined;
let watch: EventWatch | undefined;
let card: TestCard | undefined;
let clock = 0;
let idleMs = 0;

usePhysicalPixels();
Object.assign(user32, {
  GetLastInputInfo: (info: Buffer) => LASTINPUTINFO.create({ dwTime: kernel32.GetTickCount() - idleMs }).copy(info),
});

export function open(dataDir: string, choices: Choices): void {
  const fastPaths = { dxgi: 'off', graphicsCapture: 'off', uiaEvents: 'off', systemOcr: 'off', ...choices } as const;
  const options = { dataDir, version: VERSION, fastPaths, elevate: false };
  capture = new FastCapture(plain, options, TRIAL, () => clock);
  ocr = new WindowsOcr(fastPaths.systemOcr, options);
  watch = new EventWatch(openTrust('uia_events', fastPaths.uiaEvents, options, TRIAL));
}

export async function close(): Promise<void> {
  for (const each of [capture, ocr, watch]) await each?.close();
  card?.release();
  capture = ocr = watch = card = undefined;
  plain.seesWindows = false;
  idleMs = 0;
}

export const paths = async () => [...(await capture!.paths()), ...(await watch!.paths())];
export const damage = () => capture!.damage();
export const pass = (ms: number) => void (clock += ms);
export const setIdle = (ms: number) => void (idleMs = ms);
export const letPlainSeeWindows = () => void (plain.seesWindows = true);
export const trial = (name: FastPathName, limitMs = TRIAL.limitMs) => runTrial(name, { ...TRIAL, limitMs });

/** Whether the card now shows in that shade. */
export function paint(shade: number): boolean {
  const painted = (card ??= new TestCard({ x: 300, y: 200 })).paint(shade);
  return sameColours(reference.grab(card.bounds).bgra, painted);
}

/** A monitor of one colour proves nothing, so each gets a card that stays. */
export function markMonitors(): void {
  for (const { bounds } of listMonitors()) new TestCard({ x: bounds.x + 500, y: bounds.y + 100 }).paint(9);
}

export function grab(region: Rect = virtualDesktop()) {
  const before = plain.grabs;
  const { bgra } = capture!.grab(region);
  return { right: sameColours(bgra, reference.grab(region).bgra), by: plain.grabs > before ? 'plain' : 'fast' };
}

export async function grabCard() {
  const frame = await capture!.grabWindow(String(card!.hwnd));
  return frame && { bounds: frame.bounds, right: sameColours(frame.bgra, reference.grab(card!.bounds).bgra) };
}

export async function read(lines: Ink[]) {
  const deadline = new Deadline(30_000);
  return systemEngine(ocr!)
    .read(lines, deadline)
    .finally(() => deadline.dispose());
}

export const engineName = () => systemEngine(ocr!).name;
export const readSample = async () => (await ocr!.read(drawSample()))?.map(({ text }) => text).join(' ');

export const cardHandle = () => String(card!.hwnd);
export const resetWatch = (window: NativeWindow) => watch!.reset(window);
export const isQuiet = (window: NativeWindow) => watch!.isQuiet(window);
export const announce = (event: number, handle: string, object: number) =>
  user32.NotifyWinEvent(event, Number(handle), object, 0);

/** Uses the trusted paths in another process, and resolves with its exit code. */
export async function useElsewhere(dataDir: string, choices: Choices): Promise<number> {
  const child = fork(TRIAL.script, ['use', dataDir, JSON.stringify(choices)], {
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  return (await once(child, 'exit'))[0];
}

if (process.send) {
  if (process.env.STAND_IN) useStandIn(process.env.STAND_IN);
  const [name, dataDir, choices] = process.argv.slice(2);
  if (name === 'use') {
    open(dataDir!, JSON.parse(choices!));
    damage();
    process.exit(0);
  } else serveTrial(name as FastPathName);
}
