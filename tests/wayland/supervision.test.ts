// The real console, in a real browser on the agent's own desktop, under the loosest mode.
import { existsSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { center, inflate } from '../../native/contract/geometry.js';
import { CONSOLE_TITLE } from '../../main/supervision/supervisor/protocol.js';
import { consoleLink, signIn } from '../desktop/supervision/person.js';
import { openBrokers } from '../desktop/x11/rig.js';
import { chromiumArguments } from '../support/page.js';
import { type Agent, startRig, until } from '../support/service.js';

test.each(['sway', 'gnome'])('on %s, an agent can neither see nor answer a prompt', async (compositor) => {
  const rig = await startRig({ compositor, size: { width: 1280, height: 900 } });
  const desktop = await openBrokers(rig.env);
  onTestFinished(() => desktop.close().finally(() => rig.close()));
  const display = desktop.display({ signal: AbortSignal.timeout(170_000), remainingMs: 170_000 });
  const [agent, asker, person] = [await rig.connect(), await rig.connect({ name: 'asker' }), await signIn(rig)];
  await person.api.savePolicy({ ...(await person.api.policy()), rules: [{ action: 'ask', command: 'touch' }] });
  rig.spawn('chromium', chromiumArguments(mkdtempSync(join(rig.folder, 'chromium-')), await consoleLink(rig)));
  const shown = async () => (await display.windows()).find(({ title }) => title.includes(CONSOLE_TITLE));
  await display.focusWindow((await until(shown, 'the console', 60_000)).handle);
  const { bounds, pid } = (await shown())!;

  const file = join(rig.folder, 'approved');
  // Until the page has opened its events, nobody is there to ask.
  let asking: ReturnType<Agent['try']>;
  const { id } = await until(async () => {
    asking = asker.try('launch_app', { command: 'touch', args: [file] });
    return Promise.race([asking.then(() => undefined), person.armed()]);
  });

  const inside = center(bounds);
  for (const [tool, args] of [
    ['click', inside],
    ['click', { window: 'desktop', ...inside }],
    ['click', { name: 'Allow once' }],
    ['act', { name: 'Allow once', action: 'invoke' }],
    ['pointer', { ...inside, action: 'down' }],
    ['press', { keys: 'tab enter' }],
    ['press', { window: 'desktop', keys: 'enter' }],
    ['type', { text: '\t\n' }],
    ['kill_process', { pid }],
    ['observe', {}],
  ] as const)
    expect.soft((await agent.try(tool, args)).text, `${tool} ${JSON.stringify(args)}`).toMatch(/^denied/);
  const region = inflate(bounds, -50);
  const [picture] = (await agent.try('screenshot', { window: 'desktop', ...region })).images;
  const { channels } = await sharp(picture).stats();
  expect(channels.map(({ min, max }) => max - min).slice(0, 3)).toEqual([0, 0, 0]);

  expect((await person.api.prompt())?.id).toBe(id);
  await person.answer('deny');
  expect((await asking!).text).toMatch(/^denied: A person/);
  expect(existsSync(file)).toBe(false);
});
