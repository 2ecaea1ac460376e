// The supervisor API: types only, and plain JSON throughout, so that the preload bridge and HTTP carry it alike.
import type { Monitor, NativeWindow, WindowHandle } from '../../../native/contract/display.js';
import type { Rect } from '../../../native/contract/geometry.js';
import type { Element, Source } from '../../perception/element.js';
import type { PolicyMode } from '../../settings/schema.js';
import type { Binding } from '../../secrets/binding.js';
import type { SecretInfo } from '../../secrets/secret-store.js';
import type { Rule } from '../policy/rules.js';
import type { RunDetail, RunExport, RunFilter, RunPage, StepDetail } from '../trace/types.js';

export type { Monitor, PolicyMode, Rect, Rule, Source };

export type Activity = 'idle' | 'working' | 'waiting' | 'paused';

/** Times are milliseconds since 1970 by the service's clock. */
export interface SupervisorState {
  activity: Activity;
  mode: PolicyMode;
  paused?: { since: number; by: string };
  /** The call that began last, while `working`. */
  doing?: { client: string; tool: string };
  /** Prompts behind the one that is open. */
  queued: number;
  /** `policy.toml` is unreadable, or waits for a confirmation. */
  policyNeedsAttention: boolean;
  stopKey: string;
  version: string;
}

export interface ClientInfo {
  id: string;
  /** Self-declared. */
  name: string;
  since: number;
  lastCall: number;
  calls: number;
  /** What "Allow for this client" has granted it, in words. */
  grants: string[];
}

export interface Picture {
  /** A `data:` URL of a PNG or JPEG, which may be scaled down. */
  url: string;
  /** The part of the screen that it shows. */
  bounds: Rect;
}

export interface Prompt {
  id: string;
  client: { id: string; name: string };
  tool: string;
  /** What follows "NAME wants to", such as `close the window "Invoice" (mousepad)`. */
  summary: string;
  /** One sentence on why this asks. */
  reason: string;
  /** The exact arguments as indented JSON, but for text bound for a password field. */
  arguments: string;
  picture?: Picture;
  /** Where the target lies on the screen, to be outlined in the picture. */
  target?: Rect;
  /** What "Allow for this client" covers, in words. */
  clientScope: string;
  /** The rules that "Always allow" adds, in words. Empty when that choice is not offered. */
  alwaysRules: string[];
  totalMs: number;
  /** Counted from when this was sent, since a browser's clock may differ. */
  remainingMs: number;
  /** The service refuses to allow for this much longer. Denying always works. */
  armsInMs: number;
}

export type Choice = 'once' | 'client' | 'always' | 'deny';

export interface PromptAnswer {
  id: string;
  choice: Choice;
  /** With a denial, it reaches the agent. */
  note?: string;
}

export interface PolicyLists {
  closing_shortcuts: string[];
  risky_controls: string[];
  terminals: string[];
  password_managers: string[];
}

export interface PolicyContent {
  rules: Rule[];
  lists: PolicyLists;
}

export interface PolicyView extends PolicyContent {
  mode: PolicyMode;
  /** Each rule in words, in the order of `rules`. */
  descriptions: string[];
  defaultLists: PolicyLists;
  /** Changes with every edit. */
  revision: string;
  file: string;
  /** Why the file cannot be read. The last good policy holds meanwhile. */
  problem?: string;
  /** A looser file on disk that waits for a person: each loosening in words. */
  pending?: { id: string; changes: string[] };
}

/** `allowed` needed no prompt. `none` is a call that ended before it was judged. */
export type Decision = 'allowed' | 'approved' | 'denied' | 'none';

export interface AuditRow {
  id: number;
  /** ISO 8601, in UTC. */
  time: string;
  client: string;
  tool: string;
  /** JSON. */
  arguments: string;
  target: string;
  decision: Decision;
  /** Such as `mode ask`, `rule: …`, `person (console)` or `time-out`. */
  decidedBy: string;
  /** `ok`, an error's code, `running`, or `interrupted` when the service died in mid-call. */
  outcome: string;
  durationMs: number | null;
  /** The row of the `batch` or `replay` that this is a step of. */
  parent: number | null;
}

export interface AuditFilter {
  /** Text anywhere in the client, tool, arguments, target, decider, outcome, reply or note. Ignores ASCII case. */
  search?: string;
  client?: string;
  tool?: string;
  decision?: Decision;
  /** An outcome, or `failed` for all but `ok` and `running`. */
  outcome?: string;
  from?: number;
  to?: number;
}

export interface AuditRequest {
  filter?: AuditFilter;
  /** Only rows with a lower id. */
  before?: number;
  /** Only rows with this id or a higher one. */
  since?: number;
  limit?: number;
}

export interface AuditPage {
  /** Newest first. */
  rows: AuditRow[];
  /** The `before` of the next page; absent on the last. */
  next?: number;
}

export type ExportFormat = 'csv' | 'jsonl';

export interface AuditExport {
  format: ExportFormat;
  filter?: AuditFilter;
}

export type Export = AuditExport | RunExport;

export interface OverlayMark {
  mark: number;
  source: Source;
  role: string;
  name: string;
  bounds: Rect;
  /** Whether its window is the one that was read last. */
  current?: boolean;
}

/** What an agent is acting on this instant. */
export interface ActedTarget {
  bounds: Rect;
  mark?: number;
  tool: string;
  client: string;
}

export interface LiveView {
  monitors: Monitor[];
  /** Pass it back as `since`. */
  version: string;
  /** Absent when nothing changed after `since`. */
  picture?: Picture;
}

export interface LiveViewRequest {
  /** From 0; without it, the whole desktop. */
  monitor?: number;
  maxEdge: number;
  since?: string;
}

export type SettingValue = string | number | boolean | string[];

export interface SettingInfo {
  name: string;
  description: string;
  type: 'boolean' | 'number' | 'text' | 'choice' | 'list';
  /** For a choice, and for a list of fixed words. */
  choices?: string[];
  value?: SettingValue;
  default?: SettingValue;
  /** What is wrong with the value that `config.toml` holds. */
  problem?: string;
  /** A flag or a variable beats what is saved. */
  origin: 'default' | 'file' | 'environment' | 'flag';
  /** The saved value differs from the one in use until the service restarts. */
  needsRestart: boolean;
}

export interface ConnectionInfo {
  url: string;
  token: string;
  /** What an MCP client runs for stdio. */
  stdio: { command: string; args: string[]; env?: Record<string, string> };
  /** The clients that `connectClient` knows. */
  clients: {
    id: string;
    name: string;
    snippet: string;
    file?: string;
    connected: boolean; /** The file that its entry names, and that is gone. */
    missing?: string;
  }[];
}

export interface DoctorCheck {
  name: string;
  status: 'ok' | 'warning' | 'failed';
  detail: string;
  remedy?: string;
}

/** Each method takes at most one argument. A refusal rejects with a message for a person. */
export interface SupervisorApi {
  state(): Promise<SupervisorState>;
  clients(): Promise<ClientInfo[]>;
  /** Withdraws what "Allow for this client" granted. */
  revokeGrants(request: { client: string }): Promise<void>;
  prompt(): Promise<Prompt | null>;
  answer(answer: PromptAnswer): Promise<void>;
  pause(): Promise<void>;
  resume(): Promise<void>;

  policy(): Promise<PolicyView>;
  setMode(request: { mode: PolicyMode }): Promise<PolicyView>;
  /** Refused when `revision` is no longer the present one. */
  savePolicy(request: PolicyContent & { revision: string }): Promise<PolicyView>;
  /** Accepts the looser file, or writes the policy in force back over it. */
  settlePolicy(request: { id: string; accept: boolean }): Promise<PolicyView>;
  /** The apps that have a window now, for the rule editor to offer. */
  apps(): Promise<{ app: string; titles: string[] }[]>;
  tools(): Promise<string[]>;

  audit(request: AuditRequest): Promise<AuditPage>;
  /** What the filters can offer. */
  auditFacets(): Promise<{ clients: string[]; tools: string[] }>;

  runs(filter: RunFilter): Promise<RunPage>;
  run(request: { id: number }): Promise<RunDetail>;
  /** The ids of a run's steps that hold the text. */
  findSteps(request: { run: number; search: string }): Promise<number[]>;
  /** Null, here and below, for what is no longer kept. */
  step(request: { id: number }): Promise<StepDetail | null>;
  stepOfRow(request: { id: number }): Promise<{ run: number; step: StepDetail } | null>;
  stepPicture(request: { id: number }): Promise<Picture | null>;
  deleteRun(request: { id: number }): Promise<void>;
  /** Resolves once every call that has ended is in its run. */
  flushRuns(): Promise<void>;

  liveView(request: LiveViewRequest): Promise<LiveView>;

  /** No method gives a value back. */
  secrets(): Promise<SecretInfo[]>;
  setSecret(request: Binding & { name: string; value: string }): Promise<SecretInfo>;
  removeSecret(request: { name: string }): Promise<void>;

  settings(): Promise<SettingInfo[]>;
  /** Null goes back to the default. */
  saveSetting(request: { name: string; value: SettingValue | null }): Promise<SettingInfo[]>;
  /** What saving this would delete, such as `120 audit rows`; null for nothing. */
  lossFrom(request: { name: string; value: SettingValue | null }): Promise<string | null>;
  connection(): Promise<ConnectionInfo>;
  connectClient(request: { id: string; remove?: boolean }): Promise<{ message: string }>;
  doctor(): Promise<DoctorCheck[]>;
  clearMemory(): Promise<void>;
  rotateToken(): Promise<ConnectionInfo>;

  /**
   * A page in a browser reports this at once on every change. `tag` is a random word that it keeps in its title.
   * While it is visible and no window's title has the tag, all of that browser is closed to agents.
   */
  presence(request: { visible: boolean; tag?: string }): Promise<void>;
}

export type SupervisorMethod = keyof SupervisorApi;

/** A new listener first gets `state`, `clients`, `prompt` and `marks`. */
export type SupervisorEvent =
  | { type: 'state'; state: SupervisorState }
  | { type: 'clients'; clients: ClientInfo[] }
  | { type: 'prompt'; prompt: Prompt | null }
  | { type: 'policy'; policy: PolicyView }
  /** New and completed rows, a few times a second; replace by `id`. */
  | { type: 'audit'; rows: AuditRow[] }
  | { type: 'marks'; marks: OverlayMark[] }
  | { type: 'target'; target: ActedTarget };

/** One supervisor's connection to the service. While any is open, prompts go to it. */
export interface SupervisorSession {
  /** Checks the method and its argument, so both may come straight from a page. */
  call(method: unknown, argument?: unknown): Promise<unknown>;
  readonly api: SupervisorApi;
  /** The file's text in pieces, oldest row first. Leaving the loop stops the export. */
  exportAudit(request: unknown): AsyncIterable<string>;
  close(): void;
}

/** A window as it was last read, at a `time` by `performance.now`. */
export interface LastRead {
  bounds: Rect;
  elements: readonly Element[];
  time: number;
}

/** What the rest of the service does for supervisors. A `UserError`'s message reaches the person. */
export interface SupervisedService {
  tools(): string[];
  /** The latest listing, with nothing hidden. It costs no request. */
  windows(): readonly NativeWindow[];
  /** Unmasked. With `window`, whose `bounds` are then the region, its own pixels where they can be had. */
  picture(region: Rect, maxEdge: number, window?: WindowHandle): Promise<Picture>;
  /** It costs no request. */
  lastRead(window: WindowHandle): LastRead | undefined;
  marks(): OverlayMark[];
  /** Calls the listener whenever `marks` may have changed. Returns a function that stops it. */
  onMarks(listener: () => void): () => void;
  settings(): SettingInfo[];
  /** Checks the value and writes it to `config.toml`. */
  saveSetting(name: string, value: SettingValue | null): void | Promise<void>;
  connection(): ConnectionInfo | Promise<ConnectionInfo>;
  connectClient(id: string, remove: boolean): Promise<{ message: string }>;
  doctor(): Promise<DoctorCheck[]>;
  clearMemory(): void | Promise<void>;
  rotateToken(): void | Promise<void>;
}
