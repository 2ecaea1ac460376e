import { z } from 'zod';
import { type Role, ROLES } from '../../native/contract/accessibility.js';
import type { Rect } from '../../native/contract/geometry.js';
import { BUTTONS } from '../../native/contract/input.js';
import { ToolError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { suggestion } from '../core/text.js';

// The arguments that tools share. The server's instructions explain them once, which keeps the tool list short.

const FAR = 1_000_000;

export const name = z.string().min(1).max(LIMITS.nameCharacters);
export const text = z.string().max(LIMITS.textCharacters);
export const flag = z.boolean().optional();
export const mark = z.number().int().min(1);
export const coordinate = z.number().min(-FAR).max(FAR).overwrite(Math.round);
export const extent = z.number().min(1).max(FAR).overwrite(Math.round);
export const timeout = z.number().min(0).max(LIMITS.waitMs).optional();
export const button = z.enum(BUTTONS).optional();
export const modifiers = z.array(name).max(5).optional();
export const cursor = z.string().regex(/^\d+$/, 'pass the cursor that the last page gave').optional();

/** What other tools call our roles. */
// prettier-ignore
const OTHER_ROLES = new Map<string, Role>(Object.entries({
  textbox: 'edit', entry: 'edit', input: 'edit', textfield: 'edit', field: 'edit', searchbox: 'edit', label: 'text',
  statictext: 'text', pushbutton: 'button', togglebutton: 'button', radiobutton: 'radio', hyperlink: 'link',
  tabitem: 'tab', pagetab: 'tab', option: 'listitem', listbox: 'list', select: 'combobox', img: 'image', grid: 'table',
} as const));

/** A string and not an enumeration, because the list would be repeated in a dozen tools. */
export const role = z
  .string()
  .overwrite((given) => {
    const word = given.toLowerCase().replace(/[\s_-]/g, '');
    return OTHER_ROLES.get(word) ?? word;
  })
  .superRefine((word, context) => {
    if (ROLES.includes(word as Role)) return;
    const advice = suggestion(word, ROLES).replace(/\?$/, '') || ` The roles are ${ROLES.join(', ')}`;
    context.addIssue({ code: 'custom', message: `there is no such role.${advice}` });
  })
  .optional() as z.ZodOptional<z.ZodType<Role>>;

export const window = { window: name.optional() };

const point = { x: coordinate.optional(), y: coordinate.optional() };

export const target = {
  ...window,
  mark: mark.optional(),
  name: name.optional(),
  role,
  automation_id: name.optional(),
  near: name.optional(),
  nth: z.number().int().min(1).optional(),
  ...point,
  image: name.optional(),
};

export const region = { ...point, width: extent.optional(), height: extent.optional() };

export const expected = { expect: name.optional(), expect_gone: name.optional(), timeout_ms: timeout };

// The shared arguments that are safe to log. They are spelt out, so that one added above starts out withheld.
export const QUERY = ['window', 'mark', 'name', 'role', 'automation_id', 'near', 'nth'] as const;
export const TARGET = [...QUERY, 'x', 'y', 'image'] as const;
export const REGION = ['x', 'y', 'width', 'height'] as const;
export const EXPECTED = ['expect', 'expect_gone', 'timeout_ms'] as const;

/** The region that the arguments give; undefined when they give no size. */
export function regionOf({ x, y, width, height }: Partial<Rect>): Rect | undefined {
  if (width === undefined && height === undefined) return undefined;
  if (x !== undefined && y !== undefined && width !== undefined && height !== undefined) return { x, y, width, height };
  throw new ToolError('invalid_argument', 'A region needs all of x, y, width and height.');
}
