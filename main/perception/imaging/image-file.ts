import { open, stat } from 'node:fs/promises';
import type { Frame } from '../../../native/contract/desktop.js';
import { hasCode, messageOf, ToolError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { quote } from '../../core/text.js';
import { checkFormat, decode, SIGNATURE_BYTES } from '../pictures.js';
import type { Colour } from './bitmap.js';

/** An uncompressed PNG at the limit of pixels is smaller than this. */
const MAX_FILE_BYTES = 5 * LIMITS.imagePixels;

export async function loadImage(path: string, backdrop?: Colour): Promise<Frame> {
  const subject = `The image ${quote(path)}`;
  return decode(await readImageFile(path, subject), LIMITS.imagePixels, subject, backdrop);
}

async function readImageFile(path: string, subject: string): Promise<Buffer> {
  const refusal = (why: string): ToolError => new ToolError('invalid_argument', `${subject} ${why}`);
  let file;
  try {
    const found = await stat(path);
    if (!found.isFile()) throw refusal(found.isDirectory() ? 'is a folder.' : 'is not a regular file.');
    if (found.size === 0) throw refusal('is empty.');
    file = await open(path);
    // A large file of another kind is refused without being read.
    checkFormat((await file.read(Buffer.alloc(SIGNATURE_BYTES), 0, SIGNATURE_BYTES, 0)).buffer, subject);
    if (found.size > MAX_FILE_BYTES) throw refusal(`is over the limit of ${MAX_FILE_BYTES / 1e6} MB.`);
    return await file.readFile();
  } catch (error) {
    if (error instanceof ToolError) throw error;
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) throw new ToolError('not_found', `There is no file ${quote(path)}.`);
    throw refusal(`cannot be read: ${messageOf(error)}`);
  } finally {
    await file?.close();
  }
}
