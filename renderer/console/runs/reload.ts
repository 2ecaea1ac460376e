import { useEffect, useState } from 'react';
import { useEvents } from '../../supervisor/feed.js';
import { type Query, useService } from '../service.js';

const RELOAD_MS = 800;

/** Asks again soon after calls have been made, by one client or by any. */
export function useReloadOnCalls({ reload, busy }: Pick<Query<unknown>, 'reload' | 'busy'>, client?: string): void {
  const [behind, setBehind] = useState(false);
  useEvents(useService().feed, (event) => {
    if (event.type === 'audit' && event.rows.some((row) => row.client === (client ?? row.client))) setBehind(true);
  });
  useEffect(() => {
    if (!behind || busy) return;
    const timer = setTimeout(() => {
      setBehind(false);
      reload();
    }, RELOAD_MS);
    return () => clearTimeout(timer);
  }, [behind, busy, reload]);
}
