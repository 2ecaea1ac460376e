import { readFileSync } from 'node:fs';
import sharp from 'sharp';

const COLUMNS = 20;

/** An icon's file as an SVG element at a place. Its ids are made its own, since many share one document. */
export function placed(path: string, x: number, y: number, size: number, id: string): string {
  const place = `x="${x}" y="${y}" width="${size}" height="${size}"`;
  const bytes = readFileSync(path);
  if (path.endsWith('.png')) return `<image ${place} href="data:image/png;base64,${bytes.toString('base64')}"/>`;
  return bytes
    .toString()
    .replace(/^[^]*?(?=<svg)|<style[^]*?<\/style>/g, '')
    .replace(/var\(--[\w-]+, ?([^)]*)\)/g, '$1')
    .replace(/(\bid="|url\(#|href="#)/g, `$1${id}`)
    .replace(/<svg[^>]*>/, (tag) => {
      const side = (name: string): string => new RegExp(`\\s${name}="([\\d.]+)`).exec(tag)?.[1] ?? '24';
      const view = tag.includes('viewBox') ? '' : `viewBox="0 0 ${side('width')} ${side('height')}"`;
      return tag.replace(/\s(width|height|x|y)="[^"]*"/g, '').replace('<svg', `<svg ${place} ${view}`);
    });
}

export function documentOf(width: number, height: number, body: string): Buffer {
  const spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"';
  return Buffer.from(`<svg ${spaces} width="${width}" height="${height}">${body}</svg>`);
}

/** Each icon as RGBA, in a square of its own. They are drawn as one sheet, which is many times faster. */
export async function drawIcons(paths: readonly string[], size: number): Promise<Uint8Array[]> {
  const corner = (index: number): [number, number] => [(index % COLUMNS) * size, Math.floor(index / COLUMNS) * size];
  const body = paths.map((path, index) => placed(path, ...corner(index), size, `i${index}`)).join('');
  const sheet = await sharp(documentOf(COLUMNS * size, Math.ceil(paths.length / COLUMNS) * size, body))
    .ensureAlpha()
    .raw()
    .toBuffer();
  return paths.map((_, index) => {
    const [left, top] = corner(index);
    const rgba = new Uint8Array(size * size * 4);
    for (let y = 0; y < size; y++) {
      const from = ((top + y) * COLUMNS * size + left) * 4;
      rgba.set(sheet.subarray(from, from + size * 4), y * size * 4);
    }
    return rgba;
  });
}
