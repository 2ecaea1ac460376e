import { setTimeout as sleep } from 'node:timers/promises';
import type { ClipboardContent, SavedClipboard } from '../contract/display.js';
import { DesktopError } from '../contract/errors.js';
import type { Size } from '../contract/geometry.js';
import { CF, GMEM, kernel32, user32 } from './api/clipboard.tables.js';
import { BITMAP, GDI, gdi32 } from './api/gdi.tables.js';
import { copyMemory, fromWide, readMemory, wide } from './ffi/memory.js';
import { scoped } from './ffi/scope.js';
import { createMessageWindow } from './message-window.js';
import { answers } from './messages.js';
import { bitmapInfo, BYTES_PER_PIXEL, Surface } from './surface.js';
import { refusal } from './system-error.js';

const OPEN_TIMEOUT_MS = 2000;
const RETRY_MS = 10;
const NAME_CHARS = 256;
/** Formats that are not blocks of memory. Windows makes these three again from the DIB and the enhanced metafile. */
const DERIVED_FORMATS = new Set<number>([CF.BITMAP, CF.METAFILEPICT, CF.PALETTE]);
/** OLE's bookkeeping, which points into the process that copied. */
const OLE_FORMATS = new Set(['DataObject', 'Ole Private Data']);
/** With a zero in each, the content goes neither to the person's other devices nor into their history. */
const SHARING_FORMATS = ['CanUploadToCloudClipboard', 'CanIncludeInClipboardHistory'];
/** A password manager's mark, which says the same by being there, and so may hold nothing that can be read. */
const SECRET_FORMAT = 'ExcludeClipboardContentFromMonitorProcessing';
const ZERO = Buffer.alloc(4);
/**
 * Excel offers copied cells in some thirty formats, and renders each only when asked, pictures of the whole range among
 * them. Its own format holds all that a sheet pastes, and the others that are kept serve other apps.
 */
const CELLS = { own: 'Biff12', text: `#${CF.UNICODETEXT}`, rich: 'HTML Format' };

/** The last reading. An app's copy fails while the clipboard is open, so a caller that polls must not open it. */
let lastRead: { sequence: number; content: ClipboardContent } | undefined;

/** The clipboard's number after the last writing. */
let written: number | undefined;

const holdsCells = (): boolean => user32.IsClipboardFormatAvailable(user32.RegisterClipboardFormatW(CELLS.own)) !== 0;

/** Nothing is awaited while the clipboard is open, since every other app is locked out until it closes. */
async function withClipboard<T>(work: () => T): Promise<T> {
  const end = performance.now() + OPEN_TIMEOUT_MS;
  do {
    const done = scoped((own) => {
      // An owner is needed for writing. One that stayed would have to answer every later copy.
      if (!user32.OpenClipboard(own(createMessageWindow()).hwnd)) return undefined;
      own({ release: () => user32.CloseClipboard() });
      return { result: work() };
    });
    if (done) return done.result;
    await sleep(RETRY_MS);
  } while (performance.now() < end);
  throw new DesktopError('busy', 'Another program is keeping the clipboard open. Try again.');
}

/** An owner may render its data only on request, and Windows waits for it. */
async function reading<T>(work: () => T): Promise<T> {
  const owner = user32.GetClipboardOwner();
  if (owner && !(await answers(owner)) && user32.GetClipboardOwner() === owner) {
    throw new DesktopError('app_hung', 'The app that last copied is not responding, so the clipboard cannot be read.');
  }
  return withClipboard(work);
}

/** The clipboard keeps the handle. */
function getBytes(format: number): Buffer | undefined {
  const handle = user32.GetClipboardData(format);
  if (!handle) return undefined;
  if (format === CF.ENHMETAFILE) {
    const bytes = Buffer.alloc(gdi32.GetEnhMetaFileBits(handle, 0, null));
    return gdi32.GetEnhMetaFileBits(handle, bytes.length, bytes) ? bytes : undefined;
  }
  const memory = kernel32.GlobalLock(handle);
  if (memory === null) return undefined;
  try {
    return readMemory(memory, kernel32.GlobalSize(handle));
  } finally {
    kernel32.GlobalUnlock(handle);
  }
}

function globalCopy(bytes: Uint8Array): number {
  const handle = kernel32.GlobalAlloc(GMEM.MOVEABLE, bytes.length);
  const memory = kernel32.GlobalLock(handle);
  if (memory !== null) {
    copyMemory(memory, bytes, bytes.length);
    kernel32.GlobalUnlock(handle);
  }
  return handle;
}

/** The clipboard takes the handle only on success. */
function setBytes(format: number, bytes: Uint8Array): DesktopError | undefined {
  const metafile = format === CF.ENHMETAFILE;
  const handle = metafile ? gdi32.SetEnhMetaFileBits(bytes.length, bytes) : globalCopy(bytes);
  if (handle && user32.SetClipboardData(format, handle)) return undefined;
  const error = refusal('write to the clipboard');
  if (metafile) gdi32.DeleteEnhMetaFile(handle);
  else kernel32.GlobalFree(handle);
  return error;
}

function getBitmap(): (Size & { bgra: Buffer }) | undefined {
  const [handle, info] = [user32.GetClipboardData(CF.BITMAP), BITMAP.create()];
  if (!handle || !gdi32.GetObjectW(handle, BITMAP.size, info)) return undefined;
  const { bmWidth: width, bmHeight: height } = BITMAP.read(info);
  const bgra = Buffer.alloc(width * height * BYTES_PER_PIXEL);
  const rows = scoped((own) => {
    const { dc } = own(new Surface({ width: 1, height: 1 }));
    return gdi32.GetDIBits(dc, handle, 0, height, bgra, bitmapInfo({ width, height }), GDI.DIB_RGB_COLORS);
  });
  return rows > 0 ? { width, height, bgra } : undefined;
}

async function toPng({ width, height, bgra }: Size & { bgra: Buffer }): Promise<Buffer> {
  const { default: sharp } = await import('sharp');
  // Reversing each pixel gives ARGB, and one byte further on it reads as RGB and a filler.
  const rgbx = Buffer.concat([bgra.swap32().subarray(1), Buffer.alloc(1)]);
  const raw = { width, height, channels: BYTES_PER_PIXEL } as const;
  return sharp(rgbx, { raw }).removeAlpha().png().toBuffer();
}

export async function readClipboard(): Promise<ClipboardContent> {
  if (lastRead?.sequence === user32.GetClipboardSequenceNumber()) return lastRead.content;
  const read = await reading(() => {
    if (user32.IsClipboardFormatAvailable(user32.RegisterClipboardFormatW(SECRET_FORMAT))) return undefined;
    const text = getBytes(CF.UNICODETEXT);
    const pictured = !holdsCells();
    const png = pictured ? getBytes(user32.RegisterClipboardFormatW('PNG')) : undefined;
    const bitmap = pictured && !png ? getBitmap() : undefined;
    return { text, png, bitmap, sequence: user32.GetClipboardSequenceNumber() };
  });
  if (!read) return { secret: true };
  const { text, png, bitmap, sequence } = read;
  const image = png ?? (bitmap && (await toPng(bitmap)));
  const content = { ...(text && { text: fromWide(text).replaceAll('\r\n', '\n') }), ...(image && { image }) };
  // Zero is no number: this process may not ask.
  lastRead = sequence === 0 ? undefined : { sequence, content };
  return content;
}

export async function writeClipboard(text: string): Promise<void> {
  await restoreClipboard([
    // Classic edit controls break lines only at CR LF.
    { format: `#${CF.UNICODETEXT}`, data: wide(text.replace(/\r?\n/g, '\r\n')) },
    ...SHARING_FORMATS.map((format) => ({ format, data: ZERO })),
  ]);
  // A caller that empties the clipboard goes on to poll for an app's copy.
  if (text === '') await readClipboard();
}

/** A registered format goes by its name, a standard one by `#` and its number. */
export function saveClipboard(): Promise<SavedClipboard> {
  return reading(() => {
    const saved: SavedClipboard = [];
    const name = Buffer.alloc(NAME_CHARS * 2);
    const only = holdsCells() ? [...Object.values(CELLS), ...SHARING_FORMATS, SECRET_FORMAT] : undefined;
    for (let id = user32.EnumClipboardFormats(0); id !== 0; id = user32.EnumClipboardFormats(id)) {
      // Between these lie the owner-drawn and private formats, whose handles only their owner understands.
      if (DERIVED_FORMATS.has(id) || (id >= CF.OWNERDISPLAY && id <= CF.GDIOBJLAST)) continue;
      const format = user32.GetClipboardFormatNameW(id, name, NAME_CHARS) > 0 ? fromWide(name) : `#${id}`;
      if (OLE_FORMATS.has(format) || (only && !only.includes(format))) continue;
      const data = format === SECRET_FORMAT ? ZERO : getBytes(id);
      if (data) saved.push({ format, data });
    }
    return saved;
  });
}

export const ownsClipboard = async (): Promise<boolean> => written === user32.GetClipboardSequenceNumber();

export async function restoreClipboard(saved: SavedClipboard): Promise<void> {
  lastRead = undefined;
  await withClipboard(() => {
    if (!user32.EmptyClipboard()) throw refusal('empty the clipboard');
    const errors = saved.map(({ format, data }) =>
      setBytes(/^#\d+$/.test(format) ? Number(format.slice(1)) : user32.RegisterClipboardFormatW(format), data),
    );
    const error = errors.find(Boolean);
    if (error) throw error;
  });
  written = user32.GetClipboardSequenceNumber();
}
