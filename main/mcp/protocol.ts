// What the endpoint and Deskhand's own callers agree on beyond MCP.
import { LIMITS } from '../core/limits.js';

/** By now a service that works has answered, and a client has not yet given up. */
export const ANSWER_MS = LIMITS.callMs + 4000;

/** The name of a caller that has no session. It is URI-encoded. */
export const CLIENT_HEADER = 'x-deskhand-client';
/** The caller's working folder, from which its relative paths count. It is URI-encoded. */
export const DIRECTORY_HEADER = 'x-deskhand-directory';
/** The loosest policy that the caller accepts, then `elicitation` if it accepts that too. It never loosens anything. */
export const POLICY_HEADER = 'x-deskhand-policy';
/** In a call's `_meta` it asks for the reply's facts, which come back under the same key. */
export const DATA_KEY = 'deskhand/data';
/** Ties a request of the stateless revision to a session, as the shim does for its agent. */
export const SESSION_HEADER = 'x-deskhand-session';

const META = 'io.modelcontextprotocol/';

/** What a request of revision 2026-07-28 carries in place of a handshake. */
export interface Envelope {
  revision: string;
  name: string | undefined;
  capabilities: object;
}

type Message = { method?: unknown; params?: { name?: unknown; _meta?: Record<string, unknown> } } | null | undefined;

export function envelopeOf(message: unknown): Envelope | undefined {
  const meta = (message as Message)?.params?._meta;
  const revision = meta?.[`${META}protocolVersion`];
  if (!meta || typeof revision !== 'string') return undefined;
  const name = (meta[`${META}clientInfo`] as { name?: unknown } | undefined)?.name;
  return {
    revision,
    name: typeof name === 'string' ? name : undefined,
    capabilities: meta[`${META}clientCapabilities`] ?? {},
  };
}

/** The headers in which HTTP must repeat a stateless request's body. Undefined for the older revisions. */
export function modernHeaders(message: unknown): Record<string, string> | undefined {
  const revision = envelopeOf(message)?.revision;
  if (revision === undefined) return undefined;
  const { method, params } = message as NonNullable<Message>;
  return {
    'mcp-protocol-version': encodeURI(revision),
    'mcp-method': encodeURI(String(method)),
    ...(typeof params?.name === 'string' && {
      'mcp-name': `=?base64?${Buffer.from(params.name).toString('base64')}?=`,
    }),
  };
}
