import type { PathStatus } from '../../../native/contract/display.js';
import type { Deadline } from '../../core/deadline.js';
import { messageOf } from '../../core/errors.js';
import type { Log } from '../../core/log.js';
import { plural } from '../../core/text.js';
import { Worker } from '../../core/worker.js';
import { Lru } from '../memory/lru.js';
import type { InkedLayout } from '../pixels/layout/index.js';
import type { Ink, OcrSettings, Reading } from './engine.js';
import type { LayoutRequest, OcrHandlers } from './handlers.js';
import type { LanguagePlan } from './languages.js';

const CACHED_LINES = 30_000;
const IDLE_MS = 5 * 60_000;
/** After failing twice running, OCR is left alone for this long. */
const RETRY_MS = 30_000;
/** One request holds about this much text, in line heights: a third of a second of work. */
const BATCH_LENGTH = 100;
/** Tesseract loads its models for every request. */
const TESSERACT_BATCH_LENGTH = 200;
/** Reading stops this long before the call's end, so that the reply can hold what was read. */
const REPLY_RESERVE_MS = 2500;

/** The service's side of the OCR worker, and the cache of lines that have been read, by their ink's hash. */
export class Reader {
  readonly readings = new Lru<string, Reading>(CACHED_LINES);
  linesRead = 0;
  private readonly worker: Worker<OcrHandlers>;
  private readonly languages: LanguagePlan | undefined;
  private readonly batchLength: number;
  private engines: string[] = [];
  private failure: { message: string; retryAt: number } | undefined;

  constructor(
    { ocr_models, system_ocr, folder, languages }: OcrSettings,
    private readonly log: Log,
  ) {
    const args = [JSON.stringify({ ocr_models, system_ocr, folder, languages })];
    this.languages = languages;
    this.batchLength = languages?.latin.length ? TESSERACT_BATCH_LENGTH : BATCH_LENGTH;
    this.worker = new Worker({ name: 'OCR', file: 'ocr.js', args, idleMs: IDLE_MS });
  }

  get pid(): number | undefined {
    return this.worker.pid;
  }

  layout(request: LayoutRequest, deadline: Deadline): Promise<InkedLayout | undefined> {
    return this.withRestart(deadline, () => this.worker.call('layout', request, deadline));
  }

  /** Reads these lines into `readings`. Resolves with a note if some stay unread. */
  async read(inks: ReadonlyMap<string, Ink>, deadline: Deadline): Promise<string | undefined> {
    const unread = [...inks].filter(([hash]) => !this.readings.get(hash));
    for (let done = 0; done < unread.length;) {
      if (this.failure && performance.now() < this.failure.retryAt) return this.failure.message;
      if (done > 0 && deadline.remainingMs < Math.min(REPLY_RESERVE_MS, deadline.limitMs / 4)) {
        return `Time ran out with ${plural(unread.length - done, 'line')} of text unread. Ask again to read on.`;
      }
      deadline.doing = 'reading text from pixels';
      if (done > 0) deadline.progress(done, unread.length, 'Reading text');
      let end = done;
      for (let length = 0; end < unread.length && length < this.batchLength; end++) {
        length += unread[end]![1].width / unread[end]![1].height;
      }
      if (!(await this.readBatch(unread.slice(done, end), deadline))) return this.failure?.message;
      done = end;
    }
    return undefined;
  }

  /** What a reply that holds these lines must say of languages. */
  caveat(lines: readonly { hash: string }[]): string | undefined {
    const readings = lines.flatMap(({ hash }) => this.readings.get(hash) ?? []);
    if (this.languages?.trouble && readings.some(({ confidence }) => confidence < 1)) return this.languages.trouble;
    const foreign = readings.filter((reading) => reading.foreign).length;
    if (foreign === 0) return undefined;
    return `${plural(foreign, 'line')} of drawn text may be wrong or missing, being in a language that ocr_languages lacks.`;
  }

  status(): PathStatus {
    const using = this.engines.length > 0 ? this.engines.join(', then ') : 'loads on first need';
    return this.failure ? { name: 'ocr', using: 'none', fallback: this.failure.message } : { name: 'ocr', using };
  }

  close(): Promise<void> {
    return this.worker.close();
  }

  private async readBatch(batch: [string, Ink][], deadline: Deadline): Promise<boolean> {
    const lines = batch.map(([, ink]) => ink);
    try {
      const { readings, engines } = await this.withRestart(deadline, () => this.worker.call('read', lines, deadline));
      for (const [index, [hash]] of batch.entries()) this.readings.set(hash, readings[index]!);
      this.linesRead += batch.length;
      this.engines = engines;
      this.failure = undefined;
    } catch (error) {
      deadline.check();
      const message = `OCR is unavailable, so text that is only drawn is missing: ${messageOf(error)}`;
      this.failure = { message, retryAt: performance.now() + RETRY_MS };
      this.log.warn(message);
    }
    return !this.failure;
  }

  /** A worker that died gets one more try, in a new process. */
  private async withRestart<T>(deadline: Deadline, call: () => Promise<T>): Promise<T> {
    try {
      return await call();
    } catch (error) {
      deadline.check();
      if (this.worker.pid !== undefined) throw error;
      this.log.warn(messageOf(error));
      return call();
    }
  }
}
