import { useEffect, useState } from 'react';

const SECOND = 1000;
const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** The time, renewed at this interval. */
export function useNow(intervalMs: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), intervalMs);
    return () => clearInterval(timer);
  }, [intervalMs]);
  return now;
}

/** Whether `signal` has changed, to anything but undefined, within the last `ms`. */
export function useRecent(signal: unknown, ms: number): boolean {
  const [expired, setExpired] = useState<unknown>();
  useEffect(() => {
    const timer = setTimeout(() => setExpired(() => signal), ms);
    return () => clearTimeout(timer);
  }, [signal, ms]);
  return signal !== undefined && signal !== expired;
}

export function ago(time: number, now: number): string {
  const age = now - time;
  if (age < MINUTE) return 'just now';
  if (age < HOUR) return `${Math.floor(age / MINUTE)} min ago`;
  return age < DAY ? `${Math.floor(age / HOUR)} h ago` : `${Math.floor(age / DAY)} d ago`;
}

export function isToday(time: string | number): boolean {
  return new Date(time).toDateString() === new Date().toDateString();
}

/** The time of day, after the date unless that is today. */
export function clock(time: string | number): string {
  const date = new Date(time);
  const day = isToday(time) ? '' : `${date.toLocaleDateString(undefined, { month: 'short', day: 'numeric' })} `;
  return day + date.toLocaleTimeString(undefined, { hourCycle: 'h23' });
}

export function duration(ms: number): string {
  if (ms >= HOUR) return `${Math.floor(ms / HOUR)} h ${Math.floor((ms % HOUR) / MINUTE)} min`;
  if (ms >= MINUTE) return `${Math.floor(ms / MINUTE)} min ${Math.floor((ms % MINUTE) / SECOND)} s`;
  return ms < SECOND ? `${Math.round(ms)} ms` : `${(ms / SECOND).toFixed(1)} s`;
}
