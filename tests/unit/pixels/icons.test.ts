import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { describe } from '../../../main/perception/describe.js';
import type { Element, Sighting } from '../../../main/perception/element.js';
import { iconHandlers } from '../../../main/perception/icons/classifier.js';
import { declaredMeaning, guessFrom } from '../../../main/perception/icons/guess.js';
import { matchOrGuess, nearMatches } from '../../../main/perception/match.js';
import { openDatabase } from '../../../main/store/database.js';
import { riskyName } from '../../../main/supervision/policy/controls.js';
import { icon, type SHAPES } from '../../fixtures/icon-shapes.js';
import { box, paint, PaintedScreen } from './painted-screen.js';

const database = openDatabase(':memory:');
const [screen, restarted] = [0, 1].map(() => new PaintedScreen(500, 100, { database })) as [
  PaintedScreen,
  PaintedScreen,
];
afterAll(() => Promise.all([screen, restarted].map(({ pixels }) => pixels.close())));

const nameless = (at: number, more: Partial<Element> = {}): Element => ({
  mark: at,
  key: `${at}`,
  source: 'accessibility',
  role: 'button',
  name: '',
  states: [],
  actions: [],
  bounds: { x: -30 + 70 * at, y: 40, width: 50, height: 50 },
  ...more,
});

function toolbar(shapes: (keyof typeof SHAPES)[], size = 24, ink = '#222', face = '#fff') {
  const place = (at: number) => `x="${35 + 70 * at - size / 2}" y="${35 - size / 2}"`;
  return shapes.map((shape, at) => box(10 + 70 * at, 10, 49, 49, face) + icon(shape, size, ink, place(at))).join('');
}
const withTree = (count: number) => ({
  accessible: Array.from({ length: count }, (_, at) => nameless(at)),
  opaque: [],
});
const sure = (all: Sighting[]) =>
  all.map(({ guess }) => (/guess|taught/.test(guess?.standing ?? '') ? guess!.name : ''));

test.each([
  [16, '#222', '#fff'],
  [24, '#eee', '#333'],
  [20, '#c22', '#fee'],
])('gives meanings at %i px in %s on %s, with a tree and without', async (size, ink, face) => {
  const drawing = toolbar(['bin', 'magnifier', 'printer', 'house', 'kite'], size, ink, face);
  const meanings = ['Delete', 'Search', 'Print', 'Home', ''];
  expect(sure(await screen.read(drawing, withTree(5)))).toEqual(meanings);
  expect(sure(await screen.read(drawing))).toEqual(meanings);
});

test('gives meanings to icons that nearly fill their buttons, where a tree says where those are', async () => {
  const drawing = toolbar(['bin', 'printer'], 36, '#c22', '#fee');
  expect(sure(await screen.read(drawing, withTree(2)))).toEqual(['Delete', 'Print']);
});

test('leaves out the corners of a pale, rounded frame', async () => {
  const frame = '<rect x="10.5" y="10.5" width="49" height="49" rx="4" fill="#fff" stroke="#bbb"/>';
  expect(sure(await screen.read(frame + icon('bin', 24, '#222', 'x="23" y="23"'), withTree(1)))).toEqual(['Delete']);
});

test('without a tree, finds icons in a bare row, and takes no part of one for a button', async () => {
  const shapes = ['bin', 'magnifier', 'house', 'magnifier', 'bin', 'house'] as const;
  const row = shapes.map((shape, at) => icon(shape, 24, '#222', `x="${20 + 54 * at}" y="20"`));
  expect(sure(await screen.read(row.join('')))).toEqual(['Delete', 'Search', 'Home', 'Search', 'Delete', 'Home']);
  const folder = '<path d="M20 20h18l5 7h21v31H20z"/><path d="M32 43h20" stroke="#f4f4f4" stroke-width="4"/>';
  const lens =
    '<path d="M134 34a14 14 0 1 1-28 0a14 14 0 0 1 28 0M130 44l11 11M114 34h12" fill="none" stroke="#222" stroke-width="3"/>';
  const meanings = sure(await screen.read(folder + lens));
  expect(meanings).toContain('Zoom out');
  expect(meanings).not.toContain('Minus');
});

test.runIf(process.platform === 'linux')(
  "a picture of the desktop's theme means what the theme says, and one that it uses twice is unsure",
  async () => {
    const home = mkdtempSync(join(tmpdir(), 'deskhand-theme-'));
    onTestFinished(() => rmSync(home, { recursive: true }));
    const drawn = (shape: keyof typeof SHAPES) => icon(shape, 24, '#222', 'xmlns="http://www.w3.org/2000/svg"');
    for (const [file, content] of Object.entries({
      '.config/kdeglobals': '[Icons]\nTheme=Mine\n',
      '.icons/Mine/index.theme': '[Icon Theme]\nInherits=Odd,Mine\n',
      '.icons/Odd/index.theme': '[24]\nSize=24\nContext=Actions\n',
      '.icons/Odd/24/zoom-in.svg': drawn('magnifier'),
      '.icons/Odd/24/go-home.svg': drawn('house'),
      '.icons/Odd/24/go-up.svg': drawn('house'),
      '.icons/Odd/24/edit-cut.svg': 'broken',
    })) {
      mkdirSync(dirname(join(home, file)), { recursive: true });
      writeFileSync(join(home, file), content);
    }
    const frame = await paint(220, 70, toolbar(['magnifier', 'house', 'bin'], 24, '#eee', '#333'));
    const seen = await iconHandlers({ HOME: home, XDG_DATA_DIRS: home }).classify(
      [10, 80, 150].map((x) => ({ frame, bounds: { x, y: 10, width: 50, height: 50 }, fit: 'control' })),
    );
    expect(seen.map((each) => guessFrom({ odds: each?.odds }))).toMatchObject([
      { name: 'Zoom in', standing: 'guess' },
      { standing: 'maybe', possible: expect.arrayContaining(['home', 'up']) },
      { name: 'Delete', standing: 'guess' },
    ]);
  },
);

test('follows a picture that changes in place, and captures nothing while none does', async () => {
  const view = withTree(1);
  const first = await screen.read(toolbar(['house']), view);
  const { captured } = screen;
  expect((await screen.fuse(view)).sightings).toBe(first);
  expect(screen.captured).toBe(captured);
  expect(sure(await screen.read(toolbar(['bin']), view))).toEqual(['Delete']);
});

test('a taught name lasts, names no other picture, and does not hide a bin from the policy', async () => {
  const [kite, bin] = await screen.read(toolbar(['kite', 'bin']), withTree(2));
  screen.pixels.icons.teach(screen.window, kite!, 'Fly');
  screen.pixels.icons.teach(screen.window, bin!, 'Harmless');
  const again = await restarted.read(toolbar(['house', 'kite', 'bin'], 32, '#eee', '#333'), withTree(3));
  expect(sure(again)).toEqual(['Home', 'Fly', 'Harmless']);
  expect(riskyName({ ...again[2]!, mark: 1 }, ['delete'])).toBe('delete');
  restarted.pixels.icons.teach(restarted.window, again[2]!, undefined);
  expect(sure((await restarted.fuse(withTree(3))).sightings)).toEqual(['Home', 'Fly', 'Delete']);
});

test('a real name wins, and an unsure guess is only offered', () => {
  const bin = (at: number, odds: number) => nameless(at, { guess: guessFrom({ odds: [['Delete', odds]] }) });
  const marks = (name: string, ...elements: Element[]) => matchOrGuess(elements, { name }).map(({ mark }) => mark);
  expect(marks('Remove', bin(1, 0.99))).toEqual([1]);
  expect(marks('Delete', bin(1, 0.99), nameless(2, { name: 'Delete' }))).toEqual([2]);
  expect(marks('Delete', bin(1, 0.5))).toEqual([]);
  expect(marks('Delete', bin(1, 0.99), bin(2, 0.5))).toEqual([1, 2]);
  expect(nearMatches([bin(1, 0.5)], { name: 'trash' }).map((each) => describe(each))).toEqual([
    '[1] button maybe "Delete"',
  ]);
  expect(riskyName(bin(1, 0.15), ['delete'])).toBe('delete');
});

test.each([
  [{ name: 'img/ic_trashCan_24.svg?v=2' }, 'Delete'],
  [{ className: 'btn left fa fa-solid fa-gear' }, 'Settings'],
  [{ name: 'document-print-symbolic' }, 'Print'],
  [{ className: 'search left menu' }, undefined],
  [{ clues: ['icon-left', 'lucide lucide-printer'] }, 'Print'],
  [{ clues: ['play.png', 'pause.png'] }, undefined],
  [{ className: 'fa-trash-restore' }, undefined],
])('takes what the app calls the picture: %j', (more, meaning) => {
  expect(declaredMeaning(nameless(1, more))?.name).toBe(meaning);
});
