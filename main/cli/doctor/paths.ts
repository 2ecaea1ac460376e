import type { PathStatus } from '../../../native/contract/display.js';
import type { DoctorCheck } from '../../supervision/supervisor/api.js';
import { ok, warning } from './check.js';

const SLOWER = 'Nothing needs doing: Deskhand works this way too, only more slowly.';
const LANGUAGES = 'Install what is missing, or set ocr_languages to the languages that you need.';

/** A check for each way of doing something. One that was exercised gains the way that it took. */
export function withPaths(
  checks: DoctorCheck[],
  paths: PathStatus[],
  remedies: Record<string, string> = {},
): DoctorCheck[] {
  const all = new Map(checks.map((each) => [each.name, each]));
  for (const { name, using, fallback } of paths) {
    const way = fallback ? `Using ${using}: ${fallback.replace(/\.$/, '')}.` : `Using ${using}.`;
    const remedy = remedies[name] ?? (name === 'languages' ? LANGUAGES : undefined);
    const found = !fallback ? ok(way) : remedy ? warning(way, remedy) : { ...ok(way), remedy: SLOWER };
    const tried = all.get(name);
    const worse = tried && tried.status !== 'ok' ? tried : found;
    const isSaid = fallback !== undefined && tried?.detail.includes(fallback);
    all.set(name, { name, ...worse, detail: [tried?.detail, !isSaid && way].filter(Boolean).join(' ') });
  }
  return [...all.values()];
}
