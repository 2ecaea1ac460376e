// What is the same under every revision of the protocol.
import type { CallToolResult, ProgressNotification, Tool as McpTool } from '@modelcontextprotocol/sdk/types.js';
import type { jsonSchemaValidator } from '@modelcontextprotocol/sdk/validation';
import type { Client, ClientPowers } from '../core/client.js';
import { toToolError } from '../core/errors.js';
import { VERSION } from '../core/installation.js';
import { inputSchema } from '../tools/arguments.js';
import type { Dispatcher } from '../tools/dispatcher.js';
import { Reply, type Result } from '../tools/reply.js';
import type { Tool } from '../tools/tool.js';
import { INSTRUCTIONS } from './instructions.js';
import { type Progress, withProgress } from './progress.js';
import { DATA_KEY } from './protocol.js';

/** Deskhand validates arguments itself, and the SDK's default validator is costly to make for each session. */
const ACCEPT_ANYTHING: jsonSchemaValidator = {
  getValidator: () => (data) => ({ valid: true, data: data as never, errorMessage: undefined }),
};

export const SERVER_INFO = { name: 'deskhand', version: VERSION };

export const SERVER_OPTIONS = {
  capabilities: { tools: {} },
  instructions: INSTRUCTIONS,
  jsonSchemaValidator: ACCEPT_ANYTHING,
};

export interface CallParams {
  name: string;
  arguments?: unknown;
  _meta?: Record<string, unknown>;
}

/** A call's link to the client that made it. */
export interface CallChannel {
  /** Throws `busy` when there are too many clients. */
  client(): Client;
  powers: ClientPowers;
  signal: AbortSignal;
  progress(progress: Progress): void;
}

export function describeTool(tool: Tool): McpTool {
  const annotations =
    tool.effect === 'read' && !tool.replacesFiles
      ? { readOnlyHint: true }
      : { readOnlyHint: false, destructiveHint: tool.effect === 'destructive' };
  return { name: tool.name, description: tool.description, inputSchema: inputSchema(tool), annotations };
}

/** Never `structuredContent`: some clients drop an image that comes with it. */
function toCallResult({ text, images, error, data }: Result, withData: boolean): CallToolResult {
  const pictures = images.map(({ bytes, mimeType }) => ({
    type: 'image' as const,
    data: bytes.toString('base64'),
    mimeType,
  }));
  return {
    content: [{ type: 'text', text }, ...pictures],
    ...(error && { isError: true }),
    ...(withData && { _meta: { [DATA_KEY]: { ...data, error } } }),
  };
}

export const failure = (error: unknown): CallToolResult => toCallResult(new Reply().result(toToolError(error)), false);

/** Sends progress to a request that has asked for it. */
export function progressSender(
  { _meta }: CallParams,
  notify: (notification: ProgressNotification) => Promise<void>,
): CallChannel['progress'] {
  const progressToken = _meta?.progressToken as string | number | undefined;
  if (progressToken === undefined) return () => undefined;
  return (progress) =>
    void notify({ method: 'notifications/progress', params: { progressToken, ...progress } }).catch(() => undefined);
}

export class ToolCalls {
  private described: McpTool[] | undefined;

  constructor(private readonly dispatcher: Dispatcher) {}

  list(): { tools: McpTool[] } {
    return { tools: (this.described ??= this.dispatcher.tools.map(describeTool)) };
  }

  /** Never rejects: a failure is a result. */
  async call({ name, arguments: args, _meta }: CallParams, channel: CallChannel): Promise<CallToolResult> {
    const { powers, signal } = channel;
    const result = await withProgress(
      (progress) => channel.progress(progress),
      (progress) => this.dispatcher.dispatch({ client: channel.client(), tool: name, args, powers, signal, progress }),
    ).catch((error: unknown) => new Reply().result(toToolError(error)));
    return toCallResult(result, _meta?.[DATA_KEY] === true);
  }
}
