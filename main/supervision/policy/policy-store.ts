import { createHash } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { copyFileSync, existsSync, statSync } from 'node:fs';
import { z } from 'zod';
import type { DataFolder } from '../../core/data-folder.js';
import { messageOf, UserError } from '../../core/errors.js';
import type { Log } from '../../core/log.js';
import { type Settings, settingsSchema } from '../../settings/schema.js';
import type { Database } from '../../store/database.js';
import type { PolicyContent, PolicyView, Rule, SupervisedService } from '../supervisor/api.js';
import { Saved } from '../saved-state.js';
import { DEFAULT_LISTS } from './lists.js';
import { checked, contentSchema, readPolicyFile, readToml, withKnownTools, writePolicyFile } from './policy-file.js';
import { loosenings, type Policy, tightened } from './policy.js';
import { describeRule, ruleKey } from './rules.js';

/** Polling sees every kind of save, on every file system, and through a link. */
const WATCH_INTERVAL_MS = 500;
const configSchema = z.object({ policy: settingsSchema.shape.policy, elicitation: settingsSchema.shape.elicitation });

export type PolicySettings = Pick<Policy, 'mode' | 'elicitation'>;

export interface PolicyStoreOptions {
  folder: DataFolder;
  database: Database;
  settings: Settings;
  service: Pick<SupervisedService, 'settings' | 'saveSetting' | 'tools'>;
  log: Log;
}

function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('base64url');
}

/** A text that changes whenever the file may have changed. */
function stampOf(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : 'missing';
  } catch (error) {
    return messageOf(error);
  }
}

/** The policy in force. Edits on disk tighten it at once, and loosen it only when a person confirms them. */
export class PolicyStore extends EventEmitter<{ change: [] }> {
  current: Policy;
  private pending: Policy | undefined;
  private problem: string | undefined;
  /** The policy in force, saved while the file is looser or unreadable, so that a restart confirms nothing. */
  private readonly held: Saved<Policy>;
  /** The settings that a flag or a variable fixes, which `config.toml` then cannot move. */
  private readonly overridden: Set<string>;
  /** How many saves are under way. The files are not read meanwhile. */
  private saving = 0;
  private stamp: string;
  private readonly watch: NodeJS.Timeout;

  constructor(private readonly options: PolicyStoreOptions) {
    super();
    const { database, settings, service } = options;
    const fixed = service.settings().filter(({ origin }) => origin === 'flag' || origin === 'environment');
    this.overridden = new Set(fixed.map(({ name }) => name));
    this.held = new Saved(database, 'policy');
    this.stamp = this.stampFiles();
    const started = { ...this.readRules(), mode: settings.policy, elicitation: settings.elicitation };
    this.current = started;
    const held = this.held.read();
    if (held) {
      this.current = { ...held, ...this.settingsFrom(held) };
      this.consider(started);
    }
    this.watch = setInterval(() => this.refresh(), WATCH_INTERVAL_MS).unref();
  }

  get needsAttention(): boolean {
    return this.pending !== undefined || this.problem !== undefined;
  }

  view(): PolicyView {
    const { mode, rules, lists } = this.current;
    const changes = this.pending && loosenings(this.current, this.pending);
    return {
      mode,
      rules,
      lists,
      descriptions: rules.map(describeRule),
      defaultLists: DEFAULT_LISTS,
      revision: digest([rules.map(ruleKey), lists]),
      file: this.options.folder.policy,
      problem: this.problem,
      pending: changes && { id: digest(changes), changes },
    };
  }

  /** A person's edit. It replaces whatever waits on disk, which is kept beside it. */
  save(content: PolicyContent): void {
    const valid = withKnownTools(checked(contentSchema, content), this.options.service.tools());
    const file = this.options.folder.policy;
    this.reload();
    if (this.needsAttention && existsSync(file)) copyFileSync(file, `${file}.rejected`);
    writePolicyFile(file, valid);
    this.current = { ...this.current, ...valid };
    this.reload();
  }

  addRules(rules: readonly Rule[]): void {
    this.reload();
    const known = new Set(this.current.rules.map(ruleKey));
    const added = rules.filter((rule) => !known.has(ruleKey(rule)));
    this.save({ ...this.current, rules: [...this.current.rules, ...added] });
  }

  /** A person's choice, which holds for this run even where a flag gave another. */
  async saveSettings({ mode, elicitation }: Partial<PolicySettings>): Promise<void> {
    this.saving++;
    try {
      if (mode !== undefined) {
        await this.options.service.saveSetting('policy', mode);
        this.current = { ...this.current, mode };
      }
      if (elicitation !== undefined) {
        await this.options.service.saveSetting('elicitation', elicitation);
        this.current = { ...this.current, elicitation };
      }
    } finally {
      this.saving--;
      this.reload();
    }
  }

  async settle(id: string, accept: boolean): Promise<void> {
    this.reload();
    const { pending, current } = this;
    if (!pending || this.view().pending?.id !== id) throw new UserError('The file has changed again. Look at it anew.');
    if (accept) {
      this.current = pending;
      return this.reload();
    }
    if (loosenings(current, { ...current, rules: pending.rules, lists: pending.lists }).length > 0) this.save(current);
    await this.saveSettings({
      mode: pending.mode === current.mode ? undefined : current.mode,
      elicitation: pending.elicitation === current.elicitation ? undefined : current.elicitation,
    });
  }

  /** From now on `config.toml` decides a setting that a flag or a variable had fixed. */
  revokeFlag(name: 'policy' | 'elicitation'): void {
    this.overridden.delete(name);
    this.reload();
  }

  /** Reads the files again if they have changed. It is cheap enough for every call. */
  refresh(): void {
    if (this.stampFiles() !== this.stamp) this.reload();
  }

  private reload(): void {
    if (this.saving > 0) return;
    this.stamp = this.stampFiles();
    const { log } = this.options;
    const known = this.problem;
    this.problem = undefined;
    const attempt = <T>(read: () => T): T | undefined => {
      try {
        return read();
      } catch (error) {
        this.problem ??= messageOf(error);
        return undefined;
      }
    };
    const content = attempt(() => this.readRules());
    const config = attempt(() => this.readConfig());
    if (this.problem !== undefined && this.problem !== known)
      log.warn(`${String(this.problem)} The last good policy holds.`);
    attempt(() => this.consider({ ...this.current, ...content, ...config }));
    this.emit('change');
  }

  close(): void {
    clearInterval(this.watch);
    // An edit of the last instant must not pass for one that was made while the service was down.
    this.reload();
  }

  private stampFiles(): string {
    return `${stampOf(this.options.folder.policy)} ${stampOf(this.options.folder.config)}`;
  }

  private readRules(): PolicyContent {
    const { folder, service } = this.options;
    return withKnownTools(readPolicyFile(folder.policy), service.tools(), folder.policy);
  }

  private readConfig(): PolicySettings {
    const file = this.options.folder.config;
    const { policy: mode, elicitation } = checked(configSchema, readToml(file), file);
    return this.settingsFrom({ mode, elicitation });
  }

  private settingsFrom({ mode, elicitation }: PolicySettings): PolicySettings {
    return {
      mode: this.overridden.has('policy') ? this.current.mode : mode,
      elicitation: this.overridden.has('elicitation') ? this.current.elicitation : elicitation,
    };
  }

  private consider(next: Policy): void {
    const looser = loosenings(this.current, next).length > 0;
    if (looser && !this.pending) this.options.log.warn('The policy on disk is looser. Confirm it in the console.');
    this.pending = looser ? next : undefined;
    this.current = looser ? tightened(this.current, next) : next;
    Object.assign(this.options.settings, { policy: this.current.mode, elicitation: this.current.elicitation });
    this.held.write(this.needsAttention ? this.current : undefined);
  }
}
