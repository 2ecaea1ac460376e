import { resolve } from 'node:path';
import { dataFolder } from '../core/data-folder.js';
import { plural } from '../core/text.js';
import { baselineFolder } from '../qa/checks/baseline-folder.js';
import { EXPORT_SIGN, exportTest } from '../qa/recording/export-test.js';
import { checkOutput, writeOutput } from '../qa/output-file.js';
import { carryBaselines } from '../qa/recording/own-baselines.js';
import { readRecording } from '../qa/recording/recording.js';
import { loadSettings } from '../settings/load.js';
import { catalog } from '../tools/catalog.js';
import { checkExportable } from '../tools/qa/exportable.js';

export function exportRecording(file: string, to: string, overwrite: boolean): void {
  const [path, target] = [resolve(file), resolve(to)];
  const folder = dataFolder();
  const steps = readRecording(path);
  const tools = Object.values(catalog).flat();
  checkExportable(path, steps, (name) => tools.find((tool) => tool.name === name));
  const baselines = baselineFolder(folder, loadSettings(folder).settings);
  checkOutput(target, EXPORT_SIGN, overwrite);
  const carried = carryBaselines(steps, target, baselines, path);
  carried.copy();
  writeOutput(target, exportTest(carried.steps, path, target, baselines), EXPORT_SIGN, overwrite);
  process.stdout.write(`Exported ${plural(steps.length, 'step')} to ${target}\n`);
}
