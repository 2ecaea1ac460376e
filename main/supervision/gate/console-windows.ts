import type { NativeWindow } from '../../../native/contract/display.js';
import { isKind } from '../../conventions/apps.js';
import type { Element } from '../../perception/element.js';
import { CONSOLE_TITLE, PAGES_PATH } from '../supervisor/protocol.js';

/** A console that is open in a browser. */
export interface ConsolePage {
  /** The browser's processes, when it runs on this machine and they could be found. */
  pids?: readonly number[];
  visible: boolean;
  /** A random word in its title. */
  tag?: string;
}

/** Tells which windows show the console, by three signs that do not depend on each other. */
export class ConsoleWindows {
  readonly pages = new Set<ConsolePage>();
  private address: RegExp | undefined;
  private readonly verdicts = new WeakMap<readonly Element[], boolean>();

  constructor(private readonly listing: () => readonly NativeWindow[]) {}

  listening(url: URL): void {
    const host = url.hostname.replace(/[.[\]]/g, '\\$&');
    this.address = new RegExp(`(${host}|localhost\\.?|127\\.[\\d.]+|0\\.0\\.0\\.0|\\[::1?\\]):${url.port}(?!\\d)`, 'i');
  }

  /** Whether text holds the address of the console's pages. */
  linkedIn(text: string): boolean {
    return text.includes(`${PAGES_PATH}console`) && /:\d+\//.test(text);
  }

  /** Any page of the service shares the console's origin. Developer tools carry the address in their title. */
  addressedIn(text: string): boolean {
    return this.address?.test(text) === true || this.linkedIn(text);
  }

  shows(window: NativeWindow, elements?: readonly Element[]): boolean {
    if (window.title.includes(CONSOLE_TITLE) || this.linkedIn(window.title)) return true;
    if (this.addressedIn(window.title) && isKind('browser', window.app)) return true;
    for (const page of this.pages)
      if (page.visible && page.pids?.includes(window.pid) && !this.located(page)) return true;
    return elements !== undefined && this.holdsPage(elements);
  }

  /** Whether a window's title shows where the page is. None does after a rename, or just after a change of tab. */
  private located({ pids, tag }: ConsolePage): boolean {
    return this.listing().some(
      ({ pid, title }) => pids?.includes(pid) && title.includes(CONSOLE_TITLE) && title.includes(tag ?? ''),
    );
  }

  private holdsPage(elements: readonly Element[]): boolean {
    let verdict = this.verdicts.get(elements);
    if (verdict === undefined) {
      verdict = elements.some(({ role, url }) => role === 'document' && url !== undefined && this.addressedIn(url));
      this.verdicts.set(elements, verdict);
    }
    return verdict;
  }
}
