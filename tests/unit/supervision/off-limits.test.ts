import { linkSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { built } from '../../../main/core/installation.js';
import type { Intent } from '../../../main/supervision/gate/gate.js';
import { CONSOLE_TITLE, QUIT_ITEM } from '../../../main/supervision/supervisor/protocol.js';
import { BROKER_PID, scratchFolder, startRig } from './rig.js';
import { anElement, aWindow, chord, click, closing, killing, launching, typing } from './scene.js';

const PROTECTED = /^denied: .*No policy opens that/;
const browser = aWindow('chromium', 'News');

async function startAllowing() {
  const rig = startRig({ settings: { policy: 'allow' } });
  await rig.supervision.listening('http://127.0.0.1:47800/mcp');
  return rig;
}

describe('even under allow', () => {
  it.each<[string, Intent]>([
    ["the service's own window", click(aWindow('electron', 'Approve', { pid: process.pid }))],
    ['the console in a browser', closing(aWindow('firefox', `${CONSOLE_TITLE} — Firefox`))],
    ['developer tools on the console', click(aWindow('chromium', 'DevTools - 127.0.0.1:47800/supervisor/console/'))],
    ["another page of the console's origin", click(aWindow('chromium', 'localhost:47800/mcp'))],
    [
      'a renamed window that holds the console',
      click(browser, undefined, [anElement('document', '', { url: 'http://[::1]:47800/x' })]),
    ],
    ["the console's tab", click(browser, anElement('tab', CONSOLE_TITLE))],
    ['the tray icon', click(aWindow('panel', '', { kind: 'panel' }), anElement('button', 'Deskhand: paused'))],
    ["typing the console's address", typing(browser, 'LOCALHOST:47800\n')],
    ['copying its link', { kind: 'clipboard', access: 'write', text: 'http://box:1/supervisor/console/#link=x' }],
    ['opening it', launching('chromium', 'http://127.0.0.1:47800/')],
    ['running the command line', launching('/usr/bin/deskhand', 'resume')],
    ['running it through Node', launching('node', built('cli.js'), 'resume')],
    ['an editor that shows the key', click(aWindow('editor', 'supervisor.key - Editor'))],
    ['a consent prompt', click(aWindow('consent'))],
    ['closing the panel', closing(aWindow('panel', '', { kind: 'panel' }))],
    ['killing the service', killing('node', { pid: process.pid })],
    ['killing a broker', killing('node', { pid: BROKER_PID })],
    ['killing a worker', killing('node', { parent: process.pid })],
    ['killing a system process', killing('csrss', { system: true })],
    ['overwriting the program', { kind: 'file', path: built('cli.js'), access: 'write' }],
  ])('%s is refused', async (_, intent) => {
    expect(await (await startAllowing()).call('tool', intent)).toMatch(PROTECTED);
  });

  it('leaves alone what only looks alike', async () => {
    const rig = await startAllowing();
    const intents: Intent[] = [
      typing(browser, 'localhost:478001'),
      typing(aWindow('editor'), 'url = "http://127.0.0.1:47800/mcp"'),
      click(aWindow('editor', 'deskhand - notes')),
      launching('editor', '/dev/null'),
      { kind: 'file', path: join(rig.folder.path, 'tokens.png'), access: 'write' },
      { kind: 'file', path: join(rig.folder.path, 'baselines', 'token'), access: 'write' },
    ];
    for (const intent of intents) expect(await rig.call('tool', intent)).toBe('ok');
  });

  it('keeps every path from the stored files', async () => {
    const { folder, call } = await startAllowing();
    const outside = dirname(folder.path);
    mkdirSync(join(folder.path, 'baselines'));
    symlinkSync(folder.path, join(outside, 'folder'));
    symlinkSync(join(folder.path, 'baselines'), join(outside, 'inner'));
    symlinkSync(folder.supervisorKey, join(outside, 'soft.png'));
    symlinkSync('inner/../policy.toml', join(outside, 'dangling.png'));
    linkSync(folder.database, join(outside, 'hard.png'));
    const paths = [
      ...[
        folder.config,
        folder.endpoint,
        folder.token,
        folder.policy,
        `${folder.database}-wal`,
        `${folder.token}::$DATA`,
      ],
      ...['folder/CONFIG.TOML', 'soft.png', 'dangling.png', 'hard.png', 'inner/../token'].map(
        (name) => `${outside}/${name}`,
      ),
      '/proc/self/environ',
    ];
    for (const path of paths)
      expect(await call('tool', { kind: 'file', path, access: 'write' }), path).toMatch(PROTECTED);
    for (const intent of [launching('editor', `file://${outside}/soft.png`), typing(browser, '~/x/data/policy.toml')]) {
      expect(await call('tool', intent)).toMatch(PROTECTED);
    }
  });
});

describe('what an agent may see', () => {
  it('follows a window to its menus, and keeps secrets out of screen memory', async () => {
    const folder = scratchFolder();
    writeFileSync(folder.policy, '[[rules]]\naction = "deny"\ntitle = "*bank*"');
    const rig = startRig({ folder });
    const bank = aWindow('chromium', 'My Bank');
    const menu = aWindow('chromium', '', { kind: 'menu', owner: bank.handle });
    rig.machine.windows = [menu, bank, browser];
    const gate = await rig.begin('screenshot', { effect: 'read' });
    expect([bank, menu, browser].map((window) => gate.hides(window) !== undefined)).toEqual([true, true, false]);
    expect(gate.hides(bank)).not.toMatch(/bank/i);
    expect([bank, menu, aWindow('bitwarden'), browser].map(rig.supervision.mayRemember)).toEqual([
      false,
      false,
      false,
      true,
    ]);
  });
});

describe('the tray menu that a panel draws', () => {
  const panel = aWindow('xfce4-panel', '', { kind: 'panel' });
  const items = (role: 'menuitem' | 'text') =>
    ['Resume agents', QUIT_ITEM].map((name) => anElement(role, name, { popup: '9' }));

  it.each(['menuitem', 'text'] as const)('closes the panel while its items show as %s', async (role) => {
    const rig = await startAllowing();
    const shown = items(role);
    for (const intent of [click(panel, shown[0], shown), chord(panel, 'enter', undefined, shown)])
      expect(await rig.call('tool', intent)).toMatch(PROTECTED);
    const gate = await rig.begin('observe', { effect: 'read' });
    expect(gate.hides(panel, shown)).toMatch(/tray menu/);
    expect(gate.hides(panel, shown.slice(0, 1))).toBeUndefined();
    expect(gate.hides(browser, [anElement('text', QUIT_ITEM)])).toBeUndefined();
  });

  it('is not believed just after a button is let go outside any turn', async () => {
    const { call, machine, supervision } = await startAllowing();
    const choose = () => supervision.requirePersonAtMenu('quit');
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    await call('pointer', click(panel), { work: async () => (machine.held = [{ type: 'button' }]) });
    vi.advanceTimersByTime(10_000);
    machine.held = [];
    expect(choose).toThrow(/An agent's input/);
    vi.advanceTimersByTime(2000);
    expect(choose).not.toThrow();
  });
});
