import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { CheckResult } from '../cli/selftest/check.js';
import { SELFTEST_WARNING, tally } from '../cli/selftest/wording.js';
import type { DataFolder } from '../core/data-folder.js';
import { built } from '../core/installation.js';
import type { ElectronApi } from './electron.js';

const REPORT_FILE = 'selftest.json';
const BUTTONS = ['Start', 'Cancel'];

/** Runs `deskhand selftest` for the tray's menu. Agents wait meanwhile. */
export class Selftest {
  private isOpen = false;
  private child: ChildProcess | undefined;

  constructor(
    private readonly electron: ElectronApi,
    private readonly folder: DataFolder,
    private readonly freeze: () => () => void,
  ) {}

  async start(): Promise<void> {
    if (this.isOpen) return;
    this.isOpen = true;
    try {
      const detail = `${SELFTEST_WARNING} The stop key ends it.`;
      const question = { message: 'Run the self-test?', detail, buttons: BUTTONS, cancelId: 1 };
      if ((await this.electron.dialog.showMessageBox(question)).response !== 0) return;
      await this.electron.dialog.showMessageBox(await this.run());
    } finally {
      this.isOpen = false;
    }
  }

  /** It then closes what it has opened. */
  stop(): void {
    if (this.child?.connected) this.child.disconnect();
  }

  private async run(): Promise<{ message: string; detail: string }> {
    const file = join(this.folder.path, REPORT_FILE);
    rmSync(file, { force: true });
    const thaw = this.freeze();
    this.child = fork(built('cli.js'), ['selftest', '--yes', '--out', file], {
      env: { ...process.env, DESKHAND_DATA_DIR: this.folder.path, ELECTRON_RUN_AS_NODE: '1' },
      execArgv: [],
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const [status] = (await once(this.child, 'exit').finally(thaw)) as [number | null];
    try {
      const { checks, stopped } = JSON.parse(readFileSync(file, 'utf8')) as { checks: CheckResult[]; stopped: boolean };
      const failures = checks
        .filter((each) => each.status === 'failed')
        .map(({ name, detail }) => `${name}: ${detail}`);
      const message = `The self-test ${stopped ? 'was stopped' : 'has ended'}: ${tally(checks)}`;
      return { message, detail: [...failures, `The report is in ${file}.`].join('\n') };
    } catch {
      const detail = `It ended with status ${status}. Run "deskhand selftest" in a terminal to see why.`;
      return { message: 'The self-test gave no report.', detail };
    }
  }
}
