import { type Client, PerClient } from '../../core/client.js';
import type { Rule } from '../supervisor/api.js';
import type { Question } from '../policy/judge.js';
import { describeScope, matches, ruleKey } from '../policy/rules.js';

/** What a person has allowed one client until it leaves. */
export class Grants {
  private readonly rules = new PerClient(() => new Map<string, Rule>());
  /** The terminals and password managers that it has been let into, each in words. */
  private readonly windows = new PerClient(() => new Map<string, string>());

  covers(client: Client, { key, situation, lasting }: Question): boolean {
    if (lasting && this.windows.of(client).has(key)) return true;
    return [...this.rules.of(client).values()].some((rule) => matches(rule, situation));
  }

  addRule(client: Client, rule: Rule): void {
    this.rules.of(client).set(ruleKey(rule), rule);
  }

  addWindow(client: Client, { key, rule }: Question): void {
    this.windows.of(client).set(key, `${describeScope(rule)}, in one window`);
  }

  describe(client: Client): string[] {
    return [...[...this.rules.of(client).values()].map(describeScope), ...this.windows.of(client).values()];
  }

  revoke(client: Client): void {
    this.rules.of(client).clear();
    this.windows.of(client).clear();
  }
}
