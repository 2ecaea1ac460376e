import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Deadline } from '../../core/deadline.js';
import type { Ink } from './engine.js';
import { tiffOf } from './tiff.js';

export interface Attempt {
  text: string;
  /** From 0 to 1: the mean over its characters. */
  confidence: number;
}

/** How a line is shown to Tesseract. */
export interface View {
  height: number;
  margin: number;
  stretch: number;
  /** Brings out the faint strokes of small, dense characters. */
  isBold?: true;
}

const BOLD = 0.7;
const RAW_LINE = '13';
const TSV = { columns: 12, level: 0, page: 1, confidence: 10, text: 11 };
const WORD_LEVEL = '5';

const run = promisify(execFile);

async function shown({ width, height, data }: Ink, view: View): Promise<Ink> {
  // Loaded late, so that English and Chinese do not wait for it.
  const { default: sharp } = await import('sharp');
  const across = Math.max(1, Math.round((width * view.height * view.stretch) / height));
  const { margin } = view;
  const { data: enlarged, info } = await sharp(view.isBold ? data.map((ink) => 255 * (ink / 255) ** BOLD) : data, {
    raw: { width, height, channels: 1 },
  })
    .resize(across, view.height, { fit: 'fill' })
    .extend({ top: margin, bottom: margin, left: 2 * margin, right: 2 * margin, background: 'black' })
    .extractChannel(0)
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data: enlarged };
}

/** Reads each line in each view with one model, in one run. The pixels pass through a pipe, never through a file. */
export async function readWithTesseract(
  model: string,
  lines: readonly Ink[],
  views: readonly View[],
  deadline: Deadline,
): Promise<Attempt[][]> {
  if (lines.length === 0) return [];
  const pages = await Promise.all(lines.flatMap((line) => views.map((view) => shown(line, view))));
  const options = [
    'preserve_interword_spaces=1',
    'tessedit_do_invert=0',
    'tessedit_create_tsv=1',
    'tessedit_create_txt=1',
  ];
  const running = run(
    'tesseract',
    ['stdin', 'stdout', '-l', model, '--psm', RAW_LINE, '--dpi', '300', ...options.flatMap((each) => ['-c', each])],
    { signal: deadline.signal, windowsHide: true, env: { ...process.env, OMP_THREAD_LIMIT: '1' } },
  );
  // If it ends early, its exit code says why.
  running.child.stdin!.on('error', () => undefined).end(tiffOf(pages));
  const attempts = parse((await running).stdout, pages.length);
  return lines.map((_, at) => attempts.slice(at * views.length, (at + 1) * views.length));
}

/** Each page comes as a table, which has the confidences, and then as text, which alone has Korean's spaces right. */
function parse(output: string, count: number): Attempt[] {
  const pages = Array.from({ length: count }, () => ({ text: '', sum: 0, letters: 0 }));
  let page = pages[0];
  for (const row of output.split(/\r?\n/)) {
    const cells = row.split('\t');
    if (cells.length === TSV.columns) {
      page = pages[Number(cells[TSV.page]) - 1];
      if (!page || cells[TSV.level] !== WORD_LEVEL) continue;
      page.sum += (Number(cells[TSV.confidence]) / 100) * cells[TSV.text]!.length;
      page.letters += cells[TSV.text]!.length;
    } else if (page) page.text += ` ${row}`;
  }
  return pages.map(({ text, sum, letters }) => ({
    text: text.replace(/\s+/g, ' ').trim(),
    confidence: sum / Math.max(1, letters),
  }));
}
