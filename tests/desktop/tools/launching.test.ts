import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startRig, type Agent, type Rig } from '../../support/service.js';

let rig: Rig;
let agent: Agent;

beforeAll(async () => {
  rig = await startRig();
  agent = await rig.connect();
  const folder = join(rig.env.XDG_DATA_HOME ?? join(rig.env.HOME, '.local/share'), 'applications');
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(folder, 'ledger.desktop'),
    `[Desktop Entry]\r\nType=Application\r\nName = Ledger for Bees\r\nExec=sh -c "echo \\\\"\\\\$@\\\\" > args; exec xterm -T Hive" %c %U --last %i\r\nPath=${rig.folder}\r\n[Desktop Action new]\r\nName=Other\r\nExec=false\r\n`,
  );
});
afterAll(() => rig.close());

test('an app is launched by its name in the menu, and judged as the program that it is', async () => {
  const launch = { command: 'ledger for bees', args: ['a b.txt'] };
  expect(await agent.call('launch_app', { ...launch, dry_run: true })).toContain('would launch "sh" "-c"');
  expect(await agent.call('launch_app', launch)).toMatch(/^launched "sh" .*: confirmed\nw\d+ "Hive"/);
  expect(readFileSync(join(rig.folder, 'args'), 'utf8')).toBe('a b.txt --last\n');
  expect(await agent.call('finish')).toContain('closed 1 of 1');
});

test('a wrong name lists near ones', async () => {
  const { text } = await agent.try('launch_app', { command: 'Ledger for Beez' });
  expect(text).toMatch(/^not_found: .*Near names in the menu: "Ledger for Bees"/);
});

test('a start that fails gives its exit code and the end of stderr', async () => {
  const script = 'seq 5000 >&2; echo "no licence" >&2; exit 3';
  const { text } = await agent.try('launch_app', { command: 'sh', args: ['-c', script] });
  expect(text).toMatch(/^expectation_failed: .* exited with code 3, .*5000\\nno licence"$/);
});

test('a splash screen is waited out, and finish closes the window that followed it', async () => {
  const script = 'xterm -T Splash -e sleep 2; exec xterm -T Ledger';
  expect(await agent.call('launch_app', { command: 'sh', args: ['-c', script] })).toMatch(/\nw\d+ "Ledger"/);
  expect(await agent.call('finish')).toMatch(/closed 1 of 1 window\n- w\d+ "Ledger"/);
});
