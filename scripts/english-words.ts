// Rewrites resources/english-words.txt from the translations that Debian's test apps install: tsx scripts/english-words.ts
// A word is listed if two of their English messages use it. `?` marks one that is also a word of another language
// without its accents, and `!` one that is such a word without its strokes.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../main/core/installation.js';
import { STAND_INS } from '../main/perception/ocr/english.js';

/** Mousepad is left out, since bench/languages.ts measures on its labels. */
// prettier-ignore
const CATALOGUES = [
  'gtk30', 'gtk40', 'gtk30-properties', 'glib20', 'thunar', 'exo', 'galculator', 'kate', 'kxmlgui5', 'kio5', 'ktexteditor5',
  'kconfigwidgets5', 'gnumeric-1.12.55', 'coreutils', 'bash', 'git', 'apt', 'shared-mime-info',
];

const table = readFileSync(join(ROOT, 'resources/ocr-languages.json'), 'utf8');
const languages = Object.entries(JSON.parse(table) as Record<string, { script: string }>);
const wordsOf = (text: string): string[] =>
  text
    .replace(/[_&]/g, '')
    .replace(/\\.|%\w+/g, ' ')
    .toLowerCase()
    .match(/\p{L}+/gu) ?? [];

const messages = new Set<string>();
const accented = new Set<string>();
const struck = new Set<string>();
for (const [code] of languages.filter(([, { script }]) => script === 'Latin')) {
  for (const name of CATALOGUES) {
    const file = `/usr/share/locale/${code}/LC_MESSAGES/${name}.mo`;
    const { stdout } = spawnSync('msgunfmt', ['--no-wrap', file], { encoding: 'utf8', maxBuffer: Infinity });
    for (const [, english, other] of stdout.matchAll(/^msgid "(.+)"\nmsgstr "(.+)"$/gm)) {
      messages.add(english!);
      for (const word of wordsOf(other!).filter((each) => /[^a-z]/.test(each))) {
        const forms = [...word].reduce(
          (starts, letter) => starts.flatMap((start) => (STAND_INS[letter] ?? [letter]).map((end) => start + end)),
          [''],
        );
        const kind = [...word].some((letter) => letter in STAND_INS) ? struck : accented;
        for (const form of forms) kind.add(form.normalize('NFD').replace(/\p{M}/gu, ''));
      }
    }
  }
}
const uses = new Map<string, number>();
for (const word of [...messages].flatMap((each) => [...new Set(wordsOf(each))]))
  uses.set(word, (uses.get(word) ?? 0) + 1);
const words = [...uses].filter(([word, count]) => count > 1 && /^[a-z]+$/.test(word));
const lines = words.map(([word]) => word + (struck.has(word) ? '!' : accented.has(word) ? '?' : '')).sort();
writeFileSync(join(ROOT, 'resources/english-words.txt'), `${lines.join('\n')}\n`);
