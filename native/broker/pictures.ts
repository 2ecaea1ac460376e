import { randomUUID } from 'node:crypto';
import type { PictureRequest, ScreenPicture } from '../contract/desktop.js';
import type { RawFrame } from '../contract/display.js';
import { DesktopError } from '../contract/errors.js';
import { fit, type Rect } from '../contract/geometry.js';
import { encodeRows } from '../frames/picture.js';
import { deflateRows, pngOf, type Strip } from '../frames/png.js';
import { rowsOf, Shrinker, type Rows } from '../frames/rows.js';
import { giveBack } from '../frames/spare-buffers.js';
import { bandsOf } from './bands.js';

/** How long an original waits to be fetched. */
const KEPT_MS = 10_000;

/** Masks, shrinks and encodes the screen where its pixels are, so that only the picture crosses to the service. */
export class Pictures {
  /** The last band is compressed only when it is asked for, which is after the picture has been delivered. */
  private readonly originals = new Map<string, { bounds: Rect; strips: Strip[]; last: Rows }>();

  constructor(private readonly grab: (region: Rect) => RawFrame) {}

  async take(request: PictureRequest): Promise<ScreenPicture> {
    const { region: bounds, masks, maxEdge = Infinity, maxBytes, keepsOriginal } = request;
    const size = fit(bounds, maxEdge);
    const [first, ...others] = bandsOf(bounds);
    const isAsGrabbed = others.length === 0 && size.width === bounds.width && size.height === bounds.height;
    const shrinker = isAsGrabbed ? undefined : new Shrinker(bounds, size);
    const strips: Strip[] = [];
    let last = rowsOf(this.grab(first!), masks);
    for (const band of others) {
      const earlier = last;
      const compressing = keepsOriginal ? deflateRows(earlier) : [];
      shrinker?.add(earlier);
      last = rowsOf(this.grab(band), masks);
      strips.push(...(await compressing));
      giveBack(earlier.bytes);
    }
    shrinker?.add(last);
    const picture = await encodeRows(shrinker?.result ?? last, maxBytes);
    if (shrinker) giveBack(shrinker.result.bytes);

    const isExact =
      picture.mimeType === 'image/png' && picture.width === bounds.width && picture.height === bounds.height;
    if (isExact || !keepsOriginal) {
      giveBack(last.bytes);
      return { bounds, picture };
    }
    const original = randomUUID();
    this.originals.set(original, { bounds, strips, last });
    setTimeout(this.forget, KEPT_MS, original).unref();
    return { bounds, picture, original };
  }

  async original(ticket: string): Promise<Uint8Array> {
    const kept = this.originals.get(ticket);
    if (!kept) throw new DesktopError('stale', 'That image is no longer kept. Take a new screenshot.');
    this.forget(ticket);
    const strips = [...kept.strips, ...(await deflateRows(kept.last))];
    giveBack(kept.last.bytes);
    return pngOf(kept.bounds, strips);
  }

  private readonly forget = (ticket: string): void => void this.originals.delete(ticket);
}
