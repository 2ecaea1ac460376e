// LibreOffice lists only the paragraphs in view. The others are reached by following the text's flow.
import type { App } from '../bus/app.js';
import { closest, type Item } from '../cache/item.js';
import { Accessible, pathOf, type Reference, RELATION, ROLE, Text } from '../bus/protocol.js';

export interface Paragraph {
  text: string;
  hasCaret: boolean;
}

export function isOfficeParagraph(item: Item): boolean {
  if (item.facts.role !== ROLE.paragraph && item.facts.role !== ROLE.heading) return false;
  return !closest(item, ({ facts }) => facts.role === ROLE.documentWeb);
}

export const isOfficeDocument = ({ facts }: Item): boolean => facts.role === ROLE.documentText;

/** The paragraphs before or after one, nearest first, until they come to `reach` characters. */
export async function paragraphsFrom(
  app: App,
  path: string,
  side: 'before' | 'after',
  reach: number,
): Promise<Paragraph[]> {
  const relation = side === 'before' ? RELATION.flowsFrom : RELATION.flowsTo;
  const next = (relations: [number, Reference[]][] = []): string | undefined =>
    pathOf(relations.find(([kind]) => kind === relation)?.[1][0]);
  const paragraphs: Paragraph[] = [];
  const seen = new Set([path]);
  let length = 0;
  for (let at = next(await app.get(path, Accessible.relations)); at && !seen.has(at) && length < reach;) {
    seen.add(at);
    const [text = '', caret = -1, relations] = await app.ask(at, [Text.whole, Text.caret, Accessible.relations]);
    paragraphs.push({ text, hasCaret: caret >= 0 });
    length += text.length + 1;
    at = next(relations);
  }
  return paragraphs;
}
