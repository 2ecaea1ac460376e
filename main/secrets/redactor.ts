import type { Log } from '../core/log.js';
import type { Secret } from './secret.js';
import { DISTINCT_LENGTH, patternFor } from './spellings.js';

/** One key of a password, pressed alone, cannot be told from other text. */
const SHORTEST = 3;
const LONGEST = 4096;
/** Of the passwords that agents gave, the oldest is forgotten past this many. */
const MAX_GIVEN = 256;
const STRING_LITERAL = /"(?:[^"\\\n]|\\.)*"/g;
const PLAIN_WORD = /^\p{L}+$/u;

/**
 * Who reads a text. `disk` is all that is kept or shown to a supervisor. An `agent` is still shown a password of its
 * own that is a plain word or short, since `admin` on the screen is most likely something else.
 */
export type Reader = 'disk' | 'agent';

interface Known {
  secret: Secret;
  pattern: RegExp;
  short: boolean;
  readers: readonly Reader[];
}

/** Knows every secret that has been typed since the service started, and takes each out of any text. */
export class Redactor {
  /** Longest first, so that one which holds another goes whole. */
  private known: Known[] = [];
  private readonly byValue = new Map<string, Known>();

  /** Call it before the secret is sent anywhere. */
  learn(secret: Secret): void {
    const value = secret.reveal().trim();
    const stored = secret.name !== undefined;
    if (value.length < SHORTEST || value.length > LONGEST || (!stored && this.byValue.has(value))) return;
    const short = [...value].length < DISTINCT_LENGTH;
    const readers: Reader[] = stored || !(short || PLAIN_WORD.test(value)) ? ['disk', 'agent'] : ['disk'];
    this.byValue.set(value, { secret, pattern: patternFor(value), short, readers });
    const given = [...this.byValue].filter(([, each]) => each.secret.name === undefined);
    if (given.length > MAX_GIVEN) this.byValue.delete(given[0]![0]);
    this.known = [...this.byValue].sort(([one], [other]) => other.length - one.length).map(([, each]) => each);
  }

  holds(text: string, reader: Reader = 'disk'): boolean {
    return this.for(reader).some(({ pattern }) => text.search(pattern) >= 0);
  }

  holdsStored(text: string): boolean {
    return this.known.some(({ secret, pattern }) => secret.name !== undefined && text.search(pattern) >= 0);
  }

  text(text: string, reader: Reader = 'disk'): string {
    return this.for(reader).reduce(replace, text);
  }

  /** For a reply or JSON, where foreign text is quoted: a PIN is not looked for among marks and coordinates. */
  quoted(text: string, reader: Reader = 'disk'): string {
    return this.for(reader).reduce(
      (rest, known) =>
        known.short ? rest.replace(STRING_LITERAL, (literal) => replace(literal, known)) : replace(rest, known),
      text,
    );
  }

  /** A copy of plain data with each string redacted. Bytes and class instances stay as they are. */
  data<T>(value: T, reader: Reader = 'disk'): T {
    if (this.known.length === 0) return value;
    if (typeof value === 'string') return this.text(value, reader) as T;
    if (Array.isArray(value)) return value.map((item: unknown) => this.data(item, reader)) as T;
    if (typeof value !== 'object' || value === null || Object.getPrototypeOf(value) !== Object.prototype) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.data(item, reader)])) as T;
  }

  log(log: Log): Log {
    const level = (name: keyof Log) => (message: string) => log[name](this.text(message));
    return { debug: level('debug'), info: level('info'), warn: level('warn'), error: level('error') };
  }

  private for(reader: Reader): Known[] {
    return this.known.filter(({ readers }) => readers.includes(reader));
  }
}

function replace(text: string, { pattern, secret }: Known): string {
  return text.replace(pattern, () => String(secret));
}
