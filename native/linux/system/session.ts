// MCP clients hand a server a handful of variables, so the rest of the person's session is looked up.
import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { withoutAppImage } from '../../launch-environment.js';

type Variables = NodeJS.ProcessEnv;

const SYSTEMD_MS = 3000;
const SCREENS = ['DISPLAY', 'WAYLAND_DISPLAY'];
const SESSION_VARIABLE =
  /^(DISPLAY|XAUTHORITY|WAYLAND_DISPLAY|SWAYSOCK|I3SOCK|HYPRLAND_\w+|XDG_\w+|DBUS_SESSION_BUS_ADDRESS|AT_SPI_BUS_ADDRESS)$/;
/** What a client may have withheld on purpose, and what steers Deskhand, Node or one process alone. */
const NOT_TAKEN =
  /TOKEN|SECRET|PASSW|CREDENTIAL|_KEY|APIKEY|^(DESKHAND_(?!DATA_DIR$)|NODE_|ELECTRON_|npm_|LD_|LISTEN_|NOTIFY_SOCKET$|DESKTOP_STARTUP_ID$)/i;

function parse(assignments: string[]): Variables {
  const pairs = assignments.map((each) => /^(\w+)=(.*)$/s.exec(each)).filter((pair) => pair !== null);
  return Object.fromEntries(pairs.map(([, name, value]) => [name!, value]));
}

/** Another user's process is closed to us, and any may have ended. */
function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** Nearest first. Chromium writes its title over its environment, so an Electron client's own has nothing. */
function ancestors(): Variables[] {
  const line: Variables[] = [];
  for (let pid = process.ppid; pid > 0; pid = Number(/^PPid:\s*(\d+)/m.exec(readProc(pid, 'status'))?.[1] ?? 0))
    line.push(parse(readProc(pid, 'environ').split('\0')));
  return line;
}

/** The manager keeps the variables of a session that has ended. */
function isLive({ DISPLAY = '', WAYLAND_DISPLAY, XDG_RUNTIME_DIR = '/' }: Variables): boolean {
  const number = /^:(\d+)/.exec(DISPLAY)?.[1];
  if (number !== undefined && existsSync(`/tmp/.X11-unix/X${number}`)) return true;
  return !!WAYLAND_DISPLAY && existsSync(resolve(XDG_RUNTIME_DIR, WAYLAND_DISPLAY));
}

/** What the desktop has given systemd for the apps that it starts. */
async function managedSession(env: Variables): Promise<Variables[]> {
  const XDG_RUNTIME_DIR = env.XDG_RUNTIME_DIR || `/run/user/${process.getuid!()}`;
  const { stdout } = await promisify(execFile)('systemctl', ['--user', 'show-environment'], {
    env: { ...env, XDG_RUNTIME_DIR },
    timeout: SYSTEMD_MS,
  }).catch(() => ({ stdout: '' }));
  // A value with special characters is written as $'…'.
  const unquote = (line: string): string =>
    line.replace(/^(\w+=)\$'(.*)'$/, (_, name: string, value: string) => name + value.replace(/\\(['\\])/g, '$1'));
  const session = { XDG_RUNTIME_DIR, ...parse(stdout.split('\n').map(unquote)) };
  return isLive(session) ? [session] : [];
}

/** A screen that `env` names is never exchanged for another, and gets nothing of another's session. */
function onSameScreen(env: Variables, candidates: Variables[]): Variables[] {
  const named = [env, ...candidates].find((each) => SCREENS.some((name) => each[name]));
  const screen = SCREENS.find((name) => named?.[name]);
  return screen ? candidates.filter((each) => each[screen] === named![screen]) : [];
}

export async function findSession(env: Variables, anyLogin: boolean): Promise<Variables> {
  let found = onSameScreen(env, ancestors());
  if (found.length === 0 && anyLogin) found = onSameScreen(env, await managedSession(env));
  // The farthest is the least changed by a client or an editor. The nearest knows what the session added later.
  const nearest = Object.entries(found[0] ?? {}).filter(([name]) => SESSION_VARIABLE.test(name));
  const session = { ...withoutAppImage(found.at(-1) ?? {}), ...withoutAppImage(Object.fromEntries(nearest)) };
  const hasScreen = SCREENS.some((name) => env[name]);
  const isMissing = (name: string): boolean => {
    // Display managers name the cookie file anew at each login.
    if (name === 'XAUTHORITY') return !existsSync(env.XAUTHORITY ?? '');
    return env[name] === undefined || (!hasScreen && SCREENS.includes(name));
  };
  return Object.fromEntries(Object.entries(session).filter(([name]) => isMissing(name) && !NOT_TAKEN.test(name)));
}
