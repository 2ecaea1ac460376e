import { z } from 'zod';
import { NODE_ACTIONS } from '../../../native/contract/accessibility.js';
import { perform } from '../../action/course/perform.js';
import { copyAct } from '../../action/keyboard/copy.js';
import { press as pressKeys } from '../../action/keyboard/press.js';
import { dragAct } from '../../action/pointer/drag.js';
import { parsePath } from '../../action/pointer/menu.js';
import { click as clickAct, pointerAct } from '../../action/pointer/pointer.js';
import { DIRECTIONS, scroll as scrollView } from '../../action/pointer/scroll.js';
import { isDesktop } from '../../action/target/choose-window.js';
import { controlAct } from '../../action/target/control.js';
import { namesElement } from '../../action/target/target.js';
import type { Outcome } from '../../action/verdict/outcome.js';
import { parseChords, parseModifiers } from '../../conventions/keys.js';
import { ToolError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { selectOption } from '../../drivers/choice.js';
import { selectTextAct } from '../../drivers/document.js';
import { checkSecretAlone, typeSecret } from '../../drivers/secret.js';
import { setValue } from '../../drivers/setting.js';
import { typeAct } from '../../drivers/typing.js';
import { dragSteps, type Recordable } from '../../qa/recording/durable-step.js';
import { report } from '../report.js';
import * as shape from '../shapes.js';
import { defineTool } from '../tool.js';
import { clickItem, menuOfItem, namesPlace, reportBriefly, typeInPlace } from './in-place.js';

/** A recording may need `near` and `nth` to tell its element from others. */
const choosesTwice: Recordable['gap'] = (args) =>
  (args.replace ?? args.before ?? args.after ?? args.phrase) !== undefined &&
  (args.near ?? args.nth) !== undefined &&
  namesElement(args) &&
  'near or nth chooses among phrases in a named text. Pass only window, or a longer phrase';

const phrase = shape.name.optional();

export const click = defineTool({
  name: 'click',
  description:
    'Click a target: a mark, a whole name (narrowed by role, near or nth), or x, y. It is scrolled into view and hit-tested first. The reply says what changed, so no observe is needed after it.',
  effect: 'input',
  input: {
    ...shape.target,
    button: shape.button,
    count: z.number().int().min(1).max(3).optional(),
    modifiers: shape.modifiers,
    method: z.enum(['auto', 'pointer', 'accessibility']).optional(),
    ...shape.expected,
    expect: shape.expected.expect.describe('Text that must appear'),
  },
  logged: [...shape.TARGET, ...shape.EXPECTED, 'button', 'count', 'modifiers', 'method'],
  async run(args, call): Promise<void> {
    const modifiers = parseModifiers(args.modifiers);
    const isPlain = (args.button ?? 'left') === 'left' && (args.count ?? 1) === 1 && modifiers.length === 0;
    if (args.method === 'accessibility' && !isPlain) {
      throw new ToolError(
        'invalid_argument',
        'Method accessibility has no button, count or modifiers. Use method pointer.',
      );
    }
    const act = args.method === 'accessibility' ? controlAct(args, 'invoke') : clickAct(args, { ...args, modifiers });
    const send = (): Promise<Outcome> => perform(call.actor, act, args);
    await report(call, await (modifiers.length > 0 ? send() : clickItem(call, args, send)));
  },
});

export const type = defineTool({
  name: 'type',
  description:
    "Replace a target field's text, or with only window, type at the caret. replace, before or after names a phrase anywhere in the document. The text is read back.",
  effect: 'input',
  input: {
    ...shape.target,
    text: shape.text.optional(),
    secret: shape.name.optional().describe('In place of text: the name of a password that your user has stored'),
    append: shape.flag,
    replace: phrase,
    before: phrase,
    after: phrase,
    cell: shape.name.optional().describe('F900 or Sheet2!A1; tabs and newlines fill a block'),
    method: z.enum(['auto', 'keys', 'paste']).optional(),
    interval_ms: z.number().min(0).max(5000).optional(),
    submit: shape.flag.describe('Then press Enter'),
    ...shape.expected,
  },
  logged: [...shape.TARGET, 'secret', 'cell', 'method', 'interval_ms', 'timeout_ms'],
  typed: ['text', 'replace', 'before', 'after'],
  recorded: { fillsField: true, gap: choosesTwice },
  async run({ text, secret, ...rest }, call): Promise<void> {
    if (secret !== undefined) {
      checkSecretAlone({ text, ...rest });
      return report(call, await typeSecret(call.actor, call.services.secrets, secret, rest));
    }
    if (text === undefined) throw new ToolError('invalid_argument', 'type needs text.');
    const args = { ...rest, text };
    if ((args.interval_ms ?? 0) * args.text.length > LIMITS.waitMs) {
      throw new ToolError(
        'invalid_argument',
        `At that interval the text takes over ${LIMITS.waitMs} ms. Type it in parts.`,
      );
    }
    if (namesPlace(args)) return typeInPlace(call, args);
    await report(call, await perform(call.actor, typeAct(args, args), args));
  },
});

export const press = defineTool({
  name: 'press',
  description:
    'Press a key or chord (enter, ctrl+s), or several with spaces between. Window "desktop" is for global shortcuts.',
  effect: 'input',
  input: {
    ...shape.window,
    keys: shape.name,
    repeat: z.number().int().min(1).max(LIMITS.keyRepeats).optional(),
    hold: z.enum(['down', 'up']).optional(),
    ...shape.expected,
  },
  logged: ['window', 'repeat', 'hold', 'timeout_ms'],
  pressed: ['keys'],
  recorded: { keepsWindow: ({ window }) => isDesktop(window) },
  async run(args, call): Promise<void> {
    await report(call, await pressKeys(call.actor, { ...args, chords: parseChords(args.keys) }, args));
  },
});

export const act = defineTool({
  name: 'act',
  description:
    'Work a target through accessibility, without the pointer. select picks an option by value, or text by phrase or lines; copy returns the selection.',
  effect: 'input',
  input: {
    ...shape.target,
    action: z.enum([...NODE_ACTIONS, 'copy']),
    value: shape.text.optional(),
    phrase,
    lines: shape.name.optional(),
    ...shape.expected,
  },
  logged: [...shape.TARGET, 'action', 'phrase', 'lines', 'timeout_ms'],
  typed: ['value'],
  recorded: { gap: choosesTwice },
  async run(args, call): Promise<void> {
    const { actor } = call;
    const { action, value } = args;
    if ((args.phrase ?? args.lines) !== undefined) {
      if (action !== 'select' || [value, args.phrase, args.lines].filter((each) => each !== undefined).length > 1)
        throw new ToolError('invalid_argument', 'Pass action select, with only one of value, phrase and lines.');
      return reportBriefly(call, await perform(actor, selectTextAct(args, args), args), args);
    }
    if (value !== undefined && action === 'select') return report(call, await selectOption(actor, args, value, args));
    if (value !== undefined && action === 'set_value') return report(call, await setValue(actor, args, value, args));
    await report(call, await perform(actor, action === 'copy' ? copyAct(args) : controlAct(args, action), args));
  },
});

export const scroll = defineTool({
  name: 'scroll',
  description: "Turn the wheel over a target or the window's main view, by amount notches or until a text shows.",
  effect: 'input',
  input: {
    ...shape.target,
    direction: z.enum(DIRECTIONS).optional(),
    amount: z.number().int().min(1).max(LIMITS.keyRepeats).optional(),
    until: shape.name.optional(),
    ...shape.expected,
  },
  logged: [...shape.TARGET, ...shape.EXPECTED, 'direction', 'amount', 'until'],
  async run(args, call): Promise<void> {
    await report(call, await scrollView(call.actor, args, args, args));
  },
});

const DROP = ['to_mark', 'to_name', 'to_x', 'to_y', 'to_window'] as const;

export const drag = defineTool({
  name: 'drag',
  description: 'Drag a target to a mark, a name or a point. via adds corners, to draw a path.',
  effect: 'input',
  input: {
    ...shape.target,
    to_mark: shape.mark.optional(),
    to_name: shape.name.optional(),
    to_x: shape.coordinate.optional(),
    to_y: shape.coordinate.optional(),
    to_window: shape.name.optional(),
    via: z
      .array(z.strictObject({ x: shape.coordinate, y: shape.coordinate }))
      .max(LIMITS.dragPoints)
      .optional(),
    modifiers: shape.modifiers,
    duration_ms: z.number().min(0).max(30_000).optional(),
    ...shape.expected,
  },
  logged: [...shape.TARGET, ...shape.EXPECTED, ...DROP, 'via.x', 'via.y', 'modifiers', 'duration_ms'],
  recorded: { steps: dragSteps },
  async run(args, call): Promise<void> {
    const to = { window: args.to_window, mark: args.to_mark, name: args.to_name, x: args.to_x, y: args.to_y };
    if ((to.mark ?? to.name ?? to.x ?? to.y) === undefined) {
      throw new ToolError('invalid_argument', 'Say where to: to_mark, to_name, or to_x and to_y.');
    }
    const modifiers = parseModifiers(args.modifiers);
    await report(call, await perform(call.actor, dragAct(args, { ...args, to, modifiers }), args));
  },
});

export const pointer = defineTool({
  name: 'pointer',
  description: 'Hover over a target, or hold and release a button across calls.',
  effect: 'input',
  input: { ...shape.target, action: z.enum(['hover', 'down', 'up']), button: shape.button, ...shape.expected },
  logged: [...shape.TARGET, ...shape.EXPECTED, 'action', 'button'],
  async run(args, call): Promise<void> {
    await report(call, await perform(call.actor, pointerAct(args, args.action, args.button), args));
  },
});

export const menu = defineTool({
  name: 'menu',
  description:
    'Choose a menu item by its path, such as "File > Save As". With a target, from that target\'s context menu.',
  effect: 'input',
  input: { ...shape.target, path: shape.name, ...shape.expected },
  logged: [...shape.TARGET, ...shape.EXPECTED, 'path'],
  async run(args, call): Promise<void> {
    await report(call, await menuOfItem(call, args, parsePath(args.path)));
  },
});
