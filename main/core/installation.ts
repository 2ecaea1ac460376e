import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../native/built.js';

export { built, ROOT } from '../../native/built.js';

export const VERSION = (JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')) as { version: string }).version;
