// Draws the training and validation sets into FOLDER, for train.py: tsx scripts/icon-model/samples.ts FOLDER
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GLYPH_EDGE, glyphOf } from '../../main/perception/icons/glyph.js';
import { MEANINGS } from '../../main/perception/icons/meanings.js';
import { INKED } from '../../main/perception/ocr/engine.js';
import { cutInk, inkBounds, liftInk, normalise } from '../../main/perception/pixels/layout/ink.js';
import { drawIcons } from './draw.js';
import { type Icon, iconsOf, SETS } from './sets.js';

const DRAWN = 48;
/** Each icon is sampled as if it were shown at these sizes. */
const SIZES = [16, 20, 24, 48];
/** Icons with none of the meanings, from each set. They teach the model to say that it does not know. */
const OTHERS = 450;
const SHEET = 200;

/** The icon at a size, on white, or on near black for a coloured one every other time. */
function sample(rgba: Uint8Array, size: number, paper: number): Uint8Array {
  const sums = new Float32Array(size * size * 4);
  for (let y = 0; y < DRAWN; y++) {
    for (let x = 0; x < DRAWN; x++) {
      const from = (y * DRAWN + x) * 4;
      const to = (Math.floor((y * size) / DRAWN) * size + Math.floor((x * size) / DRAWN)) * 4;
      const alpha = rgba[from + 3]! / 255;
      for (let part = 0; part < 3; part++) sums[to + part]! += paper + (rgba[from + part]! - paper) * alpha;
      sums[to + 3]!++;
    }
  }
  const pixels = new Int32Array(size * size);
  for (let at = 0; at < pixels.length; at++) {
    for (let part = 0; part < 3; part++) pixels[at]! |= (sums[at * 4 + part]! / sums[at * 4 + 3]!) << (8 * part);
  }
  const ink = liftInk(
    { width: size, height: size, pixels },
    { x: 0, y: 0, width: size, height: size },
    paper * 0x10101,
  );
  normalise(ink);
  const bounds = inkBounds(ink, INKED / 3);
  return bounds ? glyphOf(cutInk(ink, bounds)) : new Uint8Array(GLYPH_EDGE ** 2);
}

const shuffleKey = ({ path }: Icon): string =>
  createHash('sha1').update(path.split('/').slice(-2).join()).digest('hex');

const folder = process.argv[2]!;
const glyphs: Uint8Array[] = [];
const rows: { set: string; use: string; stem: string; label: number }[] = [];
for (const set of SETS.filter(({ use }) => use === 'train' || use === 'validate')) {
  const all = iconsOf(set, join(folder, 'sets'));
  const others = all
    .filter(({ meaning }) => !meaning)
    .map((icon) => ({ icon, key: shuffleKey(icon) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ icon }) => icon);
  const icons = [...all.filter(({ meaning }) => meaning), ...others.slice(0, OTHERS)];
  for (let from = 0; from < icons.length; from += SHEET) {
    const sheet = icons.slice(from, from + SHEET);
    const paths = sheet.map(({ path }) => path);
    for (const [index, rgba] of (await drawIcons(paths, DRAWN)).entries()) {
      const { path, stem, meaning } = sheet[index]!;
      const coloured = /\.png$|_color\./.test(path);
      glyphs.push(...SIZES.map((size, at) => sample(rgba, size, coloured && at % 2 ? 40 : 255)));
      rows.push({ set: set.source, use: set.use, stem, label: meaning ? MEANINGS.indexOf(meaning) : MEANINGS.length });
    }
  }
  console.log(set.source, icons.length);
}
writeFileSync(join(folder, 'glyphs.bin'), Buffer.concat(glyphs));
const meanings = MEANINGS.map(({ name }) => name);
writeFileSync(join(folder, 'labels.json'), JSON.stringify({ meanings, edge: GLYPH_EDGE, sizes: SIZES.length, rows }));
