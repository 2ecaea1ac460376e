import type { ProcessInfo } from '../../../native/contract/display.js';
import { ToolError } from '../../core/errors.js';
import { describeApp } from '../../perception/describe.js';
import type { Actor } from '../course/actor.js';
import { perform } from '../course/perform.js';
import type { Outcome } from '../verdict/outcome.js';

const EXIT_MS = 3000;

export const describeProcess = ({ pid, name }: ProcessInfo): string => `pid ${pid} ${describeApp(name)}`;

export async function kill(actor: Actor, victim: ProcessInfo, force: boolean): Promise<Outcome> {
  const lives = async (): Promise<boolean> => (await actor.display.lineage(victim.pid))[0]?.started === victim.started;
  const outcome = await perform(actor, {
    aim: async () => ({ intent: { kind: 'kill', processes: [victim], force } }),
    async attempt() {
      if (!(await lives())) throw new ToolError('stale', `${describeProcess(victim)} has ended already.`);
      await actor.display.kill(victim.pid, force);
      return { did: `signalled ${describeProcess(victim)}` };
    },
    async settle() {
      if (await actor.deadline.poll(EXIT_MS, async () => !(await lives()))) return { verdict: 'confirmed', looks: [] };
      const note = `watched ${EXIT_MS} ms; it is still running${force ? '' : ', so pass force'}`;
      return { verdict: 'no change', note, looks: [] };
    },
  });
  return outcome.verdict === 'confirmed' ? { ...outcome, did: `ended ${describeProcess(victim)}` } : outcome;
}
