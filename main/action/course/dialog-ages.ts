import type { Element, Snapshot } from '../../perception/element.js';

/** When each dialog that is drawn inside a window was first seen. It is at least that old. */
export class DialogAges {
  private readonly byWindow = new Map<string, { elements: readonly Element[]; since: Map<number, number> }>();

  see({ window, elements }: Snapshot): void {
    const known = this.byWindow.get(window.id);
    if (known?.elements === elements) return;
    const dialogs = elements.filter(({ role }) => role === 'dialog');
    const since = new Map(dialogs.map(({ mark }) => [mark, known?.since.get(mark) ?? performance.now()]));
    if (since.size > 0) this.byWindow.set(window.id, { elements, since });
    else this.byWindow.delete(window.id);
  }

  ageMs({ window }: Snapshot, { mark }: Element): number {
    return performance.now() - (this.byWindow.get(window.id)?.since.get(mark) ?? performance.now());
  }
}
