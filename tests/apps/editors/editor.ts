import { existsSync, readFileSync, statSync } from 'node:fs';
import { pressKeys } from '../../support/hands.js';
import { until } from '../../support/service.js';
import type { Workbench } from '../../tasks/job.js';

/** A real editor, opened on a text. */
export interface Editor {
  name: string;
  /** What a target names: all of the text, or one of its lines. */
  unit: 'text' | 'paragraph' | 'cell';
  open(bench: Workbench, text: string): Promise<OpenEditor>;
}

export interface OpenEditor {
  target(line: number): Promise<Record<string, unknown>>;
  /** The app's own state, read without Deskhand. */
  held(): Promise<string>;
  /** Selects characters of the first line, as a person would. */
  select(start: number, end: number): Promise<void>;
}

export const pressByHand = (bench: Workbench, ...keys: string[]) => pressKeys(bench.rig.env, keys);

export const selectByHand = (bench: Workbench) => async (start: number, end: number) =>
  void (await pressByHand(
    bench,
    'ctrl+Home',
    ...Array(start).fill('Right'),
    ...Array(end - start).fill('shift+Right'),
  ));

/** Has the app write its file, and reads that. An app may not save a document that it takes for unchanged. */
export async function saveByHand(bench: Workbench, file: string, isWhole = (_content: string) => true) {
  const stamp = () => statSync(file, { bigint: true, throwIfNoEntry: false })?.mtimeNs;
  const before = stamp();
  await pressByHand(bench, 'ctrl+s');
  await until(() => stamp() !== before, 'the file to be saved', 5000).catch(() => undefined);
  let last: string | undefined;
  await until(() => {
    const [former, now] = [last, existsSync(file) ? readFileSync(file, 'utf8') : undefined];
    last = now;
    return now !== undefined && now === former && isWhole(now);
  }, 'the file to be whole');
  return last!;
}
