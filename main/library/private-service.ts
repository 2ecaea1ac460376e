import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readEndpoint } from '../cli/endpoint-file.js';
import { dataFolder } from '../core/data-folder.js';
import { withDeadline } from '../core/deadline.js';
import { built } from '../core/installation.js';
import { DeskhandError } from './types.js';

export interface ServiceOptions {
  /** Give it a private X desktop. Linux only. */
  virtual?: boolean;
  /** The private desktop's size, such as `1280x800`. */
  size?: string;
  /** `allow` on a private desktop, and `ask` on the person's own. */
  policy?: 'strict' | 'ask' | 'allow';
  /** A data folder to keep, with its policy and audit log. By default it has a temporary one. */
  dataDir?: string;
  /** More variables for the service and the apps that it starts. `DESKHAND_*` settings go here. */
  env?: Record<string, string>;
}

export interface PrivateService {
  url: string;
  token: string;
  dataDir: string;
  stop(): Promise<void>;
}

const START_MS = 60_000;
const STOP_MS = 15_000;
const KEPT_OUTPUT = 2000;

/** Starts a service with every tool, which ends with this process. */
export async function startPrivateService(options: ServiceOptions): Promise<PrivateService> {
  const { virtual = false, size, policy = virtual ? 'allow' : 'ask', dataDir } = options;
  const folder = dataFolder({ DESKHAND_DATA_DIR: dataDir ?? mkdtempSync(join(tmpdir(), 'deskhand-')) });
  const flags = ['--port', '0', '--tools', 'all', '--policy', policy, '--virtual', String(virtual)];
  if (size) flags.push('--virtual-size', size);
  const child = spawn(process.execPath, [built('cli.js'), 'serve', ...flags], {
    env: { ...process.env, ...options.env, DESKHAND_DATA_DIR: folder.path, ELECTRON_RUN_AS_NODE: '1' },
    // The service stops when this channel closes. Windows has no signal that would let it tidy up.
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    windowsHide: true,
  });
  let output = '';
  let hasEnded = false;
  child.stderr!.on('data', (chunk) => (output = (output + String(chunk)).slice(-KEPT_OUTPUT)));
  const ended = new Promise<unknown>((resolve) => child.once('exit', resolve).once('error', resolve)).then(
    () => (hasEnded = true),
  );

  const stop = async (): Promise<void> => {
    if (child.connected) child.disconnect();
    const timer = setTimeout(() => child.kill('SIGKILL'), STOP_MS);
    await ended;
    clearTimeout(timer);
    if (dataDir === undefined) rmSync(folder.path, { recursive: true, force: true, maxRetries: 5 });
  };
  const endpoint = await withDeadline(2 * START_MS, (deadline) =>
    deadline.poll(START_MS, async () => hasEnded || (readEndpoint(folder)?.pid === child.pid && readEndpoint(folder))),
  );
  if (typeof endpoint === 'object') return { url: endpoint.url, token: endpoint.token, dataDir: folder.path, stop };
  await stop();
  throw new DeskhandError('unsupported', `Deskhand did not start. ${output.trim()}`);
}
