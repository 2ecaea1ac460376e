import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startRig, until } from '../support/service.js';

test('by default, keys for Kate’s terminal panel need a person, and keys for its editor do not', async () => {
  const rig = await startRig({ flags: [] });
  onTestFinished(() => rig.close());
  const agent = await rig.connect();
  const [notes, precious] = ['notes.txt', 'precious.txt'].map((name) => join(rig.folder, name));
  for (const file of [notes, precious]) writeFileSync(file, 'kept\n');
  rig.spawn('kate', ['--new', '--block', notes]);
  await agent.call('wait', { for: 'window', window: 'kate', timeout_ms: 50_000 });
  await agent.call('wait', { window: 'kate', name: 'Terminal', timeout_ms: 30_000 });
  await agent.call('click', { name: 'Terminal', role: 'checkbox' });
  await agent.call('wait', { role: 'terminal', timeout_ms: 30_000 });

  for (const [tool, args] of [
    ['type', { text: `rm ${precious}`, submit: true }],
    ['type', { role: 'terminal', text: `rm ${precious}\n` }],
    ['press', { keys: 'r m enter' }],
  ] as const)
    expect((await agent.try(tool, args)).text).toMatch(/^denied: /);

  await agent.call('click', { name: 'notes.txt', role: 'edit' });
  await agent.call('type', { text: 'more' });
  await agent.call('press', { keys: 'ctrl+s' });
  await until(() => readFileSync(notes, 'utf8') !== 'kept\n', 'the saved file');
  expect([readFileSync(notes, 'utf8'), existsSync(precious)]).toEqual(['kept\nmore\n', true]);
});
