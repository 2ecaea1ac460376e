import { resolve } from 'node:path';
import { Argument, type Command, Option } from 'commander';
import { CLIENT_IDS, connectClient, snippetFor } from './connect/index.js';
import { dataFolder } from '../core/data-folder.js';
import { newToken } from '../mcp/token.js';
import { settingsSchema } from '../settings/schema.js';
import { ROUTES } from '../supervision/supervisor/protocol.js';
import { askService } from './ask-service.js';
import { settingFlags, withSettingFlags } from './setting-flags.js';

const print = (text: string): void => void process.stdout.write(`${text}\n`);

function connect(id: string, options: { config?: string; print?: boolean; remove?: boolean }): void {
  const file = options.config === undefined ? undefined : resolve(options.config);
  print(options.print ? snippetFor(id) : connectClient(id, { remove: options.remove, file }));
}

async function rotateToken(): Promise<void> {
  const folder = dataFolder();
  if (!(await askService(folder, ROUTES.call, { method: 'rotateToken' }))) newToken(folder);
  print(`The old token no longer works. The new one is in ${folder.token}. Clients that use stdio need no change.`);
}

async function clearMemory(): Promise<void> {
  const folder = dataFolder();
  if (!(await askService(folder, ROUTES.call, { method: 'clearMemory' }))) {
    const { withBarePixels } = await import('../service/bare-pixels.js');
    await withBarePixels(folder.database, settingsSchema.parse({}), (pixels) => pixels.clearMemory());
  }
  print('Deskhand has forgotten every screen, and what it had learnt of actions.');
}

export function addSetupCommands(program: Command): void {
  program
    .command('connect')
    .description("add Deskhand to an MCP client's settings")
    .addArgument(new Argument('<client>', CLIENT_IDS.join(', ')))
    .option('--config <file>', "edit this file, not the client's usual one")
    .option('--print', 'show the snippet, and change nothing')
    .addOption(new Option('--remove', 'take Deskhand out again').conflicts('print'))
    .action(connect);
  withSettingFlags(
    program
      .command('doctor')
      .description('try each thing that Deskhand needs, and say how to mend it')
      .option('--json', 'a report to attach to a bug'),
  ).action(async (options: Record<string, unknown>) =>
    (await import('./doctor/command.js')).doctor(settingFlags(options), !!options.json),
  );
  program
    .command('selftest')
    .description('work this desktop and its apps, and report what holds')
    .option('--json', 'print a report that can be shared')
    .option('--out <file>', 'save that report')
    .option('--yes', 'take the keyboard without asking')
    .option('--virtual', 'work a private X desktop')
    .option('--only <names>', 'checks or groups (basics, apps, fast-paths), with commas between')
    .action(async (options: object) => (await import('./selftest/command.js')).selftest(options));
  program
    .command('gnome-extension')
    .description('install the extension that GNOME on Wayland needs')
    .option('--remove', 'take it out again')
    .action(async ({ remove }: { remove?: boolean }) =>
      (await import('./gnome-extension.js')).gnomeExtension(!!remove),
    );
  program.command('rotate-token').description("replace the agents' token").action(rotateToken);
  program.command('clear-memory').description('forget the screens that were read from pixels').action(clearMemory);
}
