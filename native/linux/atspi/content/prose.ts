// A page's text, put together from the runs that its tree holds.
import type { Item } from '../cache/item.js';
import { EMBEDDED_OBJECT, ROLE } from '../bus/protocol.js';

const CELLS = new Set([ROLE.tableCell, ROLE.columnHeader, ROLE.rowHeader]);
const FIELDS = new Set([ROLE.entry, ROLE.spinButton, ROLE.comboBox]);
/** Words, in any style. */
export const STYLED = new Set([
  ROLE.static,
  ROLE.subscript,
  ROLE.superscript,
  ROLE.deletion,
  ROLE.insertion,
  ROLE.mark,
]);
const RUNS = new Set([...STYLED, ROLE.link]);
const WORD = /[\p{L}\p{N}]/u;

/** Firefox puts a byte order mark after a character beyond 16 bits, so that its offsets count UTF-16 units. */
export const withoutPadding = (text: string): string => text.replace(/(?<=[\u{10000}-\u{10ffff}])\ufeff/gu, '');

export const withoutObjects = (text: string): string => withoutPadding(text).replaceAll(EMBEDDED_OBJECT, '');

function isInline({ facts }: Item): boolean {
  const { display } = facts.attributes;
  return display === undefined ? RUNS.has(facts.role) : display.startsWith('inline') || display === 'contents';
}

const shownChildren = (item: Item): Item[] => item.children.filter((child) => !child.hidden);

export function leafText({ facts, parent }: Item): string {
  if (facts.role === ROLE.passwordText || facts.role === ROLE.image) return '';
  if (facts.role === ROLE.checkBox || facts.role === ROLE.radioButton) {
    // Chromium leaves a plain label out of its tree, and keeps the words only as the name.
    const said = (other: Item): boolean => other.facts.role === ROLE.label && other.children.length > 0;
    const kept =
      parent && (said(parent) || parent.children.some((other) => said(other) && other.facts.name === facts.name));
    return facts.attributes['name-from'] === 'related-element' && !kept ? facts.name : '';
  }
  return withoutObjects(FIELDS.has(facts.role) ? (facts.choice ?? facts.text ?? '') : facts.text || facts.name);
}

/** All the text within an item in reading order: a line for each block, and tabs between a row's cells. */
export function textOfPage(item: Item, textOf: (leaf: Item) => string = leafText): string {
  const pieces: string[] = [];
  let gap = '';
  const visit = (part: Item): void => {
    const children = shownChildren(part);
    const cell = CELLS.has(part.facts.role);
    const around = cell ? '' : isInline(part) ? (RUNS.has(part.facts.role) || children.length > 0 ? '' : ' ') : '\n';
    const widen = (): void => void (gap = gap === '\n' || !around ? gap : around);
    widen();
    if (cell && part.parent?.children[0] !== part) pieces.push('\t');
    const text = cell && children.length > 0 ? cellText(children, textOf) : children.length === 0 ? textOf(part) : '';
    if (text || cell) {
      const last = pieces.at(-1);
      if (last !== undefined && (gap === '\n' ? !last.endsWith('\n') : !/\s$/.test(last) && !/^\s/.test(text)))
        pieces.push(gap);
      pieces.push(text);
      gap = '';
    }
    if (!cell) children.forEach(visit);
    widen();
  };
  visit(item);
  return pieces.join('');
}

function cellText(children: Item[], textOf: (leaf: Item) => string): string {
  return children
    .map((child) => (isInline(child) ? '' : ' ') + textOfPage(child, textOf))
    .join('')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Whether an item holds nothing but one sentence, which styles and links may have cut into runs. */
export function isSentence(item: Item): boolean {
  const isRun = (part: Item): boolean =>
    part.hidden || (RUNS.has(part.facts.role) && isInline(part) && part.children.every(isRun));
  const { children } = item;
  // Bars between links make no sentence.
  const speaks = ({ facts }: Item): boolean =>
    facts.role === ROLE.static && (children.length === 1 || WORD.test(facts.name));
  return children.every(isRun) && children.some(speaks);
}
