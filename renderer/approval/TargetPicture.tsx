import type { ReactNode } from 'react';
import type { Picture } from '../../main/supervision/supervisor/api.js';
import { containsRect, overlaps, type Rect } from '../../native/contract/geometry.js';
import { Target, within } from '../marks/Marks.js';

const PICTURE_HEIGHT = 170;
/** The least of the screen to show around a target, in its pixels. */
const SURROUNDINGS = { width: 700, height: 240 };
const MARGIN = 24;

/** A control in a large window would be a speck, so the view closes in on it. */
export function closeUp(whole: Rect, target: Rect): Rect {
  const span = (start: 'x' | 'y', length: 'width' | 'height'): [number, number] => {
    const size = Math.min(whole[length], Math.max(SURROUNDINGS[length], target[length] + 2 * MARGIN));
    const centred = target[start] + (target[length] - size) / 2;
    return [Math.max(whole[start], Math.min(centred, whole[start] + whole[length] - size)), size];
  };
  const [[x, width], [y, height]] = [span('x', 'width'), span('y', 'height')];
  return { x, y, width, height };
}

export function TargetPicture({ picture: { url, bounds }, target }: { picture: Picture; target?: Rect }): ReactNode {
  const part = target && overlaps(target, bounds) && !containsRect(target, bounds) ? target : undefined;
  const view = part ? closeUp(bounds, part) : bounds;
  const ratio = view.width / view.height;
  return (
    <div className="prompt-picture">
      <div style={{ aspectRatio: ratio, maxWidth: PICTURE_HEIGHT * ratio }}>
        <img src={url} alt="The target, as it is on the screen" style={within(view, bounds)} />
        {part && <Target view={view} bounds={part} />}
      </div>
    </div>
  );
}
