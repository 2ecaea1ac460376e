import { missingVariables } from '../../native/host.js';
import { findPlatform } from '../../native/platforms.js';
import { type DataFolder, dataFolder } from '../core/data-folder.js';
import { UserError } from '../core/errors.js';
import { DIRECTORY_HEADER, POLICY_HEADER } from '../mcp/protocol.js';
import { loadSettings, type LoadedSettings, variableOf } from '../settings/load.js';
import { isLooser } from '../settings/schema.js';
import { runningService, type Endpoint } from './endpoint-file.js';
import type { SettingFlags } from './setting-flags.js';
import { startDetached } from './start-service.js';

const OWN_SERVICE = 'or give this client a service of its own with DESKHAND_DATA_DIR and --port 0';

/** A service, with what this caller says of itself in each request. */
export interface Reached extends Endpoint {
  headers: Record<string, string>;
}

/**
 * Puts back the variables that a client has stripped, which decide the screen, the data folder and what launched apps
 * get. A job that may do anything unasked, as from cron, does not go looking for a screen that it was not started from.
 */
export async function personsFolder(flags: SettingFlags): Promise<DataFolder> {
  const policy = flags.policy ?? process.env[variableOf('policy')];
  const isUnasked = typeof policy === 'string' && policy.trim().toLowerCase() === 'allow';
  Object.assign(process.env, await missingVariables(process.env, !isUnasked));
  return dataFolder();
}

function refusal({ settings, origins }: LoadedSettings, service: Endpoint): string | undefined {
  const isAsked = origins.policy === 'flag' || origins.policy === 'environment';
  if (isAsked && isLooser(service.policy, settings.policy))
    return `has policy ${service.policy}, which is looser than ${settings.policy}. Restart it with that policy.`;
  if (settings.virtual && !service.virtual)
    return `works on your screen, not on a virtual desktop. End it with \`deskhand stop\`, ${OWN_SERVICE}.`;
  if (service.headless && !settings.virtual && findPlatform()?.virtualDesktop?.isHeadless(process.env) === false)
    return 'found no screen, and works on a private desktop. End it with `deskhand stop`, or pass --virtual to join it.';
  return undefined;
}

export function callerHeaders({ settings }: LoadedSettings): Reached['headers'] {
  return {
    [DIRECTORY_HEADER]: encodeURIComponent(process.cwd()),
    [POLICY_HEADER]: `${settings.policy}${settings.elicitation ? ' elicitation' : ''}`,
  };
}

/**
 * The running service, started if there is none. It is refused when it is looser, or on another screen, than was asked
 * for. One started in place of `ended` is no looser than that was, and stays off the person's screen if that chose to.
 */
export async function reachService(folder: DataFolder, flags: SettingFlags, ended?: Endpoint): Promise<Reached> {
  const loaded = loadSettings(folder, flags);
  const { settings } = loaded;
  const inherited = {
    ...(ended && isLooser(settings.policy, ended.policy) && { policy: ended.policy }),
    ...(ended?.virtual && !ended.headless && { virtual: true }),
  };
  const endpoint =
    (await runningService(folder)) ??
    (await startDetached(folder, { ...flags, ...inherited }, inherited.virtual ?? settings.virtual));
  const why = refusal(loaded, endpoint);
  if (why) throw new UserError(`The running service (pid ${endpoint.pid}) ${why}`);
  return { ...endpoint, headers: callerHeaders(loaded) };
}
