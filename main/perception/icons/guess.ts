import type { Guess, Sighting } from '../element.js';
import { plainName } from '../names.js';
import type { Seen } from './classifier.js';
import { type Meaning, meaningOfFile, MEANINGS } from './meanings.js';

/** From these odds up a guess may be clicked by name. `bench/icons.ts validate` shows what other values would do. */
export const SURE = 0.8;
/** Below these odds it is not worth an agent's tokens. */
const WORTH_SHOWING = 0.4;

const BY_NAME = new Map(MEANINGS.map((meaning) => [meaning.name, meaning]));
/** The classes by which icon fonts and libraries say which icon they draw. */
const ICON_CLASS = /(?<=^|\s)(?:fa|bi|mdi|icon|glyphicon|codicon|octicon|lucide|ti|ri|ph|pi|bx|anticon)-([\w-]+)/g;
/** Such a class says where an icon stands, or what it does, and not which it is. */
const PLACE = /^icon-(left|right|up|down|link|image|circle|square)$/;
const FILE = /([^/\\]+)\.(?:png|svg|gif|ico|webp)(?:[?#].*)?$|^([\w-]+-symbolic)$/i;

/** What the app itself calls the picture: a file's name, a theme's name for it, or an icon library's class. */
export function declaredMeaning({ name, className = '', clues = [] }: Sighting): Meaning | undefined {
  const files = [name, className, ...clues].flatMap((clue) => [
    ...(FILE.exec(clue)?.slice(1).filter(Boolean) ?? []),
    ...[...clue.matchAll(ICON_CLASS)].flatMap(([whole, icon]) => (PLACE.test(whole) ? [] : icon!)),
  ]);
  const meanings = new Set(files.flatMap((file) => meaningOfFile(file) ?? []));
  return meanings.size === 1 ? [...meanings][0] : undefined;
}

/** An icon font's character or a file's name says nothing to a reader. */
export function isNameless({ name }: Sighting): boolean {
  return /^[\p{Co}\s]*$/u.test(name) || (name.length < 100 && !name.includes(' ') && FILE.test(name));
}

export interface Evidence {
  taught?: string;
  declared?: Meaning;
  odds?: Seen['odds'];
}

/** A taught name never hides what the picture may mean, so teaching cannot take a bin past the policy. */
export function guessFrom({ taught, declared, odds = [] }: Evidence, sure = SURE): Guess | undefined {
  const meanings = [...(declared ? [declared] : []), ...odds.map(([name]) => BY_NAME.get(name)!)];
  const possible = meanings.flatMap(({ words }) => words);
  if (taught !== undefined) {
    const word = plainName(taught);
    const words = MEANINGS.find((meaning) => meaning.words[0] === word)?.words ?? [word];
    return { name: taught, standing: 'taught', words, possible: [...words, ...possible] };
  }
  const [best] = meanings;
  if (!best) return undefined;
  const chance = declared ? 1 : odds[0]![1];
  const standing = chance >= sure ? 'guess' : chance >= WORTH_SHOWING ? 'maybe' : 'faint';
  return { name: best.name, standing, words: best.words, possible };
}
