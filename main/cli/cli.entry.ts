#!/usr/bin/env node
import { writeSync } from 'node:fs';
import { Command, Option } from 'commander';
import { ToolError, UserError } from '../core/errors.js';
import { VERSION } from '../core/installation.js';
import { damageOr } from '../store/database.js';
import { addReplayCommands } from './replay-commands.js';
import { addSecretCommands } from './secret-commands.js';
import { settingFlags, withSettingFlags } from './setting-flags.js';
import { addServiceCommands } from './service-commands.js';
import { addSetupCommands } from './setup-commands.js';
import { reportFailedStart } from './start-report.js';
import { addSupervisionCommands } from './supervision-commands.js';
import { addTraceCommand } from './trace-command.js';

type Options = Record<string, unknown>;

const STDERR = 2;

// Each command loads its own code, so that the shim and `call` start without the service's.
const program = new Command('deskhand')
  .description('Lets an AI agent work desktop apps while a person supervises.')
  .version(VERSION);

withSettingFlags(program.command('serve').description('run the service without the tray app'))
  .addOption(new Option('--on-demand').hideHelp())
  .action(async (options: Options) => (await import('./serve.js')).serve(settingFlags(options), !!options.onDemand));

withSettingFlags(
  program.command('stdio').description('speak MCP on stdin and stdout, starting the service if need be'),
).action(async (options: Options) => (await import('./shim/index.js')).shim(settingFlags(options)));

withSettingFlags(
  program.command('call').description('call one tool and print its reply, starting the service if need be'),
)
  .argument('<tool>')
  .argument('[arguments...]', 'one JSON object, or words of the form name=value')
  .option('--client <name>', 'the name to call under', 'cli')
  .action(async (tool: string, words: string[], options: Options) =>
    (await import('./call.js')).call(tool, words, String(options.client), settingFlags(options)),
  );

addServiceCommands(program);
addSupervisionCommands(program);
addSecretCommands(program);
addSetupCommands(program);
addReplayCommands(program);
addTraceCommand(program);

program.parseAsync(process.argv, { from: 'node' }).catch((thrown: unknown) => {
  const error = damageOr(thrown);
  const isRefusal = error instanceof UserError || error instanceof ToolError;
  writeSync(STDERR, `deskhand: ${isRefusal ? error.message : (error as Error).stack}\n`);
  reportFailedStart(error);
  process.exit(1);
});
