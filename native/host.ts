// What a client's own process needs of the system to start the service: no display is opened here.
import { findSession } from './linux/system/session.js';
import { startOrphan } from './linux/system/orphan.js';

export interface Start {
  command: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  cwd: string;
  /** A file for its stderr, where the system can give it one. */
  output: string;
  /** Whether it shows windows of its own, as the tray app does. */
  hasWindows: boolean;
}

/** Starts a program that a client cannot take along, whether it ends its descendants or its job. Gives its pid. */
export async function startApart(start: Start): Promise<number> {
  if (process.platform !== 'win32') return startOrphan(start.command, start.args, start);
  return (await import('./win32/apart.js')).startUnderShell(start.command, start.args, start);
}

/**
 * The person's variables that a client has left out of `env`, or that name what is gone. `anyLogin` also accepts a
 * desktop session that this process does not descend from.
 */
export async function missingVariables(env: NodeJS.ProcessEnv, anyLogin: boolean): Promise<NodeJS.ProcessEnv> {
  if (process.platform === 'linux') return findSession(env, anyLogin);
  if (process.platform !== 'win32') return {};
  const given = new Set(Object.keys(env).map((name) => name.toUpperCase()));
  const own = (await import('./win32/apart.js')).userEnvironment();
  return Object.fromEntries(Object.entries(own).filter(([name]) => !given.has(name.toUpperCase())));
}
