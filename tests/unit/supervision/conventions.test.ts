import { readFileSync, writeFileSync } from 'node:fs';
import { stringify } from 'smol-toml';
import { describe, expect, it } from 'vitest';
import { appsOfKind, clipboardKeys, isTerminal } from '../../../main/conventions/apps.js';
import type { Intent } from '../../../main/supervision/gate/gate.js';
import { judgeIntent } from '../../../main/supervision/policy/judge.js';
import { DEFAULT_LISTS } from '../../../main/supervision/policy/lists.js';
import { readPolicyFile, writePolicyFile } from '../../../main/supervision/policy/policy-file.js';
import type { PolicyContent } from '../../../main/supervision/supervisor/api.js';
import { scratchFolder } from './rig.js';
import { aWindow, chord, typing } from './scene.js';

function ruling(intent: Intent, content: Partial<PolicyContent> = {}) {
  const policy = { mode: 'ask' as const, elicitation: false, rules: [], lists: DEFAULT_LISTS, ...content };
  const result = judgeIntent(policy, { tools: ['press'], client: 'agent', family: (window) => [window] }, intent);
  return 'refusal' in result ? 'deny' : result.questions.length > 0 ? 'ask' : 'run';
}

describe('kinds of app', () => {
  it.each(['foot', 'tilda', 'hyper', 'conemu64', 'xterm', 'gnome-terminal-server'])(
    '%s is a terminal to both action and policy',
    (app) => {
      expect(ruling(typing(aWindow(app), 'ls'))).toBe('ask');
      expect(clipboardKeys(aWindow(app)).paste).not.toEqual(['ctrl', 'v']);
    },
  );

  it('leave no terminal to only one of them', () => {
    const windows = appsOfKind('terminal').map((entry) => aWindow(entry.replaceAll('*', '')));
    expect(windows.filter((window) => !isTerminal(window) || ruling(typing(window, 'ls')) !== 'ask')).toEqual([]);
  });

  it.each([
    ['rofi', 'ask'],
    ['powershell_ise', 'ask'],
    ['football', 'run'],
  ])('%s is edited with ordinary keys', (app, expected) => {
    expect([isTerminal(aWindow(app)), ruling(typing(aWindow(app), 'ls'))]).toEqual([false, expected]);
  });
});

describe('a shortcut in the policy', () => {
  const mail = aWindow('mail');

  it.each([
    ['command+w', 'super+w'],
    ['Control+K', 'ctrl+k'],
    ['Control+W', 'ctrl+w'],
    ['Ctrl + PgDn', 'ctrl+pagedown'],
    ['Ctrl-Shift-K', 'shift+ctrl+k'],
    ['option+Return', 'alt+enter'],
  ])('matches as %s', (spelt, keys) => {
    const listed = { lists: { ...DEFAULT_LISTS, closing_shortcuts: [spelt] } };
    const denied = { rules: [{ action: 'deny' as const, control: spelt }] };
    const both = (sent: string) => [listed, denied].map((content) => ruling(chord(mail, sent), content));
    expect(both(keys)).toEqual(['ask', 'deny']);
    expect(both('ctrl+j')).toEqual(['run', 'run']);
  });

  it("does not take a button's name for a key's", () => {
    expect(ruling(chord(mail, 'pagedown'), { rules: [{ action: 'deny', control: 'Next' }] })).toBe('run');
  });
});

describe('a stored list of terminals', () => {
  // prettier-ignore
  const RELEASED = [
    '*terminal*', 'xterm', 'uxterm', '*rxvt*', 'konsole', 'kitty', 'alacritty', 'wezterm*', 'ghostty', 'tilix',
    'terminator', 'terminology', 'kgx', 'ptyxis', 'guake', 'yakuake', 'tilda', 'sakura', 'st', 'hyper', 'tabby', 'warp',
    'cmd', 'powershell*', 'pwsh', 'conhost', 'openconsole', 'ConsoleWindowClass', 'mintty', 'conemu*', 'putty', 'wsl',
    'explorer: Run', 'searchhost', 'searchapp', 'startmenuexperiencehost', 'powertoys.powerlauncher',
    'krunner', 'rofi', 'dmenu', 'gmrun', 'xfce4-appfinder', 'ulauncher',
  ];

  function stored(terminals: string[]) {
    const { policy } = scratchFolder();
    writeFileSync(policy, stringify({ version: 1, lists: { terminals } }));
    return readPolicyFile(policy).lists.terminals;
  }

  it('follows the built-in one where it was a copy of it', () => {
    expect(stored(RELEASED)).toEqual(DEFAULT_LISTS.terminals);
  });

  it('keeps its edits, and gains the terminals that came later', () => {
    const edited = [...RELEASED.filter((entry) => entry !== 'rofi'), 'myterm'];
    expect(stored(edited)).toEqual([...edited, 'foot', 'footclient']);
  });

  it.each([[[]], [['xterm', 'myterm']]])('stays as it is when written from scratch: %j', (own) => {
    expect(stored(own)).toEqual(own);
  });

  it('lets a person take a later terminal out', () => {
    const { policy } = scratchFolder();
    const content = { rules: [], lists: { ...DEFAULT_LISTS, terminals: RELEASED } };
    writePolicyFile(policy, content);
    expect(readPolicyFile(policy)).toEqual(content);
    writePolicyFile(policy, { rules: [], lists: DEFAULT_LISTS });
    expect(readFileSync(policy, 'utf8')).not.toContain('lists');
  });
});
