// The real supervision, database and files, over a desktop that only records what it is asked.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { onTestFinished, vi } from 'vitest';
import type { Client, ClientPowers } from '../../../main/core/client.js';
import { Clients } from '../../../main/core/clients.js';
import { type DataFolder, dataFolder } from '../../../main/core/data-folder.js';
import { Deadline } from '../../../main/core/deadline.js';
import { toToolError } from '../../../main/core/errors.js';
import type { DeskWindow } from '../../../main/perception/element.js';
import { Redactor } from '../../../main/secrets/redactor.js';
import { SecretFields } from '../../../main/secrets/secret-fields.js';
import { SecretStore } from '../../../main/secrets/secret-store.js';
import { type Settings, settingsSchema } from '../../../main/settings/schema.js';
import { openDatabase } from '../../../main/store/database.js';
import type { Choice, SupervisedService, SupervisorEvent } from '../../../main/supervision/supervisor/api.js';
import type { Terminal } from '../../../main/supervision/approval/fallbacks.js';
import { idRange, selectRows } from '../../../main/supervision/audit/audit-table.js';
import type { CallRequest, Intent } from '../../../main/supervision/gate/gate.js';
import { createSupervision } from '../../../main/supervision/index.js';
import { readToml } from '../../../main/supervision/policy/policy-file.js';
import { catalog } from '../../../main/tools/catalog.js';
import { exposureOf } from '../../../main/tools/exposure.js';
import type { Desktop } from '../../../native/contract/desktop.js';

export const TOOLS = new Map(
  Object.values(catalog).flatMap((group) => group.map((tool) => [tool.name, tool] as const)),
);

export const BROKER_PID = 7_000_001;
export const BROWSER_PID = 7_000_002;

export function until<T>(probe: () => T | Promise<T>) {
  return vi.waitUntil(probe, { timeout: 10_000, interval: 5 });
}

export function scratchFolder(): DataFolder {
  const path = mkdtempSync(join(tmpdir(), 'deskhand-supervision-'));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  return dataFolder({ DESKHAND_DATA_DIR: join(path, 'data') });
}

interface CallOptions {
  args?: Record<string, unknown>;
  client?: Client;
  deadline?: Deadline;
  powers?: ClientPowers;
  work?: () => Promise<unknown>;
}

export function startRig(options: { settings?: Partial<Settings>; folder?: DataFolder; terminal?: Terminal } = {}) {
  const folder = options.folder ?? scratchFolder();
  const saveSetting = (name: string, value: unknown) =>
    writeFileSync(folder.config, stringify({ ...readToml(folder.config), [name]: value }));
  for (const [name, value] of Object.entries(options.settings ?? {})) saveSetting(name, value);
  const settings = settingsSchema.parse(readToml(folder.config));
  const machine = {
    windows: [] as DeskWindow[],
    focus: '1',
    releases: 0,
    idleMs: undefined as number | undefined,
    injected: false,
    clipboard: {},
    held: [] as object[],
    /** The tools whose action ran. */
    ran: [] as string[],
  };
  const display = {
    personIdleMs: async () => machine.idleMs,
    lastPressInjected: async () => machine.injected,
    focusedWindow: async () => machine.focus,
    focusWindow: async (handle: string) => Boolean((machine.focus = handle)),
    windows: async () => machine.windows,
    readClipboard: async () => machine.clipboard,
    processOnPort: async () => BROWSER_PID,
    lineage: async (pid: number) => [{ pid, name: 'some-process' }],
  };
  const desktop = {
    display: () => display,
    brokers: () => ({ pids: [BROKER_PID], restarts: 0 }),
    held: () => machine.held,
    releaseInput: async () => void machine.releases++,
  } as unknown as Desktop;
  const service = {
    windows: () => machine.windows,
    picture: async (bounds: unknown) => ({ url: 'data:,', bounds }),
    marks: () => [],
    onMarks: () => () => undefined,
    settings: () => [],
    tools: () => [...TOOLS.keys()],
    saveSetting,
  } as unknown as SupervisedService;
  const database = openDatabase(folder.database);
  const clients = new Clients();
  const log = { debug() {}, info() {}, warn() {}, error() {} };
  const { terminal } = options;
  const redactor = new Redactor();
  const fields = new SecretFields(redactor, { read: () => [], write() {} });
  const secrets = { store: new SecretStore(folder), redactor, fields };
  const supervision = createSupervision({
    settings,
    folder,
    database,
    desktop,
    clients,
    log,
    secrets,
    service,
    terminal,
  });
  const agent = clients.join('agent');

  async function close() {
    if (!database.open) return;
    await supervision.close();
    database.close();
  }
  onTestFinished(close);

  function begin(tool: string, more: Partial<CallRequest> = {}) {
    const request = { client: agent, powers: {}, effect: 'input' as const, tool, args: {}, valid: true, ...more };
    return supervision.gatekeeper.begin({
      deadline: new Deadline(55_000),
      exposure: (path) => exposureOf(TOOLS, request, path),
      ...request,
    });
  }

  /** One action as the dispatcher runs it. Resolves with `ok` or the error's text. */
  async function call(tool: string, intent: Intent, { work, ...more }: CallOptions = {}): Promise<string> {
    let gate;
    try {
      gate = await begin(tool, more);
      await gate.permit(intent);
      await gate.turn(async () => {
        await work?.();
        machine.ran.push(tool);
      });
      gate.end('ok');
      return 'ok';
    } catch (error) {
      const { code, message } = toToolError(error);
      gate?.end(code);
      return `${code}: ${message}`;
    }
  }

  function supervise() {
    const events: SupervisorEvent[] = [];
    const session = supervision.attach('tray', (event) => events.push(event));
    const prompted = () => until(() => session.api.prompt());
    async function answer(choice: Choice, note?: string) {
      const prompt = await prompted();
      if (choice !== 'deny') await until(async () => (await session.api.prompt())?.armsInMs === 0);
      await session.api.answer({ id: prompt.id, choice, note });
      return prompt;
    }
    return { ...session, events, prompted, answer };
  }

  const rows = () => selectRows(database, {}, idRange(database));
  return { supervision, folder, settings, database, machine, clients, agent, begin, call, supervise, rows, close };
}
