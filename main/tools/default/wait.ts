import { z } from 'zod';
import { namesElement } from '../../action/target/target.js';
import { screenRegion } from '../../action/target/view.js';
import { CONDITIONS, waiterFor } from '../../action/verdict/waiting.js';
import { ToolError, unless } from '../../core/errors.js';
import { namesOnlyTitle } from '../../qa/recording/durable-step.js';
import { elementData, windowData } from '../reply.js';
import { tellChanges } from '../report.js';
import * as shape from '../shapes.js';
import { defineTool } from '../tool.js';

const DEFAULT_MS = 10_000;
const PAUSE_MS = 1000;
const PROGRESS_MS = 1000;

export const wait = defineTool({
  name: 'wait',
  description:
    'Wait until a target or text appears or is gone, a window opens, a window or region changes or is stable, the app is idle, or timeout_ms has passed.',
  effect: 'read',
  input: {
    ...shape.target,
    ...shape.region,
    for: z.enum(CONDITIONS).optional(),
    regex: shape.name.optional(),
    new: shape.flag.describe('Only output that followed your last input'),
    timeout_ms: shape.timeout,
  },
  logged: [...shape.TARGET, ...shape.REGION, 'for', 'regex', 'timeout_ms'],
  retryable: false,
  recorded: {
    waits: true,
    keepsWindow: (args) =>
      args.for === 'time' || ((args.for === 'window' || args.for === 'gone') && namesOnlyTitle(args)),
    repliesWithOthers: (args) => args.for !== 'window',
  },
  async run(args, call): Promise<void> {
    const { actor, reply } = call;
    const { deadline } = actor;
    const condition = args.for ?? (namesElement(args) || args.regex ? 'element' : 'stable');
    if (condition === 'time') {
      deadline.doing = 'waiting';
      await deadline.sleep(args.timeout_ms ?? PAUSE_MS);
      return reply.line(`waited ${args.timeout_ms ?? PAUSE_MS} ms`);
    }
    const given = shape.regionOf(args);
    const waiter = await waiterFor(actor, condition, {
      ...args,
      region: given && screenRegion(actor, given, args.image),
    });
    const limitMs = args.timeout_ms ?? DEFAULT_MS;
    const started = performance.now();
    const spent = (): number => Math.round(performance.now() - started);
    const ticker = setInterval(() => deadline.progress(spent(), limitMs, `Waiting for ${waiter.what}`), PROGRESS_MS);
    // An app that loads a large file may be silent for longer than any other call would bear.
    const met = await deadline
      .poll(limitMs, () => unless(waiter.probe(false), 'app_hung'))
      .then((early) => early ?? waiter.probe(true))
      .finally(() => clearInterval(ticker));

    if (met) reply.line(`${met.line} after ${spent()} ms`);
    if (!call.isStep) await tellChanges(call, { looks: [] });
    if (!met) throw new ToolError('timeout', `Waited ${spent()} ms for ${waiter.what}.`);
    if (met.element) reply.data.elements = [elementData(met.element)];
    if (met.window) reply.data.windows = [windowData(met.window)];
  },
});
