import { Writable } from 'node:stream';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { readEndpoint } from '../endpoint-file.js';
import { personsFolder, reachService } from '../reach-service.js';
import type { SettingFlags } from '../setting-flags.js';
import { Relay } from './relay.js';

const GOODBYE_MS = 2000;
const PARSE_ERROR = -32700;

/** Keeps stdout for the protocol. Whatever else writes there from now on, such as a library's log, goes to stderr. */
function takeStdout(): Writable {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return new Writable({ write: (chunk: Buffer, _, done) => void write(chunk, () => done()) }).setMaxListeners(0);
}

/** Relays MCP between stdio and the service, until stdin ends. */
export async function shim(flags: SettingFlags): Promise<void> {
  const folder = await personsFolder(flags);
  const agent = new StdioServerTransport(process.stdin, takeStdout());
  let service = await reachService(folder, flags);
  const toAgent = (message: JSONRPCMessage): void => void agent.send(message);
  const relay = new Relay({
    reach: async () => (service = await reachService(folder, flags, service)),
    storedToken: () => readEndpoint(folder)?.token,
    toAgent,
  });
  const leave = (): void => {
    setTimeout(() => process.exit(0), GOODBYE_MS);
    relay
      .close()
      .finally(() => process.exit(0))
      .catch(() => undefined);
  };
  agent.onmessage = (message) => void relay.fromAgent(message);
  agent.onerror = () =>
    toAgent({ jsonrpc: '2.0', error: { code: PARSE_ERROR, message: 'That line is no JSON-RPC message.' } });
  agent.onclose = leave;
  process.stdin.on('end', leave);
  process.stdout.on('error', leave);
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, leave);
  await agent.start();
}
