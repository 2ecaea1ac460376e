import { resolve } from 'node:path';
import { z } from 'zod';
import { area, center, containsPoint } from '../../../native/contract/geometry.js';
import { ToolError } from '../../core/errors.js';
import { plural, quote } from '../../core/text.js';
import { describe, describeRect } from '../../perception/describe.js';
import type { ScoredRegion } from '../../perception/imaging/similarity.js';
import { baselineFolder } from '../../qa/checks/baseline-folder.js';
import { BaselineStore } from '../../qa/checks/baseline-store.js';
import { compareView, sameSize, takeView, type View } from '../../qa/checks/baseline.js';
import { diffImage, isStacked } from '../../qa/checks/diff-image.js';
import { QA_LIMITS } from '../../qa/limits.js';
import { baselineSteps } from '../../qa/recording/durable-step.js';
import { permittedPath, sendShot } from '../images.js';
import { windowData } from '../reply.js';
import * as shape from '../shapes.js';
import { type Arguments, defineTool, type Call } from '../tool.js';
import { elementTarget } from './assert.js';

const DEFAULT_THRESHOLD = 0.98;
const DEFAULT_MS = 2000;
/** A picture is saved once it has been the same for this long. */
const STILL_MS = 150;
const SHOWN_REGIONS = 20;

const { window, ...maskTarget } = elementTarget;
const MASK_PATHS = [...shape.QUERY, ...shape.REGION].map((name) => `masks.${name}` as const);

export function defaultBaselines({ actor, services }: Call): string {
  return baselineFolder(services.folder, actor.settings);
}

const input = {
  action: z.enum(['save', 'compare', 'list']),
  id: shape.name.optional(),
  ...elementTarget,
  masks: z
    .array(z.strictObject({ ...maskTarget, ...shape.region }))
    .max(QA_LIMITS.masks)
    .optional()
    .describe("Elements, or regions from the picture's corner, to ignore. save keeps them"),
  threshold: z.number().min(0).max(1).optional().describe('The least SSIM of any 8x8 patch; 0.98'),
  folder: shape.name.optional(),
  overwrite: shape.flag,
  timeout_ms: shape.timeout,
};
type Job = Omit<Arguments<typeof input>, 'action' | 'folder'> & { id: string };

export const baseline = defineTool({
  name: 'baseline',
  description:
    'Save a picture of a window or element under an id, compare the present with it by SSIM, or list the ids. A caret is ignored. A failure returns an image with the changes boxed.',
  effect: 'read',
  replacesFiles: true,
  input,
  logged: [...shape.QUERY, 'action', 'id', 'threshold', 'folder', 'timeout_ms', ...MASK_PATHS],
  recorded: { waits: true, skips: ({ action }) => action === 'list', steps: baselineSteps },
  async run({ action, id, folder, ...args }, call): Promise<void> {
    const { reply } = call;
    const store = new BaselineStore(
      folder === undefined ? defaultBaselines(call) : resolve(call.actor.client.directory, folder),
    );
    if (action === 'list') {
      if (folder !== undefined) await permittedPath(call, folder, 'read');
      const ids = (reply.data.baselines = store.list());
      reply.line(`${plural(ids.length, 'baseline')} in ${quote(store.folder)}`);
      const lines = ids.map((each) => quote(each));
      return void reply.list(lines, (left) => `${left} more`);
    }
    if (id === undefined) throw new ToolError('invalid_argument', `baseline needs id to ${action}.`);
    const files = store.filesOf(id);
    if (folder !== undefined)
      for (const file of files) await permittedPath(call, file, action === 'save' ? 'write' : 'read');
    await (action === 'save' ? save : compare)(call, store, { ...args, id });
  },
});

async function look({ actor, reply }: Call, job: Job): Promise<View> {
  const view = await takeView(actor, job, job.masks ?? []);
  reply.data.windows = view.shot.window ? [windowData(view.shot.window)] : [];
  return view;
}

async function save(call: Call, store: BaselineStore, job: Job): Promise<void> {
  const { actor, reply, services } = call;
  const { id, threshold, overwrite = false } = job;
  store.checkFree(id, overwrite);
  let view = await look(call, job);
  let moving: ScoredRegion[] = [];
  await actor.deadline.poll(job.timeout_ms ?? DEFAULT_MS, async () => {
    await actor.deadline.sleep(STILL_MS);
    const earlier = view;
    // A masked clock may have been named by a time that has passed, so the masks stay where they were found.
    view = { ...(await look(call, { ...job, masks: [] })), masks: earlier.masks };
    moving = (await compareView(actor, services.pixels.imaging, earlier, view, threshold ?? DEFAULT_THRESHOLD)).regions;
    return moving.length === 0;
  });
  const { frame, masks, caret } = view;
  await store.save(id, { frame, threshold, masks, caret }, overwrite);
  const size = `${frame.bounds.width}x${frame.bounds.height}`;
  reply.line(`saved baseline ${quote(id)}: ${size}, ${plural(masks.length, 'mask')}, in ${quote(store.folder)}`);
  if (view.shot.note) reply.line(view.shot.note);
  if (moving.length > 0) reply.line('It keeps changing here, so a comparison will fail unless this is masked:');
  tellRegions(call, view, moving);
}

async function compare(call: Call, store: BaselineStore, job: Job): Promise<void> {
  const { actor, reply, services } = call;
  const saved = await store.load(job.id);
  const threshold = job.threshold ?? saved.threshold ?? DEFAULT_THRESHOLD;
  let view = await look(call, job);
  const measure = (): ReturnType<typeof compareView> =>
    compareView(actor, services.pixels.imaging, saved, view, threshold);
  let difference = await measure();
  await actor.deadline.poll(job.timeout_ms ?? DEFAULT_MS, async () => {
    if (difference.regions.length === 0) return true;
    view = { ...(await look(call, { ...job, masks: [] })), masks: view.masks };
    difference = await measure();
    return difference.regions.length === 0;
  });

  const { ssim, regions } = difference;
  Object.assign(reply.data, { ssim, regions: regions.map(({ bounds }) => bounds) });
  const score = `least SSIM ${(Math.floor(ssim * 1000) / 1000).toFixed(3)}, threshold ${threshold}`;
  if (regions.length === 0) return reply.line(`passed: it matches baseline ${quote(job.id)} (${score})`);
  const fits = sameSize(saved.frame, view.frame);
  if (fits) tellRegions(call, view, regions);
  const frame = diffImage(saved.frame, view.frame, fits ? difference : { ...difference, regions: [] });
  await sendShot(call, { frame }, {});
  reply.line(
    `The baseline is ${isStacked(view.frame) ? 'above' : 'on the left'}. Changes are boxed in red, and masks are grey.`,
  );
  if (view.shot.note) reply.line(view.shot.note);
  const [was, is] = [saved, view].map(({ frame }) => `${frame.bounds.width}x${frame.bounds.height}`);
  throw new ToolError(
    'expectation_failed',
    fits
      ? `It differs from baseline ${quote(job.id)} in ${plural(regions.length, 'region')} (${score}).`
      : `It is ${is}, and baseline ${quote(job.id)} is ${was}. Resize the window, or save a baseline of one element.`,
  );
}

function tellRegions({ reply }: Call, { elements }: View, regions: readonly ScoredRegion[]): void {
  const toLine = ({ bounds }: ScoredRegion): string => {
    const element = elements
      .filter((each) => containsPoint(each.bounds, center(bounds)))
      .sort((a, b) => area(a.bounds) - area(b.bounds))[0];
    return `changed @${describeRect(bounds)}${element ? ` in ${describe(element)}` : ''}`;
  };
  reply.lines(regions, toLine, (left) => plural(left.length, 'more region'), SHOWN_REGIONS);
}
