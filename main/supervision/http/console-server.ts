import type { IncomingMessage, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '../../core/errors.js';
import type { Export, SupervisorApi } from '../supervisor/api.js';
import type { ConsolePage, ConsoleWindows } from '../gate/console-windows.js';
import { readPageFile } from '../supervisor/page-files.js';
import { CONSOLE_PATH, EXPORT_FILES, exportName, PAGES_PATH, ROUTES } from '../supervisor/protocol.js';
import { callChecked, checkedExport } from '../supervisor/requests.js';
import { supervisorApi, type SupervisorParts } from '../supervisor/supervisor.js';
import { HttpError, readJson, requireSameOrigin, SECURITY_HEADERS, sendJson } from './exchange.js';
import { peerProcesses } from './peer.js';
import { hashOf, Tickets } from './tickets.js';

const LINK_LIFE_MS = 10 * 60_000;
const DOWNLOAD_LIFE_MS = 60_000;
const HEARTBEAT_MS = 15_000;
/** A page that has fallen this far behind is cut off, and starts afresh when it reconnects. */
const MAX_BACKLOG_BYTES = 16 * 1024 * 1024;
const DOWNLOAD_PATH = '/supervisor/api/download/';
/** All that the key in the data folder can do, besides asking for a link. */
const COMMAND_METHODS: unknown[] = ['state', 'pause', 'resume', 'doctor', 'clearMemory', 'rotateToken', 'flushRuns'];
const NEW_LINK = 'Run `deskhand console` for a new link.';

interface Visitor {
  page: ConsolePage;
  api: SupervisorApi;
  streams: number;
}

/** The supervisor API over HTTP, with the console's pages. The agents' token means nothing here. */
export class ConsoleServer {
  private readonly links = new Tickets<true>(LINK_LIFE_MS);
  private readonly visitors = new Tickets<Visitor>(Infinity);
  private readonly downloads = new Tickets<Export>(DOWNLOAD_LIFE_MS);
  private readonly streams = new Set<ServerResponse>();

  constructor(
    private readonly parts: SupervisorParts,
    private readonly consoles: ConsoleWindows,
    private readonly key: string,
  ) {}

  /** A path that opens the console once. The secret is in the fragment, which no request or log carries. */
  link(): string {
    return `${CONSOLE_PATH}#link=${this.links.issue(true)}`;
  }

  /** Resolves with false, having sent nothing, for a path that is not supervision's. */
  async handle(request: IncomingMessage, response: ServerResponse): Promise<boolean> {
    const [path = ''] = (request.url ?? '').split('?');
    if (path !== '/' && !path.startsWith(PAGES_PATH)) return false;
    for (const [name, value] of SECURITY_HEADERS) response.setHeader(name, value);
    try {
      if (request.method === 'POST') await this.post(path, request, response);
      else if (request.method === 'GET' || request.method === 'HEAD') await this.get(path, response);
      else throw new HttpError(405, 'Use GET or POST.');
    } catch (error) {
      if (response.headersSent) response.destroy();
      else sendJson(response, error instanceof HttpError ? error.status : 400, { error: messageOf(error) });
    }
    return true;
  }

  close(): void {
    for (const stream of this.streams) stream.destroy();
  }

  private async get(path: string, response: ServerResponse): Promise<void> {
    if (path === '/' || path === PAGES_PATH) response.writeHead(302, { Location: CONSOLE_PATH }).end();
    else if (path.startsWith(DOWNLOAD_PATH)) await this.download(path.slice(DOWNLOAD_PATH.length), response);
    else await this.page(path.slice(PAGES_PATH.length), response);
  }

  /** The pages hold no secret, so they need no credential. */
  private async page(path: string, response: ServerResponse): Promise<void> {
    const file = await readPageFile(path);
    if (!file) throw new HttpError(404, 'There is no such page.');
    response.writeHead(200, { 'Content-Type': file.type }).end(file.content);
  }

  private async post(path: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    requireSameOrigin(request);
    if (path === ROUTES.session) return sendJson(response, 200, await this.admit(request));
    const secret = /^Bearer (\S+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '';
    // A browser always sends Origin with a POST, so a key that was read off the screen is of no use in one.
    if (hashOf(secret) === hashOf(this.key) && request.headers.origin === undefined) {
      return sendJson(response, 200, await this.command(path, await readJson(request)));
    }
    const visitor = this.visitors.find(secret);
    if (!visitor) throw new HttpError(401, `This console is not signed in. ${NEW_LINK}`);
    const body = await readJson(request);
    switch (path) {
      case ROUTES.call:
        return sendJson(response, 200, { result: await callChecked(visitor.api, body.method, body.argument) });
      case ROUTES.events:
        return this.stream(visitor, response);
      case ROUTES.export:
        return sendJson(response, 200, { url: DOWNLOAD_PATH + this.downloads.issue(checkedExport(body)) });
      default:
        throw new HttpError(404, 'There is no such route.');
    }
  }

  private async admit(request: IncomingMessage): Promise<{ credential: string }> {
    const { link } = await readJson(request);
    if (typeof link !== 'string' || !this.links.redeem(link)) {
      throw new HttpError(401, `This link has been used, or has expired. ${NEW_LINK}`);
    }
    const page = { pids: await peerProcesses(request.socket, this.parts.desktop), visible: false };
    if (this.parts.trail.inFlightMs(page.pids) > 0) {
      throw new HttpError(
        401,
        `An agent was using this browser as the link opened. Run \`deskhand pause\`. ${NEW_LINK}`,
      );
    }
    const api = supervisorApi(this.parts, 'console', page);
    return { credential: this.visitors.issue({ page, api, streams: 0 }) };
  }

  private async command(path: string, { method }: Record<string, unknown>): Promise<object> {
    if (path === ROUTES.link) return { url: this.link() };
    if (path !== ROUTES.call || !COMMAND_METHODS.includes(method)) throw new HttpError(403, 'That needs the console.');
    return { result: await callChecked(supervisorApi(this.parts, 'command line'), method, undefined) };
  }

  private stream(visitor: Visitor, response: ServerResponse): void {
    if (response.destroyed) return;
    response.writeHead(200, { 'Content-Type': 'application/x-ndjson; charset=utf-8' }).flushHeaders();
    const write = (line: string): void => {
      if (response.writableLength > MAX_BACKLOG_BYTES) response.destroy();
      else response.write(`${line}\n`);
    };
    const stop = this.parts.broadcast.listen((event) => write(JSON.stringify(event)));
    const heartbeat = setInterval(write, HEARTBEAT_MS, '').unref();
    this.streams.add(response);
    this.consoles.pages.add(visitor.page);
    visitor.streams++;
    response.on('close', () => {
      stop();
      clearInterval(heartbeat);
      this.streams.delete(response);
      if (--visitor.streams === 0) this.consoles.pages.delete(visitor.page);
    });
  }

  private async download(ticket: string, response: ServerResponse): Promise<void> {
    const request = this.downloads.redeem(ticket);
    if (!request) throw new HttpError(404, 'This download has been used, or has expired. Export again.');
    response.writeHead(200, {
      'Content-Type': `${EXPORT_FILES[request.format].type}; charset=utf-8`,
      'Content-Disposition': `attachment; filename="${exportName(request)}"`,
    });
    await pipeline(Readable.from(this.parts.reader.export(request), { highWaterMark: 1 }), response);
  }
}
