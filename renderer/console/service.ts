import { createContext, useCallback, useContext, useEffect, useRef, useState } from 'react';
import { messageOf } from '../../main/core/errors.js';
import type { SupervisorApi } from '../../main/supervision/supervisor/api.js';
import { type Feed, useKnown } from '../supervisor/feed.js';
import type { Transport } from '../supervisor/transport.js';

export interface Service extends Transport {
  feed: Feed;
}

export const ServiceContext = createContext<Service | undefined>(undefined);

export function useService(): Service {
  return useContext(ServiceContext)!;
}

export interface Query<T> {
  /** The last answer, which stays while the next is fetched. */
  data?: T;
  problem?: string;
  busy: boolean;
  reload: () => void;
  update: (change: (data: T) => T) => void;
}

/**
 * Asks again when `ask` changes and when the service comes back. Only the newest request's answer counts.
 * One runs at a time: a browser has six connections to a host, and slow searches must leave one for Pause.
 */
export function useQuery<T>(ask: (api: SupervisorApi) => Promise<T>): Query<T> {
  const { api, feed } = useService();
  const open = useKnown(feed, 'reach') === 'open';
  const [round, setRound] = useState(0);
  const [state, setState] = useState<{ data?: T; problem?: string; busy: boolean }>({ busy: true });
  const running = useRef(Promise.resolve());

  useEffect(() => {
    if (!open) return;
    let newest = true;
    setState(({ data }) => ({ data, busy: true }));
    running.current = running.current.then(async () => {
      if (!newest) return;
      await ask(api).then(
        (data) => newest && setState({ data, busy: false }),
        (error: unknown) => newest && setState(({ data }) => ({ data, problem: messageOf(error), busy: false })),
      );
    });
    return () => void (newest = false);
  }, [api, ask, open, round]);

  const reload = useCallback(() => setRound((last) => last + 1), []);
  const update = useCallback((change: (data: T) => T) => {
    setState((last) => (last.data === undefined ? last : { ...last, data: change(last.data) }));
  }, []);
  return { ...state, reload, update };
}
