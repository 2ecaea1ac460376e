import Gio from 'gi://Gio';
import Shell from 'gi://Shell';
import { awaited, base64Of, plainRect } from './calls.js';

/** More changed areas than this are sent as one. */
const MAX_AREAS = 6;

function enclose(rects) {
  const [x, y] = [Math.min(...rects.map((rect) => rect.x)), Math.min(...rects.map((rect) => rect.y))];
  const right = Math.max(...rects.map((rect) => rect.x + rect.width));
  const bottom = Math.max(...rects.map((rect) => rect.y + rect.height));
  return { x, y, width: right - x, height: bottom - y };
}

const holds = (a, b) => a.x <= b.x && a.y <= b.y && a.x + a.width >= b.x + b.width && a.y + a.height >= b.y + b.height;
const wholeStage = () => ({ x: 0, y: 0, width: global.stage.width, height: global.stage.height });

/** The Shell gives pixels only as PNG, which is slow, so only what it has painted anew is sent. */
export class Capture {
  constructor() {
    this.areas = [];
    this.listener = global.stage.connect('paint-view', (_stage, _view, region) => {
      const count = region ? (region.num_rectangles?.() ?? region.numRectangles()) : 0;
      const rectAt = (index) => plainRect(region.get_rectangle?.(index) ?? region.getRectangle(index));
      this.note(count > 0 ? enclose(Array.from({ length: count }, (_, index) => rectAt(index))) : wholeStage());
    });
  }

  async changes(whole) {
    const areas = this.areas.splice(0);
    // A full-screen window may go straight to the monitor, with nothing painted.
    const bypassed = global.get_window_actors().some(isFullScreen);
    return Promise.all(
      (whole || bypassed ? [wholeStage()] : areas).map(async (area) => ({ area, png: await shoot(area) })),
    );
  }

  close() {
    global.stage.disconnect(this.listener);
  }

  note(area) {
    if (this.areas.some((other) => holds(other, area))) return;
    const areas = [...this.areas.filter((other) => !holds(area, other)), area];
    this.areas = areas.length > MAX_AREAS ? [enclose(areas)] : areas;
  }
}

const isFullScreen = (actor) => actor.visible && actor.meta_window.is_fullscreen();

async function shoot({ x, y, width, height }) {
  const shot = new Shell.Screenshot();
  const stream = Gio.MemoryOutputStream.new_resizable();
  await awaited(
    (done) => shot.screenshot_area(x, y, width, height, stream, done),
    (result) => shot.screenshot_area_finish(result),
  );
  return base64Of(stream);
}
