import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import type { Activity, Rect } from '../../main/supervision/supervisor/api.js';
import type { OverlayPlacement } from '../../preload/bridges.js';
import { useRecent } from '../design/time.js';
import { Marks, Target, useFreshTarget } from '../marks/Marks.js';
import { type Feed, useEvents, useKnown } from '../supervisor/feed.js';
import { paintedRects } from './painted.js';

/** An agent thinks for seconds between calls. When the service has been idle this long, it has stopped and its marks are out of date. */
const LINGER_MS = 8000;

interface OverlayProps {
  feed: Feed;
  placement: OverlayPlacement;
  onPaint: (rects: Rect[]) => void;
}

export function Overlay({ feed, placement, onPaint }: OverlayProps): ReactNode {
  const state = useKnown(feed, 'state');
  const marks = useKnown(feed, 'marks');
  const stopKey = useKnown(feed, 'key');
  const target = useFreshTarget(feed);

  // A new object for every sign of life, so that each starts the wait afresh.
  const [sign, setSign] = useState<{ client?: string }>();
  useEvents(feed, (event) => {
    if (event.type === 'target') setSign({ client: event.target.client });
    if (event.type !== 'state') return;
    const { activity, doing } = event.state;
    if (activity !== 'idle' || state?.activity === 'working')
      setSign((last) => ({ client: doing?.client ?? last?.client }));
    else if (state?.activity === 'paused') setSign(undefined);
  });
  const recent = useRecent(sign, LINGER_MS);
  const activity = shownActivity(state?.activity ?? 'idle', recent);

  const root = useRef<HTMLDivElement>(null);
  const reported = useRef('[]');
  useLayoutEffect(() => {
    const rects = paintedRects(root.current!);
    const summary = JSON.stringify(rects);
    if (summary !== reported.current) onPaint(rects);
    reported.current = summary;
  });

  const { bounds, scale, shaped, topInset } = placement;
  const client = state?.doing?.client ?? sign?.client;
  return (
    <div
      ref={root}
      className={shaped ? 'overlay shaped' : 'overlay'}
      style={{ width: bounds.width / scale, height: bounds.height / scale }}
    >
      {activity === 'working' && <Marks view={bounds} marks={marks} />}
      {target && <Target view={bounds} bounds={target.bounds} pulsing={!shaped} />}
      {activity !== 'idle' && (
        <div className="working" data-activity={activity} style={{ marginTop: topInset }}>
          {activity === 'working' && (
            <span>
              <bdi>{client ?? 'An agent'}</bdi> is working
            </span>
          )}
          {activity === 'waiting' && 'An agent is waiting for you'}
          {activity === 'paused' ? 'Agents are paused' : stopKey && <kbd>{stopKey} to stop</kbd>}
        </div>
      )}
    </div>
  );
}

/** Work shows for a while after it ends, and a pause only for a while after it begins. */
function shownActivity(activity: Activity, recent: boolean): Activity {
  if (activity === 'idle') return recent ? 'working' : 'idle';
  return activity === 'paused' && !recent ? 'idle' : activity;
}
