// Toolkits with no hit test of their own: a click on a covered button presses nothing.
import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startRig } from '../support/service.js';

const FIXTURE = fileURLToPath(new URL('../fixtures/overlay.py', import.meta.url));

let rig;
beforeAll(async () => (rig = await startRig()));
afterAll(() => rig.close());

const cases = ['gtk3', 'gtk4', 'qt'].flatMap((toolkit) => ['panel', 'bare'].map((cover) => [toolkit, cover]));
test.each(cases)('%s: a button under a %s overlay is obscured, and the others are clicked', async (toolkit, cover) => {
  const agent = await rig.connect();
  const app = spawn('python3', [FIXTURE, toolkit, cover], { env: rig.env, stdio: ['ignore', 'pipe', 'ignore'] });
  onTestFinished(async () => {
    app.kill('SIGKILL');
    await agent.try('wait', { for: 'gone', window: 'Overlay' });
  });
  let log = '';
  app.stdout.on('data', (chunk) => (log += chunk));
  await agent.call('wait', { for: 'window', window: 'Overlay', timeout_ms: 30_000 });
  await agent.call('wait', { for: 'element', window: 'Overlay', name: 'Book', timeout_ms: 30_000 });
  const click = async (name) => (await agent.try('click', { window: 'Overlay', name, method: 'pointer' })).text;

  expect(await click('Book')).toMatch(/^obscured/);
  expect(await click('Free')).toMatch(/^clicked/);
  if (cover === 'panel') expect(await click('Dismiss')).toMatch(/^clicked/);
  await expect.poll(() => log).toBe(cover === 'panel' ? 'Free\nFree Dismiss\n' : 'Free\n');
});
