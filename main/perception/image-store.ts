import { area, type Point, type Rect, type Size } from '../../native/contract/geometry.js';
import { PIXEL_BYTES } from '../../native/frames/pixels.js';
import type { Client } from '../core/client.js';
import { ToolError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { quote } from '../core/text.js';
import type { DeskWindow } from './element.js';
import type { Capture } from './pictures.js';

/** An image that a client was sent, with what is needed to take its pixels back to the screen. */
export interface StoredImage {
  id: string;
  /** At full resolution, without marks. */
  frame: Capture;
  /** As it was sent. */
  size: Size;
  /** The window that it shows, where it is of one. */
  window?: DeskWindow;
  /** The desktop's windows at the time. Undefined for an image that is not of the screen. */
  windows?: readonly DeskWindow[];
}

/** The latest images, each visible only to the client that it was sent to. */
export class ImageStore {
  private count = 0;
  private entries: { owner: Client; image: StoredImage }[] = [];

  add(owner: Client, content: Omit<StoredImage, 'id'>): StoredImage {
    const image = { ...content, id: `i${++this.count}` };
    this.entries.push({ owner, image });
    while (this.isOverFull()) this.entries.shift();
    return image;
  }

  get(owner: Client, id: string): StoredImage {
    const entry = this.entries.find((each) => each.image.id === id && each.owner === owner);
    if (entry) return entry.image;
    if (/^i[1-9]\d*$/.test(id) && Number(id.slice(1)) <= this.count) {
      throw new ToolError('stale', `Image ${id} is no longer kept, or is another client's. Take a new screenshot.`);
    }
    throw new ToolError(
      'not_found',
      `There is no image ${quote(id, 40)}. A screenshot's reply names its image, as in i4.`,
    );
  }

  /** Drops the images of clients that have left. */
  sweep(): void {
    this.entries = this.entries.filter(({ owner }) => !owner.signal.aborted);
  }

  private isOverFull(): boolean {
    const bytes = this.entries.reduce((sum, { image }) => sum + PIXEL_BYTES * area(image.frame.bounds), 0);
    return this.entries.length > LIMITS.cachedImages || (this.entries.length > 1 && bytes > LIMITS.cachedImageBytes);
  }
}

function checkInside({ id, size }: StoredImage, { x, y }: Point): void {
  if (x >= 0 && y >= 0 && x < size.width && y < size.height) return;
  throw new ToolError('invalid_argument', `${x},${y} lies outside image ${id}, which is ${size.width}x${size.height}.`);
}

/** The screen pixel at the middle of an image's pixel. */
export function pointOnScreen(image: StoredImage, point: Point): Point {
  checkInside(image, point);
  const { bounds } = image.frame;
  return {
    x: bounds.x + Math.floor(((point.x + 0.5) * bounds.width) / image.size.width),
    y: bounds.y + Math.floor(((point.y + 0.5) * bounds.height) / image.size.height),
  };
}

export function regionOnScreen(image: StoredImage, region: Rect): Rect {
  checkInside(image, region);
  const { bounds } = image.frame;
  const [scaleX, scaleY] = [bounds.width / image.size.width, bounds.height / image.size.height];
  const [x, y] = [Math.floor(region.x * scaleX), Math.floor(region.y * scaleY)];
  return {
    x: bounds.x + x,
    y: bounds.y + y,
    width: Math.min(bounds.width, Math.ceil((region.x + region.width) * scaleX)) - x,
    height: Math.min(bounds.height, Math.ceil((region.y + region.height) * scaleY)) - y,
  };
}
