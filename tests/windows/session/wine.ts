import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, closeSync, existsSync, mkdirSync, mkdtempSync, openSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { startVirtualDesktop } from '../../../native/linux/x11/virtual-desktop.js';
import { CACHE, NODE_FOLDER, PREFIX_TEMPLATE, PREFIXES, SYSTEM } from '../../../scripts/windows/cache.mjs';
import { inSystem, wineEnvironment } from '../../../scripts/windows/system.mjs';
import { startTwoMonitors } from './two-monitors.js';
import type { Machine, MachineOptions } from './machine.js';

const SCREEN = { width: 1600, height: 1000 };

const run = promisify(execFile);
const toWindows = (path: string) => `Z:${path.replaceAll('/', '\\')}`;

/** Hard links make the copy instant. The registry files are the ones that change, so they are real copies. */
async function copyPrefix(registry: string[]): Promise<string> {
  mkdirSync(join(SYSTEM, PREFIXES), { recursive: true });
  // What a killed run left.
  for (const name of readdirSync(join(SYSTEM, PREFIXES)).filter((one) => /^\d+-/.test(one))) {
    if (!existsSync(`/proc/${parseInt(name)}`))
      await rm(join(SYSTEM, PREFIXES, name), { recursive: true, force: true });
  }
  const folder = mkdtempSync(join(SYSTEM, PREFIXES, `${process.pid}-`));
  const script = 'cp -al "$0/." "$1" && cp --remove-destination "$0"/*.reg "$1" && rm -f "$1/wineserver"';
  await run('sh', ['-c', script, join(SYSTEM, PREFIX_TEMPLATE), folder]);
  appendFileSync(join(folder, 'user.reg'), `\n${registry.join('\n')}\n`);
  return folder;
}

function settings({ dpi }: MachineOptions): string[] {
  return [
    '[Software\\\\Wine\\\\X11 Driver]',
    // Wine then draws title bars itself, as Windows does.
    '"Decorated"="N"',
    ...(dpi ? ['[Control Panel\\\\Desktop]', `"LogPixels"=dword:${dpi.toString(16).padStart(8, '0')}`] : []),
  ];
}

export async function wineMachine(options: MachineOptions): Promise<Machine> {
  if (!existsSync(join(CACHE, 'prefix.done'))) throw new Error('Wine is not set up. Run: npm run test:windows');
  const [desktop, prefix] = await Promise.all([startVirtualDesktop(SCREEN), copyPrefix(settings(options))]);
  const monitors = options.leftMonitor ? await startTwoMonitors(desktop.env) : undefined;
  const x11 = { ...desktop.env, ...monitors };
  // With the desktop's variables, Wine's processes end with the desktop, even if this one is killed.
  const env = { ...x11, ...wineEnvironment(join(PREFIXES, basename(prefix))) };
  const start = (command: string[], output: number | 'ignore', extra = {}) => {
    const [program, args, { env: all }] = inSystem(command, { ...env, ...extra });
    return spawn(program, args, { env: all, stdio: ['ignore', output, output] });
  };
  if (options.compositor) start(['xcompmgr', '-a'], 'ignore');
  await once(start(['wineserver', '--persistent'], 'ignore'), 'exit');
  return {
    wine: true,
    node: toWindows(join(NODE_FOLDER, 'node.exe')),
    x11,
    path: toWindows,
    spawn(program, args, log, extra) {
      const output = openSync(log, 'a');
      const child = start(['wine', program, ...args], output, extra);
      closeSync(output);
      return child;
    },
    async close() {
      await once(start(['sh', '-c', 'wineserver --kill=9; wineserver --wait'], 'ignore'), 'exit');
      await desktop.close();
      await rm(prefix, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
