import { randomInt } from 'node:crypto';
import { createInterface } from 'node:readline';
import type { ClientPowers } from '../../core/client.js';
import { clip, quote } from '../../core/text.js';
import type { Prompt } from '../supervisor/api.js';
import { inert } from '../inert-text.js';
import type { Answer, Fallback } from './approvals.js';

const CODE_DIGITS = 6;
const ARGUMENTS_SHOWN = 4000;

export interface Terminal {
  input: NodeJS.ReadableStream & { isTTY?: boolean };
  output: NodeJS.WritableStream & { isTTY?: boolean };
}

function question({ client, summary, reason, tool, arguments: args }: Prompt): string {
  const rest = args.length > ARGUMENTS_SHOWN ? `\n(Only the start of ${args.length} characters is shown.)` : '';
  return `${quote(client.name)} wants to ${inert(summary)}.\n${inert(reason)}\n${tool} ${clip(args, ARGUMENTS_SHOWN)}${rest}`;
}

/** Approval takes a random code, so that a stray key or input that was typed ahead cannot give it. */
export function askOnTerminal({ input, output }: Terminal): Fallback {
  return (prompt, signal) =>
    new Promise<Answer>((resolve) => {
      const code = String(randomInt(10 ** CODE_DIGITS)).padStart(CODE_DIGITS, '0');
      const by = 'person (terminal)';
      const lines = createInterface({ input, terminal: false });
      const withdraw = (): void => {
        lines.close();
        output.write('\nThe request is no longer waiting.\n');
      };
      signal.addEventListener('abort', withdraw);
      lines.on('line', (line) => {
        const typed = line.trim();
        if (typed === '') return;
        signal.removeEventListener('abort', withdraw);
        lines.close();
        output.write(typed === code ? 'Allowed once.\n' : 'Denied.\n');
        resolve(
          typed === code ? { choice: 'once', by } : { choice: 'deny', by, note: /^no?[\s:,]+(.+)/i.exec(typed)?.[1] },
        );
      });
      const seconds = Math.round(prompt.totalMs / 1000);
      output.write(
        `\n${question(prompt)}\nType ${code} within ${seconds} s to allow it once, or "no" and an optional note: `,
      );
    });
}

export function askByElicitation(powers: ClientPowers): Fallback | undefined {
  const confirm = powers.confirm?.bind(powers);
  if (!confirm) return undefined;
  return async (prompt, signal) => ({
    choice: (await confirm(`${question(prompt)}\nAllow it once?`, signal)) ? 'once' : 'deny',
    by: "client's user (elicitation)",
  });
}
