import { copyFileSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { dataFolder } from '../core/data-folder.js';
import type { Address } from '../library/connection.js';
import { startPrivateService } from '../library/private-service.js';
import { baselineFolder } from '../qa/checks/baseline-folder.js';
import { loadSettings } from '../settings/load.js';
import { isLooser } from '../settings/schema.js';
import { runningService } from './endpoint-file.js';
import { callerHeaders, personsFolder, reachService } from './reach-service.js';
import type { SettingFlags } from './setting-flags.js';
import { settingVariables } from './start-service.js';

/**
 * The service for a replay. One that asks for a virtual desktop, where the running service cannot do as asked, gets a
 * service of its own under the person's settings and rules, which `release` ends.
 */
export async function serviceForReplay(
  flags: SettingFlags,
): Promise<Address & { dataDir: string; release?(): Promise<void> }> {
  const folder = await personsFolder(flags);
  const loaded = loadSettings(folder, flags);
  const { tools, virtual, policy } = loaded.settings;
  const running = virtual ? await runningService(folder) : undefined;
  const hasTools = running?.tools?.some((group) => group === 'qa' || group === 'all');
  if (!running || (running.virtual && hasTools && !isLooser(policy, running.policy)))
    return { ...(await reachService(folder, { ...flags, tools: [...tools, 'qa'].join(',') })), dataDir: folder.path };

  process.stderr.write('The running service cannot do this replay as asked, so it gets one of its own.\n');
  const own = dataFolder({ DESKHAND_DATA_DIR: mkdtempSync(join(tmpdir(), 'deskhand-')) });
  const remove = (): void => rmSync(own.path, { recursive: true, force: true, maxRetries: 5 });
  try {
    if (existsSync(folder.policy)) copyFileSync(folder.policy, own.policy);
    const baselines = baselineFolder(folder, loaded.settings);
    const env = settingVariables({ ...loaded.settings, baselines, host: undefined, allow_remote: false });
    const service = await startPrivateService({ virtual, policy, dataDir: own.path, env });
    return { ...service, headers: callerHeaders(loaded), release: () => service.stop().finally(remove) };
  } catch (error) {
    remove();
    throw error;
  }
}
