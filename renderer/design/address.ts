// The fragment, as `#page?name=value`. It is a page's state, so that a reload, Back and a copied address keep it.
import { useMemo, useSyncExternalStore } from 'react';

/** Browsers refuse to rewrite the address as fast as a held key repeats. */
const WRITE_MS = 120;

type Fields = Record<string, string | number | undefined>;

const listeners = new Set<() => void>();
const lastOfPage = new Map<string, string>();
let current = '';
let writing: number | undefined;

export const pageOf = (address: string): string => address.split('?')[0]!;
const fieldsOf = (address: string): URLSearchParams => new URLSearchParams(address.slice(pageOf(address).length));

function adopt(address: string): void {
  current = address;
  lastOfPage.set(pageOf(address), address);
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Call it once, before the first render. */
export function followAddress(): void {
  adopt(location.hash);
  addEventListener('hashchange', () => {
    clearTimeout(writing);
    writing = undefined;
    adopt(location.hash);
  });
}

export function useAddress(): string {
  return useSyncExternalStore(subscribe, () => current);
}

export function useFields(): Partial<Record<string, string>> {
  const address = useAddress();
  return useMemo(() => Object.fromEntries(fieldsOf(address)), [address]);
}

/** The address that a page had when it was last open, with these fields changed. An empty one is left out. */
export function addressOf(page: string, change: Fields = {}): string {
  const fields = fieldsOf(lastOfPage.get(page) ?? '');
  for (const [name, value = ''] of Object.entries(change)) {
    if (value === '') fields.delete(name);
    else fields.set(name, String(value));
  }
  return fields.size > 0 ? `${page}?${fields}` : page;
}

/** Changes fields of this page, with no new entry in the history. */
export function setFields(change: Fields): void {
  const page = pageOf(current) || '#';
  adopt(addressOf(page, change));
  if (writing !== undefined) return;
  const write = (): void => {
    const isBehind = (location.hash || '#') !== current && (pageOf(location.hash) || '#') === page;
    if (isBehind) history.replaceState(null, '', current);
    writing = isBehind ? window.setTimeout(write, WRITE_MS) : undefined;
  };
  write();
}
