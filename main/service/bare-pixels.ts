import type { Log } from '../core/log.js';
import { createPixelPerception, type Pixels } from '../perception/pixels/index.js';
import type { Settings } from '../settings/schema.js';
import { openDatabase } from '../store/database.js';

const ignore = (): void => undefined;

/** A command says what went wrong in its own output. */
export const SILENT: Log = { debug: ignore, info: ignore, warn: ignore, error: ignore };

/** OCR and screen memory without a service or a screen, for commands that must work when those do not. */
export async function withBarePixels<T>(
  file: string,
  settings: Settings,
  work: (pixels: Pixels) => T | Promise<T>,
): Promise<T> {
  const database = openDatabase(file);
  const display = (): never => {
    throw new Error('No screen is open.');
  };
  try {
    const pixels = createPixelPerception({
      desktop: { display },
      database,
      settings,
      log: SILENT,
      mayRemember: () => false,
    });
    try {
      return await work(pixels);
    } finally {
      await pixels.close();
    }
  } finally {
    database.close();
  }
}
