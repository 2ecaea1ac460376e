import type { DeskWindow, Element, Snapshot } from '../../perception/element.js';
import { DialogAges } from './dialog-ages.js';
import { Notices } from './notices.js';

export interface Told {
  window: DeskWindow;
  elements: readonly Element[];
  /** Whether the client asked for the whole table. If not, this is only where its deltas start. */
  complete: boolean;
  /** Whether it has been shown the commands in the window's bars. */
  unfolded: boolean;
}

/** What one client is working in, and what it has been told. */
export class Attention {
  /** The window that it last worked in, then that window's owners, by id. */
  lastWindows: string[] = [];
  readonly told = new Map<string, Told>();
  /** Windows that its actions touched or opened since the last report. */
  readonly touched = new Set<string>();
  /** The window before its last action, and what that typed, to tell new output from old. */
  lastInput: { before: Snapshot; typed?: string } | undefined;
  /** The name under which each mark was last shown outside a table or a delta. */
  readonly shownNames = new Map<number, string>();
  /** Those of its current call, with that call's steps. */
  notices = new Notices();
  readonly dialogs = new DialogAges();

  tell({ window, elements }: Snapshot, complete: boolean, unfolded = false): void {
    const former = this.told.get(window.id);
    this.told.set(window.id, {
      window,
      elements,
      complete: complete || !!former?.complete,
      unfolded: unfolded || !!former?.unfolded,
    });
    this.shownNames.clear();
  }

  /** Puts the window in the next report, whose delta starts here unless the client was told of it before. */
  touch(snapshot: Snapshot): void {
    if (!this.told.has(snapshot.window.id)) this.tell(snapshot, false);
    this.touched.add(snapshot.window.id);
  }

  /** The name by which the client knows a mark. */
  nameOf(windowId: string, mark: number): string | undefined {
    return this.shownNames.get(mark) ?? this.told.get(windowId)?.elements.find((each) => each.mark === mark)?.name;
  }
}
