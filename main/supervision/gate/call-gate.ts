import type { ProcessInfo } from '../../../native/contract/display.js';
import { listsWindow } from '../../conventions/apps.js';
import { type ErrorCode, messageOf, ToolError, unless } from '../../core/errors.js';
import { clip, quote } from '../../core/text.js';
import type { DeskWindow, Element } from '../../perception/element.js';
import { damageOr } from '../../store/database.js';
import type { ActedTarget, AuditRow, Choice } from '../supervisor/api.js';
import type { Approvals } from '../approval/approvals.js';
import { askByElicitation } from '../approval/fallbacks.js';
import { promptContent, rulesOf } from '../approval/prompt-content.js';
import type { Progress } from '../audit/audit-log.js';
import { Secrets } from '../audit/secrets.js';
import { hostsOf, isHost } from './client-hosts.js';
import type { CallRequest, Gate, Intent } from './gate.js';
import type { OffLimits } from './off-limits.js';
import { pausedError } from './pause.js';
import {
  type Requester,
  judgeIntent,
  judgeSight,
  judgeTool,
  pastes,
  type Question,
  type Refusal,
} from '../policy/judge.js';
import { realPath } from './protected-paths.js';
import { waitForQuietHands } from './quiet-hands.js';
import { describePlace, describeTarget, locate } from '../wording.js';
import type { SharedParts } from '../parts.js';

const TOOL_NAME_LENGTH = 80;
const CHOICE_WORDS: Record<Choice, string> = { once: 'once', client: 'for this client', always: 'always', deny: '' };

const GUARDED: Refusal = {
  message: 'This window holds passwords. Pass it as window, and a person is asked to let you in.',
  by: 'the list password_managers',
};

export interface GateParts extends SharedParts {
  offLimits: OffLimits;
  approvals: Approvals;
  acting(target: ActedTarget): void;
  ended(gate: CallGate): void;
}

export interface Onlooker {
  reading(window: DeskWindow, element?: Element): void;
  intends(intent: Intent): void;
  asked(reasons: string[], note: string | undefined): void;
}

function unaudited(error: unknown): ToolError {
  return new ToolError(
    'denied',
    `The audit log cannot be written (${messageOf(damageOr(error))}), so nothing may run. Tell your user.`,
  );
}

export class CallGate implements Gate {
  /** Whether a pause stops it. A read comes to count when it asks for a turn or an approval. */
  acts: boolean;
  row: AuditRow;
  /** Told of what the call reads and intends, for its trace. */
  onlooker: Onlooker | undefined;
  private readonly started = performance.now();
  private readonly parent: CallGate | undefined;
  private readonly requester: Requester;
  private readonly secrets: Secrets;
  private readonly approved = new Set<string>();
  /** The intents that were let through and may not have been sent yet. */
  private readonly cleared: Intent[] = [];
  /** What the row will say when it is next written. */
  private progress: Progress = {};
  /** Why a window was last hidden, or a step refused: the cause, should the call end as `denied`. */
  private lastRefusal: Refusal | undefined;
  private inTurn = false;
  private ended = false;
  private handover: (() => void) | undefined;

  /** Writes the audit row. */
  constructor(
    readonly request: CallRequest,
    private readonly parts: GateParts,
  ) {
    const { client, tool, valid, parent, effect } = request;
    this.acts = effect !== 'read';
    this.parent = parent instanceof CallGate ? parent : undefined;
    this.requester = {
      tools: [tool, ...(this.parent?.requester.tools ?? [])],
      client: client.name,
      family: parts.offLimits.family,
    };
    this.secrets = new Secrets(
      request,
      parts.redactor,
      parts.policy.current.lists.password_managers,
      this.parent?.secrets,
    );
    try {
      this.row = parts.audit.add({
        client: client.name,
        tool: clip(tool, TOOL_NAME_LENGTH),
        arguments: this.secrets.redact(false),
        target: '',
        decision: valid ? 'allowed' : 'none',
        decidedBy: valid ? `mode ${parts.policy.current.mode}` : '',
        outcome: 'running',
        durationMs: null,
        parent: this.parent?.row.id ?? null,
      });
    } catch (error) {
      throw unaudited(error);
    }
  }

  get masksBackground(): boolean {
    return this.parts.policy.current.mode === 'strict';
  }

  /** Judges the tool alone. */
  admit(): void {
    if (!this.request.valid) return;
    if (this.acts) this.checkPause();
    const refusal = judgeTool(this.parts.policy.current, this.requester);
    if (refusal) throw this.refuse(refusal);
  }

  /** Learns which windows are the client's own, before its input is judged. */
  async findHosts(): Promise<void> {
    const { desktop, service } = this.parts;
    const hosts = await hostsOf(this.request.client, desktop.display(this.request.deadline));
    this.requester.hostedIn = (window) => isHost(window, service.windows(), hosts);
  }

  hides(window: DeskWindow, elements?: readonly Element[]): string | undefined {
    const refusal = this.closes(window, elements) ?? (this.guards(window) ? GUARDED : undefined);
    this.lastRefusal = refusal ?? this.lastRefusal;
    return refusal?.message;
  }

  guards(window: DeskWindow): boolean {
    const { policy, grants } = this.parts;
    const { mode, lists } = policy.current;
    const isManager = this.requester.family(window).some((one) => listsWindow(lists.password_managers, one));
    if (mode === 'allow' || !isManager || this.closes(window)) return false;
    const ruling = judgeIntent(policy.current, this.requester, { kind: 'window', window, action: 'read' });
    const isOpen = (question: Question): boolean =>
      !this.approved.has(question.key) && !grants.covers(this.request.client, question);
    return 'refusal' in ruling || ruling.questions.some(isOpen);
  }

  async uncover(window: DeskWindow): Promise<void> {
    if (this.holdsTurn || !this.guards(window)) return;
    const intent: Intent = { kind: 'window', window, action: 'read' };
    await this.ask(intent, this.judge(intent));
    this.write();
    this.letOthersOn();
  }

  showsProcess({ name }: ProcessInfo): boolean {
    return judgeSight(this.parts.policy.current, this.requester, name) === undefined;
  }

  reading(window: DeskWindow, element?: Element): void {
    this.onlooker?.reading(window, element);
    if (this.row.target === '') this.progress.target ??= describePlace(window, element);
  }

  needsApproval(intent: Intent): boolean {
    return this.judge(intent).length > 0;
  }

  async permit(intent: Intent): Promise<void> {
    const { desktop, policy } = this.parts;
    if (!this.holdsTurn && pastes(policy.current, this.requester, intent)) {
      const copied = await unless(desktop.display(this.request.deadline).readClipboard(), 'app_hung', 'unsupported');
      this.requester.secretCopied = copied?.secret;
    }
    const questions = this.judge(intent);
    if (questions.length > 0) await this.ask(intent, questions);
    this.write();
    if (this.holdsTurn) this.announce(intent);
    else this.cleared.push(intent);
  }

  async turn<T>(work: () => Promise<T>): Promise<T> {
    if (this.holdsTurn) return work();
    const { lock, desktop, trail } = this.parts;
    const { deadline } = this.request;
    const doing = deadline.doing;
    this.acts = true;
    this.checkPause();
    deadline.doing = 'waiting for its turn';
    const acquired = lock.acquire(deadline, this.handover !== undefined);
    this.letOthersOn();
    const release = await acquired;
    try {
      await waitForQuietHands(desktop, deadline);
      deadline.check();
      deadline.doing = doing;
      this.inTurn = true;
      for (const intent of this.cleared.splice(0)) this.announce(intent);
      return await work();
    } finally {
      this.inTurn = false;
      trail.turnEnded();
      release();
    }
  }

  end(outcome: 'ok' | ErrorCode): void {
    if (this.ended) return;
    this.ended = true;
    this.letOthersOn();
    if (outcome === 'denied' && (this.progress.decision ?? this.row.decision) === 'allowed') {
      this.decide('denied', this.lastRefusal?.by ?? 'the system');
    }
    Object.assign(this.progress, {
      outcome,
      durationMs: Math.round(performance.now() - this.started),
      arguments: this.secrets.redact(outcome === 'ok'),
    });
    try {
      this.write();
    } catch (error) {
      this.parts.log.error(messageOf(error));
    }
    this.parts.ended(this);
  }

  private get holdsTurn(): boolean {
    return this.inTurn || this.parent?.holdsTurn === true;
  }

  private closes(window: DeskWindow, elements?: readonly Element[]): Refusal | undefined {
    const { offLimits, policy } = this.parts;
    return offLimits.window(window, elements) ?? judgeSight(policy.current, this.requester, window);
  }

  /** Throws a refusal, and otherwise returns what a person has yet to agree to. */
  private judge(given: Intent): Question[] {
    const { offLimits, policy, grants } = this.parts;
    if (this.acts) this.checkPause();
    this.secrets.observe(given);
    this.onlooker?.intends(given);
    // A rule about a file holds for where its path leads.
    const intent = given.kind === 'file' ? { ...given, path: realPath(given.path) } : given;
    const incidental = intent.kind === 'clipboard' && (this.progress.target ?? this.row.target) !== '';
    if (!incidental && this.approved.size === 0) this.progress.target = describeTarget(intent);
    const refusal = offLimits.intent(given);
    const verdict = refusal ? { refusal } : judgeIntent(policy.current, this.requester, intent);
    if ('refusal' in verdict) throw this.refuse(verdict.refusal);
    const unanswered = verdict.questions.filter(({ key }) => !this.approved.has(key));
    const open = unanswered.filter((question) => !grants.covers(this.request.client, question));
    if (this.approved.size > 0) return open;
    if (open.length < unanswered.length) this.decide('allowed', 'a grant to this client');
    else if (verdict.by.startsWith('rule')) this.decide('allowed', verdict.by);
    return open;
  }

  private async ask(intent: Intent, questions: Question[]): Promise<void> {
    if (this.holdsTurn) throw new ToolError('stale', 'The target changed into one that needs approval. Call it again.');
    const { approvals, policy } = this.parts;
    const { deadline, powers } = this.request;
    const doing = deadline.doing;
    this.acts = true;
    this.checkPause();
    this.letOthersOn();
    this.progress.target = describeTarget(intent);
    this.decide('none', '');
    this.write();
    deadline.doing = 'waiting for approval';
    const { answer, release } = await approvals.ask({
      content: promptContent(this.request, intent, questions),
      window: locate(intent).window,
      deadline,
      stillNeeded: () => this.judge(intent).length > 0,
      apply: (choice) => this.apply(choice, questions),
      elicit: policy.current.elicitation ? askByElicitation(powers) : undefined,
    });
    this.handover = release;
    const reasons = questions.map(({ reason }) => reason);
    this.onlooker?.asked(reasons, answer?.note);
    deadline.doing = doing;
    if (answer?.choice === 'deny') {
      const note = answer.note?.trim() ? ` Their note: ${quote(answer.note.trim())}` : '';
      const message = answer.failure ?? `A person denied this. Do not try it another way.${note}`;
      throw this.refuse({ message, by: answer.by });
    }
    if (answer) this.decide('approved', `${answer.by}, ${CHOICE_WORDS[answer.choice]}`);
    // The call may have been cancelled, or the policy tightened, while the person read.
    deadline.check();
    this.judge(intent);
  }

  private apply(choice: Choice, questions: readonly Question[]): void {
    if (choice === 'deny') return;
    const { policy, grants } = this.parts;
    const { client } = this.request;
    if (choice === 'always') policy.addRules(rulesOf(questions));
    for (const question of questions) {
      this.approved.add(question.key);
      if (choice === 'client') grants.addRule(client, question.rule);
      else if (choice === 'once' && question.lasting) grants.addWindow(client, question);
    }
  }

  /** Input for this intent is about to be sent. */
  private announce(intent: Intent): void {
    const { window, bounds, mark } = locate(intent);
    if (window || intent.kind === 'pointer' || intent.kind === 'keys') this.parts.trail.sending(window);
    if (bounds) this.parts.acting({ bounds, mark, tool: this.request.tool, client: this.request.client.name });
  }

  private letOthersOn(): void {
    this.handover?.();
    this.handover = undefined;
  }

  private checkPause(): void {
    if (!this.parts.pause.state) return;
    this.decide('denied', 'pause');
    throw pausedError();
  }

  private refuse({ message, by }: Refusal): ToolError {
    this.decide('denied', by);
    if (this.parent) this.parent.lastRefusal = { message, by };
    return new ToolError('denied', message);
  }

  private decide(decision: AuditRow['decision'], decidedBy: string): void {
    Object.assign(this.progress, { decision, decidedBy });
  }

  private write(): void {
    if (this.progress.target) this.progress.target = this.parts.redactor.quoted(this.progress.target);
    const fields = Object.keys(this.progress) as (keyof Progress)[];
    try {
      if (fields.some((field) => this.progress[field] !== this.row[field])) {
        this.row = this.parts.audit.update(this.row, this.progress);
      }
    } catch (error) {
      throw unaudited(error);
    }
    this.progress = {};
  }
}
