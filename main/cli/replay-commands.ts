import { InvalidArgumentError, type Command } from 'commander';
import type { ReplayFlags } from './replay.js';
import { settingFlags, withSettingFlags } from './setting-flags.js';

function addVariable(pair: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ''] = /^(\w+)=(.*)$/s.exec(pair) ?? [];
  if (name === undefined) throw new InvalidArgumentError('Write it as name=value.');
  return { ...earlier, [name]: value };
}

export function addReplayCommands(program: Command): void {
  const replay = program
    .command('replay')
    .description('run a recording, starting the service if need be')
    .argument('<file>')
    .option('--junit <file>', 'write JUnit XML')
    .option('--report <file>', 'write an HTML report')
    .option('--trace <file>', 'where a failed replay leaves its trace; by default beside a report, or the recording')
    .option('--var <name=value>', 'give a variable; DESKHAND_VAR_name keeps it off the command line', addVariable)
    .option('--speed <factor>', '1 keeps the recorded pauses; by default there are none')
    .option('--timeout <ms>', 'how long each step waits')
    .option('--from <step>', 'start at this step')
    .option('--keep-going', 'carry on after a failure');
  withSettingFlags(replay).action(async (file: string, options: ReplayFlags & Record<string, unknown>) =>
    (await import('./replay.js')).replay(file, options, settingFlags(options)),
  );

  program
    .command('export')
    .description('write a recording as a Playwright test')
    .argument('<file>')
    .argument('<test-file>')
    .option('--overwrite', 'replace an earlier export')
    .action(async (file: string, to: string, options: { overwrite?: boolean }) =>
      (await import('./export.js')).exportRecording(file, to, !!options.overwrite),
    );
}
