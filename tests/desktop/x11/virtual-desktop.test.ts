import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test, vi } from 'vitest';
import { lineage } from '../../../native/linux/system/processes.js';
import { startVirtualDesktop } from '../../../native/linux/x11/virtual-desktop.js';
import { becomes } from '../../conformance/driving.js';

function processesOn(env: Record<string, string>): number[] {
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => {
      try {
        return readFileSync(`/proc/${pid}/environ`, 'utf8').includes(env.XDG_RUNTIME_DIR!);
      } catch {
        return false;
      }
    });
}

/** Starts programs that would not end by themselves, and returns what waits until all trace of the desktop is gone. */
async function populate(env: Record<string, string>): Promise<() => Promise<void>> {
  const start = async (script: string) => {
    const child = spawn('sh', ['-c', script], { env: { ...process.env, ...env }, detached: true });
    await once(child.stdout, 'data');
    return child.pid!;
  };
  const stubborn = await start('trap "" TERM; echo; exec sleep 1000');
  // Like Chromium, this one has no environment left to be known by.
  const anonymous = await start('exec env -i sh -c "echo; exec sleep 1000" 3> "$HOME/profile"');
  process.kill(stubborn, 'SIGSTOP');
  const pids = [...processesOn(env), anonymous];
  const names = pids.map((pid) => lineage(pid)[0]?.name);
  expect(names).toEqual(
    expect.arrayContaining(['xvfb', 'openbox', 'dbus-daemon', 'at-spi-bus-launcher', 'at-spi2-registryd']),
  );
  return () =>
    becomes(
      () => ({ alive: pids.flatMap((pid) => lineage(pid).slice(0, 1)), folder: existsSync(dirname(env.HOME!)) }),
      { alive: [], folder: false },
    );
}

test('closing leaves nothing behind', async () => {
  const desktop = await startVirtualDesktop({ width: 640, height: 480 });
  const gone = await populate(desktop.env);
  await desktop.close();
  expect(existsSync(desktop.env.HOME!)).toBe(false);
  await gone();
});

test('nor does killing its owner', async () => {
  const module = new URL('../../../native/linux/x11/virtual-desktop.ts', import.meta.url);
  const script = `const { env } = await (await import('${module}')).startVirtualDesktop();
    console.log(JSON.stringify(env));
    process.stdin.resume();`;
  const owner = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script]);
  const [line] = await once(owner.stdout, 'data');
  const gone = await populate(JSON.parse(String(line)));
  owner.kill('SIGKILL');
  await gone();
});

test('a missing program or a bad size is named in one line', async () => {
  await expect(startVirtualDesktop({ width: 0, height: 480 })).rejects.toThrow('cannot be 0x480');
  vi.stubEnv('PATH', '/nowhere');
  await expect(startVirtualDesktop()).rejects.toThrow(/^A virtual desktop needs Xvfb.*apt-get install xvfb.*$/);
  vi.unstubAllEnvs();
});
