import { withDeadline } from '../../core/deadline.js';
import { messageOf, UserError } from '../../core/errors.js';
import type { Entry } from '../audit/audit-log.js';
import type { SharedParts } from '../parts.js';

const GLANCE_MS = 500;

export type SupervisorKind = 'tray' | 'console' | 'command line';

/** Checks that a supervisor's request comes from a person and not from an agent's input, and logs their changes. */
export class Person {
  /** As the audit log names them. */
  readonly by: string;

  constructor(
    private readonly parts: SharedParts,
    private readonly kind: SupervisorKind,
    /** For how much longer an agent's input may be reaching it. No input reaches a command. */
    private readonly inFlightMs?: () => number,
  ) {
    this.by = `person (${kind})`;
  }

  /** What a person changes is in the log too. */
  record(tool: string, args: object = {}): void {
    this.write(tool, args, { decision: 'approved', decidedBy: this.by, outcome: 'ok' });
  }

  /** Throws a `UserError` if an agent may have caused this request. */
  require(tool: string): void {
    if (this.inFlightMs?.()) throw this.refusal(tool);
  }

  /** Refuses a press that Windows reports as sent by any Deskhand. It holds only while agents are frozen. */
  async requireByHand(tool: string): Promise<void> {
    if (!this.inFlightMs) return;
    const asked = withDeadline(GLANCE_MS, (deadline) => this.parts.desktop.display(deadline).lastPressInjected());
    if (await asked.catch(() => false)) throw this.refusal(tool);
    this.require(tool);
  }

  private refusal(tool: string): UserError {
    this.write(tool, {}, { decision: 'denied', decidedBy: 'agent input in flight', outcome: 'denied' });
    const remedy = this.parts.pause.state ? 'Try again in a moment.' : 'Pause agents, then try again.';
    return new UserError(`An agent's input may have caused this, so it was not done. ${remedy}`);
  }

  /** A change, such as a pause, takes effect even if its audit row cannot be written. */
  private write(tool: string, args: object, verdict: Pick<Entry, 'decision' | 'decidedBy' | 'outcome'>): void {
    const call = { client: this.kind, tool, arguments: JSON.stringify(args), target: 'Deskhand' };
    try {
      this.parts.audit.add({ ...call, ...verdict, durationMs: 0, parent: null });
    } catch (error) {
      this.parts.log.error(`Cannot write the audit log: ${messageOf(error)}`);
    }
  }
}
