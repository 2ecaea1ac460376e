import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { messageOf, UserError } from '../core/errors.js';
import { ANSWER_MS, CLIENT_HEADER } from '../mcp/protocol.js';
import { personsFolder, reachService } from './reach-service.js';
import type { SettingFlags } from './setting-flags.js';

/** One JSON object, or words of the form name=value, which need no quoting in Windows' shells. */
function readArguments(words: string[]): object {
  const pairs = words.map((word) => /^(\w+)=(.*)$/s.exec(word));
  if (pairs.every((pair) => pair !== null))
    return Object.fromEntries(pairs.map(([, name, value]) => [name, value])) as object;
  const advice = 'Give one JSON object, or words such as name=Save.';
  if (words.length > 1) throw new UserError(`The arguments are not JSON. ${advice}`);
  let args: unknown;
  try {
    args = JSON.parse(words[0]!);
  } catch (error) {
    throw new UserError(`The arguments are not JSON (${messageOf(error)}). ${advice}`);
  }
  if (typeof args === 'object' && args !== null && !Array.isArray(args)) return args;
  throw new UserError(`The arguments are no JSON object. ${advice}`);
}

/** Calls one tool without a session. Calls under one name share their deltas and their default window. */
export async function call(tool: string, words: string[], client: string, flags: SettingFlags): Promise<void> {
  const args = readArguments(words);
  const { url, token, headers } = await reachService(await personsFolder(flags), flags);
  let answer: { result?: CallToolResult; error?: { message: string } };
  try {
    const response = await fetch(url, {
      method: 'POST',
      signal: AbortSignal.timeout(ANSWER_MS),
      headers: {
        ...headers,
        Authorization: `Bearer ${token}`,
        Accept: 'application/json, text/event-stream',
        'Content-Type': 'application/json',
        [CLIENT_HEADER]: encodeURIComponent(client),
      },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: tool, arguments: args } }),
    });
    answer = (await response.json()) as typeof answer;
  } catch (error) {
    throw new UserError(`The service did not answer (${messageOf(error)}), so the call may or may not have run.`);
  }
  if (!answer.result) throw new UserError(answer.error?.message ?? 'The service gave no result.');
  for (const part of answer.result.content) if (part.type === 'text') process.stdout.write(`${part.text}\n`);
  if (answer.result.isError) process.exitCode = 1;
}
