import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Check } from '../check.js';
import { Failed } from '../endings.js';
import { openApp, type Command } from './app.js';

/** The page adds each thing that happens to it to its title. */
const page = (name: string): string => `<!doctype html><meta charset="utf-8"><title>${name}</title>
<body style="font: 20px sans-serif">
<button onclick="tell('free')">Free</button>
<p style="position: relative"><button onclick="tell('covered')">Covered</button>
<span style="position: absolute; inset: -8px; background: #0004"></span></p>
<div contenteditable aria-label="Notes" style="border: 1px solid; min-height: 60px"
  oninput="if (/^one\\s+two\\s*$/.test(innerText)) tell('edited')">old</div>
<canvas width="400" height="150" onclick="if (event.offsetX > 200) tell('drawn')"></canvas>
<script>
  const tell = (what) => (document.title += ' ' + what);
  const pen = document.querySelector('canvas').getContext('2d');
  pen.font = '24px sans-serif';
  pen.fillText('Harbour', 20, 80);
  pen.fillText('Lighthouse', 230, 80);
</script>`;

const BROWSERS = {
  win32: ['msedge', 'chrome'],
  linux: ['chromium', 'google-chrome', 'microsoft-edge', 'chromium-browser'],
};

export const browser: Check = {
  name: 'browser',
  async run(bench) {
    const { name, path } = bench.scratchFile('.html');
    writeFileSync(path, page(name));
    const flags = [
      `--user-data-dir=${join(bench.parts.scratch, 'browser')}`,
      ...['--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync'],
      ...(process.platform === 'linux' ? ['--force-renderer-accessibility', '--password-store=basic'] : []),
      // Chromium refuses to start as root with its sandbox.
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      `--app=${pathToFileURL(path).href}`,
    ];
    const commands = (names: string[]): Command[] => names.map((each) => [each, ...flags]);
    const choices = { win32: commands(BROWSERS.win32), linux: commands(BROWSERS.linux), title: name, alone: true };
    const { command, window } = await openApp(bench, choices);
    const told = async (what: string): Promise<boolean> =>
      !!(await bench.windows(window))[0]?.title.includes(` ${what}`);

    await bench.call('wait', { window, for: 'element', name: 'Notes', timeout_ms: bench.parts.patienceMs });
    await bench.call('click', { window, name: 'Free', role: 'button' });
    await bench.expect(() => told('free'), `A button in ${command} was not pressed.`);
    const { error } = await bench.try('click', { window, name: 'Covered', role: 'button', method: 'pointer' });
    if (error !== 'obscured' || (await told('covered'))) throw new Failed('A covered button was not refused.');
    await bench.call('type', { window, name: 'Notes', text: 'one\ntwo' });
    await bench.expect(() => told('edited'), "The page's editor holds other text than was sent.");
    await bench.call('click', { window, name: 'Lighthouse' });
    await bench.expect(() => told('drawn'), 'A word on a canvas was not clicked.');
    return `${command}.`;
  },
};
