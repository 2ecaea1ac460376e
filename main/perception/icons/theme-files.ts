import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { meaningOfFile } from './meanings.js';

export interface ThemeFile {
  path: string;
  meaning: string;
  /** In pixels, as it was designed. */
  size: number;
}

/** What GTK and KDE's apps draw where the person's theme has no icon. */
const FALLBACKS = ['Adwaita', 'breeze'];
const SETTINGS: [file: string, theme: RegExp][] = [
  ['gtk-3.0/settings.ini', /^gtk-icon-theme-name\s*=\s*"?([^"\r\n]+)/m],
  ['kdeglobals', /^\[Icons\][^[]*?^Theme=(.+)/m],
  ['xfce4/xfconf/xfce-perchannel-xml/xsettings.xml', /name="IconThemeName"[^>]*value="([^"]+)/],
];
const ASKING_MS = 1000;
/** The sizes of toolbars. Another size of one picture is mostly that picture, scaled. */
const SIZES = [16, 22, 24];
/** The icon naming specification's names for actions. A theme's other names are its own, and may mean anything. */
const ACTION =
  /^(document|edit|format|go|list|media|view|window|zoom|object|system|help|insert|open|pan)-[\w-]*\.(svg|png)$/;

function orNothing<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const textOf = (...path: string[]): string => orNothing(() => readFileSync(join(...path), 'utf8')) ?? '';

function chosenThemes(env: NodeJS.ProcessEnv, home: string): string[] {
  const config = env.XDG_CONFIG_HOME || join(home, '.config');
  const question = ['get', 'org.gnome.desktop.interface', 'icon-theme'];
  const { stdout } = spawnSync('gsettings', question, { env, encoding: 'utf8', timeout: ASKING_MS });
  const found = [/'(.+)'/.exec(stdout ?? ''), ...SETTINGS.map(([file, theme]) => theme.exec(textOf(config, file)))];
  return found.flatMap((each) => each?.[1]?.trim() ?? []);
}

/** The toolbar icons of the themes that this desktop's apps draw from. */
export function themeFiles(env = process.env): ThemeFile[] {
  if (process.platform !== 'linux') return [];
  const home = env.HOME || homedir();
  const shared = (env.XDG_DATA_DIRS || '/usr/local/share:/usr/share').split(delimiter);
  const data = [env.XDG_DATA_HOME || join(home, '.local/share'), ...shared].filter(isAbsolute);
  const roots = [join(home, '.icons'), ...data.map((folder) => join(folder, 'icons'))];
  const themes = new Set([...chosenThemes(env, home), ...FALLBACKS]);
  const files: ThemeFile[] = [];
  for (const theme of themes) {
    const root = roots.find((each) => textOf(each, theme, 'index.theme'));
    if (root === undefined) continue;
    const index = textOf(root, theme, 'index.theme');
    for (const parent of /^Inherits\s*=(.*)/m.exec(index)?.[1]!.split(',') ?? []) themes.add(parent.trim());
    for (const [, folder, keys] of index.matchAll(/^\[(.+)\]([^[]*)/gm)) {
      const size = Number(/^Size\s*=\s*(\d+)/m.exec(keys!)?.[1]);
      if (!SIZES.includes(size) || !/^Context\s*=\s*(Actions|UI)/im.test(keys!) || /^Scale\s*=\s*[2-9]/m.test(keys!))
        continue;
      const names = orNothing(() => readdirSync(join(root, theme, folder!))) ?? [];
      for (const name of names.filter((each) => ACTION.test(each))) {
        const meaning = meaningOfFile(name)?.name;
        if (meaning) files.push({ path: join(root, theme, folder!, name), meaning, size });
      }
    }
  }
  return files;
}
