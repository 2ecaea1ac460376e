import type { PathStatus } from '../contract/display.js';
import { DPI_AWARENESS, user32 } from './api/windows.tables.js';

const WANTED = DPI_AWARENESS.CONTEXT_PER_MONITOR_AWARE_V2;

/** Without this, Windows scales coordinates and crops captures on any monitor that is not at 100%. */
export function usePhysicalPixels(): void {
  // The first also covers pool threads, but fails where the program's manifest has chosen, as Electron's has.
  user32.SetProcessDpiAwarenessContext(WANTED);
  user32.SetThreadDpiAwarenessContext(WANTED);
}

/** What holds now, on this thread and on the pool's, whatever was asked for. */
export async function dpiPath(): Promise<PathStatus> {
  const own = user32.GetThreadDpiAwarenessContext();
  const contexts = [own, await user32.GetThreadDpiAwarenessContext.async()];
  const awareness = contexts.map((context) => user32.GetAwarenessFromDpiAwarenessContext(context));
  if (awareness.some((each) => each !== DPI_AWARENESS.PER_MONITOR_AWARE)) {
    const fallback = 'Windows refused per-monitor DPI awareness, so positions on a scaled monitor may be wrong.';
    return { name: 'dpi', using: 'scaled coordinates', fallback };
  }
  return { name: 'dpi', using: user32.AreDpiAwarenessContextsEqual(own, WANTED) ? 'per-monitor v2' : 'per-monitor' };
}
