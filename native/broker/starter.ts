import { dirname } from 'node:path';
import type { PathStatus } from '../contract/display.js';
import { forkBroker } from './broker.js';
import { startKeeper, type Keeper } from './elevated.js';
import type { StartChild } from '../rpc/protocol.js';

export interface StarterOptions {
  /** The built `broker.js`. */
  script: string;
  /** The brokers' whole environment, which names the display. */
  env: NodeJS.ProcessEnv;
  log(line: string): void;
}

/** Starts brokers: elevated where that is asked for and granted, and otherwise with the service's own rights. */
export class Starter {
  private keeper: Keeper | undefined;
  private refusal: string | undefined;

  constructor(private readonly options: StarterOptions) {}

  get elevated(): boolean {
    return this.keeper?.alive === true;
  }

  get pids(): number[] {
    return this.keeper?.pid === undefined ? [] : [this.keeper.pid];
  }

  /** Asks once. A prompt that came back by itself in the middle of an agent's work would be answered unread. */
  async elevate(): Promise<void> {
    const { script, env } = this.options;
    try {
      this.keeper = await startKeeper(dirname(script), env, (line) => this.options.log(`elevated broker: ${line}`));
      this.refusal = 'The elevated process has ended. Restart Deskhand to be asked again.';
    } catch (error) {
      this.refusal = (error as Error).message;
      this.options.log(`The brokers are not elevated. ${this.refusal}`);
    }
  }

  best(name: string): StartChild {
    return (listener) => (this.keeper?.alive ? this.keeper.start : this.plain(name))(listener);
  }

  plain(name: string): StartChild {
    return forkBroker(this.options.script, this.options.env, (line) => this.options.log(`${name} broker: ${line}`));
  }

  paths(): PathStatus[] {
    if (this.elevated) return [{ name: 'elevation', using: 'administrator rights; apps are launched without them' }];
    return this.refusal === undefined ? [] : [{ name: 'elevation', using: 'none', fallback: this.refusal }];
  }

  close(): void {
    this.keeper?.close();
  }
}
