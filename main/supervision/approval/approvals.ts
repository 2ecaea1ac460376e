import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { NativeWindow, WindowHandle } from '../../../native/contract/display.js';
import { inflate, type Rect } from '../../../native/contract/geometry.js';
import { type Deadline, withDeadline } from '../../core/deadline.js';
import { messageOf, ToolError, UserError } from '../../core/errors.js';
import type { Choice, Picture, Prompt, PromptAnswer } from '../supervisor/api.js';
import { DesktopLock, once } from '../gate/desktop-lock.js';
import type { SharedParts } from '../parts.js';

/** A click or a key that was meant for something else lands within this time. */
const ARMING_MS = 1000;
/** A prompt closes this long before its call's deadline, so that an approved action has time to run. */
const ACTING_RESERVE_MS = 4000;
const SHORTEST_PROMPT_MS = 2000;
/** How long the desktop is kept for an approved action that has not asked for its turn. */
const HANDOVER_MS = 2000;
const CHORE_MS = 2000;
const PICTURE_EDGE = 960;
const SURROUNDINGS = 200;

export interface Answer {
  choice: Choice;
  by: string;
  note?: string;
  /** For a denial that no person gave: what the agent is told. */
  failure?: string;
}

/** A way to put a prompt to a person when no tray or console is open. It ends when `signal` aborts. */
export type Fallback = (prompt: Prompt, signal: AbortSignal) => Promise<Answer>;

export interface ApprovalRequest {
  content: Omit<Prompt, 'id' | 'picture' | 'totalMs' | 'remainingMs' | 'armsInMs'>;
  window?: NativeWindow;
  deadline: Deadline;
  /** Whether it must still be asked, now that the prompts before it have been answered. */
  stillNeeded(): boolean;
  /** Carries out a choice. If it throws, the prompt stays open. */
  apply(choice: Choice): void;
  elicit?: Fallback;
}

/** `release` lets other actions and the next prompt go on. Until then, the desktop is kept for the approved action. */
export interface Resolution {
  answer?: Answer;
  release: () => void;
}

export interface ApprovalsOptions extends SharedParts {
  supervised(): boolean;
  terminal(): Fallback | undefined;
}

interface OpenPrompt {
  prompt: Prompt;
  request: ApprovalRequest;
  opened: number;
  settle(answer: Answer): void;
}

const NOBODY: Answer = {
  choice: 'deny',
  by: 'nobody to ask',
  failure:
    'This needs approval, and no person is supervising. Ask your user to run `deskhand console` and open the link ' +
    'that it prints, or to start the tray app. Then try again.',
};

/** Puts one prompt at a time to a person, with every action frozen. */
export class Approvals extends EventEmitter<{ change: [] }> {
  queued = 0;
  private open: OpenPrompt | undefined;
  private readonly line = new DesktopLock();

  constructor(private readonly options: ApprovalsOptions) {
    super();
  }

  get prompt(): Prompt | null {
    if (!this.open) return null;
    const { prompt, opened } = this.open;
    const age = Math.floor(performance.now() - opened);
    return { ...prompt, remainingMs: Math.max(0, prompt.totalMs - age), armsInMs: Math.max(0, prompt.armsInMs - age) };
  }

  /** Rejects with the deadline's reason when the call ends first, which withdraws the prompt. */
  async ask(request: ApprovalRequest): Promise<Resolution> {
    if (!this.options.supervised() && !this.fallbackFor(request)) return { answer: NOBODY, release: () => undefined };
    const leaveLine = await this.waitInLine(request.deadline);
    const thaw = this.options.lock.freeze();
    const release = once(() => {
      thaw();
      leaveLine();
    });
    try {
      const answer = request.stillNeeded() ? await this.put(request) : undefined;
      if (answer?.choice === 'deny') release();
      else setTimeout(release, HANDOVER_MS).unref();
      return { answer, release };
    } catch (error) {
      release();
      throw error;
    }
  }

  answer({ id, choice, note }: PromptAnswer, by: string): void {
    const { open, prompt } = this;
    if (!open || prompt?.id !== id || open.request.deadline.signal.aborted) {
      throw new UserError('That request is no longer waiting.');
    }
    if (choice !== 'deny' && prompt.armsInMs > 0)
      throw new UserError('The prompt has only just opened. Read it first.');
    if (choice === 'always' && prompt.alwaysRules.length === 0) throw new UserError('No rule can allow this.');
    open.request.apply(choice);
    open.settle({ choice, by, note });
  }

  private fallbackFor(request: ApprovalRequest): Fallback | undefined {
    return this.options.supervised() ? undefined : (this.options.terminal() ?? request.elicit);
  }

  private async waitInLine(deadline: Deadline): Promise<() => void> {
    this.queued++;
    this.emit('change');
    try {
      return await this.line.acquire(deadline);
    } finally {
      this.queued--;
      this.emit('change');
    }
  }

  private async put(request: ApprovalRequest): Promise<Answer> {
    const { desktop, lock, settings } = this.options;
    const { deadline } = request;
    await deadline.race(lock.drained());
    await deadline.race(desktop.releaseInput());
    const [focus, picture] = await Promise.all([
      this.chore('note the focus', (limit) => desktop.display(limit).focusedWindow()),
      this.chore('picture the target', () => this.picture(request.window, request.content.target)),
    ]);
    deadline.check();
    const availableMs = Math.floor(deadline.remainingMs - ACTING_RESERVE_MS);
    if (availableMs < SHORTEST_PROMPT_MS) {
      throw new ToolError('busy', 'This needs approval, and too little of the call is left to ask. Call it again.');
    }
    if (!this.options.supervised() && !this.fallbackFor(request)) return NOBODY;
    try {
      return await this.show(request, picture, Math.min(settings.approval_seconds * 1000, availableMs));
    } finally {
      await this.chore('restore the focus', (limit) => this.restoreFocus(focus, limit));
    }
  }

  private async show(request: ApprovalRequest, picture: Picture | undefined, totalMs: number): Promise<Answer> {
    const armsInMs = Math.ceil(Math.max(ARMING_MS, this.options.trail.inFlightMs(undefined)));
    const prompt = { ...request.content, id: randomUUID(), picture, totalMs, remainingMs: totalMs, armsInMs };
    const closed = new AbortController();
    const close = once(() => {
      this.open = undefined;
      closed.abort();
      this.emit('change');
    });
    const answered = new Promise<Answer>((resolve) => {
      const settle = (answer: Answer): void => {
        close();
        resolve(answer);
      };
      this.open = { prompt, request, opened: performance.now(), settle };
      const failure = `Nobody answered within ${Math.round(totalMs / 1000)} s. Ask your user before you try again.`;
      const timer = setTimeout(() => settle({ choice: 'deny', by: 'time-out', failure }), totalMs);
      closed.signal.addEventListener('abort', () => clearTimeout(timer));
      void this.fallbackFor(request)?.(prompt, closed.signal)
        .then((answer) => {
          if (closed.signal.aborted) return;
          request.apply(answer.choice);
          settle(answer);
        })
        .catch((error) => settle({ ...NOBODY, failure: `Asking failed: ${messageOf(error)}. ${NOBODY.failure}` }));
    });
    this.emit('change');
    request.deadline.progress(0, undefined, 'Waiting for a person to approve.');
    try {
      return await request.deadline.race(answered);
    } finally {
      close();
    }
  }

  private async picture(window: NativeWindow | undefined, target: Rect | undefined): Promise<Picture | undefined> {
    const { service } = this.options;
    if (!window) return target && service.picture(inflate(target, SURROUNDINGS), PICTURE_EDGE);
    return service.picture(window.bounds, PICTURE_EDGE, window.handle);
  }

  private async restoreFocus(handle: WindowHandle | undefined, limit: Deadline): Promise<void> {
    const display = this.options.desktop.display(limit);
    if (handle !== undefined && (await display.focusedWindow()) !== handle) await display.focusWindow(handle);
  }

  /** Optional work, such as taking the picture: the prompt goes on if it fails. */
  private async chore<T>(what: string, work: (limit: Deadline) => Promise<T>): Promise<T | undefined> {
    try {
      return await withDeadline(CHORE_MS, (limit) => limit.race(work(limit)));
    } catch (error) {
      this.options.log.debug(`Could not ${what} for a prompt: ${messageOf(error)}`);
      return undefined;
    }
  }
}
