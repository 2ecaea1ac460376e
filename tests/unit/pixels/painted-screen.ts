import sharp from 'sharp';
import { withDeadline } from '../../../main/core/deadline.js';
import type { DeskWindow, Sighting } from '../../../main/perception/element.js';
import { blankFrame, crop, paste } from '../../../main/perception/imaging/bitmap.js';
import { compareFrames } from '../../../main/perception/imaging/compare.js';
import type { PixelView } from '../../../main/perception/pixel-perception.js';
import { createPixelPerception, type PixelParts } from '../../../main/perception/pixels/index.js';
import { settingsSchema } from '../../../main/settings/schema.js';
import { openDatabase } from '../../../main/store/database.js';
import type { Display, Frame } from '../../../native/contract/desktop.js';
import { digestsOf } from '../../../native/frames/frame-digest.js';
import type { Rect } from '../../../native/contract/geometry.js';

export const quietLog = { debug() {}, info() {}, warn() {}, error() {} };

export const text = (x: number, y: number, content: string, style = '') =>
  `<text x="${x}" y="${y}" ${style}>${content}</text>`;

export const box = (x: number, y: number, width: number, height: number, fill = '#fff', stroke = '#777') =>
  `<rect x="${x + 0.5}" y="${y + 0.5}" width="${width}" height="${height}" fill="${fill}" stroke="${stroke}"/>`;

export const button = (x: number, y: number, label: string, fill = '#ddd') =>
  box(x, y, 90, 28, fill) + text(x + 45, y + 19, label, 'text-anchor="middle"');

export async function paint(width: number, height: number, drawing: string): Promise<Frame> {
  const svg = `<svg width="${width}" height="${height}" font-family="DejaVu Sans" font-size="14">
    <rect width="100%" height="100%" fill="#f4f4f4"/>${drawing}</svg>`;
  return { bounds: { x: 0, y: 0, width, height }, rgba: await sharp(Buffer.from(svg)).ensureAlpha().raw().toBuffer() };
}

export function windowAt(bounds: Rect, app = 'paint'): DeskWindow {
  const identity = { id: 'w1', handle: '1', pid: 1, app, className: app, title: 'Painted' };
  return { ...identity, kind: 'normal', state: 'normal', bounds, frame: bounds, modal: false, focused: true };
}

/** One window without a tree, on a screen that is only pixels, read through the real OCR worker. */
export class PaintedScreen {
  readonly pixels;
  window: DeskWindow;
  captured = 0;
  /** What `captureWindow` gives. */
  ownSurface: Frame | undefined;
  private frame: Frame;
  private changed: Rect[] = [];

  constructor(
    readonly width = 500,
    readonly height = 300,
    parts: Partial<Omit<PixelParts, 'settings'>> & { settings?: Partial<PixelParts['settings']> } = {},
  ) {
    this.window = windowAt({ x: -40, y: 30, width, height });
    this.frame = blankFrame(this.window.bounds);
    const display = {
      capture: async (region: Rect) => {
        this.captured += region.width * region.height;
        return crop(this.frame, region);
      },
      digests: async (region: Rect) => digestsOf(crop(this.frame, region)),
      captureWindow: async () => this.ownSurface,
    } as Partial<Display> as Display;
    this.pixels = createPixelPerception({
      desktop: { display: () => display },
      database: openDatabase(':memory:'),
      log: quietLog,
      mayRemember: () => true,
      ...parts,
      settings: { ...settingsSchema.parse({}), ...parts.settings },
    });
  }

  async show(drawing: string) {
    const { x, y } = this.window.bounds;
    const next = { ...(await paint(this.width, this.height, drawing)), bounds: this.window.bounds };
    for (const { bounds } of compareFrames(this.frame, next, 0).regions) {
      this.changed.push({ ...bounds, x: bounds.x + x, y: bounds.y + y });
    }
    paste(this.frame, next);
    return next;
  }

  /** The window becomes that frame. */
  showFrame(frame: Frame) {
    this.window = windowAt(frame.bounds);
    this.frame = frame;
    this.changed.push(frame.bounds);
  }

  moveTo(x: number, y: number) {
    this.window = windowAt({ ...this.window.bounds, x, y });
    this.frame = { ...this.frame, bounds: this.window.bounds };
    this.changed.push(this.window.bounds);
  }

  fuse(view: Partial<PixelView> = {}, limitMs = 25_000) {
    const { window } = this;
    const changed = this.changed.splice(0);
    const whole: PixelView = {
      window,
      popups: [],
      covers: [],
      accessible: NO_TREE,
      opaque: [window.bounds],
      changed,
      scope: 'opaque',
    };
    return withDeadline(limitMs, (deadline) => this.pixels.fuse({ ...whole, ...view }, deadline));
  }

  async read(drawing: string, view: Partial<PixelView> = {}) {
    await this.show(drawing);
    return (await this.fuse(view)).sightings;
  }
}

const NO_TREE: Sighting[] = [];

export const summary = ({ role, name, value, states }: Sighting) =>
  [role, name, value && `= ${value}`, states.includes('checked') && 'checked'].filter(Boolean).join(' ');
