// A headless Wayland session. Compositors refuse root, so under root they alone run as `nobody`.
import { execFileSync, spawn } from 'node:child_process';
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { copyExtension, EXTENSION_ID } from '../../native/linux/wayland/gnome/install.js';
import { startReaper } from '../../native/linux/x11/reaper.js';
import { prepareFolder, startBuses } from '../../native/linux/x11/virtual-desktop.js';

export interface SessionOptions {
  size?: { width: number; height: number };
  /** Lines for sway's configuration, or for GNOME's settings as a key file. */
  config?: string;
  outputs?: number;
  xwayland?: boolean;
  /** GNOME has the extension unless this is false. */
  extension?: boolean;
}

const RESOURCES = new URL('../../resources', import.meta.url).pathname;
const START_MS = 90_000;
const GNOME_SETTINGS = `[org/gnome/shell]
enabled-extensions=['${EXTENSION_ID}']
welcome-dialog-last-shown-version='999'
[org/gnome/desktop/interface]
enable-animations=false
enable-hot-corners=false
[org/gnome/desktop/session]
idle-delay=uint32 0
[org/gnome/desktop/background]
picture-options='none'
`;

export async function startCompositor(name: string, options: SessionOptions = {}) {
  if (name !== 'sway' && name !== 'gnome') throw new Error(`TEST_COMPOSITOR is sway or gnome, not ${name}.`);
  const { size = { width: 1920, height: 1080 }, config = '', outputs = 1, xwayland = false } = options;
  const folder = mkdtempSync(join(tmpdir(), 'deskhand-wayland-'));
  chmodSync(folder, 0o711);
  const reap = await startReaper(folder);
  const apps = prepareFolder(folder);
  const seat = join(folder, 'seat');
  mkdirSync(join(seat, '.config/glib-2.0/settings'), { recursive: true, mode: 0o700 });
  const log = join(folder, 'compositor.log');
  const mode = `${size.width}x${size.height}`;
  // The reaper knows the session's processes by XAUTHORITY.
  const own = {
    PATH: process.env.PATH,
    HOME: seat,
    XDG_RUNTIME_DIR: seat,
    XAUTHORITY: apps.XAUTHORITY,
    LANG: 'C.UTF-8',
  };
  let script: string;
  if (name === 'sway') {
    // Xwayland admits only the user that it runs as, and the apps run as the test's.
    const admitRoot = xwayland && process.getuid!() === 0 ? 'xhost +si:localuser:root && ' : '';
    const ready = `exec ${admitRoot}echo "$DISPLAY" > ${seat}/ready`;
    const lines = [
      `xwayland ${xwayland ? 'force' : 'disable'}`,
      `output * resolution ${mode}`,
      'swaybg_command -',
      config,
      ready,
    ];
    writeFileSync(join(seat, 'config'), lines.join('\n'));
    script = `WLR_BACKENDS=headless WLR_HEADLESS_OUTPUTS=${outputs} WLR_RENDERER=pixman WLR_LIBINPUT_NO_DEVICES=1 exec sway -c config`;
  } else {
    writeFileSync(join(seat, '.config/glib-2.0/settings/keyfile'), GNOME_SETTINGS + config);
    if (options.extension !== false) copyExtension(RESOURCES, join(seat, '.local/share'), shellVersion());
    // GNOME Shell will not start without a system bus, so it gets an empty one.
    const bus = (file) =>
      `$(dbus-daemon --config-file=bus.conf --fork --print-address --address=unix:path=${seat}/${file})`;
    const policy =
      '<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>';
    writeFileSync(join(seat, 'bus.conf'), `<busconfig><listen>unix:tmpdir=${seat}</listen>${policy}</busconfig>`);
    script = `export DBUS_SYSTEM_BUS_ADDRESS=${bus('system')} DBUS_SESSION_BUS_ADDRESS=${bus('bus')}
      GSETTINGS_BACKEND=keyfile NO_AT_BRIDGE=1 XDG_CURRENT_DESKTOP=GNOME XDG_SESSION_TYPE=wayland \
      exec gnome-shell --headless --wayland ${xwayland ? '' : '--no-x11'} ${`--virtual-monitor ${mode} `.repeat(outputs)}`;
  }
  const id = (flag) => Number(execFileSync('id', [flag, 'nobody']));
  const user = process.getuid!() === 0 ? { uid: id('-u'), gid: id('-g') } : undefined;
  if (user) execFileSync('chown', ['-R', `${user.uid}:${user.gid}`, seat]);
  const output = openSync(log, 'w');
  const child = spawn('sh', ['-c', script], {
    ...user,
    cwd: seat,
    env: own,
    detached: true,
    stdio: ['ignore', output, output],
  });
  child.unref();
  // Where root may not read another user's environment, only a reaper of that user finds its processes.
  const reapSeat = await startReaper(folder, user);
  const close = () => reapSeat().then(reap);

  const said = () => readFileSync(log, 'utf8');
  const isReady = () => (name === 'sway' ? existsSync(join(seat, 'ready')) : said().includes('GNOME Shell started'));
  try {
    const AT_SPI_BUS_ADDRESS = await startBuses({ ...apps, DISPLAY: undefined as never });
    for (const end = Date.now() + START_MS; !isReady(); await sleep(20)) {
      if (child.exitCode !== null || child.signalCode || Date.now() > end)
        throw new Error(`${name} did not start: ${said()}`);
    }
    const socket = (pattern) =>
      readdirSync(seat).flatMap((file) => (pattern.test(file) ? join(seat, file) : []))[0] ?? '';
    if (xwayland && name === 'gnome') copyFileSync(socket(/^\.mutter-Xwaylandauth/), apps.XAUTHORITY);
    const display = () =>
      name === 'sway' ? readFileSync(join(seat, 'ready'), 'utf8').trim() : /public X11 display (:\d+)/.exec(said())![1];
    const env: Record<string, string> = {
      ...apps,
      AT_SPI_BUS_ADDRESS,
      WAYLAND_DISPLAY: socket(/^wayland-\d+$/),
      SWAYSOCK: socket(/^sway-ipc/),
      DISPLAY: xwayland ? display() : '',
      XDG_SESSION_TYPE: 'wayland',
      XDG_CURRENT_DESKTOP: name === 'sway' ? 'sway' : 'GNOME',
      GDK_BACKEND: 'wayland',
      QT_QPA_PLATFORM: 'wayland',
      MOZ_ENABLE_WAYLAND: '1',
    };
    return { env, close, log };
  } catch (error) {
    await close();
    throw error;
  }
}

const shellVersion = () => Number(/\d+/.exec(String(execFileSync('gnome-shell', ['--version'])))![0]);
