import type { Bitmap, RecognisedWord } from '../../contract/backend.js';
import type { Size } from '../../contract/geometry.js';
import { adopt, take, type Com } from '../ffi/com.js';
import { scoped, scopedAsync, type Own } from '../ffi/scope.js';
import { NotNow } from './answers.js';
import { IOcrEngine, IOcrEngineStatics, IOcrLine, IOcrResult, IOcrWord } from './api/unpublished.tables.js';
import { FloatRect, IAsyncOperation, ICryptographicBufferStatics, IInspectable } from './api/winrt.tables.js';
import { IDoubleReference, ILanguage, ISoftwareBitmapStatics, PIXEL_FORMAT } from './api/winrt.tables.js';
import { factoryOf, resultOf, takeList, takeString } from './winrt.js';

/** Short enough that the next engine can still read within the same call. */
const RECOGNISE_MS = 2500;

const tagOf = (language: Com<typeof ILanguage>): string => takeString(language.get('get_LanguageTag'));

/** Windows straightens text that it takes for slanted, and its boxes are then those of the straightened image. */
function wordOf(word: Com<typeof IOcrWord>, image: Size, clockwiseDegrees: number): RecognisedWord {
  const { X, Y, Width: width, Height: height } = FloatRect.read(word.get('get_BoundingRect'));
  const angle = (clockwiseDegrees * Math.PI) / 180;
  const [across, down] = [X + (width - image.width) / 2, Y + (height - image.height) / 2];
  const x = X - across + across * Math.cos(angle) - down * Math.sin(angle);
  const y = Y - down + across * Math.sin(angle) + down * Math.cos(angle);
  return { text: takeString(word.get('get_Text')), bounds: { x, y, width, height } };
}

function softwareBitmap({ width, height, bgra }: Bitmap, own: Own): Com<typeof IInspectable> {
  const buffers = own(factoryOf('Windows.Security.Cryptography.CryptographicBuffer', ICryptographicBufferStatics));
  const bitmaps = own(factoryOf('Windows.Graphics.Imaging.SoftwareBitmap', ISoftwareBitmapStatics));
  const buffer = own(take(IInspectable, buffers.get('CreateFromByteArray', bgra.length, bgra)));
  const copy = bitmaps.get('CreateCopyFromBuffer', buffer.pointer, PIXEL_FORMAT.BitmapPixelFormat_Bgra8, width, height);
  // Not closed, since an engine that was given up on may still be reading it. The last release frees it.
  return own(take(IInspectable, copy));
}

/** Windows.Media.Ocr, in the person's own language if that is installed. It takes one image at a time. */
export class Recogniser {
  /** The longest edge that an image may have. */
  readonly maxEdge: number;
  readonly language: string;
  readonly installed: string[];
  private readonly engine: Com<typeof IOcrEngine>;

  constructor() {
    [this.maxEdge, this.language, this.installed, this.engine] = scoped((own) => {
      const statics = own(factoryOf('Windows.Media.Ocr.OcrEngine', IOcrEngineStatics));
      const languages = takeList(ILanguage, statics.get('get_AvailableRecognizerLanguages'), own);
      const engine = own(
        adopt(IOcrEngine, statics.get('TryCreateFromUserProfileLanguages')) ??
          (languages[0] && adopt(IOcrEngine, statics.get('TryCreateFromLanguage', languages[0].pointer))),
      );
      if (!engine) throw new NotNow('Windows has no OCR language installed.');
      const maxEdge = statics.get('get_MaxImageDimension').readUInt32LE();
      const language = tagOf(own(take(ILanguage, engine.get('get_RecognizerLanguage'))));
      return [maxEdge, language, languages.map(tagOf), engine.retain()] as const;
    });
  }

  /** The image must be opaque. */
  read(image: Bitmap): Promise<RecognisedWord[]> {
    return scopedAsync(async (own) => {
      if (Math.max(image.width, image.height) > this.maxEdge) {
        throw new Error(`Windows reads no image with an edge over ${this.maxEdge} pixels.`);
      }
      const bitmap = softwareBitmap(image, own);
      const operation = own(take(IAsyncOperation, this.engine.get('RecognizeAsync', bitmap.pointer)));
      const result = own(take(IOcrResult, await resultOf(operation, 'RecognizeAsync', RECOGNISE_MS)));
      const lines = takeList(IOcrLine, result.get('get_Lines'), own);
      const slant = own(adopt(IDoubleReference, result.get('get_TextAngle')));
      const angle = slant?.get('get_Value').readDoubleLE() ?? 0;
      const words = lines.flatMap((line) => takeList(IOcrWord, line.get('get_Words'), own));
      return words.map((word) => wordOf(word, image, angle));
    });
  }

  release(): void {
    this.engine.release();
  }
}
