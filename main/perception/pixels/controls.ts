import {
  bottom,
  center,
  containsRect,
  overlaps,
  type Point,
  type Rect,
  right,
  translate,
} from '../../../native/contract/geometry.js';
import type { Sighting, Word } from '../element.js';
import { groupBy } from './group-by.js';
import type { Box, Layout } from './layout/index.js';
import { onOneRow } from './order.js';
import type { ReadLine } from './text-lines.js';

/** An element found in pixels, before it has a key. */
export interface Figure extends Omit<Sighting, 'key' | 'actions'> {
  /** Where its text or its symbol is drawn, which a highlight around it does not move. */
  face: Rect;
  /** A thumbnail, where it has the size and shape of an icon. */
  look?: string;
}

const MIN_FIELD_HEIGHT = 15;
const MAX_FIELD_HEIGHT = 72;
/** Cells of a table share their borders. */
const MAX_CELL_GAP = 2;

export function movedWord({ text, bounds }: Word, { x, y }: Point): Word {
  return { text, bounds: translate(bounds, x, y) };
}

export function moved<Item extends Figure>(figure: Item, by: Point): Item {
  const words = figure.words?.map((word) => movedWord(word, by));
  return { ...figure, bounds: translate(figure.bounds, by.x, by.y), face: translate(figure.face, by.x, by.y), words };
}

/** Names what is drawn: a box with something in its middle is a button, a bordered one with room to type is a field. */
export function findFigures(layout: Layout, lines: readonly ReadLine[]): Figure[] {
  const onBox = groupBy(lines, ({ box }) => box);
  const loose = onBox.get(undefined) ?? [];
  const figures: Figure[] = layout.sliders.map((bounds) => shape('slider', bounds));
  for (const [index, box] of layout.boxes.entries()) {
    const drawn = onBox.get(index) ?? [];
    const unread = drawn.length === 0 && layout.lines.some((line) => line.box === index);
    const control = unread ? undefined : (asChecked(box, drawn, lines) ?? asControl(box, drawn, layout));
    if (control) figures.push(control);
    else loose.push(...drawn);
  }
  return figures.concat(loose.flatMap((line) => asFigure(line) ?? []));
}

function shape(role: Figure['role'], bounds: Rect): Figure {
  return { source: 'shape', role, name: '', states: [], bounds, face: bounds };
}

function asFigure({ bounds, content, marker, sign, look }: ReadLine): Figure | undefined {
  if (sign === '×') return { ...shape('button', bounds), name: sign, aliases: ['Close', 'x'] };
  if (content) return { ...shape('text', bounds), source: 'text', name: content.text, words: content.words, look };
  if (marker)
    return { ...shape(marker.role, bounds), states: marker.checked ? ['checkable', 'checked'] : ['checkable'] };
  return look === undefined ? undefined : { ...shape('icon', bounds), look };
}

/** A checkbox or a radio button that is large enough to be a box of its own: a tick in it, and a label after it. */
function asChecked({ bounds, round }: Box, drawn: readonly ReadLine[], lines: readonly ReadLine[]): Figure | undefined {
  if (Math.abs(bounds.width - bounds.height) > 2 || drawn.length !== 1) return undefined;
  if (/[\d+=A-KM-UWZ-]|../.test(drawn[0]!.content?.text ?? '')) return undefined;
  const labelled = lines.some(({ bounds: label, content, box }) => {
    const gap = label.x - right(bounds);
    const near = gap > 0 && gap <= bounds.width && onOneRow(label, bounds);
    return near && box !== drawn[0]!.box && (content?.text.length ?? 0) > 1 && bounds.height <= 2 * label.height;
  });
  return labelled ? { ...shape(round ? 'radio' : 'checkbox', bounds), states: ['checkable', 'checked'] } : undefined;
}

function asControl({ bounds, bordered }: Box, drawn: readonly ReadLine[], layout: Layout): Figure | undefined {
  const texts = drawn.filter(({ content }) => content);
  if (texts.length > 1 || drawn.length > 3 || drawn.some(({ marker }) => marker && drawn.length > 1)) return undefined;
  const nested = layout.boxes.some((other) => other.bounds !== bounds && containsRect(bounds, other.bounds));
  if (nested || layout.sliders.some((slider) => overlaps(slider, bounds))) return undefined;
  const inset = {
    left: Math.min(...drawn.map((line) => line.bounds.x)) - bounds.x,
    right: right(bounds) - Math.max(...drawn.map((line) => right(line.bounds))),
  };
  const main = texts[0] ?? drawn[0];
  const face = main && asFigure({ ...main, marker: undefined });
  const level = !main || Math.abs(center(main.bounds).y - center(bounds).y) <= Math.max(3, bounds.height / 5);
  const centred = Math.abs(inset.left - inset.right) <= Math.max(4, 0.25 * Math.min(inset.left, inset.right));
  const roomy = main && main.bounds.height <= bounds.height - 4;
  if (!level || (bounds.width > 2 * bounds.height && isCell(bounds, layout.boxes))) return undefined;
  if (face && centred && roomy) return { ...face, role: 'button', bounds };
  const long = bounds.width >= 2.5 * bounds.height;
  if (!bordered || !long || bounds.height < MIN_FIELD_HEIGHT || bounds.height > MAX_FIELD_HEIGHT) return undefined;
  const content = texts[0]?.content;
  return { ...shape('edit', bounds), states: ['editable'], value: content?.text ?? '', words: content?.words };
}

function isCell(cell: Rect, boxes: readonly Box[]): boolean {
  return boxes.some(
    ({ bounds }) =>
      Math.abs(bounds.x - cell.x) <= 1 &&
      Math.abs(bounds.width - cell.width) <= 1 &&
      [bounds.y - bottom(cell), cell.y - bottom(bounds)].some((gap) => gap >= 0 && gap <= MAX_CELL_GAP),
  );
}

/** The text that names a control: after a checkbox, and before or above anything else. */
export function labelFor(
  control: Pick<Sighting, 'role' | 'bounds'>,
  others: readonly Figure[],
): { label: Figure; certain: boolean } | undefined {
  const box = control.bounds;
  const follows = control.role === 'checkbox' || control.role === 'radio';
  const gap = ({ bounds }: Figure): number => (follows ? bounds.x - right(box) : box.x - right(bounds));
  const [beside] = others
    .filter((other) => gap(other) >= 0 && onOneRow(other.bounds, box))
    .sort((a, b) => gap(a) - gap(b));
  if (beside?.role === 'text') {
    const distance = gap(beside) / beside.bounds.height;
    const colon = /[:：]$/.test(beside.name);
    if (distance <= 3 || (colon && !follows && distance <= 30)) return { label: beside, certain: true };
  }
  if (follows) return undefined;
  const above = others.find(({ role, bounds }) => {
    const rise = box.y - bottom(bounds);
    return role === 'text' && rise >= 0 && rise <= 1.3 * bounds.height && Math.abs(bounds.x - box.x) <= bounds.height;
  });
  const near = beside?.role === 'text' && gap(beside) <= 16 * beside.bounds.height ? beside : undefined;
  const label = near ?? above;
  return label && { label, certain: false };
}

/**
 * Gives fields, checkboxes and sliders their labels. A certain label is then no element of its own. A doubtful
 * one stays, since it may be a thing that can be clicked.
 */
export function withLabels(figures: readonly Figure[]): Figure[] {
  const taken = new Set<Figure>();
  const named = figures.map((figure): Figure => {
    if (!['edit', 'checkbox', 'radio', 'slider'].includes(figure.role)) return figure;
    const found = labelFor(figure, figures);
    if (!found || taken.has(found.label)) return figure;
    const { label, certain } = found;
    if (!certain) return { ...figure, name: label.name };
    taken.add(label);
    return { ...figure, name: label.name, words: [...(label.words ?? []), ...(figure.words ?? [])] };
  });
  return named.filter((figure) => !taken.has(figure));
}
