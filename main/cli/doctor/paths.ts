import type { PathStatus } from '../../../native/contract/display.js';
import type { DoctorCheck } from '../../supervision/supervisor/api.js';
import { ok, warning } from './check.js';

const SLOWER = 'Nothing needs doing: Deskhand works this way too, only more slowly.';

type Remedies = Record<string, string | undefined>;

/** For the fallbacks that cost more than time. */
const REMEDIES: Record<'x11' | 'win32', Remedies> = {
  x11: {
    accessibility: 'Install at-spi2-core and log in again. Until then, windows are read from their pixels.',
    input: "Enable the XTEST extension in the X server's configuration.",
    windows: 'Start a window manager, such as Openbox.',
    'covered windows': 'Enable the Composite extension. Until then, a covered window must be raised to be read.',
    'process ids': 'Run Deskhand on the same machine and in the same container as the X server.',
    "person's input": "Use an X server with XInput 2. Until then, agents do not wait for a person's hands to rest.",
  },
  win32: {
    dpi: "In the program's Properties, under Compatibility, turn off the high DPI override. Or set every monitor to 100%.",
    elevation: "Restart Deskhand and accept Windows' consent prompt, or set elevate = false.",
    'input origin': "Restart Deskhand. Until then, it cannot tell a person's input from its own.",
  },
};

/** A check for each way of doing something. One that was exercised gains the way that it took. */
export function withPaths(checks: DoctorCheck[], paths: PathStatus[], platform: 'x11' | 'win32'): DoctorCheck[] {
  const all = new Map(checks.map((each) => [each.name, each]));
  for (const { name, using, fallback } of paths) {
    const way = fallback ? `Using ${using}: ${fallback.replace(/\.$/, '')}.` : `Using ${using}.`;
    const remedy = REMEDIES[platform][name];
    const found = !fallback ? ok(way) : remedy ? warning(way, remedy) : { ...ok(way), remedy: SLOWER };
    const tried = all.get(name);
    const worse = tried && tried.status !== 'ok' ? tried : found;
    const isSaid = fallback !== undefined && tried?.detail.includes(fallback);
    all.set(name, { name, ...worse, detail: [tried?.detail, !isSaid && way].filter(Boolean).join(' ') });
  }
  return [...all.values()];
}
