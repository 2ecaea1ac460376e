// Files that something runs, or reads as its orders, without a person opening them.
const EXTENSIONS =
  /\.(sh|bash|zsh|ksh|csh|fish|command|bat|cmd|ps1|psm1|vbs|vbe|wsf|hta|lnk|scf|url|reg|exe|dll|so|py|pyw|pth|pl|rb|php|lua|el|vim|mk|desktop|service|timer|socket|rules|plist|conf|(config|setup)\.[cm]?[jt]s)$/;
const NAMES =
  /^(\.|(gnu)?makefile$|dockerfile$|justfile$|crontab$|authorized_keys|package\.json$|(agents|claude)\.md$)/;
/** Every file in one of these is run, whatever its name. */
const RUN_FOLDERS =
  /^(autostart(-scripts)?|startup|hooks|cron\..*|cron|.*\.d|\.ssh|\.git|\.husky|site-packages|node_modules)$/;
/** In these, a file that is not plainly a picture or a recording may be a command or a setting. */
const SETTING_FOLDERS = /^(s?bin|etc|\.config|\.vscode|\.github|\.claude|\.cursor)$/;
const INERT = /\.(png|jsonl|baseline\.json)$/;

/** `path` is absolute, with its links followed. */
export function mayBeRun(path: string): boolean {
  const folders = path.toLowerCase().split(/[\\/]/);
  // Windows ignores a name's last dots and spaces.
  const name = folders.pop()!.replace(/(?<=[^. ])[. ]+$/, '');
  if (EXTENSIONS.test(name) || NAMES.test(name)) return true;
  return folders.some((folder) => RUN_FOLDERS.test(folder) || (SETTING_FOLDERS.test(folder) && !INERT.test(name)));
}
