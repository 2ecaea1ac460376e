import { PerClient, type Client } from '../../core/client.js';
import type { DeskWindow } from '../../perception/element.js';
import type { OpenedRecord, OpenedStore } from '../../store/opened-store.js';
import type { Finder } from '../target/finder.js';

/** Which windows each client opened, so that `finish` tidies those and no others. */
export class OpenedWindows {
  private readonly byClient = new PerClient<OpenedRecord[]>((client) => {
    const records: OpenedRecord[] = [];
    client.onLeave(() => void this.orphans.push(...records.splice(0)));
    return records;
  });
  /** Left by clients that never finished, this service's or a crashed one's. */
  private orphans: OpenedRecord[];
  private readonly greeted = new WeakSet<Client>();

  constructor(private readonly store: OpenedStore) {
    this.orphans = store.all();
  }

  async add(finder: Finder, { handle, pid }: DeskWindow): Promise<void> {
    const record = { handle, pid, started: (await finder.display.lineage(pid))[0]?.started ?? '' };
    const records = this.byClient.of(finder.client);
    const closed = records.filter((each) => !finder.windows.some((window) => window.handle === each.handle));
    this.store.remove(closed);
    const kept = records.filter((each) => !closed.includes(each) && each.handle !== handle);
    records.splice(0, records.length, ...kept, record);
    this.store.add(record);
  }

  /** The client's windows that are still the very ones that it opened, newest first. */
  async of(finder: Finder): Promise<DeskWindow[]> {
    return (await identify(finder, this.byClient.of(finder.client))).reverse();
  }

  /** The client no longer answers for any but these. */
  keepOnly(client: Client, windows: readonly DeskWindow[]): void {
    const records = this.byClient.of(client);
    const kept = records.filter((each) => windows.some(({ handle }) => handle === each.handle));
    this.store.remove(records.splice(0, records.length, ...kept).filter((each) => !kept.includes(each)));
  }

  /** What earlier clients left open. Each window is given out once, on a new client's first call. */
  async takeLeftovers(finder: Finder): Promise<DeskWindow[]> {
    if (this.greeted.has(finder.client)) return [];
    this.greeted.add(finder.client);
    const orphans = this.orphans.splice(0);
    if (orphans.length === 0) return [];
    this.store.remove(orphans);
    return (await identify(finder, orphans)).filter((window) => finder.sees(window));
  }
}

/** Handles and pids are reused, so a window counts only with its process's start time. */
async function identify(finder: Finder, records: readonly OpenedRecord[]): Promise<DeskWindow[]> {
  const windows = await finder.list();
  const found: DeskWindow[] = [];
  for (const { handle, pid, started } of records) {
    const window = windows.find((each) => each.handle === handle && each.pid === pid);
    if (window && ((await finder.display.lineage(pid))[0]?.started ?? '') === started) found.push(window);
  }
  return found;
}
