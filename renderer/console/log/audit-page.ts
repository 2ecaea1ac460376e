import { useCallback, useEffect, useRef } from 'react';
import type { AuditFilter, AuditPage, AuditRow, SupervisorApi } from '../../../main/supervision/supervisor/api.js';
import { useEvents } from '../../supervisor/feed.js';
import { type Query, useQuery, useService } from '../service.js';

export const NO_FILTER: AuditFilter = {};
const REFETCH_MS = 700;

/** The page with these rows in place of their older selves. With `limit`, new rows come in at its top. */
export function withRows(page: AuditPage, news: readonly AuditRow[], limit?: number): AuditPage {
  const rows = new Map(page.rows.map((row) => [row.id, row]));
  const oldest = page.next === undefined ? 0 : (page.rows.at(-1)?.id ?? 0);
  for (const row of news) if (rows.has(row.id) || (limit !== undefined && row.id > oldest)) rows.set(row.id, row);
  const all = [...rows.values()].sort((a, b) => b.id - a.id);
  const kept = all.slice(0, limit);
  return { rows: kept, next: kept.length < all.length ? kept.at(-1)!.id : page.next };
}

/** The first page, with a fresh answer in place of all that it held from the row `since` on. */
export function withAnswer(page: AuditPage, answer: AuditPage, since: number, limit: number): AuditPage {
  if (answer.next !== undefined) return answer;
  const rows = [...answer.rows, ...page.rows.filter(({ id }) => id < since)];
  if (rows.length > limit) return { rows: rows.slice(0, limit), next: rows[limit - 1]!.id };
  return { rows, next: page.next && Math.min(page.next, since) };
}

/** One page of the log, kept up to date. While `still`, no new row moves what a person is reading. */
export function useAuditPage(
  filter: AuditFilter,
  before: number | undefined,
  limit: number,
  still = false,
): Query<AuditPage> {
  const { api, feed } = useService();
  const query = useQuery(
    useCallback((api: SupervisorApi) => api.audit({ filter, before, limit }), [filter, before, limit]),
  );
  const { busy, update } = query;
  /** The oldest row whose news the page may lack. Asking from there on spares a search of the whole log. */
  const behind = useRef(Infinity);
  const catchingUp = useRef(false);
  const newest = before === undefined;

  useEvents(feed, (event) => {
    if (event.type !== 'audit') return;
    // Only the service can tell whether a row passes a filter.
    const admits = newest && !still && Object.values(filter).every((value) => value === undefined);
    update((page) => withRows(page, event.rows, admits ? limit : undefined));
    if (newest && (busy || catchingUp.current || !admits))
      behind.current = Math.min(behind.current, ...event.rows.map(({ id }) => id));
  });

  useEffect(() => {
    if (!newest || busy || still) return;
    let wanted = true;
    async function catchUp(): Promise<void> {
      const since = behind.current;
      if (since === Infinity || catchingUp.current) return;
      [behind.current, catchingUp.current] = [Infinity, true];
      // A failure is tried again, and the status bar says when the service has gone.
      const answer = await api.audit({ filter, since, limit }).catch(() => undefined);
      catchingUp.current = false;
      if (answer && wanted) update((page) => withAnswer(page, answer, since, limit));
      else behind.current = Math.min(behind.current, since);
    }
    const timer = setInterval(() => void catchUp(), REFETCH_MS);
    return () => {
      wanted = false;
      clearInterval(timer);
    };
  }, [api, filter, limit, newest, busy, still, update]);

  return query;
}
