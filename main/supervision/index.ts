import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Desktop } from '../../native/contract/desktop.js';
import type { NativeWindow, WindowHandle } from '../../native/contract/display.js';
import { listsWindow } from '../conventions/apps.js';
import type { Clients } from '../core/clients.js';
import type { DataFolder } from '../core/data-folder.js';
import { withDeadline } from '../core/deadline.js';
import { messageOf } from '../core/errors.js';
import { writeAtomically } from '../core/files.js';
import type { Log } from '../core/log.js';
import type { SecretParts } from '../secrets/parts.js';
import type { Settings } from '../settings/schema.js';
import type { Database } from '../store/database.js';
import type { PolicyMode, SupervisedService, SupervisorSession } from './supervisor/api.js';
import { Approvals } from './approval/approvals.js';
import { askOnTerminal, type Terminal } from './approval/fallbacks.js';
import { Grants } from './approval/grants.js';
import { markTerminal, takesAnswers, terminalProcess } from './approval/serving-terminal.js';
import { AuditLog } from './audit/audit-log.js';
import { AuditReader } from './audit/audit-reader.js';
import { Broadcast, type Listener } from './supervisor/broadcast.js';
import { Calls } from './gate/calls.js';
import { ConsoleWindows } from './gate/console-windows.js';
import { DesktopLock } from './gate/desktop-lock.js';
import type { Gatekeeper } from './gate/gate.js';
import { ConsoleServer } from './http/console-server.js';
import { newSecret } from './http/tickets.js';
import { InputTrail } from './gate/input-trail.js';
import { OffLimits } from './gate/off-limits.js';
import { Pause } from './gate/pause.js';
import { Person } from './supervisor/person.js';
import { judgeSight } from './policy/judge.js';
import { PolicyStore } from './policy/policy-store.js';
import { ProtectedPaths } from './gate/protected-paths.js';
import { callChecked, checkedExport } from './supervisor/requests.js';
import { supervisorApi } from './supervisor/supervisor.js';
import { TraceStore } from './trace/trace-store.js';
import { Tracer } from './trace/tracer.js';

const REQUEST_MS = 10_000;

export interface SupervisionOptions {
  /** Read at each use. `policy` and `elicitation` are kept current in it. */
  settings: Settings;
  folder: DataFolder;
  database: Database;
  desktop: Desktop;
  clients: Clients;
  log: Log;
  secrets: SecretParts;
  service: SupervisedService;
  /** The terminal of `serve`. If it is a TTY, its window is closed to agents, and it may be asked for approvals. */
  terminal?: Terminal;
  onModeChange?(mode: PolicyMode): void;
}

export interface Supervision {
  gatekeeper: Gatekeeper;
  tracer: Tracer;
  mode(): PolicyMode;
  revokeFlag: PolicyStore['revokeFlag'];
  paused(): boolean;
  /** Whether a tray or a console is open. */
  supervised(): boolean;
  /** The policy's list of them. */
  terminals(): readonly string[];
  /** Whether what a window shows may be kept on disk. */
  mayRemember(window: NativeWindow): boolean;
  /** Serves `/` and all under `/supervisor/`. Resolves with false for any other path. */
  handle(request: IncomingMessage, response: ServerResponse): Promise<boolean>;
  /** Await it once the port is the service's, before agents are told of it. It writes the supervisor's key. */
  listening(url: string): Promise<void>;
  /** A path that opens the console in a browser, once. */
  consoleLink(): string;
  /** For the shell, whose windows are this process's. */
  attach(kind: 'tray', listener: Listener): SupervisorSession;
  /** Throws a `UserError`, and logs the attempt, if an agent's input may have chosen this in the tray's menu. */
  requirePersonAtMenu(choice: string): void;
  /** Keeps these windows out of every list, hit-test and capture. Replaces the last set. */
  excludeOverlay(handles: WindowHandle[]): Promise<void>;
  /** No action starts until the returned function is called. */
  freeze(): () => void;
  /** Call it before the database is closed. */
  close(): Promise<void>;
}

/** Throws a `UserError` when `policy.toml` cannot be read, so that no rule is silently dropped. */
export function createSupervision(options: SupervisionOptions): Supervision {
  const { settings, folder, database, desktop, clients, log, secrets, service } = options;
  const { redactor } = secrets;
  const terminal = options.terminal?.output.isTTY ? options.terminal : undefined;
  const listing = (): readonly NativeWindow[] => service.windows();

  const policy = new PolicyStore({ folder, database, settings, service, log });
  const audit = new AuditLog(database, settings, log);
  const reader = new AuditReader(folder.database);
  const pause = new Pause(database);
  const lock = new DesktopLock();
  const grants = new Grants();
  const trail = new InputTrail(listing, desktop);
  const consoles = new ConsoleWindows(listing);
  const offLimits = new OffLimits(desktop, listing, consoles, new ProtectedPaths(folder), secrets.fields);
  const supervised = (): boolean => broadcast.heard;
  const shared = { desktop, settings, service, clients, log, redactor, policy, audit, pause, lock, grants, trail };
  const approvals: Approvals = new Approvals({
    ...shared,
    supervised,
    terminal: () => (terminal && takesAnswers(terminal) ? askOnTerminal(terminal) : undefined),
  });
  const calls = new Calls({ ...shared, offLimits, approvals });
  const broadcast = new Broadcast({ ...shared, calls, approvals });
  const traces = new TraceStore(database, settings, log);
  const tracer = new Tracer({ ...shared, offLimits }, traces);
  calls.on('begin', (gate) => tracer.follow(gate));
  const parts = { ...shared, approvals, reader, broadcast, tracer, traces, secrets: secrets.store };
  const atMenu = new Person(parts, 'tray', () => trail.anyInFlightMs());
  const key = newSecret();
  const server = new ConsoleServer(parts, consoles, key);
  let unmarkTerminal: (() => void) | undefined;

  let mode = policy.current.mode;
  policy.on('change', () => {
    if (policy.current.mode === mode) return;
    mode = policy.current.mode;
    options.onModeChange?.(mode);
  });

  async function findOwnProcesses(): Promise<void> {
    await withDeadline(REQUEST_MS, async (deadline) => {
      const display = desktop.display(deadline);
      const lineage = await display.lineage(process.pid);
      offLimits.ancestors = lineage.map(({ pid }) => pid);
      if (terminal) offLimits.terminal = terminalProcess(lineage, await display.windows());
    });
  }

  return {
    gatekeeper: calls,
    tracer,
    mode: () => policy.current.mode,
    revokeFlag: (name) => policy.revokeFlag(name),
    paused: () => pause.state !== undefined,
    supervised,
    terminals: () => policy.current.lists.terminals,
    mayRemember(window) {
      const { password_managers: managers, terminals } = policy.current.lists;
      const anyone = { tools: [], client: '', family: offLimits.family };
      const secret = offLimits.family(window).some((one) => listsWindow(managers, one) || listsWindow(terminals, one));
      return !secret && !offLimits.window(window) && !judgeSight(policy.current, anyone, window);
    },
    handle: (request, response) => server.handle(request, response),
    async listening(url) {
      consoles.listening(new URL(url));
      writeAtomically(folder.supervisorKey, key);
      unmarkTerminal = terminal && markTerminal(terminal);
      await findOwnProcesses().catch((error) => log.warn(`Cannot find the service's ancestors: ${messageOf(error)}`));
    },
    consoleLink: () => server.link(),
    attach(kind, listener) {
      const api = supervisorApi(parts, kind, { pids: [process.pid], visible: false });
      return {
        api,
        call: (method, argument) => callChecked(api, method, argument),
        exportAudit: (request) => reader.export(checkedExport(request)),
        close: broadcast.listen(listener),
      };
    },
    requirePersonAtMenu: (choice) => atMenu.require(choice),
    excludeOverlay: (handles) =>
      withDeadline(REQUEST_MS, (deadline) => desktop.display(deadline).excludeWindows(handles)),
    freeze: () => lock.freeze(),
    async close() {
      policy.removeAllListeners();
      server.close();
      broadcast.close();
      policy.close();
      audit.close();
      unmarkTerminal?.();
      await tracer.flush();
      traces.close();
      await reader.close();
    },
  };
}
