import { existsSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { BaselineStore } from '../checks/baseline-store.js';
import { writeShared } from '../output-file.js';
import type { Step } from './recording.js';

/** The folder that travels with a recording or a test: `job.baselines` for `job.jsonl`. */
function baselinesBeside(file: string): string {
  const { dir, name } = parse(file);
  return join(dir, `${name}.baselines`);
}

export interface Carried {
  steps: Step[];
  /** The files that `copy` writes. */
  files: string[];
  copy(): void;
}

/**
 * The steps as `file` should hold them, with their baselines beside it. `usual` is the folder of steps that name none.
 * A step that names a folder keeps it, unless that is the one beside `source`.
 */
export function carryBaselines(steps: readonly Step[], file: string, usual: string, source: string): Carried {
  const target = new BaselineStore(baselinesBeside(file));
  const copies = new Map<string, string>();
  const ids: string[] = [];
  const carry = (step: Step): Step => {
    const { id, folder } = step.args;
    if (step.tool !== 'baseline' || typeof id !== 'string' || id.includes('${')) return step;
    if (folder !== undefined && folder !== baselinesBeside(source)) return step;
    const from = new BaselineStore(typeof folder === 'string' ? folder : usual).filesOf(id);
    if (!from.every((each) => existsSync(each))) return step;
    target.filesOf(id).forEach((to, index) => copies.set(to, from[index]!));
    ids.push(id);
    return { ...step, args: { ...step.args, folder: target.folder } };
  };
  return {
    steps: steps.map(carry),
    files: [...copies.keys()],
    copy(): void {
      for (const id of ids) target.checkFree(id, true);
      for (const [to, from] of copies) writeShared(to, readFileSync(from));
    },
  };
}
