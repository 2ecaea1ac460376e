import { bitmapOf, contrast } from '../imaging/bitmap.js';
import { type Ink, INKED } from '../ocr/engine.js';
import { cutInk, inkBounds, normalise } from '../pixels/layout/ink.js';
import { distance, glyphOf } from './glyph.js';
import type { ThemeFile } from './theme-files.js';

export type Odds = [meaning: string, odds: number][];

/** A picture of the desktop's own icon theme, with the meaning of its name there. */
export interface ThemeIcon {
  meaning: string;
  glyph: Uint8Array;
}

/** Nearer than this, a picture is the theme's own drawing, and no other designer's that resembles it. */
const SAME_DRAWING = 24;
const LOOKALIKE = 48;
/** Two of a theme's pictures that fit this equally cannot be told apart. */
const TIE = 8;
/** An icon is drawn once, this many times its size, and shrunk from that to 100% and 150%. */
const ENLARGED = 3;
const SHRINKS = [3, 2, 1];
const OPAQUE = 240;
const ONE_COLOUR = 40;
const CSS_DPI = 72;

/** A square of ink, with each block of pixels as their mean. */
function shrunk(data: Uint8Array, side: number, by: number): Ink {
  const edge = Math.floor(side / by);
  const sums = new Uint16Array(edge * edge);
  for (let y = 0; y < edge * by; y++) {
    const row = Math.floor(y / by) * edge;
    for (let x = 0; x < edge * by; x++) sums[row + Math.floor(x / by)]! += data[y * side + x]!;
  }
  return { width: edge, height: edge, data: new Uint8Array(sums.map((sum) => sum / (by * by))) };
}

async function draw({ path, meaning, size }: ThemeFile): Promise<ThemeIcon[]> {
  const { default: sharp } = await import('sharp');
  const side = ENLARGED * size;
  const rgba = await sharp(path, { density: ENLARGED * CSS_DPI })
    .resize(side, side, { kernel: 'nearest' })
    .ensureAlpha()
    .raw()
    .toBuffer();
  const shape = new Uint8Array(side * side).map((_, at) => rgba[4 * at + 3]!);
  const image = bitmapOf({ bounds: { x: 0, y: 0, width: side, height: side }, rgba });
  // The outline of an icon in several colours is not its picture, so that one is left to the model.
  const colours = image.pixels.filter((_, at) => shape[at]! >= OPAQUE);
  if (colours.some((colour) => contrast(colour, colours[0]!) > ONE_COLOUR)) return [];
  return SHRINKS.flatMap((by) => {
    const ink = shrunk(shape, side, by);
    normalise(ink);
    const bounds = inkBounds(ink, INKED / 3);
    return bounds ? [{ meaning, glyph: glyphOf(cutInk(ink, bounds)) }] : [];
  });
}

/** A file that cannot be drawn is left out, as apps leave it out. */
export async function drawTheme(files: readonly ThemeFile[]): Promise<ThemeIcon[]> {
  return (await Promise.all(files.map((file) => draw(file).catch(() => [])))).flat();
}

/**
 * The model knows what a picture means in most sets, and a theme may use it otherwise: GNOME's Zoom in is a plus in a
 * square. The theme's own drawing has the theme's meaning. Where the two disagree on a lookalike, neither is sure.
 */
export function withTheme(odds: Odds, glyph: Uint8Array, theme: readonly ThemeIcon[]): Odds {
  const alike = theme
    .map(({ meaning, glyph: other }) => ({ meaning, apart: distance(glyph, other) }))
    .filter(({ apart }) => apart <= LOOKALIKE)
    .sort((a, b) => a.apart - b.apart);
  const [nearest] = alike;
  if (!nearest) return odds;
  const claims = alike.filter(({ apart }) => apart <= nearest.apart + TIE).map(({ meaning }) => meaning);
  const isOwn = nearest.apart <= SAME_DRAWING;
  const [guessed] = odds[0] ?? [];
  if (!isOwn && (guessed === undefined || claims.includes(guessed))) return odds;
  const rivals = new Set(isOwn ? claims : [...claims, guessed!]);
  const share = Math.max(0.5, 1 / rivals.size);
  const rest = odds.filter(([meaning]) => !rivals.has(meaning));
  return [...[...rivals].map((meaning): Odds[number] => [meaning, share]), ...rest];
}
