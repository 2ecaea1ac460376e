import type { Element } from '../perception/element.js';
import type { Look } from '../perception/screen-model.js';
import { choice } from './choice.js';
import { codeBoxes } from './code-boxes.js';
import { dateText } from './date-text.js';
import { date } from './date.js';
import { drawnField } from './drawn.js';
import type { Driver } from './driver.js';
import { field } from './field.js';
import { range } from './range.js';
import { sheet } from './sheet.js';
import { toggle } from './toggle.js';

/** The first that matches is tried first. */
const DRIVERS: readonly Driver[] = [toggle, date, dateText, range, codeBoxes, field, drawnField, choice, sheet];

export const driversFor = (element: Element, look: Look): Driver[] =>
  DRIVERS.filter((driver) => driver.matches(element, look));

/** What an element holds, written as it would be set. */
export const readValue = (element: Element, look: Look): string =>
  driversFor(element, look)[0]?.read?.(element) ?? element.value ?? '';
