import { once } from 'node:events';
import { createConnection, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { DesktopError, type DesktopErrorCode } from '../../../contract/errors.js';
import { answered } from '../wire/connection.js';

interface Answer {
  id: number;
  value?: unknown;
  error?: { code: DesktopErrorCode; message: string };
}

/** The extension's socket: a line of JSON for each request and each answer. */
export class ShellLink {
  private readonly waiting = new Map<number, (answer: Answer) => void>();
  private lastId = 0;

  private constructor(private readonly socket: Socket) {
    createInterface(socket)
      .on('error', () => undefined)
      .on('line', (line) => {
        const answer = JSON.parse(line) as Answer;
        this.waiting.get(answer.id)?.(answer);
      });
  }

  static async open(path: string, onClose: () => void): Promise<ShellLink> {
    const socket = createConnection(path);
    await once(socket, 'connect');
    return new ShellLink(socket.on('close', onClose));
  }

  async ask<T = void>(method: string, ...args: unknown[]): Promise<T> {
    const id = ++this.lastId;
    this.socket.write(`${JSON.stringify({ id, method, args })}\n`);
    const answer = answered(new Promise<Answer>((resolve) => this.waiting.set(id, resolve)));
    const { value, error } = await answer.finally(() => this.waiting.delete(id));
    if (error) throw new DesktopError(error.code, error.message);
    return value as T;
  }

  close(): void {
    this.socket.removeAllListeners('close').end();
  }
}
