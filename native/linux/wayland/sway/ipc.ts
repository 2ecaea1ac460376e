import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createConnection, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { DesktopError } from '../../../contract/errors.js';
import type { Rect } from '../../../contract/geometry.js';
import { compositorSocket } from '../session.js';
import { answered } from '../wire/connection.js';

const MAGIC = Buffer.from('i3-ipc');
const HEADER_BYTES = MAGIC.length + 8;
const REQUEST = { command: 0, subscribe: 2, tree: 4, inputs: 100 };
const BINDING_EVENT = 0x8000_0005;

/** A node of sway's tree: the root, an output, a workspace, a container or a window. */
export interface SwayNode {
  id: number;
  type: 'root' | 'output' | 'workspace' | 'con' | 'floating_con';
  name: string | null;
  rect: Rect;
  focused: boolean;
  nodes: SwayNode[];
  floating_nodes: SwayNode[];
  // An output's
  scale?: number;
  transform?: string;
  dpms?: boolean;
  current_workspace?: string;
  // A window's
  shell?: string;
  pid?: number;
  app_id?: string | null;
  visible?: boolean;
  fullscreen_mode?: number;
  border?: string;
  window_rect: Rect;
  deco_rect: Rect;
  window?: number | null;
  window_properties?: { class?: string; transient_for?: number | null };
}

/** The socket is named after sway's process. `SWAYSOCK` may be missing, or be left over from another session. */
export function swaySocket(env: NodeJS.ProcessEnv, pid: number): string | undefined {
  const folder = dirname(compositorSocket(env));
  const file = readdirSync(folder).find((name) => name.startsWith('sway-ipc.') && name.endsWith(`.${pid}.sock`));
  return file ? join(folder, file) : env.SWAYSOCK || undefined;
}

export class SwayIpc {
  private readonly waiting: ((answer: unknown) => void)[] = [];
  private input = Buffer.alloc(0);
  private hearBinding: ((command: string) => void) | undefined;

  private constructor(private readonly socket: Socket) {
    socket.on('data', (chunk: Buffer) => this.receive(chunk));
  }

  static async open(path: string, fail: (reason: string) => void): Promise<SwayIpc> {
    const socket = createConnection(path);
    await once(socket, 'connect');
    socket.on('error', () => undefined).on('close', () => fail('sway has closed its IPC socket.'));
    return new SwayIpc(socket);
  }

  tree(): Promise<SwayNode> {
    return this.ask(REQUEST.tree);
  }

  inputs(): Promise<{ identifier: string }[]> {
    return this.ask(REQUEST.inputs);
  }

  async onBinding(hear: (command: string) => void): Promise<void> {
    this.hearBinding = hear;
    await this.ask(REQUEST.subscribe, '["binding"]');
  }

  async command(text: string): Promise<void> {
    const results = await this.ask<{ success: boolean; error?: string }[]>(REQUEST.command, text);
    const refusal = results.find(({ success }) => !success);
    if (refusal) throw new DesktopError('unsupported', `sway refused: ${refusal.error}`);
  }

  close(): void {
    this.socket.removeAllListeners('close').destroy();
  }

  private ask<T>(type: number, text = ''): Promise<T> {
    const body = Buffer.from(text);
    this.socket.write(Buffer.concat([MAGIC, Buffer.from(Uint32Array.of(body.length, type).buffer), body]));
    return answered(new Promise((resolve) => this.waiting.push((answer) => resolve(answer as T))));
  }

  private receive(chunk: Buffer): void {
    this.input = Buffer.concat([this.input, chunk]);
    while (this.input.length >= HEADER_BYTES) {
      const end = HEADER_BYTES + this.input.readUInt32LE(MAGIC.length);
      if (this.input.length < end) return;
      const message: unknown = JSON.parse(this.input.toString('utf8', HEADER_BYTES, end));
      if (this.input.readUInt32LE(MAGIC.length + 4) !== BINDING_EVENT) this.waiting.shift()?.(message);
      else this.hearBinding?.((message as { binding: { command: string } }).binding.command);
      this.input = this.input.subarray(end);
    }
  }
}
