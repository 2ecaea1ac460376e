import { rmSync } from 'node:fs';
import type { DataFolder } from '../core/data-folder.js';
import { readText, writeAtomically } from '../core/files.js';
import { isAlive } from '../core/process.js';
import type { PolicyMode, Settings } from '../settings/schema.js';

const FORMAT_VERSION = 1;
const PROBE_MS = 3000;

/** How to reach the running service. */
export interface Endpoint {
  url: string;
  token: string;
  pid: number;
  policy: PolicyMode;
  /** Whether it works on a private desktop. */
  virtual: boolean;
  /** Whether it does so only because it found no screen. */
  headless?: boolean;
  tools?: Settings['tools'];
}

export function writeEndpoint(folder: DataFolder, endpoint: Endpoint): void {
  writeAtomically(folder.endpoint, `${JSON.stringify({ version: FORMAT_VERSION, ...endpoint }, null, 2)}\n`);
}

export function removeEndpoint(folder: DataFolder): void {
  if (readEndpoint(folder)?.pid === process.pid) rmSync(folder.endpoint, { force: true });
}

/** Undefined when there is no file, or it is what a dead service left. */
export function readEndpoint(folder: DataFolder): Endpoint | undefined {
  try {
    const endpoint = JSON.parse(readText(folder.endpoint) ?? 'null') as Endpoint | null;
    return endpoint && URL.canParse(endpoint.url) && isAlive(endpoint.pid) ? endpoint : undefined;
  } catch {
    return undefined;
  }
}

/** The service of this data folder, if it answers. A live pid alone may be a stranger's by now. */
export async function runningService(folder: DataFolder): Promise<Endpoint | undefined> {
  const endpoint = readEndpoint(folder);
  if (!endpoint) return undefined;
  try {
    const response = await fetch(new URL('/status', endpoint.url), {
      headers: { Authorization: `Bearer ${endpoint.token}` },
      signal: AbortSignal.timeout(PROBE_MS),
    });
    const { pid, policy } = (await response.json()) as Partial<Endpoint>;
    return pid === endpoint.pid && policy ? { ...endpoint, policy } : undefined;
  } catch {
    return undefined;
  }
}
