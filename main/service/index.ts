import type { Desktop } from '../../native/contract/desktop.js';
import type { Machine } from '../action/course/actor.js';
import { Attention } from '../action/course/attention.js';
import { Holds } from '../action/course/holds.js';
import { OpenedWindows } from '../action/windows/opened-windows.js';
import { removeEndpoint, writeEndpoint } from '../cli/endpoint-file.js';
import { PerClient } from '../core/client.js';
import { isTerminalScreen } from '../conventions/apps.js';
import { Clients } from '../core/clients.js';
import type { DataFolder } from '../core/data-folder.js';
import { withDeadline } from '../core/deadline.js';
import { messageOf, UserError } from '../core/errors.js';
import type { Log } from '../core/log.js';
import { Queue } from '../core/queue.js';
import { listen } from '../mcp/endpoint.js';
import { Sessions } from '../mcp/sessions.js';
import { newToken, storedToken } from '../mcp/token.js';
import { concealingDesktop } from '../perception/concealing-desktop.js';
import type { DeskWindow } from '../perception/element.js';
import { ImageStore } from '../perception/image-store.js';
import { createPredictions } from '../perception/memory/predictions.js';
import { createPixelPerception } from '../perception/pixels/index.js';
import { ScreenModel } from '../perception/screen-model.js';
import { WindowRegistry } from '../perception/window-registry.js';
import { Redactor } from '../secrets/redactor.js';
import { type SecretField, SecretFields } from '../secrets/secret-fields.js';
import { SecretStore } from '../secrets/secret-store.js';
import type { LoadedSettings } from '../settings/load.js';
import { damageOr, openDatabase } from '../store/database.js';
import { lockFolder } from '../store/folder-lock.js';
import { OpenedStore } from '../store/opened-store.js';
import { createSupervision, type Supervision, type SupervisionOptions } from '../supervision/index.js';
import { Saved } from '../supervision/saved-state.js';
import { catalog } from '../tools/catalog.js';
import { Dispatcher } from '../tools/dispatcher.js';
import { Tracing } from '../tools/tracing.js';
import { lentPolicy } from './lent-policy.js';
import { openSession } from './open-session.js';
import { supervisedService } from './supervised-service.js';

const LOOKUP_MS = 5000;

export interface ServiceOptions extends LoadedSettings {
  folder: DataFolder;
  log: Log;
  /** Whether a client started it, so that its flags are that client's and not the person's. */
  forClient?: boolean;
  terminal?: SupervisionOptions['terminal'];
}

export interface Service {
  /** Of the MCP endpoint. */
  url: string;
  supervision: Supervision;
  desktop: Desktop;
  clients: Clients;
  /** For a private desktop, the variables that put a program on it. */
  virtualEnv?: Record<string, string>;
  close(): Promise<void>;
}

/** Builds the service and wires it together. The tray app and `deskhand serve` both host this. */
export async function startService(options: ServiceOptions): Promise<Service> {
  const undo: (() => unknown)[] = [];
  let closing: Promise<void> | undefined;
  const unwind = async (): Promise<void> => {
    for (const step of undo.toReversed()) {
      await Promise.resolve()
        .then(step)
        .catch((error: unknown) => options.log.warn(`While stopping: ${messageOf(error)}`));
    }
  };
  const close = (): Promise<void> => (closing ??= unwind());
  try {
    return { ...(await assemble(options, (step) => undo.push(step))), close };
  } catch (error) {
    await close();
    throw damageOr(error);
  }
}

async function assemble(
  options: ServiceOptions,
  onClose: (step: () => unknown) => void,
): Promise<Omit<Service, 'close'>> {
  const { settings, folder } = options;
  const redactor = new Redactor();
  const log = redactor.log(options.log);
  const unlock = lockFolder(folder.path);
  if (!unlock)
    throw new UserError(
      `Deskhand is already running with the data folder ${folder.path}. Use that one, or set DESKHAND_DATA_DIR.`,
    );
  onClose(unlock);
  const database = openDatabase(folder.database);
  onClose(() => database.close());
  const session = await openSession(settings, folder, log);
  onClose(() => session.close());
  const { virtualEnv, privateDesktop } = session;
  const fields = new SecretFields(redactor, new Saved<SecretField[]>(database, 'secret fields'));
  const secrets = { store: new SecretStore(folder), redactor, fields };
  const desktop = concealingDesktop(session.desktop, fields);

  const perceptionParts = {
    database,
    settings,
    log,
    mayRemember: (window: DeskWindow) => supervision.mayRemember(window),
  };
  const pixels = createPixelPerception({ desktop, folder, ...perceptionParts });
  onClose(() => pixels.close());
  const machine: Machine = {
    desktop,
    settings,
    registry: new WindowRegistry(),
    model: new ScreenModel(desktop, pixels, settings),
    predictions: createPredictions(perceptionParts),
    images: new ImageStore(),
    holds: new Holds(desktop, log),
    clipboard: new Queue(),
    opened: new OpenedWindows(new OpenedStore(database)),
    attention: new PerClient(() => new Attention()),
  };
  machine.registry.on('closed', (id) => machine.model.forget(id));
  const clients = new Clients().on('change', () => machine.images.sweep());

  const access = { url: '', token: storedToken(folder) };
  const publish = (): void =>
    writeEndpoint(folder, {
      ...access,
      pid: process.pid,
      policy: supervision.mode(),
      virtual: !!virtualEnv,
      headless: privateDesktop?.isChosen === false,
      tools: settings.tools,
    });
  const rotateToken = (): void => {
    access.token = newToken(folder);
    publish();
  };
  const service = supervisedService({ ...options, machine, pixels, session, access: () => access, rotateToken });
  const supervision: Supervision = createSupervision({
    ...options,
    log,
    secrets,
    database,
    desktop,
    clients,
    service,
    onModeChange: publish,
  });
  onClose(() => supervision.close());
  const memory = pixels.memory();
  if (memory) {
    memory.forget(supervision.terminals());
    memory.mayKeep = ({ window, readings }) =>
      !machine.model.latest(window.id)?.elements.some(isTerminalScreen) && !redactor.holds(JSON.stringify(readings));
  }
  onClose(() => clients.close());

  const dispatcher = new Dispatcher({
    catalog,
    machine,
    gatekeeper: supervision.gatekeeper,
    tracing: new Tracing(supervision.tracer),
    services: { privateDesktop, pixels, folder, redactor, secrets },
    log,
  });
  const processOnPort = (port: number): Promise<number | undefined> =>
    withDeadline(LOOKUP_MS, (deadline) => desktop.display(deadline).processOnPort(port));
  const onRequest = options.forClient ? lentPolicy(settings, folder, supervision, log) : undefined;
  const sessions = new Sessions({ onRequest, dispatcher, clients, processOnPort });
  const listener = await listen({
    settings,
    sessions,
    log,
    token: () => access.token,
    supervisor: (request, response) => supervision.handle(request, response),
    status: () => ({ pid: process.pid, policy: supervision.mode(), virtualEnv }),
  });
  onClose(() => listener.close());
  onClose(() => sessions.close());
  onClose(() => dispatcher.close());

  access.url = listener.url;
  await supervision.listening(listener.url);
  publish();
  onClose(() => removeEndpoint(folder));
  return { url: listener.url, supervision, desktop, clients, virtualEnv };
}
