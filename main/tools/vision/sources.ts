import { intersect, type Rect } from '../../../native/contract/geometry.js';
import { screenRegion, type Shot } from '../../action/target/view.js';
import { ToolError } from '../../core/errors.js';
import { crop, type Colour } from '../../perception/imaging/bitmap.js';
import { loadImage } from '../../perception/imaging/image-file.js';
import { unpack } from '../../perception/pictures.js';
import { permittedPath } from '../images.js';
import * as shape from '../shapes.js';
import type { Call } from '../tool.js';

export const picture = shape.name.describe('A file, or an image id such as i4');

/** An earlier image or a file, or the `region` of it that is given in its own pixels. */
export async function openPicture(call: Call, given: string, region?: Rect, backdrop?: Colour): Promise<Shot> {
  const { actor } = call;
  let shot: Shot;
  let part = region;
  if (/^i\d+$/.test(given)) {
    const image = actor.images.get(actor.client, given);
    if (image.window) actor.admit(image.window);
    shot = { ...image, frame: await unpack(image.frame) };
    part &&= screenRegion(actor, part, given);
  } else {
    shot = { frame: await actor.deadline.race(loadImage(await permittedPath(call, given, 'read'), backdrop)) };
  }
  if (!part) return shot;
  const { width, height } = shot.frame.bounds;
  const inside = intersect(part, shot.frame.bounds);
  if (!inside)
    throw new ToolError('invalid_argument', `That region lies outside the image, which is ${width}x${height}.`);
  return { ...shot, frame: crop(shot.frame, inside) };
}
