import type { PathStatus } from '../../../native/contract/display.js';
import { describeCover } from '../../action/course/readiness.js';
import { checkOnScreen, elementAt, screenPoint, windowAt } from '../../action/target/point-target.js';
import { messageOf, unless } from '../../core/errors.js';
import { VERSION } from '../../core/installation.js';
import { plural, quote } from '../../core/text.js';
import { describeRect, elementLine } from '../../perception/describe.js';
import * as shape from '../shapes.js';
import { defineTool } from '../tool.js';

const pathLine = ({ name, using, fallback }: PathStatus): string =>
  `${name}: ${using}${fallback ? ` (fallback: ${quote(fallback, 300)})` : ''}`;

export const desktopInfo = defineTool({
  name: 'desktop_info',
  description: 'Monitors, pointer, focus, what lies under x, y, back ends, policy and statistics.',
  effect: 'read',
  input: { x: shape.target.x, y: shape.target.y, image: shape.target.image },
  logged: ['x', 'y', 'image'],
  async run(args, { actor, reply, services }): Promise<void> {
    const { display, desktop, settings } = actor;
    const [monitors, pointer, windows] = await Promise.all([
      display.monitors(),
      unless(display.pointer(), 'unsupported'),
      actor.list(),
    ]);
    monitors.forEach(({ bounds, workArea, scale, primary }, index) => {
      reply.line(
        `monitor ${index} @${describeRect(bounds)} work area ${describeRect(workArea)} scale ${Math.round(scale * 100)}%${primary ? ' primary' : ''}`,
      );
    });
    reply.line(`pointer ${pointer ? `${pointer.x},${pointer.y}` : 'unknown'}`);
    const focused = windows.find((window) => window.focused);
    reply.line(`focus: ${focused ? describeCover(actor, focused) : 'no window'}`);

    if ((args.x ?? args.y) !== undefined) {
      const point = screenPoint(actor, args);
      await checkOnScreen(actor, point);
      const window = await windowAt(actor, point);
      const look = window && (await unless(actor.look(window), 'denied', 'app_hung'));
      const element = look && elementAt(look, point);
      const inside = element ? `${elementLine(element, { boxes: true })} in ` : '';
      reply.line(`at ${point.x},${point.y}: ${inside}${window ? describeCover(actor, window) : 'no window'}`);
    }

    const failed = (error: unknown): PathStatus[] => [
      { name: 'accessibility', using: 'nothing', fallback: messageOf(error) },
    ];
    const paths = [
      ...(await display.paths()),
      ...(await actor.accessibility.paths().catch(failed)),
      ...services.pixels.status(),
    ];
    reply.line(`Deskhand ${VERSION} on ${desktop.platform}, policy ${settings.policy}`);
    if (services.privateDesktop) reply.line(services.privateDesktop.note);
    for (const path of paths) reply.line(pathLine(path));
    const held = desktop.held().map((press) => (press.type === 'key' ? quote(press.key) : `${press.button} button`));
    if (held.length > 0) reply.line(`held: ${held.join(', ')}`);
    const { calls, failures, medianMs, replyCharacters } = services.statistics();
    const { restarts, pids } = desktop.brokers();
    reply.line(
      `${plural(calls, 'call')}, ${failures} failed, median ${medianMs} ms, ${replyCharacters} characters sent, ${plural(restarts, 'broker restart')}`,
    );
    Object.assign(reply.data, { monitors, pointer, paths, brokers: pids });
  },
});
