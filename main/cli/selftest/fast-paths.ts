// Each fast path against the plain one, on the test window. What is wrong or no faster is turned off on this machine.
import type { FastPath, FastPathChoice, Platform } from '../../../native/contract/backend.js';
import type { Desktop } from '../../../native/contract/desktop.js';
import type { NativeWindow } from '../../../native/contract/display.js';
import { FIXTURE, labelFor } from '../../../native/contract/fixture.js';
import { overlaps } from '../../../native/contract/geometry.js';
import type { DataFolder } from '../../core/data-folder.js';
import { withDeadline, type Deadline } from '../../core/deadline.js';
import { VERSION } from '../../core/installation.js';
import { LIMITS } from '../../core/limits.js';
import { createPixelPerception } from '../../perception/pixels/index.js';
import { SILENT } from '../../service/bare-pixels.js';
import { openSession } from '../../service/open-session.js';
import { settingsSchema, type Settings } from '../../settings/schema.js';
import { openDatabase } from '../../store/database.js';
import type { Bench } from './bench.js';
import type { Check } from './check.js';
import { Failed, Skipped } from './endings.js';
import { openFixture } from './fixture.js';

/** One way of doing a job: the fast one or the plain one. */
interface Way {
  bench: Bench;
  desktop: Desktop;
  settings: Settings;
  folder: DataFolder;
  window: NativeWindow;
  deadline: Deadline;
  /** Presses the window's button, and gives its label's new text. */
  change: () => Promise<string>;
}

export interface Measured {
  isRight: boolean;
  ms: number;
}

const ROUNDS = 9;
const LIMIT_MS = 120_000;

/** Changes the window, and gives the job: a look for that change. */
type Job = (way: Way) => Promise<() => Promise<unknown>>;

/** The ways take turns, so that a busy moment slows both. */
async function measure(job: Job, ways: Way[]): Promise<Measured[]> {
  const runs = [];
  for (const way of ways) {
    const look = await job(way);
    runs.push({ look, isRight: !!(await way.bench.comes(look)), times: [] as number[] });
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (const { look, times } of runs) {
      const started = performance.now();
      await look();
      times.push(performance.now() - started);
    }
  }
  return runs.map(({ isRight, times }) => ({ isRight, ms: times.sort((a, b) => a - b)[ROUNDS >> 1]! }));
}

const screenChanges: Job = async ({ desktop, window, deadline, change }) => {
  const display = desktop.display(deadline);
  const { version } = await display.changes(undefined);
  await change();
  return async () => (await display.changes(version)).changes.some(({ rect }) => overlaps(rect, window.bounds));
};

const treeChanges: Job = async ({ desktop, window, deadline, change }) => {
  const trees = desktop.accessibility(deadline);
  const request = { window, popups: [], changed: [], maxNodes: LIMITS.treeNodes };
  let { version: known } = await trees.tree(request);
  const label = await change();
  return async () => {
    const { version, nodes } = await trees.tree({ ...request, known });
    known = version;
    return nodes?.some(({ name }) => name === label);
  };
};

const text: Job = async ({ bench, desktop, settings, folder, window, deadline, change }) => {
  const database = openDatabase(bench.scratchFile('.db').path);
  const pixels = createPixelPerception({ desktop, database, settings, folder, log: SILENT, mayRemember: () => false });
  bench.defer(() => pixels.close().finally(() => database.close()));
  const label = await change();
  return async () => {
    const lines = await pixels.readText(await desktop.display(deadline).capture(window.bounds), deadline);
    return lines.some((line) => line.text.includes(label));
  };
};

/** Each path's setting, and its job. */
const JOBS: Record<FastPath, [keyof Settings, Job?]> = {
  dxgi: ['dxgi', screenChanges],
  uiaEvents: ['uia_events', treeChanges],
  systemOcr: ['system_ocr', text],
  graphicsCapture: ['graphics_capture'],
};

/** Gives the check's detail. `turnOff` is told why the fast way is not to be used. */
export async function compare(
  fast: Measured,
  plain: Measured,
  turnOff: (why: string) => Promise<void>,
): Promise<string> {
  if (!plain.isRight) throw new Failed('The plain way gave a wrong answer, so there is nothing to compare with.');
  if (!fast.isRight) {
    await turnOff('It gave a wrong answer in the self-test.');
    throw new Failed('It gave a wrong answer, and is now off.');
  }
  const times = `${fast.ms.toFixed(1)} ms against ${plain.ms.toFixed(1)} ms`;
  if (fast.ms < plain.ms) return `${times}, so it stays on.`;
  await turnOff(`It was no faster in the self-test: ${times}.`);
  return `${times}, so it is now off.`;
}

/** `folder` is the person's data folder, where the results of the paths' trials are kept. */
export function fastPathChecks({ fastPaths }: Platform, folder: DataFolder): Check[] {
  if (!fastPaths) return [];
  const allOff = Object.fromEntries(Object.values(JOBS).map(([setting]) => [setting, 'off']));
  return (Object.keys(JOBS) as FastPath[]).map((path) => {
    const [setting, job] = JOBS[path];
    const open = async (bench: Bench, choice: FastPathChoice): Promise<Pick<Way, 'desktop' | 'settings'>> => {
      const settings = settingsSchema.parse({ ...allOff, [setting]: choice });
      const session = await openSession(settings, folder, SILENT);
      bench.defer(() => session.close());
      return { desktop: session.desktop, settings };
    };
    const run = async (bench: Bench, deadline: Deadline): Promise<string> => {
      const fast = await open(bench, 'auto');
      const paths = [fast.desktop.display(deadline).paths(), fast.desktop.accessibility(deadline).paths()];
      const status = (await Promise.all(paths)).flat().find(({ name }) => name === fastPaths.reportedAs[path]);
      if (!status || status.fallback) throw new Skipped(status?.fallback ?? 'It is not offered here.');
      if (!job) return 'It passed its trial. It is not timed, since it is used only where the plain way fails.';

      const fixture = await openFixture(bench);
      const change = async (): Promise<string> => {
        const clicks = fixture.state.clicks + 1;
        await bench.call('click', { window: fixture.window, name: FIXTURE.caption, method: 'pointer' });
        await bench.expect(() => fixture.state.clicks === clicks, 'The button was not pressed exactly once.');
        return labelFor(clicks);
      };
      await change();
      const window = (await fast.desktop.display(deadline).windows()).find(({ title }) => title === fixture.title)!;
      const shared = { bench, folder, window, deadline, change };
      const ways = [fast, await open(bench, 'off')].map((way) => ({ ...shared, ...way }));
      const [measured, plain] = (await measure(job, ways)) as [Measured, Measured];
      return compare(measured, plain, (why) =>
        fastPaths.turnOff(path, why, { dataDir: folder.path, version: VERSION }),
      );
    };
    return { name: setting, run: (bench) => withDeadline(LIMIT_MS, (deadline) => run(bench, deadline)) };
  });
}
