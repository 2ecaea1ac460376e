import type { Element } from '../perception/element.js';
import type { Look } from '../perception/screen-model.js';
import { choice } from './choice.js';
import { drawnField } from './drawn.js';
import type { Driver } from './driver.js';
import { field } from './field.js';
import { range } from './range.js';
import { sheet } from './sheet.js';
import { toggle } from './toggle.js';

/** The first that matches is tried first. */
const DRIVERS: readonly Driver[] = [toggle, range, field, drawnField, choice, sheet];

export const driversFor = (element: Element, look: Look): Driver[] =>
  DRIVERS.filter((driver) => driver.matches(element, look));

/** What an element holds, written as it would be set. */
export const readValue = (element: Element, look: Look): string =>
  driversFor(element, look)[0]?.read?.(element) ?? element.value ?? '';
