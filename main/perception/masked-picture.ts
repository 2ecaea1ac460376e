import type { Display, PictureRequest, ScreenPicture } from '../../native/contract/desktop.js';
import { overlaps, subtract, type Rect } from '../../native/contract/geometry.js';
import { ToolError } from '../core/errors.js';

const ATTEMPTS = 3;

/** A window may open or move during the grab, so `masksNow` is asked after it, and the picture is taken again. */
export async function maskedPicture(
  display: Pick<Display, 'picture'>,
  request: PictureRequest,
  masksNow: () => Promise<readonly Rect[]>,
): Promise<ScreenPicture> {
  let { masks } = request;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const taken = await display.picture({ ...request, masks });
    const bare = (await masksNow()).flatMap((area) => subtract(area, masks));
    if (!bare.some((area) => overlaps(area, taken.bounds))) return taken;
    masks = [...masks, ...bare];
  }
  throw new ToolError('stale', 'Something that must be masked keeps moving. Try again in a moment.');
}
