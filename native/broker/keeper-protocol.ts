import type { Duplex } from 'node:stream';
import { deserialize, serialize } from 'node:v8';
import type { FromChild, ToChild } from '../rpc/protocol.js';

/** Makes the tray app's executable run `keeper.js`. Elevation drops the variable that would make it plain Node. */
export const KEEPER_FLAG = '--keeper';

/** `id` names one broker process. */
export type ToKeeper =
  { type: 'start' | 'disconnect' | 'kill'; id: number } | { type: 'send'; id: number; message: ToChild };

export type FromKeeper =
  | { type: 'hello'; pid: number; elevated: boolean }
  | { type: 'started'; id: number; pid: number | undefined }
  | { type: 'message'; id: number; message: FromChild }
  | { type: 'exit'; id: number; how: string }
  | { type: 'log'; line: string };

export type Log = (line: string) => void;

const LENGTH_BYTES = 4;

/** Messages over a pipe, each after its length. Returns the function that sends one. Garbage ends the pipe. */
export function frameMessages<In, Out>(pipe: Duplex, receive: (message: In) => void): (message: Out) => void {
  let chunks: Buffer[] = [];
  let held = 0;
  let length: number | undefined;
  pipe.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    held += chunk.length;
    for (let needed = length ?? LENGTH_BYTES; held >= needed; needed = length ?? LENGTH_BYTES) {
      const bytes = chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks);
      chunks = [bytes.subarray(needed)];
      held -= needed;
      if (length === undefined) {
        length = bytes.readUInt32LE();
        continue;
      }
      length = undefined;
      let message: In;
      try {
        message = deserialize(bytes.subarray(0, needed)) as In;
      } catch {
        return void pipe.destroy();
      }
      receive(message);
    }
  });
  // A `close` event follows every error, and both ends handle that.
  pipe.on('error', () => undefined);
  return (message) => {
    const [header, body] = [Buffer.alloc(LENGTH_BYTES), serialize(message)];
    header.writeUInt32LE(body.length);
    if (pipe.writable) pipe.write(Buffer.concat([header, body]));
  };
}
