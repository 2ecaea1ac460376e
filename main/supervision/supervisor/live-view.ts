import type { Desktop } from '../../../native/contract/desktop.js';
import { enclose, overlaps } from '../../../native/contract/geometry.js';
import type { Deadline } from '../../core/deadline.js';
import { UserError } from '../../core/errors.js';
import type { LiveView, LiveViewRequest, SupervisedService } from './api.js';

/** The screen for a supervisor. While it is unchanged, no pixels move. */
export async function liveView(
  { monitor, maxEdge, since }: LiveViewRequest,
  desktop: Desktop,
  service: Pick<SupervisedService, 'picture'>,
  deadline: Deadline,
): Promise<LiveView> {
  const display = desktop.display(deadline);
  const [monitors, { version, changes }] = await Promise.all([display.monitors(), display.changes(since)]);
  const region = monitor === undefined ? enclose(monitors.map(({ bounds }) => bounds)) : monitors[monitor]?.bounds;
  if (!region) throw new UserError(`There is no monitor ${monitor}.`);
  if (since !== undefined && !changes.some(({ rect }) => overlaps(rect, region))) return { monitors, version };
  return { monitors, version, picture: await service.picture(region, maxEdge) };
}
