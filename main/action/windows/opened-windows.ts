import { PerClient, type Client } from '../../core/client.js';
import type { DeskWindow } from '../../perception/element.js';
import type { OpenedRecord, OpenedStore } from '../../store/opened-store.js';
import type { Scene } from '../course/scene.js';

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

  async add(scene: Scene, { handle, pid }: DeskWindow): Promise<void> {
    const record = { handle, pid, started: (await scene.display.lineage(pid))[0]?.started ?? '' };
    const records = this.byClient.of(scene.client);
    const closed = records.filter((each) => !scene.windows.some((window) => window.handle === each.handle));
    this.store.remove(closed);
    records.splice(
      0,
      records.length,
      ...records.filter((each) => !closed.includes(each) && each.handle !== handle),
      record,
    );
    this.store.add(record);
  }

  /** The client's windows that are still the very ones that it opened, newest first. */
  async of(scene: Scene): Promise<DeskWindow[]> {
    return (await identify(scene, this.byClient.of(scene.client))).reverse();
  }

  /** The client no longer answers for any but these. */
  keepOnly(client: Client, windows: readonly DeskWindow[]): void {
    const records = this.byClient.of(client);
    const kept = records.filter((each) => windows.some(({ handle }) => handle === each.handle));
    this.store.remove(records.splice(0, records.length, ...kept).filter((each) => !kept.includes(each)));
  }

  /** What earlier clients left open. Each window is given out once, on a new client's first call. */
  async takeLeftovers(scene: Scene): Promise<DeskWindow[]> {
    if (this.greeted.has(scene.client)) return [];
    this.greeted.add(scene.client);
    const orphans = this.orphans.splice(0);
    if (orphans.length === 0) return [];
    this.store.remove(orphans);
    return (await identify(scene, orphans)).filter((window) => scene.sees(window));
  }
}

/** Handles and pids are reused, so a window counts only with its process's start time. */
async function identify(scene: Scene, records: readonly OpenedRecord[]): Promise<DeskWindow[]> {
  const windows = await scene.list();
  const found: DeskWindow[] = [];
  for (const { handle, pid, started } of records) {
    const window = windows.find((each) => each.handle === handle && each.pid === pid);
    if (window && ((await scene.display.lineage(pid))[0]?.started ?? '') === started) found.push(window);
  }
  return found;
}
