// The small apps that come with a desktop.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Check } from '../check.js';
import { Failed, Skipped } from '../endings.js';
import { type Command, contentOf, openApp } from './app.js';

/** It makes Notepad keep to UTF-8. */
const BYTE_ORDER_MARK = '\uFEFF';
const SAMPLE = 'The quick brown fox jumps over 13 lazy dogs; Grüße, 世界 😀\nand a second line, typed';
const WAYS = [
  { how: 'as keys', args: { method: 'keys' } },
  { how: 'as slow keys', args: { method: 'keys', interval_ms: 20 } },
  { how: 'by pasting', args: { method: 'paste' } },
];

export const editor: Check = {
  name: 'editor',
  async run(bench) {
    const { name, path } = bench.scratchFile('.txt');
    writeFileSync(path, `${BYTE_ORDER_MARK}old text`);
    const { command } = await openApp(bench, {
      win32: [['notepad', path]],
      linux: [
        ['mousepad', '--disable-server', path],
        ['gedit', '--standalone', path],
        ['gnome-text-editor', '--standalone', '--ignore-session', path],
        ['xed', '--standalone', path],
        ['kwrite', path],
      ],
      title: name,
      alone: process.platform !== 'win32',
    });
    // By its title, a key can reach the window only while that shows the scratch file's tab.
    const window = name;
    if (command === 'notepad')
      bench.defer(async () => {
        for (const keys of ['ctrl+s', 'ctrl+w']) await bench.try('press', { window, keys });
      });
    for (const { how, args } of WAYS) {
      const text = `${SAMPLE} ${how}`;
      await bench.call('press', { window, keys: 'ctrl+a' });
      await bench.call('type', { window, text, ...args });
      await bench.call('press', { window, keys: 'ctrl+s' });
      await bench.expect(() => contentOf(path).trimEnd() === text, `${command} saved other text than was sent ${how}.`);
    }
    return `${command}.`;
  },
};

/** The ids are those of Windows' Calculator, and hold in every language. */
const SUM = [
  { id: 'num7Button', regex: '^(7|Seven)$' },
  { id: 'plusButton', regex: '^(\\+|Add|Plus)$' },
  { id: 'num8Button', regex: '^(8|Eight)$' },
  { id: 'equalButton', regex: '^(=|Equals?)$' },
];

export const calculator: Check = {
  name: 'calculator',
  async run(bench) {
    const { command, window } = await openApp(bench, {
      win32: [['calc'], ['Microsoft.WindowsCalculator_8wekyb3d8bbwe!App']],
      linux: [['galculator'], ['gnome-calculator'], ['kcalc'], ['mate-calc']],
    });
    await bench.lendClipboard('nothing');
    for (const { id, regex } of SUM) {
      const markOf = async (query: object): Promise<number | undefined> =>
        (await bench.try('find', { window, role: 'button', ...query })).elements[0]?.mark;
      const found = async (): Promise<number | undefined> => (await markOf({ automation_id: id })) ?? markOf({ regex });
      await bench.call('click', { mark: await bench.expect(found, `A key of ${command} was not found.`) });
    }
    // A Store app's window changes hands when it is minimized, and must keep its id.
    for (const action of ['minimize', 'restore']) await bench.call('set_window', { window, action });
    await bench.call('press', { window, keys: 'ctrl+a' });
    await bench.call('press', { window, keys: 'ctrl+c' });
    await bench.expect(async () => (await bench.clipboard())?.trim() === '15', `${command} did not make 15 of 7 + 8.`);
    return `${command}.`;
  },
};

export const terminal: Check = {
  name: 'terminal',
  async run(bench) {
    const { name, path } = bench.scratchFile();
    const { DISPLAY, WAYLAND_DISPLAY } = { ...process.env, ...bench.parts.env };
    const { command, window } = await openApp(bench, {
      win32: [['cmd', '/d']],
      linux: [
        ...(WAYLAND_DISPLAY ? [['foot', 'sh'] as Command] : []),
        ...(DISPLAY ? [['xterm', '-e', 'sh'] as Command] : []),
        ['xfce4-terminal', '--disable-server', '-x', 'sh'],
        ['konsole', '--separate', '-e', 'sh'],
        ['gnome-terminal', '--', 'sh'],
      ],
    });
    const { text, windows } = await bench.call('list_windows', { window });
    if (text.includes('hosts you')) throw new Failed('The new terminal is taken for the one that runs the self-test.');
    // Windows names a console's window after the program in it, and Wine after its host.
    if (windows[0]?.app === 'conhost') throw new Skipped("Its window was found. Wine's console takes no Unicode keys.");
    await bench.call('type', { window, text: `echo pelican > ${name}`, submit: true });
    await bench.expect(() => contentOf(path).trim() === 'pelican', `${command} did not run the command.`);
    writeFileSync(path, 'walrus harbour\n');
    await bench.call('type', {
      window,
      text: `${process.platform === 'win32' ? 'type' : 'cat'} ${name}`,
      submit: true,
    });
    const shows = async (): Promise<boolean> => (await bench.call('read', { window })).text.includes('walrus harbour');
    await bench.expect(shows, `The output of ${command} was not read.`);
    await bench.try('type', { window, text: 'exit', submit: true });
    return `${command}.`;
  },
};

const FILES = 5000;
const SOUGHT = 'item4000';

export const files: Check = {
  name: 'files',
  async run(bench) {
    const { name, path } = bench.scratchFile();
    mkdirSync(path);
    for (let index = 1; index <= FILES; index++) writeFileSync(join(path, `item${String(index).padStart(4, '0')}`), '');
    const { command } = await openApp(bench, {
      win32: [['explorer', path]],
      linux: [
        ['thunar', path],
        ['dolphin', '--new-window', path],
      ],
      title: name,
    });
    const window = name;
    // A long folder fills by degrees, and its view may drift meanwhile.
    const showsStart = async (): Promise<boolean> => {
      await bench.try('wait', { window, for: 'stable' });
      await bench.call('press', { window, keys: 'home' });
      return !(await bench.try('click', { window, name: 'item0002' })).error;
    };
    await bench.expect(showsStart, `The first files were not found in ${command}.`, 3 * bench.parts.patienceMs);
    // Typing a name goes to it. The one before is clicked, since a click on a selected file begins to rename it.
    await bench.call('type', { window, text: 'item4001', method: 'keys' });
    await bench.call('press', { window, keys: 'escape' });
    const isClicked = async (): Promise<boolean> => !(await bench.try('click', { window, name: SOUGHT, nth: 1 })).error;
    await bench.expect(isClicked, `${command} did not go to file 4,000 of 5,000.`);
    await bench.call('press', { window, keys: 'f2' });
    await bench.call('type', { text: 'renamed', submit: true });
    const isRenamed = (): boolean => existsSync(join(path, 'renamed')) && !existsSync(join(path, SOUGHT));
    await bench.expect(isRenamed, `${command} did not rename file 4,000 of 5,000.`);
    return `${command}.`;
  },
};

const WPF_LIBRARY = 'Microsoft.NET/Framework64/v4.0.30319/WPF/PresentationFramework.dll';

export const wpf: Check = {
  name: 'wpf',
  async run(bench) {
    if (!existsSync(join(process.env.SystemRoot ?? '/', WPF_LIBRARY))) throw new Skipped('WPF is not installed.');
    const { name, path } = bench.scratchFile();
    const script = [
      'Add-Type -AssemblyName PresentationFramework',
      '$box = New-Object Windows.Controls.TextBox -Property @{ AcceptsReturn = $true }',
      `$box.Add_TextChanged({ [IO.File]::WriteAllText((Join-Path $pwd '${name}'), $box.Text) })`,
      `(New-Object Windows.Window -Property @{ Title = '${name}'; Content = $box; Width = 400; Height = 300 }).ShowDialog()`,
    ].join('; ');
    const { window } = await openApp(bench, { win32: [['powershell', '-NoProfile', '-Command', script]], title: name });
    await bench.call('type', { window, role: 'edit', text: SAMPLE });
    await bench.expect(() => contentOf(path) === SAMPLE, 'The text box holds other text than was sent.');
  },
};
