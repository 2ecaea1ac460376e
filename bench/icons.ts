// How often an icon is found by its meaning, and how often a wrong one would be clicked.
// npx tsx bench/icons.ts validate|test|theme FOLDER, where FOLDER keeps the icon sets.
import { resolve } from 'node:path';
import type { Element } from '../main/perception/element.js';
import { iconHandlers, type Picture } from '../main/perception/icons/classifier.js';
import { guessFrom, SURE } from '../main/perception/icons/guess.js';
import { crop } from '../main/perception/imaging/bitmap.js';
import { matchOrGuess } from '../main/perception/match.js';
import { center, containsPoint, inflate } from '../native/contract/geometry.js';
import { folderOf, type Icon, iconsOf, SETS } from '../scripts/icon-model/sets.js';
import { PaintedScreen } from '../tests/unit/pixels/painted-screen.js';
import { drawToolbar, type Toolbar } from './icon-toolbars.js';

// prettier-ignore
const COMMON = [
  'Delete', 'Settings', 'Print', 'Search', 'Zoom in', 'Zoom out', 'Save', 'Edit', 'Add', 'Minus', 'Close', 'Confirm',
  'Home', 'Menu', 'More', 'Back', 'Forward', 'Up', 'Down', 'Undo', 'Redo', 'Refresh', 'Copy', 'Cut', 'Paste',
  'Download', 'Upload', 'Share', 'Send', 'Mail', 'Attach', 'Link', 'Folder', 'File', 'User', 'Notifications',
  'Calendar', 'Clock', 'Lock', 'Show', 'Star', 'Like', 'Bookmark', 'Location', 'Filter', 'Info', 'Help', 'Warning',
  'Play', 'Pause', 'Volume', 'Microphone', 'Camera', 'Image', 'Call', 'Chat', 'Cart', 'Full screen', 'Bold', 'Italic',
];
const TOOLBARS = 40;
/** On each toolbar: icons with one of the common meanings, and icons with none that the model knows. */
const [MEANT, OTHERS] = [18, 6];

const [use, folder] = process.argv.slice(2) as [string, string];
let seed = 1;
const random = (): number => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
const shuffled = <T>(items: readonly T[]): T[] =>
  items
    .map((item) => ({ item, key: random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);

const picturesOf = ({ frame, buttons }: Toolbar): Picture[] =>
  buttons.map(({ bounds }) => ({ frame: crop(frame, inflate(bounds, 2)), bounds, fit: 'control' }));

class Tally {
  private readonly count = { present: 0, found: 0, requests: 0 };
  readonly wrong: string[] = [];

  /** Asks for every meaning on the toolbar, and as many that are not. Several matches are refused. */
  ask({ buttons }: Toolbar, absent: readonly string[], elements: readonly Element[]): void {
    const present = buttons.flatMap(({ icon }) => icon.meaning?.name ?? []);
    this.count.present += present.length;
    for (const name of [...present, ...absent]) {
      this.count.requests++;
      const [hit, rival] = matchOrGuess(elements, { name });
      if (!hit || rival) continue;
      const icon = buttons.find(({ bounds }) => containsPoint(bounds, center(hit.bounds)))?.icon;
      if (icon?.meaning?.name === name) this.count.found++;
      else this.wrong.push(`${name}: ${icon?.stem}`);
    }
  }

  toString(): string {
    const { present, found, requests } = this.count;
    return `${((100 * found) / present).toFixed(1)}% of ${present} found, ${this.wrong.length} of ${requests} wrong`;
  }
}

// A theme is on the machine whose apps draw it, except through a remote desktop.
const runs = SETS.filter((each) => each.use === use).flatMap((set) =>
  (use === 'theme' ? [true, false] : [false]).map((isInstalled) => ({ set, isInstalled })),
);
for (const { set, isInstalled } of runs) {
  const cache = resolve(folder, 'sets');
  const icons = iconsOf(set, cache);
  if (use === 'theme') process.env.XDG_DATA_DIRS = isInstalled ? resolve(folderOf(set, cache), '../..') : cache;
  const { classify } = iconHandlers();
  const drawing = (name: string | undefined): Icon[] => icons.filter(({ meaning }) => meaning?.name === name);
  const had = COMMON.filter((name) => drawing(name).length > 0);
  const byOdds = new Map(
    (use === 'validate' ? [0.6, 0.7, 0.75, 0.8, 0.85, 0.9] : [SURE]).map((odds) => [odds, new Tally()]),
  );
  const fromPixels = new Tally();
  const screen = new PaintedScreen();
  for (let style = 0; style < TOOLBARS; style++) {
    const present = shuffled(had).slice(0, MEANT);
    const absent = shuffled(COMMON.filter((name) => !present.includes(name))).slice(0, MEANT);
    const chosen = [
      ...present.map((name) => shuffled(drawing(name))[0]!),
      ...shuffled(drawing(undefined)).slice(0, OTHERS),
    ];
    const toolbar = await drawToolbar(shuffled(chosen), style);
    const seen = await classify(picturesOf(toolbar));
    for (const [sure, tally] of byOdds) {
      const elements = toolbar.buttons.map(({ bounds }, mark): Element => {
        const guess = guessFrom({ odds: seen[mark]?.odds }, sure);
        return {
          mark,
          key: `${mark}`,
          source: 'accessibility',
          role: 'button',
          name: '',
          states: [],
          actions: [],
          bounds,
          guess,
        };
      });
      tally.ask(toolbar, absent, elements);
    }
    if (style >= TOOLBARS / 2) continue;
    screen.showFrame(toolbar.frame);
    const { sightings } = await screen.fuse({}, 300_000);
    fromPixels.ask(
      toolbar,
      absent,
      sightings.map((sighting, mark) => ({ ...sighting, mark })),
    );
  }
  await screen.pixels.close();

  const where = use === 'theme' ? (isInstalled ? ', installed' : ', not installed') : '';
  console.log(`${set.source}${where}, which has ${had.length} of the ${COMMON.length} meanings.`);
  for (const [odds, tally] of byOdds) console.log(`  with a tree, at ${odds}: ${String(tally)}`);
  console.log(
    `    ${byOdds.get(SURE)?.wrong.join(', ')}\n  pixels only: ${String(fromPixels)}\n    ${fromPixels.wrong.join(', ')}`,
  );
}
