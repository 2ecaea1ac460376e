import { useEffect, useState } from 'react';
import { messageOf } from '../../main/core/errors.js';
import type { Picture } from '../../main/supervision/supervisor/api.js';
import type { StepDetail } from '../../main/supervision/trace/types.js';

/** What a held arrow key or a scroll passes over is never asked for. */
const PASSING_MS = 40;

/** Where the viewer gets a run's parts: the service, or the exported page itself. Null is no longer kept. */
export interface RunSource {
  step: (id: number) => Promise<StepDetail | null>;
  picture: (id: number) => Promise<Picture | null>;
  /** The ids of the steps that hold the text. */
  find: (search: string) => Promise<number[]>;
}

/** The last answer stays until the next has come, so that stepping does not flicker. */
export function useLoaded<Key, Value>(
  load: (key: Key) => Promise<Value>,
  key: Key | null,
): { value?: Value; problem?: string; stale: boolean } {
  const [answer, setAnswer] = useState<{ key: Key; value?: Value; problem?: string }>();
  useEffect(() => {
    if (key === null) return;
    let wanted = true;
    const timer = setTimeout(() => {
      load(key).then(
        (value) => wanted && setAnswer({ key, value }),
        (error: unknown) => wanted && setAnswer({ key, problem: messageOf(error) }),
      );
    }, PASSING_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [load, key]);
  return key === null
    ? { stale: false }
    : { value: answer?.value, problem: answer?.problem, stale: answer?.key !== key };
}
