import { type Command, Option } from 'commander';
import { dataFolder } from '../core/data-folder.js';
import { UserError } from '../core/errors.js';
import { openDatabase } from '../store/database.js';
import { markPaused, Pause } from '../supervision/gate/pause.js';
import { ROUTES } from '../supervision/supervisor/protocol.js';
import { askService } from './ask-service.js';
import { readEndpoint } from './endpoint-file.js';
import { type AuditOptions, printAudit } from './supervision-audit.js';

function resumeStopped(file: string): void {
  const database = openDatabase(file);
  try {
    new Pause(database).resume();
  } finally {
    database.close();
  }
}

/** With no service running, it holds for the next one, which a client may start at any moment. */
async function setPaused(paused: boolean): Promise<void> {
  const folder = dataFolder();
  if (!(await askService(folder, ROUTES.call, { method: paused ? 'pause' : 'resume' }))) {
    if (paused) markPaused(folder.database);
    else resumeStopped(folder.database);
    process.stderr.write('No service is running. This holds when one starts.\n');
  }
  process.stdout.write(paused ? 'Agents are paused. `deskhand resume` lets them go on.\n' : 'Agents may act.\n');
}

async function printConsoleLink(): Promise<void> {
  const link = await askService<{ url: string }>(dataFolder(), ROUTES.link, {});
  if (!link) throw new UserError('Deskhand is not running. Start it with `deskhand serve`, or open the tray app.');
  process.stdout.write(`${link.origin}${link.url}\n`);
}

export function addSupervisionCommands(program: Command): void {
  program.command('console').description('print a one-time link to the console').action(printConsoleLink);
  program
    .command('audit')
    .description('print the audit log, oldest row first')
    .option('--json', 'one JSON object a line')
    .addOption(new Option('--csv', 'CSV for a spreadsheet').conflicts('json'))
    .option('--search <text>', 'only rows that contain the text')
    .option('--last <rows>', 'only the newest rows')
    .action((options: AuditOptions) => {
      const folder = dataFolder();
      return printAudit(folder, options, readEndpoint(folder) !== undefined);
    });
  program
    .command('repair')
    .description('save what can be read of a damaged database, and keep the file')
    .action(async () => (await import('./repair.js')).repair());
  program
    .command('pause')
    .description("stop agents' actions until resume")
    .action(() => setPaused(true));
  program
    .command('resume')
    .description('let agents act again')
    .action(() => setPaused(false));
}
