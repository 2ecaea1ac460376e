import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Socket } from 'node:net';

/**
 * Waits for its input to end, which the kernel sees to however the owner dies. Apps are detached, so the
 * desktop's processes are known by the cookie file in their environment. Chromium writes its title over its
 * environment, so a process that has none and holds a file in the folder counts too.
 */
const SCRIPT = `
folder=$1 owner=$2
trap '' HUP INT TERM
members() {
  grep -lsxzF "XAUTHORITY=$folder/Xauthority" /proc/[0-9]*/environ | cut -d/ -f3
  for pid in $(find /proc/[0-9]*/fd -maxdepth 1 -lname "$folder/*" | cut -d/ -f3 | uniq); do
    [ "$pid" = "$owner" ] || grep -qszE '^(PATH|HOME)=' "/proc/$pid/environ" || echo "$pid"
  done
}
read -r _
for signal in TERM 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 KILL KILL KILL KILL KILL; do
  pids=$(members)
  [ -z "$pids" ] && break
  kill -$signal $pids
  kill -CONT $pids
  sleep 0.03
done
rm -rf "$folder"
`;

/** Starts the process that ends everything on a virtual desktop and removes its folder. Returns what sets it off. */
export async function startReaper(folder: string, user?: { uid: number; gid: number }): Promise<() => Promise<void>> {
  const reaper = spawn('/bin/sh', ['-c', SCRIPT, 'deskhand-desktop-reaper', folder, String(process.pid)], {
    ...user,
    cwd: '/',
    env: { PATH: '/usr/bin:/bin' },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  await once(reaper, 'spawn');
  const ended = once(reaper, 'exit');
  reaper.unref();
  (reaper.stdin as Socket).unref();
  return async () => {
    reaper.ref();
    reaper.stdin.destroy();
    await ended;
  };
}
