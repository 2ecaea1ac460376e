import { containsRect, type Rect, translate } from '../../../../native/contract/geometry.js';
import type { Bitmap } from '../../imaging/bitmap.js';
import { digest } from '../../../../native/frames/frame-digest.js';
import { type Ink, INKED } from '../../ocr/engine.js';
import { groupBy } from '../group-by.js';
import { eraseCursor } from './cursor.js';
import { findGlyphs, type Glyph } from './glyphs.js';
import { cutInk, inkBounds, liftInk, normalise } from './ink.js';
import { isSolid, lookOf } from './look.js';
import { formPhrases } from './phrases.js';
import { couldBeControl, hasBorder, sliderAround } from './shapes.js';
import { type Marker, outlineOf, readMarker, readSign } from './signs.js';
import { findSurfaces, NO_GROUND } from './surfaces.js';
import { eraseMnemonic, eraseUnderline } from './underlines.js';

/** Ink that may be text, or an icon. */
export interface Line {
  bounds: Rect;
  /** Of its ink: lines with the same hash read the same. */
  hash: string;
  /** What it is, where its form alone says so. */
  sign?: string;
  marker?: Marker;
  /** Where it has the size and shape of an icon. */
  look?: string;
  /** Too thick to be text. */
  solid?: boolean;
  /** The index of the box that it is drawn on. */
  box?: number;
}

export interface Box {
  bounds: Rect;
  bordered: boolean;
  round: boolean;
}

/** What is drawn where, before any of it is read. It is a pure function of the pixels. */
export interface Layout {
  lines: Line[];
  boxes: Box[];
  sliders: Rect[];
  /** Photographs and textures, where ink cannot be told from paper. */
  pictures: Rect[];
}

export interface InkedLayout {
  layout: Layout;
  /** By hash. */
  inks: Map<string, Ink>;
}

const MAX_GLYPH_HEIGHT = 160;
const MIN_PICTURE = 40;
const MIN_TEXT_HEIGHT = 5;

export function findLayout(image: Bitmap): InkedLayout {
  const surfaces = findSurfaces(image);
  const found: InkedLayout = { layout: { lines: [], boxes: [], sliders: [], pictures: [] }, inks: new Map() };
  const { boxes, sliders, pictures } = found.layout;
  const boxOf = surfaces.grounds.map((ground) => {
    if (!couldBeControl(ground, image)) return undefined;
    return boxes.push({ bounds: translate(ground, 0, 0), bordered: hasBorder(image, ground), round: ground.round }) - 1;
  });

  const glyphs = findGlyphs(surfaces);
  pictures.push(...glyphs.filter(isPicture).map((glyph) => translate(glyph, 0, 0)));
  const inked: Glyph[] = [];
  for (const glyph of glyphs) {
    if (glyph.ground === NO_GROUND || glyph.height > MAX_GLYPH_HEIGHT || isPicture(glyph)) continue;
    const ground = surfaces.grounds[glyph.ground]!;
    if (pictures.some((picture) => containsRect(picture, glyph) && !containsRect(picture, ground))) continue;
    const slider = sliderAround(image, glyph, glyph.paper);
    if (slider) sliders.push(slider);
    else inked.push(glyph);
  }

  const boxBounds = boxes.map(({ bounds }) => bounds);
  for (const [ground, drawn] of groupBy(inked, (glyph) => glyph.ground)) {
    const loose = drawn.filter((glyph) => !sliders.some((slider) => containsRect(slider, glyph)));
    const isMarker = (bounds: Rect): boolean => {
      const ink = liftInk(image, bounds, drawn[0]!.paper);
      normalise(ink);
      return outlineOf(ink) !== undefined;
    };
    const around = { ground: surfaces.grounds[ground]!, boxes: boxBounds, isMarker };
    for (const { bounds, glyphs: members, pitch } of formPhrases(loose, around)) {
      addLine(found, bounds, liftInk(image, bounds, members[0]!.paper), { pitch, box: boxOf[ground] });
    }
  }
  return found;
}

function isPicture({ width, height, area, ground }: Glyph): boolean {
  if (Math.min(width, height) < MIN_PICTURE)
    return ground === NO_GROUND && height >= MIN_PICTURE / 3 && width >= MIN_PICTURE;
  return (
    area > 0.25 * width * height && (height > MAX_GLYPH_HEIGHT || (width > 2 * height && area > 0.7 * width * height))
  );
}

export function addLine(found: InkedLayout, place: Rect, lifted: Ink, on: { pitch?: number; box?: number }): void {
  normalise(lifted);
  eraseCursor(lifted);
  eraseUnderline(lifted);
  eraseMnemonic(lifted);
  const rest = inkBounds(lifted, INKED / 3);
  if (!rest) return;
  const ink = cutInk(lifted, rest);
  const bounds = translate(rest, place.x, place.y);
  normalise(ink);
  const sign = readSign(ink);
  // A speck or a dash means something only as the face of a key.
  if (ink.height < MIN_TEXT_HEIGHT && (sign === undefined || (on.box === undefined && sign !== '='))) return;
  ink.pitch = on.pitch;
  const hash = digest(`${ink.width} ${ink.pitch} `, ink.data);
  const look = lookOf(ink);
  const solid = (look !== undefined && isSolid(ink)) || undefined;
  found.inks.set(hash, ink);
  found.layout.lines.push({ bounds, hash, sign, marker: readMarker(ink), look, solid, box: on.box });
}
