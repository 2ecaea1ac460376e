// A real service on a desktop of its own, driven by the SDK's own client.
import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { built } from '../../main/core/installation.js';
import { DATA_KEY } from '../../main/mcp/protocol.js';
import { startVirtualDesktop } from '../../native/linux/x11/virtual-desktop.js';
import { type SessionOptions, startCompositor } from './compositor.js';

/** `sway` or `gnome` runs the tests on that Wayland compositor in place of X11. */
export const COMPOSITOR = process.env.TEST_COMPOSITOR;

export const CLI = built('cli.js');

/** Polls until the probe gives something truthy. */
export async function until<T>(
  probe: () => T | Promise<T>,
  what = 'a condition',
  limitMs = 30_000,
): Promise<NonNullable<T>> {
  for (const started = Date.now(); Date.now() - started < limitMs;) {
    const value = await probe();
    if (value) return value;
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  throw new Error(`Timed out waiting for ${what}`);
}

export function isAlive(pid: number) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

export class Agent {
  /** Every call that this agent made, with its reply. */
  readonly transcript: { tool: string; args: object; text: string; isError: boolean }[] = [];

  constructor(readonly client: Client) {}

  /** The reply, whether or not it is an error. */
  async try(tool: string, args: Record<string, unknown> = {}, options?: { signal?: AbortSignal }) {
    const result = await this.client.callTool(
      { name: tool, arguments: args, _meta: { [DATA_KEY]: true } },
      undefined,
      options,
    );
    const content = result.content as { type: string; text?: string; data?: string }[];
    const text = content.flatMap((part) => part.text ?? []).join('\n');
    const images = content.flatMap((part) => (part.data ? [Buffer.from(part.data, 'base64')] : []));
    this.transcript.push({ tool, args, text, isError: !!result.isError });
    if (process.env.DESKHAND_TRACE)
      process.stderr.write(`> ${tool} ${JSON.stringify(args).slice(0, 300)}\n${text.slice(0, 2000)}\n`);
    // eslint-disable-next-line @typescript-eslint/no-explicit-any
    return { text, images, isError: !!result.isError, data: (result._meta?.[DATA_KEY] ?? {}) as any, result };
  }

  /** The reply's text. An error fails the test. */
  async call(tool: string, args: Record<string, unknown> = {}) {
    const { text, isError } = await this.try(tool, args);
    if (isError) throw new Error(`${tool} ${JSON.stringify(args).slice(0, 300)} failed: ${text}`);
    return text;
  }

  /** Launches an app, and returns its window and process. */
  async launch(command: string, args: string[] = []) {
    const { text, data } = await this.try('launch_app', { command, args, timeout_ms: 50_000 });
    if (!data.windows?.[0]) throw new Error(`${command} gave no window: ${text}`);
    return { window: data.windows[0].id as string, pid: data.windows[0].pid as number };
  }

  /** The mark of the first match. */
  async mark(query: Record<string, unknown>) {
    const { text, data } = await this.try('find', query);
    if (!data.elements?.[0]) throw new Error(text);
    return data.elements[0].mark as number;
  }

  async close() {
    const { transport } = this.client;
    if (transport instanceof StreamableHTTPClientTransport) await transport.terminateSession().catch(() => undefined);
    await this.client.close();
  }
}

export interface RigOptions {
  /** Flags for `serve`. By default `--policy allow --tools all`. */
  flags?: string[];
  size?: { width: number; height: number };
  env?: Record<string, string>;
  compositor?: string;
  session?: SessionOptions;
}

export type Rig = Awaited<ReturnType<typeof startRig>>;

/** A virtual desktop, a data folder and a service. The desktop outlives `restart`. */
export async function startRig(options: RigOptions = {}) {
  const { flags = ['--policy', 'allow', '--tools', 'all'], size, env: extra, compositor = COMPOSITOR } = options;
  const desktop = await (compositor
    ? startCompositor(compositor, { size, ...options.session })
    : startVirtualDesktop(size));
  const folder = mkdtempSync(join(tmpdir(), 'deskhand-test-'));
  const dataDir = join(folder, 'data');
  const env = { ...process.env, ...desktop.env, DESKHAND_DATA_DIR: dataDir, ...extra } as Record<string, string>;
  const agents: Agent[] = [];

  const rig = {
    /** For the test's own files. */
    folder,
    dataDir,
    env,
    desktop,
    process: undefined as unknown as ChildProcess,
    endpoint: { url: '', token: '', pid: 0 },
    stderr: '',

    async start(serveFlags = flags) {
      const child = spawn(process.execPath, [CLI, 'serve', '--port', '0', ...serveFlags], {
        env,
        stdio: ['ignore', 'ignore', 'pipe'],
      });
      child.stderr.on('data', (chunk) => {
        rig.stderr += chunk;
        if (process.env.DESKHAND_TRACE) process.stderr.write(chunk);
      });
      rig.process = child;
      const file = join(dataDir, 'endpoint.json');
      rig.endpoint = await until(() => {
        if (child.exitCode !== null) throw new Error(`The service exited: ${rig.stderr}`);
        const endpoint = existsSync(file) && JSON.parse(readFileSync(file, 'utf8'));
        return endpoint && endpoint.pid === child.pid && endpoint;
      }, 'the service');
    },

    async stop(signal: NodeJS.Signals = 'SIGTERM') {
      if (rig.process.exitCode !== null || rig.process.signalCode !== null) return;
      rig.process.kill(signal);
      await once(rig.process, 'exit');
    },

    async restart(serveFlags = flags) {
      await rig.stop();
      await rig.start(serveFlags);
    },

    async connect(options: { name?: string; transport?: 'http' | 'stdio'; capabilities?: object } = {}) {
      const client = new Client(
        { name: options.name ?? 'test', version: '1' },
        { capabilities: options.capabilities ?? {} },
      );
      const { url, token } = rig.endpoint;
      await client.connect(
        options.transport === 'stdio'
          ? new StdioClientTransport({ command: process.execPath, args: [CLI, 'stdio'], env })
          : new StreamableHTTPClientTransport(new URL(url), {
              requestInit: { headers: { Authorization: `Bearer ${token}` } },
            }),
      );
      agents.push(new Agent(client));
      return agents.at(-1)!;
    },

    /** Starts a program on the desktop, as a person would. It ends with the desktop. */
    spawn: (command: string, args: string[] = []) => spawn(command, args, { env, stdio: 'ignore' }),

    /** Runs the `deskhand` command. */
    cli: (args: string[], more: Record<string, string> = {}) =>
      new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
        execFile(
          process.execPath,
          [CLI, ...args],
          { env: { ...env, ...more }, maxBuffer: 1 << 28 },
          (error, stdout, stderr) => resolve({ code: Number(error?.code ?? 0), stdout, stderr }),
        );
      }),

    async close() {
      await Promise.allSettled(agents.map((agent) => agent.close()));
      await rig.stop();
      await desktop.close();
      // A browser that is shutting down still writes to its profile. Only this form lists the folder again on a retry.
      await rm(folder, { recursive: true, force: true, maxRetries: 10 });
    },
  };
  await rig.start();
  return rig;
}
