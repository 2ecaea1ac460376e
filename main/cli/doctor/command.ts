import { arch, homedir, release } from 'node:os';
import { type DataFolder, dataFolder } from '../../core/data-folder.js';
import { messageOf } from '../../core/errors.js';
import { VERSION } from '../../core/installation.js';
import { plural } from '../../core/text.js';
import { check, failed, ok } from './check.js';
import { loadSettings } from '../../settings/load.js';
import { settingsSchema } from '../../settings/schema.js';
import type { DoctorCheck } from '../../supervision/supervisor/api.js';
import { inert } from '../../supervision/inert-text.js';
import { readPolicyFile } from '../../supervision/policy/policy-file.js';
import { ROUTES } from '../../supervision/supervisor/protocol.js';
import { askService } from '../ask-service.js';
import { readEndpoint } from '../endpoint-file.js';
import type { SettingFlags } from '../setting-flags.js';

const REPORT_VERSION = 1;
const SERVICE_MS = 120_000;
const MEND = 'Correct it. Until then Deskhand does not start.';

async function checksIn(folder: DataFolder, flags: SettingFlags): Promise<DoctorCheck[]> {
  let settings = settingsSchema.parse({});
  const files = [
    await check('settings', MEND, () => {
      const loaded = loadSettings(folder, flags);
      settings = loaded.settings;
      const changed = Object.entries(loaded.origins).filter(([, origin]) => origin !== 'default');
      const named = changed.map(([name, origin]) => `${name} (${origin})`);
      return ok(named.length > 0 ? `Set: ${named.join(', ')}.` : 'All are defaults.');
    }),
    await check('policy', MEND, () => ok(`Read ${plural(readPolicyFile(folder.policy).rules.length, 'rule')}.`)),
  ];
  try {
    const answer = await askService<{ result: DoctorCheck[] }>(folder, ROUTES.call, { method: 'doctor' }, SERVICE_MS);
    if (answer) return [...answer.result, ...files];
  } catch (error) {
    const remedy = `End process ${readEndpoint(folder)?.pid}, and start Deskhand again.`;
    files.push({ name: 'service', ...failed(messageOf(error), remedy) });
  }
  return [...(await (await import('./unaided.js')).examineUnaided(settings, folder)), ...files];
}

async function allChecks(flags: SettingFlags): Promise<DoctorCheck[]> {
  let folder: DataFolder;
  try {
    folder = dataFolder();
  } catch (error) {
    return [{ name: 'data folder', ...failed(messageOf(error), 'Name another in DESKHAND_DATA_DIR.') }];
  }
  return checksIn(folder, flags);
}

function asText(checks: DoctorCheck[]): string {
  const width = Math.max(...checks.map(({ name }) => name.length));
  const row = (status: string, name: string, text: string): string =>
    `${status.padEnd('warning'.length)}  ${name.padEnd(width)}  ${inert(text)}\n`;
  const rows = ({ name, status, detail, remedy }: DoctorCheck): string =>
    row(status, name, detail) + (remedy ? row('', '', `Remedy: ${remedy}`) : '');
  return checks.map(rows).join('');
}

/** A home folder's name is often a person's. */
function asReport(checks: DoctorCheck[]): string {
  const system = { platform: process.platform, release: release(), arch: arch(), node: process.versions.node };
  const home = homedir();
  const shared = (_: string, value: unknown): unknown =>
    typeof value === 'string' && home.length > 1 ? value.replaceAll(home, '~') : value;
  return `${JSON.stringify({ version: REPORT_VERSION, deskhand: VERSION, ...system, checks }, shared, 2)}\n`;
}

/** Asks the running service to check itself, or without one opens what it would. Exits with 1 when a check failed. */
export async function doctor(flags: SettingFlags, json: boolean): Promise<void> {
  const checks = await allChecks(flags);
  process.stdout.write(json ? asReport(checks) : asText(checks));
  if (checks.some(({ status }) => status === 'failed')) process.exitCode = 1;
}
