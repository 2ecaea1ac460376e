import type { IncomingMessage } from 'node:http';
import type { DataFolder } from '../core/data-folder.js';
import type { Log } from '../core/log.js';
import { POLICY_HEADER } from '../mcp/protocol.js';
import { readConfig } from '../settings/load.js';
import { isLooser, POLICY_MODES, type Settings, settingsSchema } from '../settings/schema.js';
import type { Supervision } from '../supervision/index.js';

/**
 * What the flags of a client have loosened holds only for clients that ask for as much. Gives what to call before each
 * request: the first from any other client puts the person's own settings back in force.
 */
export function lentPolicy(
  settings: Settings,
  folder: DataFolder,
  supervision: Pick<Supervision, 'revokeFlag'>,
  log: Log,
): (request: IncomingMessage) => void {
  const own = settingsSchema.parse(readConfig(folder));
  const lent = new Set<'policy' | 'elicitation'>();
  if (isLooser(settings.policy, own.policy)) lent.add('policy');
  if (settings.elicitation && !own.elicitation) lent.add('elicitation');
  return ({ headers }) => {
    const accepted = String(headers[POLICY_HEADER] ?? '').split(' ');
    const mode = POLICY_MODES.find((each) => accepted.includes(each)) ?? own.policy;
    for (const name of lent) {
      if (name === 'policy' ? !isLooser(settings.policy, mode) : accepted.includes(name)) continue;
      lent.delete(name);
      supervision.revokeFlag(name);
      log.info(`A client joined that did not ask for the looser ${name} setting, so config.toml decides it again.`);
    }
  };
}
