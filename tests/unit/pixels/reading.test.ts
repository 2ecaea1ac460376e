import { afterAll, expect, test } from 'vitest';
import { withDeadline } from '../../../main/core/deadline.js';
import { decode } from '../../../main/perception/pictures.js';
import type { Frame } from '../../../native/contract/desktop.js';
import { right } from '../../../native/contract/geometry.js';
import { launchChromium } from '../../support/browser.js';
import { isLoneDigit, type Label, missed } from './labels.js';
import { paint, PaintedScreen, text } from './painted-screen.js';

const { pixels } = new PaintedScreen();
afterAll(() => pixels.close());

const read = (frame: Frame) => withDeadline(100_000, (deadline) => pixels.readText(frame, deadline));

const PHRASES = [
  ...['Move to archive', 'Due 30 April', 'Balance: $2,480.15', 'ops@depot.example', '/etc/hosts', 'Retry in 15 s'],
  ...['Select none', 'Unit 4B, Dock Road', 'Quiet hours', 'Ticket #9052', 'Page size (A4)', "Don't ask again"],
];

const STYLES = [
  { font: '13px Liberation Sans', scale: 1, dark: false, type: 'jpeg' },
  { font: '17px Liberation Serif', scale: 1, dark: true, type: 'png' },
  { font: 'bold 14px DejaVu Sans', scale: 1.25, dark: false, type: 'png' },
  { font: 'italic 15px DejaVu Serif', scale: 1, dark: false, type: 'png' },
  { font: '13px Liberation Mono', scale: 2, dark: true, type: 'png' },
] as const;

test('pages in other fonts, sizes and themes are read too', { timeout: 120_000 }, async () => {
  const browser = await launchChromium();
  const labels: Label[] = [];
  const misses: Label[] = [];
  try {
    for (const { font, scale, dark, type } of STYLES) {
      const page = await browser.newPage({ viewport: { width: 800, height: 330 }, deviceScaleFactor: scale });
      const label = (content: string | number) => `<span>${content}</span>`;
      await page.setContent(`<body style="font:${font};color-scheme:${dark ? 'dark' : 'light'};background:Canvas;color:CanvasText">
        <style>button { font: inherit; margin: 3px; padding: 6px 12px } td { border: 1px solid grey; padding: 4px 9px }</style>
        ${PHRASES.slice(0, 3)
          .map((each) => `<button>${label(each)}</button>`)
          .join('')}<br>
        ${[...'0123456789'].map((each) => `<button>${label(each)}</button>`).join('')}
        <table style="border-collapse:collapse">${PHRASES.slice(3, 9)
          .map((each, row) => `<tr><td>${label(each)}<td>${label(row + 4)}`)
          .join('')}</table>
        ${PHRASES.slice(9)
          .map((each) => `<div><input type=checkbox> ${label(each)}</div>`)
          .join('')}`);
      const own = await page.$$eval(
        'span',
        (spans, by) =>
          spans.map((span) => {
            const { x, y, width, height } = span.getBoundingClientRect();
            return { text: span.textContent, x: x * by, y: y * by, w: width * by, h: height * by };
          }),
        scale,
      );
      labels.push(...own);
      misses.push(...missed(own, await read(await decode(await page.screenshot({ type, fullPage: true }), Infinity))));
    }
  } finally {
    await browser.close();
  }
  const named = misses.map((each) => each.text).join(' | ');
  console.info(`${labels.length - misses.length} of ${labels.length} labels were read. Missed: ${named}`);
  expect(1 - misses.length / labels.length, named).toBeGreaterThanOrEqual(0.92);
  expect(1 - misses.filter(isLoneDigit).length / labels.filter(isLoneDigit).length, named).toBeGreaterThanOrEqual(0.9);
});

test('each word has its box, and a sidebar is read before the page beside it', async () => {
  const sidebar = ['Inbox', 'Drafts', 'Sent', 'Spam'].map((name, row) => text(10, 20 + 22 * row, name));
  const body = ['Dear Ann', 'It has shipped', 'Regards'].map((line, row) => text(200, 29 + 22 * row, line));
  const lines = await read(await paint(400, 120, [...sidebar, ...body].join('')));
  expect(lines.map((line) => line.text)).toEqual([
    'Inbox',
    'Drafts',
    'Sent',
    'Spam',
    'Dear Ann',
    'It has shipped',
    'Regards',
  ]);
  const starts = ['It', 'It has', 'It has shipped'].map((start) => paint(400, 120, text(200, 51, start)).then(read));
  const ends = (await Promise.all(starts)).map(([line]) => right(line!.bounds));
  expect(lines[5]!.words.map((word) => word.text)).toEqual(['It', 'has', 'shipped']);
  for (const [at, { bounds }] of lines[5]!.words.entries())
    expect(Math.abs(right(bounds) - ends[at]!)).toBeLessThanOrEqual(1);
});

test("an access key's underline is no part of its letter, while an underscore is text", async () => {
  const menu = text(10, 20, 'View') + '<rect x="10" y="22" width="9" height="1"/>' + text(100, 20, 'max_retry');
  expect((await read(await paint(200, 40, menu))).map((line) => line.text)).toEqual(['View', 'max_retry']);
});

test('a bold bitmap digit is not taken for a block cursor, which is itself no text', async () => {
  const eight =
    '<path fill-rule="evenodd" d="M11 10h4v1h1v3h-1v1h1v4h-1v1h-4v-1h-1v-4h1v-1h-1v-3h1zM12 11v3h2v-3zM12 15v4h2v-4z"/>';
  const prompt = text(100, 20, 'cat log') + '<rect x="150" y="7" width="8" height="17"/>';
  expect((await read(await paint(200, 40, eight + prompt))).map((line) => line.text)).toEqual(['8', 'cat log']);
});

test('an image too large for one pass is read in strips, with no line lost or repeated at their seam', async () => {
  const rows = [4570, 4595, 4612, 4640];
  const lines = await read(await paint(2000, 4800, rows.map((y) => text(10, y, `Row ${y}`)).join('')));
  const labels = rows.map((y) => ({ text: `Row ${y}`, x: 10, y: y - 11, w: 70, h: 12 }));
  expect([lines.length, missed(labels, lines)]).toEqual([rows.length, []]);
});

test.each([
  [1, 1],
  [3, 500],
  [500, 3],
])('an image of %i by %i pixels holds no text', async (width, height) => {
  expect(await read(await paint(width, height, ''))).toEqual([]);
});
