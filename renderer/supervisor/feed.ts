import { useEffect, useEffectEvent, useSyncExternalStore } from 'react';
import type { ClientInfo, OverlayMark, Prompt, SupervisorState } from '../../main/supervision/supervisor/api.js';
import type { TrayStatus } from '../../preload/bridges.js';
import type { Reach, TransportEvent } from './transport.js';

/** The last that was heard of each thing. */
export interface Known {
  reach: Reach;
  /** Why the link was refused. */
  refusal?: string;
  state?: SupervisorState;
  clients: ClientInfo[];
  prompt: Prompt | null;
  marks: OverlayMark[];
  /** The stop key, where a tray app holds it. */
  key: string | null;
  tray?: TrayStatus;
}

/** The service's events, and what they add up to. */
export class Feed {
  known: Known = { reach: 'connecting', clients: [], prompt: null, marks: [], key: null };
  private readonly listeners = new Set<(event: TransportEvent) => void>();

  readonly receive = (event: TransportEvent): void => {
    const { type, ...news } = event;
    if (!['audit', 'policy', 'target'].includes(type)) this.known = { ...this.known, ...news };
    // A prompt that cannot be answered must not stay up.
    if (type === 'reach') this.known = { ...this.known, prompt: null };
    for (const listener of this.listeners) listener(event);
  };

  readonly listen = (listener: (event: TransportEvent) => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };
}

export function useKnown<Name extends keyof Known>(feed: Feed, name: Name): Known[Name] {
  return useSyncExternalStore(feed.listen, () => feed.known[name]);
}

export function useEvents(feed: Feed, listener: (event: TransportEvent) => void): void {
  const onEvent = useEffectEvent(listener);
  useEffect(() => feed.listen((event) => onEvent(event)), [feed]);
}
