import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { Frame, Picture } from '../../native/contract/desktop.js';
import { fit, intersect, type Rect } from '../../native/contract/geometry.js';
import type { Sending, Shot } from '../action/target/view.js';
import { hasCode, messageOf, ToolError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { quote } from '../core/text.js';
import { describeRect } from '../perception/describe.js';
import type { Element } from '../perception/element.js';
import { encode, unpack, type Capture } from '../perception/pictures.js';
import { drawMarks } from '../perception/set-of-marks.js';
import type { Call } from './tool.js';

export interface ShotOptions {
  maxEdge?: number;
  /** Elements to outline and number. */
  marked?: readonly Element[];
}

export function sending(maxEdge: number = LIMITS.imageEdge): Sending {
  // Clients measure an image as it travels, in base64.
  return { maxEdge, maxBytes: maxEdge > LIMITS.imageEdge ? LIMITS.requestBytes : (LIMITS.imageBytes * 3) / 4 };
}

export async function renderShot(
  { frame }: Shot<Capture>,
  { maxEdge = LIMITS.imageEdge, marked }: ShotOptions,
  maxBytes?: number,
): Promise<Picture> {
  const { bounds } = frame;
  const draw = (pixels: Frame): void => {
    const scale = (value: number): number => Math.round((value * pixels.bounds.width) / bounds.width);
    const inPicture = ({ x, y, width, height }: Rect): Rect => ({
      x: scale(x - bounds.x),
      y: scale(y - bounds.y),
      width: scale(width),
      height: scale(height),
    });
    const boxes = (marked ?? []).flatMap(({ mark, bounds: box }) => {
      const part = intersect(box, bounds);
      return part ? { mark, bounds: inPicture(part) } : [];
    });
    drawMarks(pixels, boxes);
  };
  return encode(await unpack(frame), { size: fit(bounds, maxEdge), maxBytes, draw: marked && draw });
}

/** Attaches an image to the reply, and keeps it so that its pixels can be used as coordinates. */
export async function sendShot({ actor, reply }: Call, shot: Shot<Capture>, options: ShotOptions): Promise<void> {
  const { frame, window, windows } = shot;
  const { maxBytes } = sending(options.maxEdge);
  const picture = 'picture' in frame ? frame.picture : await actor.deadline.race(renderShot(shot, options, maxBytes));
  const size = { width: picture.width, height: picture.height };
  const { id } = actor.images.add(actor.client, { frame, window, windows, size });
  reply.image(id, picture, windows ? `of ${window ? `${window.id} at ` : ''}${describeRect(frame.bounds)}` : '');
  if (shot.note) reply.line(shot.note);
}

/** An agent's path made absolute, once the policy has allowed it. */
export async function permittedPath({ actor }: Call, given: string, access: 'read' | 'write'): Promise<string> {
  if (given.includes('\0')) throw new ToolError('invalid_argument', 'A path cannot hold a NUL character.');
  const path = resolve(actor.client.directory, given);
  await actor.gate.permit({ kind: 'file', path, access });
  return path;
}

/** Writes a file that must not exist yet. */
export async function writeNewFile(path: string, content: Uint8Array | string): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content, { flag: 'wx' });
  } catch (error) {
    const why = hasCode(error, 'EEXIST')
      ? 'it exists, and is never overwritten. Choose another path.'
      : quote(messageOf(error), 200);
    throw new ToolError('invalid_argument', `Cannot write ${quote(path, 300)}: ${why}`);
  }
}
