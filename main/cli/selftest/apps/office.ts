import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Bench } from '../bench.js';
import type { Check } from '../check.js';
import { Failed } from '../endings.js';
import { contentOf, openApp, type Command } from './app.js';

/** What keeps a new profile from opening a dialog: each a path under /org.openoffice., a name and a value. */
const QUIET = [
  ['Office.Common/Misc', 'ShowTipOfTheDay', 'false'],
  ['Office.Common/Misc', 'FirstRun', 'false'],
  ['Office.Common/Save/Document', 'WarnAlienFormat', 'false'],
  ['Setup/Product', 'ooSetupLastVersion', '99.0'],
];

/** A profile of its own makes it a process of its own. */
function libreOffice(bench: Bench, part: string, file: string): Command {
  const profile = join(bench.parts.scratch, 'libreoffice');
  const items = QUIET.map(
    ([path, name, value]) =>
      `<item oor:path="/org.openoffice.${path}"><prop oor:name="${name}" oor:op="fuse"><value>${value}</value></prop></item>`,
  );
  mkdirSync(join(profile, 'user'), { recursive: true });
  writeFileSync(
    join(profile, 'user', 'registrymodifications.xcu'),
    `<?xml version="1.0"?><oor:items xmlns:oor="http://openoffice.org/2001/registry">${items.join('')}</oor:items>`,
  );
  const flags = [`-env:UserInstallation=${pathToFileURL(profile).href}`, '--nologo', '--norestore', '--nolockcheck'];
  return ['soffice', ...flags, part, file];
}

const ROWS = 200;
const valueAt = (row: number): number => 1000 + row;

/** Excel's XML of 2003, which is plain text. Column C doubles column B. */
function workbook(): string {
  const number = (value: number, formula = ''): string =>
    `<Cell${formula}><Data ss:Type="Number">${value}</Data></Cell>`;
  const rows = Array.from({ length: ROWS }, (_, index) => {
    const value = valueAt(index + 1);
    return `<Row>${number(index + 1)}${number(value)}${number(2 * value, ' ss:Formula="=RC[-1]*2"')}</Row>`;
  });
  const space = '"urn:schemas-microsoft-com:office:spreadsheet"';
  const sheet = `<Worksheet ss:Name="Sheet1"><Table>${rows.join('')}</Table></Worksheet>`;
  return `<?xml version="1.0"?>\n<?mso-application progid="Excel.Sheet"?>\n<Workbook xmlns=${space} xmlns:ss=${space}>${sheet}</Workbook>`;
}

export const sheet: Check = {
  name: 'sheet',
  async run(bench) {
    const { name, path } = bench.scratchFile('.xml');
    writeFileSync(path, workbook());
    const calc = libreOffice(bench, '--calc', path);
    const choices = { win32: [['excel', '/x', path] as Command, calc], linux: [calc], title: name, alone: true };
    const { command, window } = await openApp(bench, choices);
    const cell = async (range: string): Promise<string | undefined> =>
      ((await bench.try('read', { window, range })).data.cells as string[][] | undefined)?.[0]?.[0];
    const b4 = String(valueAt(4));
    await bench.expect(async () => (await cell('B4')) === b4, `B4 of ${command} was not read rightly.`);

    await bench.call('press', { window, keys: 'pagedown' });
    // Out of view it may be refused, but it may not be another cell.
    if (((await cell('B4')) ?? b4) !== b4) throw new Failed('After scrolling, another cell was read for B4.');
    await bench.call('press', { window, keys: 'ctrl+home' });
    await bench.call('type', { window, name: 'B4', role: 'cell', text: '21' });
    await bench.lendClipboard('nothing');
    await bench.call('click', { window, name: 'C4', role: 'cell' });
    await bench.call('press', { window, keys: 'ctrl+c' });
    const isDoubled = async (): Promise<boolean> => (await bench.clipboard())?.trim() === '42';
    await bench.expect(isDoubled, `${command} did not recalculate a formula from the new value.`);
    return `${command}.`;
  },
};

const WORDS = { first: 'Albatross', second: 'Bittern', added: ['Curlew', 'Dunlin'] };
const WORD_PAGE = 'UIA_AutomationId_Word_Content_Page_1';

export const document: Check = {
  name: 'document',
  async run(bench) {
    const { name, path } = bench.scratchFile('.rtf');
    writeFileSync(path, `{\\rtf1\\ansi ${WORDS.first}\\par\\page ${WORDS.second}\\par}`);
    const writer = libreOffice(bench, '--writer', path);
    const choices = { win32: [['winword', '/q', path] as Command, writer], linux: [writer], title: name, alone: true };
    const { command, window } = await openApp(bench, choices);
    const isRead = async (): Promise<boolean> => (await bench.try('read', { window })).text.includes(WORDS.first);
    await bench.expect(isRead, `The document in ${command} was not read.`);
    const page = command === 'winword' ? { automation_id: WORD_PAGE, append: true } : {};
    await bench.call('type', { window, ...page, text: ` ${WORDS.added.join('\n')} ` });
    await bench.call('press', { window, keys: 'ctrl+s' });
    const holdsAll = (): boolean =>
      Object.values(WORDS)
        .flat()
        .every((word) => contentOf(path).includes(word));
    await bench.expect(holdsAll, `${command} did not save both pages with the two new lines.`);
    return `${command}.`;
  },
};
