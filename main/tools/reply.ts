import type { Picture } from '../../native/contract/desktop.js';
import type { Outcome, Verdict } from '../action/verdict/outcome.js';
import type { ErrorCode, ToolError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { clip } from '../core/text.js';
import type { DeskWindow, Element } from '../perception/element.js';

export type ElementData = Pick<
  Element,
  'mark' | 'role' | 'name' | 'value' | 'states' | 'bounds' | 'source' | 'automationId'
>;
export type WindowData = Pick<DeskWindow, 'id' | 'title' | 'app' | 'pid' | 'kind' | 'state' | 'bounds' | 'focused'>;

/** The reply's facts, for programs. */
export interface ResultData {
  verdict?: Verdict;
  windows?: WindowData[];
  elements?: ElementData[];
  text?: string;
  cells?: string[][];
  cursor?: string;
  image?: { id: string; width: number; height: number };
  [more: string]: unknown;
}

export interface Result {
  text: string;
  images: Picture[];
  error?: ErrorCode;
  data: ResultData;
}

export function elementData({ mark, role, name, value, states, bounds, source, automationId }: Element): ElementData {
  return { mark, role, name, value, states, bounds, source, automationId };
}

export function windowData({ id, title, app, pid, kind, state, bounds, focused }: DeskWindow): WindowData {
  return { id, title, app, pid, kind, state, bounds, focused };
}

/** Room for the lines that say what was left out, and for a failure's own line. */
const RESERVE = 1500;

/** Owns the layout of every reply, and its cap. */
export class Reply {
  readonly data: ResultData = {};
  private readonly parts: string[] = [];
  private readonly images: Picture[] = [];
  private length = 0;

  /** How many more characters `lines` would take. */
  get room(): number {
    return LIMITS.replyCharacters - RESERVE - this.length;
  }

  /** A line that must be there. Text from the screen or an agent is quoted before it comes here. */
  line(text: string): void {
    this.parts.push(text);
    this.length += text.length + 1;
  }

  /** As many lines as fit, at most `most`, then what `rest` says of the others. Returns how many fitted. */
  lines<T>(
    items: readonly T[],
    toLine: (item: T) => string,
    rest: (left: readonly T[]) => string,
    most = Infinity,
  ): number {
    let count = 0;
    for (; count < Math.min(items.length, most); count++) {
      const line = toLine(items[count]!);
      if (line.length >= this.room) break;
      this.line(line);
    }
    if (count < items.length) this.line(rest(items.slice(count)));
    return count;
  }

  /** The same for lines that are ready, where `rest` needs only the number left out. */
  list(lines: readonly string[], rest: (left: number) => string, most?: number): number {
    return this.lines(lines, String, (left) => rest(left.length), most);
  }

  /** What an action did, and whether the effect was seen. */
  outcome({ did, verdict, note, closed }: Outcome): void {
    const notes = [closed && `${closed} closed`, note].filter(Boolean).join('; ');
    this.line(`${did}: ${verdict}${notes ? ` (${notes})` : ''}`);
    this.data.verdict = verdict;
  }

  /** Attaches an image and names it in the text. */
  image(id: string, picture: Picture, detail = ''): void {
    this.images.push(picture);
    this.data.image = { id, width: picture.width, height: picture.height };
    this.line(`image ${id} ${picture.width}x${picture.height}${detail && ` ${detail}`}`);
  }

  /** Takes over a step's images, whose names are in the text that is taken over too. */
  adopt(step: Result): void {
    this.images.push(...step.images);
  }

  result(error?: ToolError): Result {
    const all = [...(error ? [`${error.code}: ${clip(error.message, RESERVE * 2)}`] : []), ...this.parts].join('\n');
    const note = '\nThe rest was left out. Ask for less.';
    const text =
      all.length > LIMITS.replyCharacters
        ? all.slice(0, all.lastIndexOf('\n', LIMITS.replyCharacters - note.length)) + note
        : all;
    return { text: clip(text, LIMITS.replyCharacters), images: this.images, error: error?.code, data: this.data };
  }
}
