import type { Bitmap, FastPathChoice, Installation, RecognisedWord, SystemOcr } from '../../contract/backend.js';
import { explain } from './answers.js';
import { openTrialResults } from './open-trust.js';
import { Recogniser } from './recogniser.js';
import { Trust } from './trust.js';

/** Each failure may have cost a time-out. */
const MAX_FAILURES = 2;

/** Windows' own OCR, for as long as it is trusted. */
export class WindowsOcr implements SystemOcr {
  trouble: string | undefined;
  private readonly trust: Trust;
  private recogniser: Recogniser | undefined;
  private failures = 0;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(choice: FastPathChoice, installation: Installation) {
    this.trust = new Trust('system_ocr', choice, openTrialResults(installation));
  }

  get trusted(): boolean {
    return this.trust.granted;
  }

  maxEdge(): Promise<number | undefined> {
    return this.attempt(async ({ maxEdge }) => maxEdge);
  }

  read(image: Bitmap): Promise<RecognisedWord[] | undefined> {
    return this.attempt(async (recogniser) => {
      const words = await recogniser.read(image);
      this.failures = 0;
      this.trouble = undefined;
      return words;
    });
  }

  close(): void {
    this.recogniser?.release();
    this.recogniser = undefined;
    this.trust.close();
  }

  private attempt<T>(work: (recogniser: Recogniser) => Promise<T>): Promise<T | undefined> {
    const done = this.turn.then(async () => {
      if (this.failures >= MAX_FAILURES || !this.trust.granted) return undefined;
      try {
        return await this.trust.guardAsync(async () => work((this.recogniser ??= new Recogniser())));
      } catch (error) {
        this.trouble = explain(error);
        // An engine that was given up on may still be busy, and would refuse the next image.
        this.failures++;
        this.close();
        return undefined;
      }
    });
    this.turn = done;
    return done;
  }
}
