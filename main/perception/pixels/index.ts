import type { Desktop, Frame } from '../../../native/contract/desktop.js';
import type { PathStatus } from '../../../native/contract/display.js';
import type { Deadline } from '../../core/deadline.js';
import { ToolError } from '../../core/errors.js';
import type { Log } from '../../core/log.js';
import { plural } from '../../core/text.js';
import type { Settings } from '../../settings/schema.js';
import type { Database } from '../../store/database.js';
import type { DeskWindow, Word } from '../element.js';
import { Icons } from '../icons/index.js';
import { createImaging, type Imaging } from '../imaging/index.js';
import { clearPredictions } from '../memory/predictions.js';
import { Lru } from '../memory/lru.js';
import { ScreenMemory } from '../memory/screens.js';
import { type LanguagePlan, planLanguages, systemLanguages } from '../ocr/languages.js';
import { modelStamp } from '../ocr/model-files.js';
import { Reader } from '../ocr/reader.js';
import type { Fused, PixelPerception, PixelView, TextLine } from '../pixel-perception.js';
import { type Figure, findFigures, moved, movedWord } from './controls.js';
import { DrawnTexts } from './drawn-texts.js';
import { readFrame } from './frame-reader.js';
import { inColumnOrder } from './order.js';
import { SheetReader } from './sheet-reader.js';
import { WindowReader } from './window-reader.js';

export interface PixelParts {
  desktop: Pick<Desktop, 'display'>;
  database: Database;
  settings: Pick<Settings, 'pixels' | 'ocr_models' | 'ocr_languages' | 'system_ocr' | 'memory' | 'memory_mb'>;
  log: Log;
  /** The data folder, which holds the verdict on the system's own OCR. */
  folder?: { path: string };
  /** False for password managers and denied apps. */
  mayRemember: (window: DeskWindow) => boolean;
}

export interface Pixels extends PixelPerception {
  readonly imaging: Imaging;
  readonly icons: Pick<Icons, 'teach'>;
  /** Text and shapes in an image. No control takes a label, so every text has a line of its own. */
  scan(frame: Frame, deadline: Deadline): Promise<{ figures: Figure[]; note?: string }>;
  /** Undefined when the setting has turned it off. */
  memory(): ScreenMemory | undefined;
  /** Forgets every remembered screen and expectation. */
  clearMemory(): void;
  status(): PathStatus[];
  statistics(): { linesRead: number; screensRecalled: number; workerPid: number | undefined };
  close(): Promise<void>;
}

const MEGABYTE = 1024 * 1024;
const WINDOWS_WITH_PIXELS = 3;

/** Models that the person chose are taken to read the system's languages. */
function languagesOf({
  pixels,
  ocr_languages: set,
  ocr_models: models,
}: PixelParts['settings']): LanguagePlan | undefined {
  if (!pixels || (set.length === 0 && models !== undefined)) return undefined;
  return planLanguages(set.length > 0 ? set : systemLanguages());
}

export function createPixelPerception({ desktop, database, settings, log, folder, mayRemember }: PixelParts): Pixels {
  const languages = languagesOf(settings);
  const reader = new Reader({ ...settings, folder: folder?.path, languages }, log);
  const added = languages?.latin.length ? ` ${JSON.stringify(languages)}` : '';
  const stamp = `${modelStamp(settings.ocr_models)} ${settings.system_ocr}${added}`;
  const stored = new ScreenMemory(database, settings.memory_mb * MEGABYTE, stamp, log);
  const memory = settings.memory ? stored : undefined;
  const sheets = new SheetReader(reader, memory, mayRemember);
  const windows = new Map<string, WindowReader>();
  const drawnTexts = new Map<string, DrawnTexts>();
  const holdingPixels = new Lru<string, WindowReader>(WINDOWS_WITH_PIXELS, (window) => window.release());
  const imaging = createImaging();
  const icons = new Icons(desktop, database);

  async function readWindow(view: PixelView, deadline: Deadline): Promise<Fused> {
    const { id } = view.window;
    const needed = settings.pixels && (view.opaque.length > 0 || view.scope === 'all');
    if (!needed && !windows.has(id)) return { sightings: view.accessible, notes: [] };
    const window = windows.get(id) ?? new WindowReader(sheets);
    windows.set(id, window);
    if (needed) holdingPixels.set(id, window);
    return window.fuse(view, desktop.display(deadline), deadline);
  }

  async function readText(frame: Frame, deadline: Deadline): Promise<TextLine[]> {
    const { tiles, note } = await readFrame(frame, reader, deadline);
    if (note) throw new ToolError('timeout', note);
    const lines = tiles.flatMap(({ origin, lines: read, owns }) => {
      const placed = (word: Word): Word => movedWord(word, origin);
      return read
        .flatMap(({ content }) => (content ? [{ ...placed(content), words: content.words.map(placed) }] : []))
        .filter(({ bounds }) => owns(bounds));
    });
    const caveat = reader.caveat(tiles.flatMap(({ layout }) => layout.lines));
    return inColumnOrder(caveat ? lines.map((line) => ({ ...line, caveat })) : lines);
  }

  return {
    imaging,
    icons,

    async fuse(view, deadline) {
      const fused = await readWindow(view, deadline);
      if (!settings.pixels) return fused;
      const texts = drawnTexts.get(view.window.id) ?? new DrawnTexts(readText);
      drawnTexts.set(view.window.id, texts);
      return icons.name(await texts.fill(fused, view, desktop.display(deadline), deadline), view, deadline);
    },

    readText,

    async scan(frame, deadline) {
      const { tiles, note } = await readFrame(frame, reader, deadline);
      const figures = tiles.flatMap(({ origin, layout, lines, owns }) =>
        findFigures(layout, lines)
          .map((figure) => moved(figure, origin))
          .filter(({ face }) => owns(face)),
      );
      return {
        figures: inColumnOrder(figures),
        note: note ?? reader.caveat(tiles.flatMap(({ layout }) => layout.lines)),
      };
    },

    forget(windowId) {
      windows.delete(windowId);
      drawnTexts.delete(windowId);
      icons.forget(windowId);
      holdingPixels.delete(windowId);
    },

    memory() {
      sheets.flush();
      return memory;
    },

    clearMemory() {
      sheets.clear();
      clearPredictions(database);
      stored.clear();
    },

    status() {
      const { screens, bytes } = stored.size();
      const held = `${plural(screens, 'screen')}, ${(bytes / MEGABYTE).toFixed(1)} of ${settings.memory_mb} MB`;
      return [
        settings.pixels ? reader.status() : { name: 'ocr', using: 'off' },
        ...(languages?.trouble ? [{ name: 'languages', using: 'only some', fallback: languages.trouble }] : []),
        { name: 'memory', using: memory ? held : 'off' },
      ];
    },

    statistics: () => ({ linesRead: reader.linesRead, screensRecalled: sheets.recalled, workerPid: reader.pid }),

    async close() {
      sheets.flush();
      await Promise.all([reader.close(), imaging.close(), icons.close()]);
    },
  };
}
