import { fork } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { appName } from '../../../native/contract/app-name.js';
import type { FixtureState } from '../../../native/contract/fixture.js';
import { built } from '../../core/installation.js';
import type { Bench } from './bench.js';

export interface Fixture {
  /** Its window's id. */
  window: string;
  title: string;
  /** What the window itself last said. */
  state: FixtureState;
  hasEnded: boolean;
}

const START_MS = 30_000;
const RUNTIME_FILE = /\.(dll|dat|bin)$/i;

/** Every window of Deskhand.exe is closed to agents, so there the fixture runs in a copy under another name. */
function runtime(scratch: string): string {
  if (appName(process.execPath) !== 'deskhand') return process.execPath;
  const [from, to] = [dirname(process.execPath), join(scratch, 'runtime')];
  const program = join(to, basename(process.execPath).replace(/deskhand/i, 'selftest'));
  if (existsSync(program)) return program;
  mkdirSync(to, { recursive: true });
  for (const file of readdirSync(from)) if (RUNTIME_FILE.test(file)) copyFileSync(join(from, file), join(to, file));
  copyFileSync(process.execPath, program);
  return program;
}

/** It ends with the check. */
export async function openFixture(bench: Bench): Promise<Fixture> {
  const env = { ...process.env, ...bench.parts.env, ELECTRON_RUN_AS_NODE: '1' } as NodeJS.ProcessEnv;
  const title = bench.scratchFile().name;
  const state = { clicks: 0, text: '', wheel: 0, shown: false, focused: false };
  const fixture: Fixture = { window: '', title, state, hasEnded: false };
  const execPath = runtime(bench.parts.scratch);
  const stdio = ['ignore', 'ignore', 'ignore', 'ipc'] as const;
  const child = fork(built('fixture.js'), [title], { env, execPath, execArgv: [], stdio: [...stdio] });
  child.on('message', (now: FixtureState) => (fixture.state = now));
  const ended = new Promise((resolve) => child.once('exit', resolve).once('error', resolve));
  void ended.then(() => (fixture.hasEnded = true));
  bench.defer(async () => child.kill() && ended);

  await bench.comes(() => fixture.state.shown || fixture.hasEnded, START_MS);
  await bench.expect(() => fixture.state.shown, 'The test window did not open.', 0);
  fixture.window = (
    await bench.expect(async () => (await bench.windows(title))[0], 'The test window is not listed.')
  ).id;
  return fixture;
}
