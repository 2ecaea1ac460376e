import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { messageOf } from '../core/errors.js';
import { VERSION } from '../core/installation.js';
import { DATA_KEY } from '../mcp/protocol.js';
import { DeskhandError, type Arguments, type Result } from './types.js';

export interface Address {
  url: string;
  token: string;
  headers?: Record<string, string>;
}

/** One MCP session with the service. */
export class Connection {
  private constructor(
    private readonly client: Client,
    private readonly transport: StreamableHTTPClientTransport,
  ) {}

  static async open({ url, token, headers }: Address, name: string): Promise<Connection> {
    const client = new Client({ name, version: VERSION });
    const requestInit = { headers: { ...headers, Authorization: `Bearer ${token}` } };
    const transport = new StreamableHTTPClientTransport(new URL(url), { requestInit });
    await client.connect(transport).catch((error: unknown) => {
      throw new DeskhandError('not_found', `Cannot reach Deskhand at ${url}: ${messageOf(error)}`);
    });
    return new Connection(client, transport);
  }

  /** A tool's failure is a result. It rejects only when the service does not answer. */
  async send(tool: string, args: Arguments): Promise<Result> {
    const request = { name: tool, arguments: args, _meta: { [DATA_KEY]: true } };
    const { content, _meta } = (await this.client.callTool(request).catch((error: unknown) => {
      throw new DeskhandError(
        'unknown_outcome',
        `The service did not answer (${messageOf(error)}), so ${tool} may or may not have run.`,
      );
    })) as CallToolResult;
    const data = (_meta?.[DATA_KEY] ?? {}) as Partial<Result>;
    const { verdict, error, elements = [], windows = [] } = data;
    const text = content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');
    const images = content.flatMap((part) => (part.type === 'image' ? [Buffer.from(part.data, 'base64')] : []));
    return { text, images, verdict, elements, windows, error, data };
  }

  async close(): Promise<void> {
    await this.transport.terminateSession().catch(() => undefined);
    await this.client.close();
  }
}
