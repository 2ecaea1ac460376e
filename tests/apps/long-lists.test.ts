import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Job } from '../tasks/job.js';
import { taskSuite } from '../tasks/suite.js';

const NAMES = [...Array.from({ length: 5000 }, (_, at) => `report ${at + 1}.txt`), 'old report 4321.txt'];

const renaming = (view: string): Job => ({
  name: `thunar, ${view}: a file deep in a folder of 5,000 is renamed in six calls, and a folder is opened`,
  async run(bench) {
    const { agent } = bench;
    const folder = bench.file('papers');
    // A folder sorts first, and this one's name starts as the file's does.
    const namesake = 'report 4321.txt.d';
    mkdirSync(join(folder, namesake), { recursive: true });
    for (const name of NAMES) bench.file(join('papers', name), '');
    bench.own((await agent.launch('thunar', [folder])).pid);
    // Once it has loaded, Thunar gives the size of the folder, or of a file that it has selected by itself.
    await agent.call('wait', { role: 'statusbar', name: 'bytes', timeout_ms: 30_000 });
    await agent.call('menu', { path: `View > ${view}` });
    await agent.call('menu', { name: 'report 4321.txt', path: 'Rename' });
    await agent.call('type', { role: 'edit', text: 'done.txt', submit: true });
    const wanted = [namesake, ...NAMES.with(4320, 'done.txt')].sort();
    await expect.poll(() => readdirSync(folder).sort(), { timeout: 20_000 }).toEqual(wanted);
    expect(agent.transcript.length).toBeLessThanOrEqual(6);

    await agent.call('wait', { for: 'stable' });
    expect((await agent.try('click', { name: 'report 4321.txt' })).text).toMatch(/^not_found: /);
    const { text } = await agent.try('find', { name: 'report 77.txt' });
    expect(text).toMatch(view === 'List View' ? /A\d+: "report 77.txt"/ : /Not searched: files out of view/);
    await agent.call('click', { name: namesake, count: 2 });
    await expect.poll(() => agent.call('list_windows'), { timeout: 20_000 }).toContain(`"${namesake} - Thunar"`);
  },
});

taskSuite([renaming('Icon View'), renaming('List View')]);
