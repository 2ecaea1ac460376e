import { inspect } from 'node:util';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { quote } from '../../../main/core/text.js';
import { Redactor } from '../../../main/secrets/redactor.js';
import { Secret } from '../../../main/secrets/secret.js';
import { startRig } from '../supervision/rig.js';
import { anElement, aWindow, chord, click, typing } from '../supervision/scene.js';

function knowing(value: string, name?: string) {
  const redactor = new Redactor();
  redactor.learn(new Secret(value, name));
  return redactor;
}

it('shows a secret as its mask however it is printed', () => {
  const secret = new Secret('hunter2!', 'mail');
  for (const text of [String(secret), JSON.stringify({ secret }), inspect({ secret }, { showHidden: true })])
    expect(text).toContain('[secret mail]');
  expect(JSON.stringify(structuredClone(secret))).not.toContain('hunter2');
});

it('finds a secret when it is quoted, put in an address or clipped', () => {
  const tail = fc.string({ unit: 'grapheme', minLength: 4, maxLength: 400 }).map((text) => `k7Qz9w${text}x`);
  fc.assert(
    fc.property(tail, (value) => {
      const redactor = knowing(value, 'a');
      for (const form of [value, value.normalize('NFD'), encodeURIComponent(value)])
        expect(redactor.text(`<${form}>`)).toBe('<[secret a]>');
      for (const form of [quote(value), quote(value, 9)]) expect(redactor.quoted(form)).toBe('"[secret a]"');
    }),
    { seed: 17, numRuns: 25 },
  );
});

it('leaves marks, coordinates and longer numbers alone when the secret is a PIN', () => {
  const line = '[1234] edit "PIN" = "1234" @1234,5,6,7 "order 912345"';
  expect(knowing('1234', 'pin').quoted(line, 'agent')).toBe(line.replace('"1234"', '"[secret pin]"'));
});

it('shows an agent its own password where that is a plain word, and never keeps it', () => {
  expect(knowing('admin').text('Welcome, admin', 'agent')).toBe('Welcome, admin');
  expect(knowing('admin').data({ lines: ['Welcome, admin'] })).toEqual({ lines: ['Welcome, [withheld]'] });
});

it('keeps a password out of every audit row, when its own call or a later one repeats it', async () => {
  const rig = startRig();
  const { events } = rig.supervise();
  const [window, field] = [aWindow('mail'), anElement('edit', 'Password', { states: ['password'] })];
  await rig.call('type', typing(window, 'hunter2!', field), { args: { text: 'hunter2!', expect_gone: 'hunter2!' } });
  await rig.call('write_clipboard', { kind: 'clipboard', access: 'write', text: 'hunter3?' });
  await rig.call('press', chord(window, 'ctrl+v', field));
  for (const name of ['Hunter2!', 'is hunter3? here'])
    await rig.call('click', click(window, anElement('text', name)), { args: { name } });
  expect(rig.rows().at(-1)!.arguments).toBe('{"name":"is [withheld] here"}');
  expect(JSON.stringify([rig.rows(), events])).not.toMatch(/hunter/i);
});
