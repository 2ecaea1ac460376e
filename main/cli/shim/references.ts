// Marks, window ids and image ids start again in a new service, where an old one would name something else.
import type { Tool } from '@modelcontextprotocol/sdk/types.js';

const QUOTED = /"(?:[^"\\]|\\.)*"/g;
const SHOWN = /\[\d+\]|\bw\d+\b|(?<=\bimage )i\d+\b/g;
const MARK_KEYS = /^(?:(?:\w+_)?mark|within)$/;
const ID_KEYS = /^(?:(?:\w+_)?(?:window|image)|before|after|template|look|path)$/;
/** Their arguments hold further calls or targets, which some clients send as a string of JSON. */
const NESTING_KEYS = ['steps', 'args', 'fields'];

const VOID = 'Deskhand has restarted, so earlier marks, window ids and image ids mean nothing now.';

function nested(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return undefined;
  }
}

/** The references in a call's arguments, spelt as a reply spells them. */
function referencesIn(args: unknown): string[] {
  if (Array.isArray(args)) return args.flatMap((each) => referencesIn(nested(each)));
  if (typeof args !== 'object' || args === null) return [];
  return Object.entries(args).flatMap(([key, value]: [string, unknown]) => {
    if (NESTING_KEYS.includes(key)) return referencesIn(nested(value));
    const word = typeof value === 'string' || typeof value === 'number' ? String(value).trim().toLowerCase() : '';
    if (MARK_KEYS.test(key)) return Number(word) > 0 ? [`[${Number(word)}]`] : [];
    return ID_KEYS.test(key) && /^[wi]\d+$/.test(word) ? [word] : [];
  });
}

/** Whether, without a window, a tool or its steps would act on whichever is in front. */
function actsOnWindow({ annotations, inputSchema: { properties = {} } }: Tool): boolean {
  const { window, steps } = properties as Record<string, { type?: string }>;
  return !annotations?.readOnlyHint && (window !== undefined || steps?.type === 'array');
}

/** What one agent has been shown. After a restart, it may use only what the new service has shown it. */
export class References {
  private shown = new Set<string>();
  private restarted = false;
  private told = true;

  /** Forgets what the service that has ended had shown. */
  reset(): void {
    if (this.shown.size === 0) return;
    this.shown = new Set();
    this.restarted = true;
    this.told = false;
  }

  /** Why this call must not be sent, if so. */
  async refusal(tool: unknown, args: unknown, listTools: () => Promise<Tool[]>): Promise<string | undefined> {
    if (!this.restarted) return undefined;
    const old = referencesIn(args).find((each) => !this.shown.has(each));
    if (old) return `stale: ${old} is from before. ${VOID} Nothing was done. Use list_windows and observe again.`;
    const namesWindow = typeof args === 'object' && args !== null && 'window' in args && args.window !== null;
    if (this.shown.size > 0 || namesWindow) return undefined;
    if (!(await listTools()).some((each) => each.name === tool && actsOnWindow(each))) return undefined;
    return `stale: ${VOID} It has forgotten your window too. Nothing was done. Use list_windows and observe again.`;
  }

  /** Notes what a reply shows. Returns a line to add to it, when the agent has not yet had one since the restart. */
  learn(reply: string): string | undefined {
    for (const reference of reply.replace(QUOTED, '').match(SHOWN) ?? []) this.shown.add(reference);
    if (this.told) return undefined;
    this.told = true;
    return VOID;
  }
}
