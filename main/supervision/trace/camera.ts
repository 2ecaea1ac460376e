import type { Desktop, Display, Frame, ScreenVersion } from '../../../native/contract/desktop.js';
import type { WindowHandle } from '../../../native/contract/display.js';
import { enclose, overlaps, type Rect } from '../../../native/contract/geometry.js';
import { withDeadline } from '../../core/deadline.js';
import { maskedPicture } from '../../perception/masked-picture.js';
import { encode, fill } from '../../perception/pictures.js';
import { isShown } from '../../perception/window-relations.js';
import type { Discretion } from './discretion.js';

const SHOT_MS = 3000;
const SHOT_BYTES = 600_000;
const MAX_UNDER_WAY = 4;
/** A change no wider than this is a caret. */
const CARET_WIDTH = 2;

/** A picture with all that is withheld painted over. */
export interface Shot {
  bounds: Rect;
  type: string;
  content: Buffer;
}

/** A shot, or why there is none. With neither, there was nothing to picture. */
export interface Take {
  shot?: Shot;
  withheld?: string;
}

/** Pictures windows beside the calls, none of which waits for it. While a window is unchanged, no pixels move. */
export class Camera {
  private last: { version: ScreenVersion; scene: string; shot: Promise<Shot> } | undefined;
  private underWay = 0;

  constructor(private readonly desktop: Desktop) {}

  /** These windows with their menus, or the whole desktop. Never rejects. */
  async take(subject: readonly WindowHandle[] | 'desktop', discretion: Discretion): Promise<Take> {
    if (this.underWay >= MAX_UNDER_WAY) return { withheld: 'calls came faster than pictures could be taken' };
    this.underWay++;
    try {
      return await withDeadline(SHOT_MS, (deadline) =>
        this.compose(this.desktop.display(deadline), subject, discretion),
      );
    } catch {
      this.last = undefined;
      return { withheld: 'the screen could not be captured' };
    } finally {
      this.underWay--;
    }
  }

  private async compose(
    display: Display,
    subject: readonly WindowHandle[] | 'desktop',
    discretion: Discretion,
  ): Promise<Take> {
    const { last } = this;
    const [{ version, changes }, listed] = await Promise.all([display.changes(last?.version), display.windows()]);
    const windows = listed.filter(isShown);
    const wanted = subject === 'desktop' ? [] : windows.filter(({ handle }) => subject.includes(handle));
    const shown = wanted.filter((window) => !discretion.ofPixels(window));
    if (subject !== 'desktop' && shown.length === 0) return { withheld: wanted[0] && discretion.ofPixels(wanted[0]) };

    const menus = windows.filter(({ kind, pid }) => kind === 'menu' && shown.some((window) => window.pid === pid));
    const parts = subject === 'desktop' ? await display.monitors() : [...shown, ...menus];
    const region = enclose(parts.map(({ bounds }) => bounds));
    const alone = parts.length === 1 ? shown[0] : undefined;
    const covers = windows.slice(0, alone ? windows.indexOf(alone) : 0);
    if (alone && covers.some(({ frame, kind }) => kind !== 'tooltip' && overlaps(frame, region))) {
      const own = await display.captureWindow(alone.handle);
      if (own) return { shot: await develop(own, discretion.fieldsIn(alone)) };
    }

    const masks = discretion.masks(windows, region);
    const scene = JSON.stringify([region, masks]);
    const isStill = !changes.some(({ rect }) => rect.width > CARET_WIDTH && overlaps(rect, region));
    const shot = last?.scene === scene && isStill ? last.shot : this.shoot(display, region, masks, discretion);
    this.last = { version, scene, shot };
    return { shot: await shot };
  }

  private async shoot(display: Display, region: Rect, masks: Rect[], discretion: Discretion): Promise<Shot> {
    const masksNow = async (): Promise<Rect[]> => discretion.masks(await display.windows(), region);
    const { bounds, picture } = await maskedPicture(display, { region, masks, maxBytes: SHOT_BYTES }, masksNow);
    return { bounds, type: picture.mimeType, content: picture.bytes };
  }
}

async function develop(frame: Frame, masks: readonly Rect[]): Promise<Shot> {
  for (const mask of masks) fill(frame, mask);
  const { mimeType, bytes } = await encode(frame, { size: frame.bounds, maxBytes: SHOT_BYTES });
  return { bounds: frame.bounds, type: mimeType, content: bytes };
}
