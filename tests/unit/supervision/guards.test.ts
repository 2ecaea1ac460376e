import { writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { scratchFolder, startRig } from './rig.js';
import { anElement, aWindow, chord, click } from './scene.js';

it("asks before input to the client's own window, and again before each Allow there", async () => {
  const rig = startRig();
  const host = aWindow('some-editor');
  rig.agent.process = async () => host.pid;
  const person = rig.supervise();
  const first = rig.call('click', click(host, anElement('button', 'Outline')));
  expect((await person.answer('once')).reason).toContain("agent's client");
  expect([await first, await rig.call('click', click(host, anElement('button', 'Search')))]).toEqual(['ok', 'ok']);
  const allowing = rig.call('click', click(host, anElement('button', 'Allow once')));
  await person.answer('deny');
  expect(await allowing).toMatch(/^denied/);
});

it('hides a password manager and its dialogs until a person lets that client in', async () => {
  const rig = startRig();
  const vault = aWindow('keepassxc');
  const entry = aWindow('keepassxc', 'Entry', { kind: 'dialog', owner: vault.handle, pid: vault.pid });
  rig.machine.windows = [entry, vault];
  const person = rig.supervise();
  const gate = await rig.begin('observe', { effect: 'read' });
  expect(gate.hides(vault)).toContain('holds passwords');
  await Promise.all([gate.uncover(vault), person.answer('once')]);
  gate.end('ok');
  const later = await rig.begin('observe', { effect: 'read' });
  expect([later.hides(vault), later.hides(entry)]).toEqual([undefined, undefined]);
  expect((await rig.begin('observe', { client: rig.clients.join('other') })).hides(vault)).toBeDefined();
});

it('asks before a secret on the clipboard is pasted where it can be read', async () => {
  const rig = startRig();
  const paste = (states: 'password'[]) =>
    rig.call('press', chord(aWindow('mail'), 'ctrl+v', anElement('edit', 'A', { states })));
  expect(await paste([])).toBe('ok');
  rig.machine.clipboard = { secret: true };
  expect([await paste([]), await paste(['password'])]).toEqual([expect.stringMatching(/^denied/), 'ok']);
});

it('writes no file where it would be run, under any policy', async () => {
  const rig = startRig({ settings: { policy: 'allow' } });
  const write = async (path: string) =>
    (await rig.call('record', { kind: 'file', path: `/home/a/${path}`, access: 'write' })).slice(0, 6);
  const run = [
    '.bashrc',
    '.bashrc.d/a.jsonl',
    'p/.git/hooks/pre-commit',
    '.local/bin/ls',
    'p/conftest.py',
    'p/Makefile',
    '.config/autostart/a.png',
    'a.bat.',
  ];
  for (const path of run) expect(await write(path), path).toBe('denied');
  for (const path of ['.cache/a.png', 'p/bin/a.png', 'p/login.jsonl', 'p/login.spec.ts'])
    expect(await write(path), path).toBe('ok');
});

it('refuses by name a rule that restricts a mistyped tool', () => {
  const folder = scratchFolder();
  writeFileSync(folder.policy, '[[rules]]\naction = "deny"\ntool = "kill_proces"\n');
  expect(() => startRig({ folder })).toThrow(/rule 1: there is no tool "kill_proces". Did you mean kill_process\?/);
});
