import { writeFileSync } from 'node:fs';
import { arch, homedir, release } from 'node:os';
import { createInterface } from 'node:readline/promises';
import { choosePlatform } from '../../../native/platforms.js';
import { dataFolder } from '../../core/data-folder.js';
import { messageOf, UserError } from '../../core/errors.js';
import { VERSION } from '../../core/installation.js';
import { quote } from '../../core/text.js';
import type { Check, CheckResult, Machine } from './check.js';
import { checkGroups, runChecks } from './index.js';
import { SELFTEST_WARNING, tally } from './wording.js';

export interface SelftestOptions {
  json?: boolean;
  yes?: boolean;
  virtual?: boolean;
  only?: string;
  out?: string;
}

const REPORT_VERSION = 1;
const VIRTUAL_SIZE = { width: 1920, height: 1080 };
const NAME_WIDTH = 16;

function chosen(groups: Record<string, Check[]>, only: string | undefined): Check[] {
  const all = Object.values(groups).flat();
  if (only === undefined) return all;
  const known = [...Object.keys(groups), ...all.map(({ name }) => name)];
  const names = only.split(',').map((name) => name.trim());
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new UserError(`There is no check ${quote(unknown, 40)}. Choose from ${known.join(', ')}.`);
  return all.filter((check) => names.some((name) => name === check.name || groups[name]?.includes(check)));
}

async function askFirst(): Promise<void> {
  if (!process.stdin.isTTY) throw new UserError(`${SELFTEST_WARNING} There is no terminal to ask in, so pass --yes.`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${SELFTEST_WARNING}\nStart? [y/N] `).catch(() => '');
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new UserError('Nothing was tested.');
}

const asLine = ({ status, name, ms, detail = '' }: CheckResult): string =>
  `${status.padEnd('skipped'.length)}  ${name.padEnd(NAME_WIDTH)}  ${`${(ms / 1000).toFixed(1)} s`.padStart(7)}  ${detail}`.trimEnd();

/** A back end's reason may name a file, and a home folder's name is often a person's. */
function asReport(backend: string, machine: Partial<Machine>, checks: CheckResult[], stopped: boolean): string {
  const { node, electron } = process.versions;
  const system = { platform: process.platform, release: release(), arch: arch(), node, electron, backend };
  const report = { version: REPORT_VERSION, deskhand: VERSION, ...system, ...machine, stopped, checks };
  const withoutHome = (_key: string, value: unknown): unknown =>
    typeof value === 'string' && homedir().length > 1 ? value.replaceAll(homedir(), '~') : value;
  return `${JSON.stringify(report, withoutHome, 2)}\n`;
}

/** Exits with 1 when a check failed or the run was stopped. */
export async function selftest({ json, yes, virtual, only, out }: SelftestOptions): Promise<void> {
  const platform = choosePlatform(process.env);
  const checks = chosen(checkGroups(platform, dataFolder()), only);
  const offered = platform.virtualDesktop;
  if (virtual && !offered) throw new UserError('A virtual desktop needs Linux.');
  const isPrivate = virtual || offered?.isHeadless(process.env);
  if (!isPrivate && !yes) await askFirst();

  const stop = new AbortController();
  // The tray app stops it by closing its channel.
  for (const event of ['SIGINT', 'SIGTERM', 'disconnect']) process.once(event, () => stop.abort());
  if (process.connected === false) stop.abort();
  process.channel?.unref();
  const results: CheckResult[] = [];
  const onResult = (result: CheckResult): void => {
    results.push(result);
    if (!json) process.stdout.write(`${asLine(result)}\n`);
  };
  const run = async (): Promise<Machine> => {
    const desktop = isPrivate ? await offered!.start(VIRTUAL_SIZE) : undefined;
    return runChecks({ checks, env: desktop?.env ?? {}, signal: stop.signal, onResult }).finally(() =>
      desktop?.close(),
    );
  };
  const machine = await run().catch((error: unknown) => {
    onResult({ name: results.length === 0 ? 'start' : 'end', status: 'failed', detail: messageOf(error), ms: 0 });
    return {};
  });

  const report = asReport(platform.name, machine, results, stop.signal.aborted);
  process.stdout.write(json ? report : `${tally(results)}\n`);
  if (stop.signal.aborted || results.some(({ status }) => status === 'failed')) process.exitCode = 1;
  try {
    if (out !== undefined) writeFileSync(out, report);
  } catch (error) {
    throw new UserError(`Cannot write the report: ${messageOf(error)}`);
  }
}
