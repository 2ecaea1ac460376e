import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { openPage, type Page } from '../support/page.js';
import { isAlive, until, type Agent, type Rig } from '../support/service.js';

/** A multi-step job, done as an agent would do it and graded by the app. It throws when the app disagrees. */
export interface Job {
  name: string;
  run(bench: Workbench): Promise<void>;
}

/** What a job works with. It ends the apps that the job started. */
export class Workbench {
  private readonly folder: string;
  private readonly pids: number[] = [];
  private readonly pages: Page[] = [];

  constructor(
    readonly rig: Rig,
    readonly agent: Agent,
  ) {
    this.folder = mkdtempSync(join(rig.folder, 'job-'));
  }

  file(name: string, content?: string) {
    const path = join(this.folder, name);
    if (content !== undefined) writeFileSync(path, content);
    return path;
  }

  /** An assertion on what a file comes to hold. */
  saved(path: string) {
    return expect.poll(() => (existsSync(path) ? readFileSync(path, 'utf8') : undefined), { timeout: 20_000 });
  }

  /** Ends this process with the job. */
  own(pid: number, page?: Page) {
    this.pids.push(pid);
    if (page) this.pages.push(page);
  }

  /** Launches an app and takes the first look at it. */
  async open(command: string, args: string[] = []) {
    const { window, pid } = await this.agent.launch(command, args);
    this.pids.push(pid);
    return { window, pid, table: await this.agent.call('observe') };
  }

  /** Opens a page and takes the first look at it. */
  async browse(html: string, title?: string) {
    const page = await openPage(this.rig, this.agent, html, title);
    this.pages.push(page);
    this.pids.push(page.pid);
    return { ...page, table: await this.agent.call('observe') };
  }

  async close() {
    for (const page of this.pages) page.close();
    for (const pid of this.pids.filter(isAlive)) process.kill(pid, 'SIGKILL');
    await until(() => !this.pids.some(isAlive), 'the apps to end');
  }
}

/** Runs a job as a client of its own. Returns its calls and their replies. */
export async function runJob(rig: Rig, job: Job) {
  const agent = await rig.connect({ name: job.name });
  const bench = new Workbench(rig, agent);
  try {
    await job.run(bench);
    return agent.transcript;
  } finally {
    await bench.close();
    await agent.close();
  }
}
