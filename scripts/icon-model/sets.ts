import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Meaning, meaningOfFile, MEANINGS, stemOf } from '../../main/perception/icons/meanings.js';

/** The model is trained on `train` and its threshold set on `validate`. `test` and `theme` only measure it. */
export type Use = 'train' | 'validate' | 'test' | 'theme';

export interface IconSet {
  /** An npm package with its version, the folder of an installed Debian package, or `deb:PACKAGE:FOLDER`. */
  source: string;
  use: Use;
  files: RegExp;
  /** What this set adds to every name. */
  affix?: RegExp;
  /** Names under which this set draws something other than most do, with the usual name of that picture. */
  renames?: Record<string, string>;
}

export interface Icon {
  path: string;
  stem: string;
  meaning: Meaning | undefined;
}

/** For a picture that is left out, since it fits no one meaning. */
const UNCLEAR = '';

// prettier-ignore
export const SETS: IconSet[] = [
  { source: '@mdi/svg@7.4.47', use: 'train', files: /^svg\//, renames: { share: UNCLEAR, pin: 'pushpin', alert: 'warning', web: 'globe', message: 'chat', cancel: 'ban' } },
  { source: '@material-design-icons/svg@0.14.15', use: 'train', files: /^(filled|outlined|round|two-tone)\//, renames: { remove: 'minus', favorite: 'heart', filter: UNCLEAR, camera: 'aperture', 'arrow-forward': 'arrow-right', maximize: UNCLEAR, power: 'plug', pin: 'digits', clear: 'close', cancel: 'close', create: 'edit', schedule: 'clock', message: 'chat', 'file-download': 'download', 'file-upload': 'upload', launch: 'open-in-new' } },
  { source: '@fluentui/svg-icons@1.1.343', use: 'train', files: /^icons\/[^/]*_(16|20|24)_(regular|filled|color)\./, renames: { alert: 'bell', navigation: 'menu', pin: 'pushpin', location: 'map-pin', phone: 'smartphone', share: UNCLEAR, maximize: UNCLEAR, open: 'open-in-new', grid: 'apps', apps: UNCLEAR, list: UNCLEAR, next: 'skip-next', previous: 'skip-previous', 'align-left': UNCLEAR, 'align-right': UNCLEAR } },
  { source: '@fortawesome/fontawesome-free@7.3.1', use: 'train', files: /^svgs\/(solid|regular)\//, renames: { share: UNCLEAR, undo: UNCLEAR, redo: UNCLEAR, language: UNCLEAR, 'map-pin': UNCLEAR, expand: 'fullscreen', message: 'chat', remove: 'close' } },
  { source: 'lucide-static@1.94.0', use: 'train', files: /^icons\//, renames: { delete: 'backspace', pin: 'pushpin', view: UNCLEAR, 'share-2': 'share', share: UNCLEAR, 'settings-2': 'sliders', 'volume-2': 'volume-up' } },
  { source: '@tabler/icons@3.57.0', use: 'train', files: /^icons\//, renames: { pin: 'pushpin', volume: 'volume-up', message: 'chat', language: UNCLEAR, 'share-2': UNCLEAR, 'share-3': UNCLEAR, tool: 'wrench' } },
  { source: '@phosphor-icons/core@2.1.1', use: 'train', files: /^assets\/(regular|fill|bold|light|duotone)\//, affix: /-(bold|light)$/, renames: { list: 'menu', share: UNCLEAR, 'caret-left': 'chevron-left', 'caret-right': 'chevron-right', 'align-left': UNCLEAR, 'align-right': UNCLEAR } },
  { source: 'remixicon@4.6.0', use: 'train', files: /^icons\//, affix: /(-s)?-(line|fill)$/, renames: { notification: 'bell', 'notification-2': 'bell', 'notification-3': 'bell', 'notification-4': 'bell', group: 'users', alert: 'warning', equalizer: 'sliders', 'share-2': UNCLEAR, 'settings-6': UNCLEAR, settings: UNCLEAR, 'settings-2': UNCLEAR } },
  { source: 'ionicons@8.1.1', use: 'train', files: /^dist\/svg\//, renames: { remove: 'minus', 'arrow-forward': 'arrow-right', share: UNCLEAR, location: 'map-pin', open: 'open-in-new', language: UNCLEAR, grid: 'apps' } },
  { source: 'heroicons@2.2.0', use: 'train', files: /^(24|16)\//, renames: { language: UNCLEAR } },
  { source: '@primer/octicons@19.43.0', use: 'train', files: /^build\/svg\//, affix: /-\d+$/, renames: { alert: 'warning', pin: 'pushpin', location: 'map-pin', share: UNCLEAR, video: UNCLEAR, mute: 'volume-off', unmute: 'volume-up' } },
  { source: '@vscode/codicons@0.0.45', use: 'train', files: /^src\/icons\//, renames: { remove: 'minus', pin: 'pushpin', location: 'map-pin', settings: 'sliders', share: UNCLEAR, discard: 'undo', mute: 'volume-off', unmute: 'volume-up' } },
  { source: '@carbon/icons@11.93.0', use: 'train', files: /^svg\/32\/[^/]*$/, renames: { notification: 'bell', pin: 'pushpin', location: 'map-pin', favorite: 'heart', launch: 'open-in-new', language: UNCLEAR, event: UNCLEAR, warning: UNCLEAR, 'warning--filled': UNCLEAR, delete: UNCLEAR } },
  { source: 'boxicons@2.1.4', use: 'train', files: /^svg\/(regular|solid)\//, affix: /^bxs?-/, renames: { pin: 'pushpin', map: 'map-pin', group: 'users', like: 'thumbs-up', error: 'warning', share: UNCLEAR, message: 'chat' } },
  { source: 'eva-icons@1.1.3', use: 'train', files: /^(fill|outline)\/svg\//, renames: { pin: 'map-pin', 'arrow-forward': 'arrow-right', grid: 'apps', 'arrow-left': UNCLEAR, 'arrow-right': UNCLEAR } },
  { source: 'mingcute_icon@2.9.72', use: 'train', files: /^svg\//, affix: /_(line|fill)$/, renames: { notification: 'bell', pin: 'pushpin', location: 'map-pin', alert: 'warning', warning: UNCLEAR, back: 'undo', forward: 'redo', volume: 'volume-up', video: UNCLEAR } },
  { source: '@adobe/spectrum-css-workflow-icons@5.0.0', use: 'train', files: /^dist\/assets\/svg\//, affix: /^S2_Icon_|_20_N$/g, renames: { share: UNCLEAR, location: 'map-pin', video: UNCLEAR } },
  { source: 'teenyicons@0.4.1', use: 'train', files: /^(solid|outline)\//, renames: { pin: 'map-pin' } },
  { source: '@coreui/icons@3.1.0', use: 'train', files: /^svg\/free\//, affix: /^cil-/, renames: { delete: 'backspace', options: 'more', share: UNCLEAR, language: UNCLEAR } },
  { source: 'open-iconic@1.1.1', use: 'train', files: /^svg\//, renames: { delete: 'backspace', share: UNCLEAR } },
  { source: 'tdesign-icons-svg@0.4.0', use: 'train', files: /^src\//, renames: { notification: 'bell', pin: 'pushpin', location: 'map-pin', remove: 'minus', browse: 'eye', video: UNCLEAR } },
  { source: '@zendeskgarden/svg-icons@8.4.0', use: 'train', files: /^src\/16\//, renames: { notification: 'bell', pin: 'pushpin', location: 'map-pin', share: UNCLEAR } },
  { source: '/usr/share/icons/Tango', use: 'train', files: /^(16x16|22x22|32x32)\/(actions|places|status|devices|emblems|categories)\/.*-/, renames: { 'edit-delete': UNCLEAR, 'document-save': UNCLEAR } },
  { source: '@gravity-ui/icons@2.23.1', use: 'validate', files: /^svgs\//, renames: { pin: 'pushpin', volume: 'volume-up' } },
  { source: '@ant-design/icons-svg@4.6.0', use: 'validate', files: /^inline-namespaced-svg\//, renames: { like: 'thumbs-up', message: 'chat', environment: 'map-pin', undo: UNCLEAR, redo: UNCLEAR, sound: 'volume-up', audio: 'mic' } },
  { source: '@element-plus/icons-svg@2.3.2', use: 'validate', files: /./, renames: { message: 'mail', location: 'map-pin', remove: 'minus', warning: UNCLEAR, 'warning-filled': UNCLEAR, help: UNCLEAR, 'help-filled': UNCLEAR, menu: 'apps', back: 'arrow-left', tools: 'gear', operation: 'sliders', 'caret-top': 'caret-up', 'caret-bottom': 'caret-down', place: UNCLEAR } },
  { source: 'bootstrap-icons@1.13.2', use: 'test', files: /^icons\//, renames: { list: 'menu', phone: 'smartphone', 'phone-fill': 'smartphone', pin: 'pushpin', 'pin-fill': 'pushpin', dash: 'minus', 'dash-lg': 'minus', save: UNCLEAR, 'save-fill': UNCLEAR, save2: UNCLEAR, 'save2-fill': UNCLEAR, 'align-center': UNCLEAR, grid: 'apps', 'grid-fill': 'apps' } },
  { source: 'iconoir@7.12.1', use: 'test', files: /^icons\//, renames: { pin: 'pushpin', group: 'users' } },
  { source: '/usr/share/icons/Adwaita', use: 'theme', files: /^scalable\/(actions|ui|places|status|devices|emblems|categories|mimetypes)\// },
  { source: 'deb:breeze-icon-theme:/usr/share/icons/breeze', use: 'theme', files: /^(actions|places|status|devices)\/(16|22)\// },
];

/** A name that begins as a meaning's does is taken for that picture with a flourish, unless one of these changes it. */
const MODIFIER =
  /-(off|slash|x|xmark|plus|minus|add|remove|check|cancel|dismiss|question|lock|search|edit|up|down|left|right|arrow|restore|undo|sync|cog|settings|star|heart|alert|warning|error|clock|prohibited|dollar|code)\b/;
const STEMS = MEANINGS.flatMap(({ files }) => files.map((file) => `${file.replace('*', '')}-`));

/** The set's folder. A package is unpacked into the cache, and none of its code is run. */
export function folderOf({ source }: IconSet, cache: string): string {
  if (source.startsWith('/')) return source;
  if (source.startsWith('deb:')) {
    const [, name, inside] = source.split(':') as [string, string, string];
    const cwd = join(cache, name);
    if (!existsSync(join(cwd, inside))) {
      mkdirSync(cwd, { recursive: true });
      execFileSync('apt-get', ['download', name], { cwd, stdio: 'pipe' });
      execFileSync('dpkg-deb', ['--extract', readdirSync(cwd)[0]!, '.'], { cwd });
    }
    return join(cwd, inside);
  }
  const folder = join(cache, source.replace(/^@|@[\d.]+$/g, '').replace('/', '-'));
  if (!existsSync(join(folder, 'package.json'))) {
    mkdirSync(folder, { recursive: true });
    const archive = execFileSync('npm', ['pack', '--silent', source], { cwd: folder, encoding: 'utf8' }).trim();
    execFileSync('tar', ['xzf', archive, '--strip-components=1'], { cwd: folder });
  }
  return folder;
}

/** A set's icons, labelled by their names. Those whose names leave their meaning in doubt are left out. */
export function iconsOf(set: IconSet, cache: string): Icon[] {
  const folder = folderOf(set, cache);
  const renames = new Map(Object.entries(set.renames ?? {}));
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.(svg|png)$/.test(file) && set.files.test(file))
    .filter((file) => !lstatSync(join(folder, file)).isSymbolicLink())
    .sort()
    .flatMap((file) => {
      const name = basename(file)
        .replace(/\.\w+$/, '')
        .replace(set.affix ?? '', '');
      const stem = renames.get(name) ?? renames.get(stemOf(name)) ?? stemOf(name);
      const meaning = meaningOfFile(stem);
      const doubtful = !meaning && STEMS.some((start) => stem.startsWith(start)) && !MODIFIER.test(stem);
      return stem === UNCLEAR || doubtful ? [] : [{ path: join(folder, file), stem, meaning }];
    });
}
