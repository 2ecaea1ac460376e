import { diff } from '../../perception/delta.js';
import { isListed, type Element, type Snapshot } from '../../perception/element.js';
import { Family } from '../../perception/family.js';

/** More texts than this that come at once are a new page, not a message. */
const MESSAGE_TEXTS = 4;
const KEPT = 32;

/** A countdown or a percentage is one message, whatever its numbers. */
const gist = (text: string): string => text.replace(/\d+/g, '0');
const announces = ({ role, states }: Element): boolean => role === 'alert' || states.includes('live');
const isMessage = ({ role, name, source, popup }: Element): boolean =>
  ['alert', 'statusbar', 'text', 'heading'].includes(role) &&
  source === 'accessibility' &&
  popup === undefined &&
  /\p{L}/u.test(name);

/** The messages that appear during one call. Those that go again before its end would be in no delta. */
export class Notices {
  private readonly latest = new Map<string, readonly Element[]>();
  private readonly seen = new Map<string, { text: string; isAnnounced: boolean }>();

  see({ window, elements }: Snapshot): void {
    const former = this.latest.get(window.id);
    this.latest.set(window.id, elements);
    if (!former || former === elements) return;
    const { added, changed } = diff(former, elements);
    const renamed = changed.filter(({ before, after }) => gist(before.name) !== gist(after.name));
    const messages = [...added, ...renamed.map(({ after }) => after)].filter(isMessage);
    if (messages.length === 0) return;
    const family = new Family(elements);
    for (const message of messages) {
      const isAnnounced = [message, ...family.ancestors(message)].some(announces);
      if (isAnnounced || messages.length <= MESSAGE_TEXTS)
        this.seen.set(gist(message.name), { text: message.name, isAnnounced });
      if (this.seen.size > KEPT) this.seen.delete(this.seen.keys().next().value!);
    }
  }

  /** Forgets the texts that no app announced: what came before an input is no answer to it. */
  noteInput(): void {
    for (const [key, { isAnnounced }] of this.seen) if (!isAnnounced) this.seen.delete(key);
  }

  /** What came and went, oldest first. A toast need not be marked as an alert, so `all` adds any lone text. */
  passed(all: boolean): string[] {
    const wanted = [...this.seen].filter(([, { isAnnounced }]) => all || isAnnounced);
    if (wanted.length === 0) return [];
    const remains = (each: Element): boolean => isListed(each) || each.states.includes('offscreen');
    const shown = new Set(
      [...this.latest.values()].flatMap((each) => each.filter(remains).map(({ name }) => gist(name))),
    );
    return wanted.filter(([key]) => !shown.has(key)).map(([, { text }]) => text);
  }
}
