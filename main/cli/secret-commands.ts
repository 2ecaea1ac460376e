import type { Command } from 'commander';
import type { Binding } from '../secrets/binding.js';

const load = (): Promise<typeof import('./secret.js')> => import('./secret.js');

export function addSecretCommands(program: Command): void {
  const secret = program.command('secret').description('store passwords that an agent may type and never see');
  secret
    .command('set')
    .description('store the value from stdin or a hidden prompt, for one place')
    .argument('<name>', 'what an agent passes as secret')
    .option('--app <app>', 'the program, as list_windows names it')
    .option('--title <title>', "the window's whole title, where * is any text")
    .option('--origin <origin>', 'the site, such as https://example.com')
    .action(async (name: string, binding: Binding) => (await load()).setSecret(name, binding));
  secret
    .command('list')
    .description('print the names, and where each may be typed')
    .action(async () => (await load()).listSecrets());
  secret
    .command('remove')
    .description('forget a secret')
    .argument('<name>', 'as secret list shows it')
    .action(async (name: string) => (await load()).removeSecret(name));
}
