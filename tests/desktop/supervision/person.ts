// A person at the console, through the HTTP API that the page uses, and at the desktop's own keyboard.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { AuditRow, Choice, SupervisorApi } from '../../../main/supervision/supervisor/api.js';
import { ROUTES } from '../../../main/supervision/supervisor/protocol.js';
import { type Rig, until } from '../../support/service.js';

export type Person = Awaited<ReturnType<typeof signIn>>;

export async function consoleLink(rig: Rig) {
  return (await rig.cli(['console'])).stdout.trim();
}

export async function signIn(rig: Rig) {
  const link = new URL(await consoleLink(rig));
  let credential = '';
  const post = (route: string, body: object) =>
    fetch(link.origin + route, {
      method: 'POST',
      body: JSON.stringify(body),
      headers: { Authorization: `Bearer ${credential}` },
    });
  ({ credential } = await (await post(ROUTES.session, { link: link.hash.replace('#link=', '') })).json());

  const api = new Proxy({} as SupervisorApi, {
    get: (_, method) => async (argument: unknown) => {
      const { result, error } = await (await post(ROUTES.call, { method, argument })).json();
      if (error) throw new Error(error);
      return result;
    },
  });
  const armed = () =>
    until(async () => {
      const prompt = await api.prompt();
      return prompt?.armsInMs === 0 ? prompt : undefined;
    }, 'a prompt');

  return {
    api,
    post,
    armed,
    origin: link.origin,
    /** From now on, prompts wait for this person. */
    async watch() {
      const events = await post(ROUTES.events, {});
      events.body!.pipeTo(new WritableStream()).catch(() => undefined);
    },
    async answer(choice: Choice) {
      const prompt = await armed();
      await api.answer({ id: prompt.id, choice });
      return prompt;
    },
  };
}

export async function xdotool(rig: Rig, ...args: string[]) {
  return (await promisify(execFile)('xdotool', args, { env: rig.env }).catch(() => ({ stdout: '' }))).stdout.trim();
}

export async function auditRows(rig: Rig, ...flags: string[]): Promise<AuditRow[]> {
  const { stdout } = await rig.cli(['audit', '--json', ...flags]);
  return stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
