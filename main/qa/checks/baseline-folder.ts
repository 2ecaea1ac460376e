import { resolve } from 'node:path';
import type { DataFolder } from '../../core/data-folder.js';
import type { Settings } from '../../settings/schema.js';

/** Where baselines live when a call names no folder. */
export function baselineFolder(folder: DataFolder, { baselines }: Settings): string {
  return baselines === undefined ? resolve(folder.path, 'baselines') : resolve(baselines);
}
