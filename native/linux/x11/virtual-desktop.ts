import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import type { VirtualDesktop } from '../../contract/backend.js';
import { DesktopError } from '../../contract/errors.js';
import type { Size } from '../../contract/geometry.js';
import { ACCESSIBILITY_VARIABLES } from '../../launch-environment.js';
import { startReaper } from './reaper.js';

type Variables = Record<string, string>;

const DEFAULT_SIZE: Size = { width: 1920, height: 1080 };
const MAX_EDGE = 32_767;
const START_TIMEOUT_MS = 30_000;
const PROGRAMS = ['Xvfb', 'openbox', 'dbus-daemon', 'dbus-send'];
const INSTALL_COMMAND = 'sudo apt-get install xvfb openbox dbus at-spi2-core';
const OPENBOX_SETTINGS = '/etc/xdg/openbox/rc.xml';
const COOKIE_BYTES = 16;
const FAMILY_WILD = 0xffff;

/**
 * A private X desktop with a window manager, a session bus and accessibility. It ends with this process. Its home folder
 * goes with it, unless it is given one.
 */
export async function startVirtualDesktop(
  { width, height }: Size = DEFAULT_SIZE,
  home?: string,
): Promise<VirtualDesktop> {
  if (![width, height].every((edge) => Number.isInteger(edge) && edge > 0 && edge <= MAX_EDGE)) {
    throw new DesktopError('invalid_argument', `A virtual desktop cannot be ${width}x${height} pixels.`);
  }
  const missing = PROGRAMS.filter((program) => !isInstalled(program));
  if (missing.length > 0) throw notInstalled(missing.join(', '));

  // The reaper compares this path with the kernel's, which has no links in it.
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'deskhand-desktop-')));
  const close = await startReaper(folder);
  try {
    const env = prepareFolder(folder, home);
    const screen = ['-screen', '0', `${width}x${height}x24`, '-dpi', '96'];
    const server = ['-displayfd', '1', '-auth', env.XAUTHORITY!, '-nolisten', 'tcp', '-noreset', ...screen];
    env.DISPLAY = `:${await startDaemon('Xvfb', server, env)}`;
    const [accessibilityBus] = await Promise.all([
      startBuses(env),
      startDaemon('openbox', ['--sm-disable', '--startup', 'echo ready'], env),
    ]);
    return { env: { ...env, AT_SPI_BUS_ADDRESS: accessibilityBus }, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function isInstalled(program: string): boolean {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, program)));
}

function notInstalled(what: string): DesktopError {
  return new DesktopError('unsupported', `A virtual desktop needs ${what}. Run: ${INSTALL_COMMAND}`);
}

/** The variables also shut out the session that this process may be running in. */
export function prepareFolder(folder: string, home = join(folder, 'home')): Variables {
  const runtime = join(folder, 'run');
  const folders = {
    HOME: home,
    XDG_RUNTIME_DIR: runtime,
    XDG_CONFIG_HOME: join(home, '.config'),
    XDG_CACHE_HOME: join(home, '.cache'),
    XDG_DATA_HOME: join(home, '.local/share'),
    XDG_STATE_HOME: join(home, '.local/state'),
  };
  for (const path of Object.values(folders)) mkdirSync(path, { recursive: true, mode: 0o700 });
  configureWindowManager(folders.XDG_CONFIG_HOME);
  const cookieFile = join(folder, 'Xauthority');
  writeFileSync(cookieFile, cookieRecord(), { mode: 0o600 });
  return {
    ...folders,
    ...ACCESSIBILITY_VARIABLES,
    XAUTHORITY: cookieFile,
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${encodeURI(join(runtime, 'bus'))}`,
    AT_SPI_BUS_ADDRESS: '',
    LANG: 'C.UTF-8',
    LC_ALL: 'C.UTF-8',
    LANGUAGE: '',
    XDG_SESSION_TYPE: 'x11',
    XDG_CURRENT_DESKTOP: 'OPENBOX',
    WAYLAND_DISPLAY: '',
    SESSION_MANAGER: '',
    GDK_BACKEND: 'x11',
    QT_QPA_PLATFORM: 'xcb',
    GTK_IM_MODULE: 'gtk-im-context-simple',
    QT_IM_MODULE: 'compose',
    XMODIFIERS: '',
    // Without a GPU, GTK 4's default renderer keeps the app so busy that it never publishes its tree.
    GSK_RENDERER: 'cairo',
    GSETTINGS_BACKEND: 'memory',
    GIO_USE_VFS: 'local',
  };
}

/** The stock settings, less the animation of a restored window and the notice that covers a new workspace. */
function configureWindowManager(configFolder: string): void {
  if (!existsSync(OPENBOX_SETTINGS)) return;
  const settings = readFileSync(OPENBOX_SETTINGS, 'utf8')
    .replace('<animateIconify>yes', '<animateIconify>no')
    .replace(/<popupTime>\d+/, '<popupTime>0');
  mkdirSync(join(configFolder, 'openbox'), { recursive: true });
  writeFileSync(join(configFolder, 'openbox/rc.xml'), settings);
}

/** An Xauthority entry for any host and display number, since the server has yet to pick its number. */
function cookieRecord(): Buffer {
  const short = (value: number): Buffer => Buffer.from([value >> 8, value & 0xff]);
  const fields = [Buffer.alloc(0), Buffer.alloc(0), Buffer.from('MIT-MAGIC-COOKIE-1'), randomBytes(COOKIE_BYTES)];
  return Buffer.concat([short(FAMILY_WILD), ...fields.flatMap((field) => [short(field.length), field])]);
}

/** Resolves with the first line that the program prints, which each of them does once it is ready. */
export function startDaemon(program: string, args: string[], env: Variables): Promise<string> {
  // Detached, so that Ctrl+C reaches only the owner, which still needs the display to tidy up.
  const child = spawn(program, args, {
    cwd: env.HOME,
    // The bus launcher takes even an empty WAYLAND_DISPLAY for Wayland, and leaves its address off the root window.
    // Without that, Qt 5 publishes its tree before it has a connection to publish it on.
    env: { ...process.env, ...env, WAYLAND_DISPLAY: undefined },
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let timer: NodeJS.Timeout;
  return new Promise<string>((resolve, reject) => {
    let output = '';
    let complaint = '';
    const fail = (why: string): void =>
      reject(new DesktopError('unsupported', `The virtual desktop's ${program} ${why}. ${oneLine(complaint)}`.trim()));
    child.stderr.on('data', (chunk) => (complaint += String(chunk)));
    child.stdout.on('data', (chunk) => {
      output += String(chunk);
      if (output.includes('\n')) resolve(output.trim());
    });
    child.on('error', (error) => fail(`did not start (${error.message})`));
    child.on('close', (code, signal) => fail(`ended with ${signal ?? `status ${code}`}`));
    timer = setTimeout(() => fail(`was not ready within ${START_TIMEOUT_MS / 1000} s`), START_TIMEOUT_MS);
  }).finally(() => {
    clearTimeout(timer);
    child.unref();
    for (const stream of [child.stdout, child.stderr]) (stream as Socket).removeAllListeners('data').resume().unref();
  });
}

function oneLine(text: string): string {
  return text.replaceAll('(EE)', '').replace(/\s+/g, ' ').trim();
}

/** Starts the session bus, which starts the accessibility bus on demand. Resolves with the latter's address. */
export async function startBuses(env: Variables): Promise<string> {
  const listen = `--address=${env.DBUS_SESSION_BUS_ADDRESS}`;
  await startDaemon('dbus-daemon', ['--session', '--nofork', '--print-address', listen], env);
  const launcher = ['--session', '--dest=org.a11y.Bus', '/org/a11y/bus'];
  const enable = ['string:org.a11y.Status', 'string:IsEnabled', 'variant:boolean:true'];
  await callBus([...launcher, 'org.freedesktop.DBus.Properties.Set', ...enable], env);
  const address = await callBus([...launcher, 'org.a11y.Bus.GetAddress'], env);
  const registry = ['--dest=org.a11y.atspi.Registry', '/org/a11y/atspi/registry'];
  await callBus([`--bus=${address}`, ...registry, 'org.freedesktop.DBus.Peer.Ping'], env);
  return address;
}

async function callBus(args: string[], env: Variables): Promise<string> {
  try {
    const options = { env: { ...process.env, ...env }, timeout: START_TIMEOUT_MS };
    return (await promisify(execFile)('dbus-send', ['--print-reply=literal', ...args], options)).stdout.trim();
  } catch (error) {
    const complaint = oneLine((error as { stderr?: string }).stderr ?? '');
    if (complaint.includes('ServiceUnknown')) throw notInstalled('at-spi2-core');
    throw new DesktopError('unsupported', `The virtual desktop's accessibility bus did not start. ${complaint}`.trim());
  }
}
