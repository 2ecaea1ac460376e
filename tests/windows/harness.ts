// The whole service under Windows' Node, driven by the SDK's own client.
import { existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, beforeAll } from 'vitest';
import { Agent, CLI, until } from '../support/service.js';
import type { MachineOptions } from './session/machine.js';
import { startSession, type Session } from './session/session.js';

const START_MS = 90_000;

/** Saves the trial processes that a new data folder starts. */
export const WITHOUT_FAST_PATHS = {
  DESKHAND_DXGI: 'off',
  DESKHAND_GRAPHICS_CAPTURE: 'off',
  DESKHAND_SYSTEM_OCR: 'off',
  DESKHAND_UIA_EVENTS: 'off',
};

export interface ServiceOptions {
  /** Flags for `serve`. By default `--policy allow --tools all`. */
  flags?: string[];
  env?: Record<string, string>;
}

/** It ends with the session. */
export async function startService(session: Session, options: ServiceOptions = {}) {
  const { flags = ['--policy', 'allow', '--tools', 'all'], env } = options;
  const dataDir = mkdtempSync(join(session.folder, 'data-'));
  const [log, file] = [`${dataDir}.log`, join(dataDir, 'endpoint.json')];
  const variables = { DESKHAND_DATA_DIR: session.path(dataDir), ...env };
  const child = session.spawn(session.node, [session.path(CLI), 'serve', '--port', '0', ...flags], log, variables);
  const readEndpoint = () => {
    if (child.exitCode !== null) throw new Error(`The service exited:\n${readFileSync(log, 'utf8')}`);
    return existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as { url: string; token: string }) : undefined;
  };
  const { url, token } = await until(readEndpoint, 'the service', START_MS);
  const client = new Client({ name: 'test', version: '1' });
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  return { agent: new Agent(client), dataDir, variables, endpoint: { url, token } };
}

/** A session and a service for one test file. The fields are filled in before its first test. */
export function useService(options: ServiceOptions & MachineOptions = {}) {
  const rig = {} as { session: Session } & Awaited<ReturnType<typeof startService>>;
  beforeAll(async () => {
    rig.session = await startSession({ compositor: true, ...options });
    Object.assign(rig, await startService(rig.session, options));
  });
  afterAll(async () => {
    await rig.agent?.close();
    await rig.session?.close();
  });
  return rig;
}
