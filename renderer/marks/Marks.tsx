import { type CSSProperties, type ReactNode, useState } from 'react';
import type { ActedTarget, OverlayMark } from '../../main/supervision/supervisor/api.js';
import { overlaps, type Rect } from '../../native/contract/geometry.js';
import { useRecent } from '../design/time.js';
import { type Feed, useEvents } from '../supervisor/feed.js';
import './marks.css';

const TARGET_MS = 1200;
/** In screen pixels. Nearer than this to the top, a number goes inside its box. */
const NUMBER_HEADROOM = 24;

/** Where a rectangle of the screen lies in a box that shows `view`. */
export function within(view: Rect, rect: Rect): CSSProperties {
  const percent = (part: number, whole: number): string => `${(100 * part) / whole}%`;
  return {
    left: percent(rect.x - view.x, view.width),
    top: percent(rect.y - view.y, view.height),
    width: percent(rect.width, view.width),
    height: percent(rect.height, view.height),
  };
}

interface MarksProps {
  /** The part of the screen that the positioned parent covers. */
  view: Rect;
  marks: readonly OverlayMark[];
  onPoint?: (mark: OverlayMark | undefined) => void;
}

export function Marks({ view, marks, onPoint }: MarksProps): ReactNode {
  return marks
    .filter(({ bounds }) => overlaps(bounds, view))
    .map((mark) => (
      <div
        key={mark.mark}
        className="mark"
        data-source={mark.source}
        style={within(view, mark.bounds)}
        onPointerEnter={() => onPoint?.(mark)}
        onPointerLeave={() => onPoint?.(undefined)}
      >
        <span className={`mark-number${mark.bounds.y - view.y < NUMBER_HEADROOM ? ' inside' : ''}`}>{mark.mark}</span>
      </div>
    ));
}

/** The target, for a moment after it is acted on. */
export function useFreshTarget(feed: Feed): ActedTarget | undefined {
  const [target, setTarget] = useState<ActedTarget>();
  useEvents(feed, (event) => event.type === 'target' && setTarget(event.target));
  return useRecent(target, TARGET_MS) ? target : undefined;
}

export function Target({ view, bounds, pulsing }: { view: Rect; bounds: Rect; pulsing?: boolean }): ReactNode {
  if (!overlaps(bounds, view)) return null;
  return (
    <div key={JSON.stringify(bounds)} className={pulsing ? 'target pulsing' : 'target'} style={within(view, bounds)} />
  );
}
