// jsonc-parser's own `modify` reformats the lines beside an edit and drops their comments, so only its tree is used.
import { createScanner, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { causeOn, type ConfigFormat, lineEnd, type Table } from '../../settings/config-format.js';

const DEFAULT_INDENT = '  ';

/** Undefined for a file with nothing but comments. */
function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split('\n').length;
    const complaint = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
    throw new Error(`line ${line} is not JSON (${causeOn(text.split('\n')[line - 1]!, complaint.toLowerCase())})`);
  }
  if (root && root.type !== 'object') throw new Error('it holds no JSON object');
  return root;
}

const endOf = (node: Node): number => node.offset + node.length;

const splice = (text: string, from: number, to: number, insert = ''): string =>
  text.slice(0, from) + insert + text.slice(to);

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))![0];
}

const indentUnit = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? DEFAULT_INDENT;

function render(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', lineEnd(text) + indent);
}

/** A first property needs no comma on another's line, which may end in a comment. */
function prepend(text: string, object: Node, key: string, value: unknown): string {
  const outer = indentAt(text, object.offset);
  const inner = outer + indentUnit(text);
  const at = object.offset + 1 + /^(?:[ \t]*\/\/[^\r\n]*)?/.exec(text.slice(object.offset + 1))![0].length;
  const after = object.children?.length ? ',' : text[at] === '}' ? lineEnd(text) + outer : '';
  return splice(text, at, at, `${lineEnd(text)}${inner}${JSON.stringify(key)}: ${render(text, value, inner)}${after}`);
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function remove(text: string, property: Node): string {
  const siblings = property.parent!.children!;
  const previous = siblings[siblings.indexOf(property) - 1];
  const comma = commaAfter(text, property) ?? (previous && commaAfter(text, previous));
  // The line break stays where what follows would otherwise join a comment on the line above.
  const before = text.slice(0, property.offset);
  const joins = /\/\/[^\n]*\s*$/.test(before) && !/^,?[ \t]*(?:\r?\n|\/\/)/.test(text.slice(endOf(property)));
  const start = joins ? property.offset : before.trimEnd().length;
  if (comma === undefined) return splice(text, start, endOf(property));
  return comma > start
    ? splice(splice(text, comma, comma + 1), start, endOf(property))
    : splice(splice(text, start, endOf(property)), comma, comma + 1);
}

function editIn(text: string, object: Node, [key, ...rest]: readonly string[], value: unknown): string {
  // Of two equal keys, a client reads the last.
  const property = object.children?.findLast(({ children }) => children![0]!.value === key);
  const old = property?.children![1];
  if (old?.type === 'object' && rest.length > 0) return editIn(text, old, rest, value);
  if (value === undefined) return property && rest.length === 0 ? remove(text, property) : text;
  const nested = rest.reduceRight<unknown>((inner, name) => ({ [name]: inner }), value);
  if (!old) return prepend(text, object, key!, nested);
  return splice(text, old.offset, endOf(old), render(text, nested, indentAt(text, old.offset)));
}

/** JSON, with the comments and trailing commas of JSONC. */
export const jsonFormat: ConfigFormat = {
  parse(text) {
    const root = treeOf(text);
    return root ? (getNodeValue(root) as Table) : {};
  },

  edit(text, path, value) {
    const root = treeOf(text);
    if (root) return editIn(text, root, path, value);
    const comments = text.trim() && text.trimEnd() + lineEnd(text);
    return value === undefined ? text : jsonFormat.edit(`${comments}{}${lineEnd(text)}`, path, value);
  },
};
