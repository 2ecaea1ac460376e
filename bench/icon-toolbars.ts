import sharp from 'sharp';
import type { Frame } from '../native/contract/desktop.js';
import type { Rect } from '../native/contract/geometry.js';
import { documentOf, placed } from '../scripts/icon-model/draw.js';
import type { Icon } from '../scripts/icon-model/sets.js';

export interface Toolbar {
  frame: Frame;
  buttons: { icon: Icon; bounds: Rect }[];
}

const SIZES = [16, 20, 24, 32, 48];
const THEMES = [
  { paper: '#f6f5f4', face: '#fff', edge: '#bbb', ink: '#222' },
  { paper: '#242424', face: '#3a3a3a', edge: '#555', ink: '#eee' },
  { paper: '#fff', face: '#fff', edge: '#fff', ink: '#1a66d0' },
  { paper: '#eef', face: '#2a6ad0', edge: '#2a6ad0', ink: '#fff' },
];
const COLUMNS = 12;

/** Icons on buttons. `style` goes through every pairing of five sizes and four themes. */
export async function drawToolbar(icons: readonly Icon[], style: number): Promise<Toolbar> {
  const size = SIZES[style % SIZES.length]!;
  const { paper, face, edge, ink } = THEMES[style % THEMES.length]!;
  const padding = Math.round(size * 0.4);
  const side = size + 2 * padding;
  const step = side + padding;
  const buttons = icons.map((icon, at) => ({
    icon,
    bounds: {
      x: padding + (at % COLUMNS) * step,
      y: padding + Math.floor(at / COLUMNS) * step,
      width: side,
      height: side,
    },
  }));
  const [width, height] = [padding + COLUMNS * step, padding + Math.ceil(icons.length / COLUMNS) * step];
  const faces = buttons.map(
    ({ bounds: { x, y } }) =>
      `<rect x="${x + 0.5}" y="${y + 0.5}" width="${side - 1}" height="${side - 1}" rx="4" fill="${face}" stroke="${edge}"/>`,
  );
  const drawn = buttons.map(({ icon, bounds: { x, y } }, at) =>
    placed(icon.path, x + padding, y + padding, size, `i${at}`),
  );
  const tint = `<filter id="tint" color-interpolation-filters="sRGB"><feFlood flood-color="${ink}"/><feComposite in2="SourceAlpha" operator="in"/></filter>`;
  const body = `${tint}<rect width="100%" height="100%" fill="${paper}"/>${faces.join('')}<g filter="url(#tint)">${drawn.join('')}</g>`;
  const rgba = await sharp(documentOf(width, height, body))
    .ensureAlpha()
    .raw()
    .toBuffer();
  return { frame: { bounds: { x: 0, y: 0, width, height }, rgba }, buttons };
}
