import type { InputEvent, Key } from '../../../native/contract/input.js';
import { clipboardKeys, isTerminal } from '../../conventions/apps.js';
import { strike } from '../../conventions/keys.js';
import { SHORTCUTS } from '../../conventions/shortcuts.js';
import { ToolError, unless } from '../../core/errors.js';
import { cut } from '../../core/text.js';
import { describe } from '../../perception/describe.js';
import type { DeskWindow, Element } from '../../perception/element.js';
import { pageOf } from '../../perception/pages.js';
import type { Look } from '../../perception/screen-model.js';
import { recheck } from '../course/act.js';
import type { Actor } from '../course/actor.js';
import { focusLost, keyboardOwner } from '../course/readiness.js';
import { Busyness } from '../verdict/busyness.js';
import { Stillness } from '../verdict/stillness.js';
import { borrowClipboard } from './clipboard.js';
import { focusedIn, holdsFocus, rivalMarks, tellsFocus } from './focus.js';

/** Between two pieces the focus is checked, and a pause or a cancellation takes hold. */
const PIECE = 64;
const PASSWORD_PIECE = 4;
const SETTLE_MS = 500;
const TAB_MS = 2000;
const FETCH_MS = 2000;
const PASTE_LIMIT_MS = 8000;
/** How long an idle app is given to fetch again, or to fetch at all where the system does not tell. */
const AFTER_FETCH_MS = 400;
/** A page works in a process of its own, so its browser seems idle. A late paste would get the person's clipboard. */
const PAGE_FETCH_MS = 3000;

/** Sends keys and text to one element, for as long as that is proven to have the focus. It runs under the desktop lock. */
export class Entry {
  /** Whether Enter and Tab may take the rest of the text to another element. */
  followsFocus = false;
  private typed = 0;
  private hasCopied = false;
  private excused: number[];

  constructor(
    private readonly actor: Actor,
    private readonly look: Look,
    public element: Element | undefined,
  ) {
    this.excused = element ? rivalMarks(element, look) : [];
  }

  get window(): DeskWindow {
    return this.look.window;
  }

  get lagMs(): number {
    return this.look.lagMs;
  }

  lookAgain(): Promise<Look> {
    return this.actor.lookAgain(this.window, { ocr: 'never' });
  }

  /** Goes on in the element that has the focus in this look. */
  follow(look: Look): void {
    this.element = focusedIn(look);
    this.excused = this.element ? rivalMarks(this.element, look) : [];
  }

  async strike(keys: readonly Key[], times = 1): Promise<void> {
    await this.send(Array.from({ length: times }, () => strike(keys)).flat());
  }

  async keys(text: string, intervalMs = 0): Promise<void> {
    for (let rest = text; rest !== '';) {
      const most = this.element?.states.includes('password') ? PASSWORD_PIECE : PIECE;
      const piece =
        intervalMs > 0 ? String.fromCodePoint(rest.codePointAt(0)!) : /^[^\n\t]*[\n\t]?/.exec(cut(rest, most))![0];
      await this.send([{ type: 'text', text: piece }]);
      this.typed += [...piece].length;
      rest = rest.slice(piece.length);
      this.actor.deadline.doing = `typing, after ${this.typed} characters`;
      if (/[\n\t]$/.test(piece) && rest !== '') await this.authorise(rest, piece.endsWith('\t'));
      if (intervalMs > 0 && rest !== '') await this.actor.deadline.sleep(intervalMs);
    }
  }

  /** After Enter or Tab the focus may be on something else, which the policy has not seen yet. */
  async authorise(rest: string, afterTab = false): Promise<void> {
    const { actor, element } = this;
    if (isTerminal(this.window, element)) return;
    const stillness = new Stillness(this.look);
    let look = this.look;
    // A slow app is still before it has come to the Tab, which takes the focus out of a one-line field.
    const leaves = afterTab && tellsFocus(element) && !element.states.includes('multiline');
    await actor.deadline.poll(leaves ? TAB_MS : SETTLE_MS, async () => {
      const isStill = stillness.update(actor.windows, [(look = await actor.lookAgain(look.window))]);
      return isStill && !(leaves && focusedIn(look)?.mark === element.mark);
    });
    if (this.followsFocus) this.follow(look);
    const { window, elements } = look;
    const way = `Typing stopped after ${this.typed} characters. Send the rest alone.`;
    await recheck(actor, { kind: 'text', window, elements, element: focusedIn(look), text: rest }, way);
  }

  /** The clipboard is put back once `arrived` says so, or the app has fetched the text. */
  async paste(text: string, arrived?: () => Promise<boolean>): Promise<void> {
    const isInPage = this.element !== undefined && pageOf(this.look, this.element) !== undefined;
    await this.lend(text, (fetched) => this.awaitFetch(fetched, isInPage ? PAGE_FETCH_MS : AFTER_FETCH_MS, arrived));
  }

  /**
   * For an editor whose text only a copy shows. Unless `arrived` says so, which is given back, all is selected and copied.
   * The text stays on offer until that copy takes its place: only then is the paste sure to be over.
   */
  pasteAndSelectAll(text: string, arrived?: () => Promise<boolean>): Promise<boolean> {
    const { display, deadline } = this.actor;
    return this.lend(text, async (fetched) => {
      if (await this.awaitFetch(fetched, AFTER_FETCH_MS, arrived)) return true;
      await this.send([SHORTCUTS.selectAll, SHORTCUTS.copyInert].flatMap((keys) => strike(keys)));
      await deadline.poll(PASTE_LIMIT_MS, async () => !(await display.ownsClipboard()));
      return false;
    });
  }

  /** Offers a text and sends the paste chord. `then` gets how often the text had been fetched before that. */
  private lend<T>(text: string, then: (fetched: number | undefined) => Promise<T>): Promise<T> {
    const { display } = this.actor;
    const { paste, selection } = clipboardKeys(this.look.window, this.element);
    return borrowClipboard(this.actor, selection, text, async () => {
      // An app that has just copied pastes that again, until it has heard that the clipboard is another's.
      if (this.hasCopied) await display.responds(this.window.handle, FETCH_MS);
      // A clipboard manager fetches at once, so only a later fetch is the app's.
      const fetched = await display.clipboardFetches(selection);
      await this.strike(paste);
      return then(fetched);
    });
  }

  /** An app may fetch the text as soon as it is offered, and again to paste it, so one fetch is not the end. Tells if it arrived. */
  private async awaitFetch(
    before: number | undefined,
    quietMs: number,
    arrived?: () => Promise<boolean>,
  ): Promise<boolean> {
    const { display, deadline } = this.actor;
    const { selection } = clipboardKeys(this.look.window, this.element);
    const { handle, pid } = this.look.window;
    if (!arrived) await unless(display.responds(handle, FETCH_MS), 'stale');
    const busyness = new Busyness(this.actor, pid);
    let fetches = before;
    let since = performance.now();
    const end = await deadline.poll(PASTE_LIMIT_MS, async () => {
      if (await arrived?.()) return 'arrived';
      const now = await display.clipboardFetches(selection);
      if (now !== fetches) [fetches, since] = [now, performance.now()];
      const isAwaited = now !== undefined && now === before;
      return !(await busyness.isBusy(performance.now() - since, Math.max(isAwaited ? FETCH_MS : 0, quietMs)));
    });
    return end === 'arrived';
  }

  /** What the app copies of its selection; empty when nothing comes within `limitMs`. */
  async copy(keys: readonly Key[], limitMs: number): Promise<string> {
    const { actor } = this;
    this.hasCopied = true;
    return borrowClipboard(actor, 'clipboard', '', async () => {
      await this.strike(keys);
      const copied = async (): Promise<string | undefined> => (await actor.display.readClipboard()).text || undefined;
      return (await actor.deadline.poll(limitMs, copied)) ?? '';
    });
  }

  /** Refuses to go on once the field has lost the focus to something else in its window. */
  private async checkFocus(): Promise<void> {
    const { actor, look, element } = this;
    if (!tellsFocus(element) || (await holdsFocus(actor, look, element, this.excused))) return;
    if ((await keyboardOwner(actor, await this.lookAgain())) === undefined)
      throw await focusLost(actor, look.window, this.stopped);
    const other = focusedIn(await this.lookAgain());
    const who = other && other.mark !== element.mark ? `${describe(other)} has the focus, not` : 'The focus has left';
    throw new ToolError('focus_lost', `${who} ${describe(element)}, ${this.stopped}. Observe before you go on.`);
  }

  private get stopped(): string {
    return `so typing stopped after ${this.typed} characters`;
  }

  private async send(events: InputEvent[]): Promise<void> {
    const { actor, look } = this;
    await this.checkFocus();
    if ((await actor.display.input(events, { focus: look.window.handle })) === 'sent') return;
    // A completion list may take the keyboard on its owner's behalf.
    const focus = await keyboardOwner(actor, await this.lookAgain());
    if (focus !== undefined && (await actor.display.input(events, { focus })) === 'sent') return;
    throw await focusLost(actor, look.window, this.stopped);
  }
}
