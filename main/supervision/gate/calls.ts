import { EventEmitter } from 'node:events';
import { PerClient } from '../../core/client.js';
import { messageOf, toToolError } from '../../core/errors.js';
import type { ActedTarget } from '../supervisor/api.js';
import { CallGate, type GateParts } from './call-gate.js';
import type { CallRequest, Gate, Gatekeeper } from './gate.js';
import { pausedError } from './pause.js';

/** The calls that are running. */
export class Calls
  extends EventEmitter<{ begin: [CallGate]; change: []; target: [ActedTarget] }>
  implements Gatekeeper
{
  readonly counts = new PerClient(() => ({ calls: 0 }));
  /** The call that began last. */
  latest: { client: string; tool: string } | undefined;
  lastEnded = -Infinity;
  private readonly running = new Set<CallGate>();
  private readonly parts: GateParts;

  constructor(parts: Omit<GateParts, 'acting' | 'ended'>) {
    super();
    this.parts = {
      ...parts,
      acting: (target) => this.emit('target', target),
      ended: (gate) => {
        this.running.delete(gate);
        this.lastEnded = performance.now();
        this.emit('change');
      },
    };
    parts.pause.on('change', () => {
      if (parts.pause.state)
        this.stop().catch((error) => parts.log.error(`Cannot release held input: ${messageOf(error)}`));
    });
  }

  get busy(): boolean {
    return this.running.size > 0;
  }

  async begin(request: CallRequest): Promise<Gate> {
    this.parts.policy.refresh();
    const gate = new CallGate(request, this.parts);
    this.running.add(gate);
    this.emit('begin', gate);
    this.counts.of(request.client).calls++;
    if (request.valid) this.latest = { client: request.client.name, tool: request.tool };
    this.emit('change');
    try {
      gate.admit();
      if (gate.acts) await gate.findHosts();
    } catch (error) {
      gate.end(toToolError(error).code);
      throw error;
    }
    return gate;
  }

  private async stop(): Promise<void> {
    const { desktop, lock } = this.parts;
    for (const gate of this.running) if (gate.acts) gate.request.deadline.abort(pausedError());
    const drained = lock.drained();
    await desktop.releaseInput();
    // The action that was running may have pressed something more before it stopped.
    await drained;
    await desktop.releaseInput();
  }
}
