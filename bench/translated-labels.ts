import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import sharp from 'sharp';
import type { Frame } from '../native/contract/desktop.js';
import type { Rect } from '../native/contract/geometry.js';

export const TWELVE = ['en', 'de', 'fr', 'es', 'pt', 'pl', 'cs', 'ru', 'el', 'ja', 'ko', 'zh'];

export interface Label {
  language: string;
  text: string;
  cell: Rect;
}

const LOCALES: Record<string, string> = { en: 'de', zh: 'zh_CN' };
const CJK_FONTS: Record<string, string> = { ja: 'Noto Sans CJK JP', ko: 'Noto Sans CJK KR', zh: 'Noto Sans CJK SC' };
const FONTS = ['DejaVu Sans', 'Liberation Sans'];
const SIZES = [12, 13, 14, 16, 20];
const THEMES = [
  { paper: '#f6f5f4', ink: '#222' },
  { paper: '#2b2b2b', ink: '#e8e8e8' },
];
const CELL = { width: 620, height: 44 };
const COLUMNS = 3;

/** Short labels from an installed app's own translation, in an order that has nothing to do with how they read. */
export function labelsOf(app: string, language: string, count: number): string[] {
  const file = `/usr/share/locale/${LOCALES[language] ?? language}/LC_MESSAGES/${app}.mo`;
  const catalogue = execFileSync('msgunfmt', ['--no-wrap', file], { encoding: 'utf8', stdio: 'pipe' });
  const texts = [...catalogue.matchAll(/^msgid "(.+)"\nmsgstr "(.+)"$/gm)]
    .map((entry) => entry[language === 'en' ? 1 : 2]!.replace(/\s?\(_.\)|_|\s*(\.\.\.|[…:：])$/g, '').trim())
    .filter((text) => /^[\p{L} '-]{2,28}$/u.test(text));
  const key = (text: string): string => createHash('sha1').update(text).digest('hex');
  return [...new Set(texts)].sort((a, b) => (key(a) < key(b) ? -1 : 1)).slice(0, count);
}

/** The labels on one screen. Size, theme and font each change from one to the next. */
export async function drawLabels(given: Omit<Label, 'cell'>[]): Promise<{ frame: Frame; labels: Label[] }> {
  const labels = given.map((label, at) => ({
    ...label,
    cell: { x: (at % COLUMNS) * CELL.width, y: Math.floor(at / COLUMNS) * CELL.height, ...CELL },
  }));
  const [width, height] = [COLUMNS * CELL.width, Math.ceil(labels.length / COLUMNS) * CELL.height];
  const themeAt = (y: number): (typeof THEMES)[number] => THEMES[Number(y >= height / 2)]!;
  const body = labels.map(({ language, text, cell: { x, y } }, at) => {
    const font = CJK_FONTS[language] ?? FONTS[at % FONTS.length];
    const style = `font-family="${font}" font-size="${SIZES[at % SIZES.length]}" fill="${themeAt(y).ink}"`;
    return `<text x="${x + 20}" y="${y + 28}" ${style}>${text}</text>`;
  });
  const dark = Math.ceil(height / 2 / CELL.height) * CELL.height;
  const svg = `<svg width="${width}" height="${height}"><rect width="100%" height="100%" fill="${THEMES[0]!.paper}"/>
    <rect y="${dark}" width="100%" height="100%" fill="${THEMES[1]!.paper}"/>${body.join('')}</svg>`;
  const rgba = await sharp(Buffer.from(svg)).ensureAlpha().raw().toBuffer();
  return { frame: { bounds: { x: 0, y: 0, width, height }, rgba }, labels };
}
