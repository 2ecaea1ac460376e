// The apps of the Start menu: its shortcuts, and the Store's apps, which have none.
import { readdir } from 'node:fs/promises';
import { win32 } from 'node:path';
import type { LaunchRequest, MenuEntry } from '../contract/display.js';
import { BHID_EnumItems, CLSID_ShellLink, IEnumShellItems, IPersistFile, IShellItem } from './api/shell.tables.js';
import { IShellLinkW, kernel32, ole32, SHELL, shell32, SIGDN } from './api/shell.tables.js';
import { adopt, ComError, obtain, take, type Com } from './ffi/com.js';
import { fromWide, POINTER_BYTES, readMemory } from './ffi/memory.js';
import { createInstance, joinApartment } from './ffi/ole.js';
import { scoped, scopedAsync } from './ffi/scope.js';
import { AUMID, isProgram } from './launch.js';

const MENU_FOLDER = 'Microsoft\\Windows\\Start Menu\\Programs';
const TEXT_CHARS = 2048;

function textFrom(fill: (text: Buffer) => void): string {
  const [raw, expanded] = [Buffer.alloc(TEXT_CHARS * 2), Buffer.alloc(TEXT_CHARS * 2)];
  fill(raw);
  kernel32.ExpandEnvironmentStringsW(fromWide(raw), expanded, TEXT_CHARS);
  return fromWide(expanded);
}

/** Undefined for a shortcut to a document or a folder, and for one that is damaged. */
function readShortcut(path: string, { args, cwd }: LaunchRequest): LaunchRequest | undefined {
  return scoped((own) => {
    const link = own(createInstance(CLSID_ShellLink, IShellLinkW));
    if ((own(link.query(IPersistFile))?.invoke('Load', path, SHELL.STGM_READ) ?? -1) < 0) return undefined;
    const command = textFrom((text) => link.invoke('GetPath', text, TEXT_CHARS, null, 0));
    const words = textFrom((text) => link.invoke('GetArguments', text, TEXT_CHARS)).match(/(?:"[^"]*"|\S)+/g) ?? [];
    const folder = textFrom((text) => link.invoke('GetWorkingDirectory', text, TEXT_CHARS));
    if (!/\.exe$/i.test(command)) return undefined;
    return {
      command,
      args: [...words.map((word) => word.replaceAll('"', '')), ...args],
      cwd: cwd ?? (folder || undefined),
    };
  });
}

async function shortcuts(given: LaunchRequest): Promise<MenuEntry[]> {
  const entries: MenuEntry[] = [];
  for (const root of [process.env.APPDATA, process.env.ProgramData].filter((each) => each !== undefined)) {
    const folder = win32.join(root, MENU_FOLDER);
    const files = await readdir(folder, { recursive: true }).catch(() => []);
    for (const file of files.filter((name) => /\.lnk$/i.test(name))) {
      const request = readShortcut(win32.join(folder, file), given);
      if (request) entries.push({ names: [win32.parse(file).name], request });
    }
  }
  return entries;
}

function nameOf(item: Com<typeof IShellItem>, form: number): string {
  const text = item.get('GetDisplayName', form).readBigUInt64LE();
  try {
    return readMemory(text, kernel32.lstrlenW(text) * 2).toString('utf16le');
  } finally {
    ole32.CoTaskMemFree(text);
  }
}

/** The shell's folder of apps names each by its AUMID. A system without that folder has no Store. */
async function storeApps({ args }: LaunchRequest): Promise<MenuEntry[]> {
  const entries: MenuEntry[] = [];
  try {
    joinApartment();
    await scopedAsync(async (own) => {
      const open = (answer: Buffer): number =>
        shell32.SHCreateItemFromParsingName('shell:AppsFolder', null, IShellItem.iid, answer);
      const folder = own(obtain(IShellItem, 'Opening the folder of apps', open));
      const items = own(
        take(IEnumShellItems, await folder.getAsync('BindToHandler', null, BHID_EnumItems, IEnumShellItems.iid)),
      );
      for (;;) {
        const answer = Buffer.alloc(POINTER_BYTES);
        await items.callAsync('Next', 1, answer, null);
        const item = own(adopt(IShellItem, answer));
        if (!item) return;
        const command = nameOf(item, SIGDN.PARENTRELATIVEPARSING);
        if (AUMID.test(command))
          entries.push({ names: [nameOf(item, SIGDN.NORMALDISPLAY)], request: { command, args } });
      }
    });
  } catch (error) {
    if (!(error instanceof ComError)) throw error;
  }
  return entries;
}

export async function menuEntries(given: LaunchRequest): Promise<MenuEntry[]> {
  if (/[\\/\0]/.test(given.command) || AUMID.test(given.command) || (await isProgram(given.command))) return [];
  return [...(await shortcuts(given)), ...(await storeApps(given))];
}
