import { type Command, Option } from 'commander';
import type { TraceFlags } from './trace.js';

export function addTraceCommand(program: Command): void {
  program
    .command('trace')
    .description('export a run as one HTML file, or as a recording')
    .argument('[run]', 'its number; by default the latest')
    .option('--out <file>', 'the file to write; one that ends in .jsonl becomes a recording')
    .addOption(new Option('--list', 'print the newest runs').conflicts('out'))
    .action(async (run: string | undefined, flags: TraceFlags) => (await import('./trace.js')).trace(run, flags));
}
