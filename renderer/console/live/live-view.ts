import { useEffect, useState } from 'react';
import { messageOf } from '../../../main/core/errors.js';
import type { Monitor, Picture } from '../../../main/supervision/supervisor/api.js';
import { useService } from '../service.js';

const POLL_MS = 400;
const RETRY_MS = 2000;

export interface Seen {
  monitors: Monitor[];
  picture?: Picture;
  /** No window has opened yet, as on a new virtual desktop, which is plain black. */
  bare?: boolean;
  problem?: string;
}

/** The screen, fetched one picture at a time, only when it has changed, and only while the page is in view. */
export function useLiveView(monitor: number | undefined, maxEdge: number): Seen {
  const { api } = useService();
  const [seen, setSeen] = useState<Seen>({ monitors: [] });

  useEffect(() => {
    let watching = true;
    let timer: ReturnType<typeof setTimeout>;
    let since: string | undefined;
    let bare = true;
    async function look(): Promise<void> {
      const started = performance.now();
      try {
        const view = document.hidden ? undefined : await api.liveView({ monitor, maxEdge, since });
        if (bare && view?.picture) bare = (await api.apps()).length === 0;
        if (!watching) return;
        since = view?.version ?? since;
        if (view?.picture) setSeen({ monitors: view.monitors, picture: view.picture, bare });
        // On a slow machine, watching takes a third of its time at most.
        timer = setTimeout(() => void look(), Math.max(POLL_MS, 2 * (performance.now() - started)));
      } catch (error) {
        if (!watching) return;
        since = undefined;
        setSeen(({ monitors }) => ({ monitors, problem: messageOf(error) }));
        timer = setTimeout(() => void look(), RETRY_MS);
      }
    }
    void look();
    return () => {
      watching = false;
      clearTimeout(timer);
    };
  }, [api, monitor, maxEdge]);

  return seen;
}
