// Installs what is missing on Debian and Ubuntu.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const PACKAGES = {
  runtime: ['libxcb1', 'libxkbcommon0', 'dbus', 'at-spi2-core'],
  virtualDesktop: ['xvfb', 'openbox', 'fonts-dejavu-core'],
  wayland: ['sway', 'gnome-shell', 'xwayland', 'x11-xserver-utils', 'qtwayland5', 'foot'],
  compiler: ['g++', 'make', 'python3'],
  // prettier-ignore
  tests: [
    'mousepad', 'galculator', 'gtk-3-examples', 'gtk-4-examples', 'featherpad', 'xterm', 'lxterminal', 'chromium',
    'libreoffice-calc', 'libreoffice-writer', 'libreoffice-gtk3', 'firefox-esr', 'kate', 'thunar', 'sqlitebrowser', 'gnumeric',
    'konsole-kpart', 'python3-gi', 'gir1.2-gtk-3.0', 'gir1.2-gtk-4.0', 'python3-pyqt5', 'adwaita-icon-theme', 'librsvg2-common',
    'fonts-liberation', 'fonts-noto-cjk', 'fonts-noto-color-emoji',
    'tesseract-ocr', 'tesseract-ocr-deu', 'tesseract-ocr-script-latn', 'tesseract-ocr-ell', 'tesseract-ocr-rus', 'tesseract-ocr-jpn',
    'tesseract-ocr-script-jpan', 'tesseract-ocr-script-grek', 'tesseract-ocr-kor', 'tesseract-ocr-script-hang',
    'x11-xkb-utils', 'x11-utils', 'xdotool', 'procps',
  ],
};

const UBUNTU_NAMES = { chromium: 'chromium-browser', 'firefox-esr': 'firefox' };
/** These count however they got onto the PATH: as a snap, say. */
const PROGRAMS = ['chromium', ...PACKAGES.compiler];
const APT_OPTIONS = ['-q', '-o', 'DPkg::Lock::Timeout=300'];

const onPath = (program) =>
  (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, program)));
const succeeds = (command, args, stdio) => spawnSync(command, args, { stdio }).status === 0;

function missingOf(wanted) {
  const release = existsSync('/etc/os-release') ? readFileSync('/etc/os-release', 'utf8') : '';
  const renamed = /^ID="?ubuntu/m.test(release) ? UBUNTU_NAMES : {};
  const names = wanted
    .filter((name) => !(PROGRAMS.includes(name) && onPath(name)))
    .map((name) => renamed[name] ?? name);
  const query = spawnSync('dpkg-query', ['-W', '-f', '${Package} ${db:Status-Status}\n', ...names], {
    encoding: 'utf8',
  });
  const lines = query.stdout.split('\n');
  return names.filter((name) => !lines.includes(`${name} installed`));
}

/** What to put before a command to run it as root; undefined without the rights. */
function asRoot() {
  if (process.getuid() === 0) return [];
  if (!onPath('sudo')) return undefined;
  if (succeeds('sudo', ['-n', 'true'], 'ignore')) return ['sudo'];
  return process.stdin.isTTY && succeeds('sudo', ['-v'], 'inherit') ? ['sudo'] : undefined;
}

/** Throws an error that holds the command to run, if it cannot do so itself. */
export function installSystemPackages(wanted, say) {
  if (process.platform !== 'linux') return;
  if (!onPath('apt-get') || !onPath('dpkg-query')) {
    say(`This is not Debian or Ubuntu, so see to the equivalents of these yourself: ${wanted.join(' ')}`);
    return;
  }
  const missing = missingOf(wanted);
  if (missing.length === 0) return;

  const install = ['install', '-y', '--no-install-recommends', ...missing];
  const advice = `sudo apt-get update && sudo apt-get ${install.join(' ')}`;
  say(`System packages to install: ${missing.join(' ')}`);
  const prefix = asRoot();
  if (!prefix) throw new Error(`Installing them takes root. Run this, then try again:\n${advice}`);
  const apt = (args) => {
    const [command, ...rest] = [...prefix, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', ...APT_OPTIONS, ...args];
    return succeeds(command, rest, ['ignore', process.stderr, process.stderr]);
  };
  // One broken source fails the update, and need not stop the installation.
  apt(['update']);
  if (!apt(install)) throw new Error(`apt-get failed. Put right what it reports, and run:\n${advice}`);
}
