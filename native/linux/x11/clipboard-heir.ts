import { spawn } from 'node:child_process';
import { dirname, join } from 'node:path';
import { serialize } from 'node:v8';
import type { SavedClipboard } from '../../contract/display.js';

/** Starts a process that outlives this broker with the content. */
export function bequeath(content: SavedClipboard): Promise<unknown> {
  const script = join(dirname(process.argv[1]!), 'clipboard-heir.js');
  const heir = spawn(process.execPath, [script], { detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  // Once the content is written, the heir needs nothing more of this process.
  return new Promise((resolve) => {
    heir.on('error', resolve).unref();
    heir.stdin.on('error', resolve).on('close', resolve).end(serialize(content));
  });
}
