import type { SupervisorEvent } from '../../main/supervision/supervisor/api.js';
import { ROUTES } from '../../main/supervision/supervisor/protocol.js';
import { apiOver, type Transport, type TransportEvent } from './transport.js';

const CREDENTIAL_KEY = 'deskhand.credential';
const UNAUTHORIZED = 401;
const RETRY_MS = 1500;

class Locked extends Error {}

async function post(route: string, body: unknown): Promise<Response> {
  const credential = sessionStorage.getItem(CREDENTIAL_KEY);
  const response = await fetch(route, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(credential && { authorization: `Bearer ${credential}` }) },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Error('Deskhand does not answer. Check that it is running.');
  });
  if (response.ok) return response;
  const { error } = (await response.json().catch(() => ({}))) as { error?: string };
  throw new (response.status === UNAUTHORIZED ? Locked : Error)(error ?? `Deskhand answered ${response.status}.`);
}

async function ask<T>(route: string, body: unknown): Promise<T> {
  return (await (await post(route, body)).json()) as T;
}

function linkInAddress(): string | null {
  return new URLSearchParams(location.hash.slice(1)).get('link');
}

/** A link that is spent leaves the tab with the credential that it has, if any. */
async function redeem(link: string): Promise<void> {
  try {
    sessionStorage.setItem(CREDENTIAL_KEY, (await ask<{ credential: string }>(ROUTES.session, { link })).credential);
  } catch (error) {
    if (!(error instanceof Locked) || !sessionStorage.getItem(CREDENTIAL_KEY)) throw error;
  }
}

async function readLines(response: Response, onLine: (line: string) => void): Promise<void> {
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (rest + piece.value).split('\n');
    rest = lines.pop()!;
    for (const line of lines) if (line) onLine(line);
  }
}

/** `tag` is the word in this page's title by which the service knows its window. */
export function httpTransport(tag: string): Transport {
  const api = apiOver(async (method, argument) => {
    return (await ask<{ result: unknown }>(ROUTES.call, { method, argument })).result;
  });
  let link = linkInAddress();
  let open = false;
  if (link) history.replaceState(null, '', location.pathname);

  function reportPresence(): void {
    if (!open) return;
    // A report that fails means that the stream is ending too, and that is what the page shows.
    api.presence({ visible: !document.hidden, tag }).catch(() => undefined);
  }

  async function stream(listener: (event: TransportEvent) => void): Promise<void> {
    if (link) await redeem(link);
    link = null;
    if (!sessionStorage.getItem(CREDENTIAL_KEY)) throw new Locked();
    const response = await post(ROUTES.events, {});
    open = true;
    listener({ type: 'reach', reach: 'open' });
    reportPresence();
    await readLines(response, (line) => listener(JSON.parse(line) as SupervisorEvent));
  }

  async function stayConnected(listener: (event: TransportEvent) => void): Promise<void> {
    for (;;) {
      const ending = await stream(listener).catch((error: unknown) => error);
      open = false;
      if (ending instanceof Locked)
        return listener({ type: 'reach', reach: 'locked', refusal: link ? ending.message : undefined });
      listener({ type: 'reach', reach: 'lost' });
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }

  return {
    api,
    connect(listener) {
      document.addEventListener('visibilitychange', reportPresence);
      // A new link pasted into this tab changes only the fragment, which loads nothing.
      addEventListener('hashchange', () => linkInAddress() && location.reload());
      void stayConnected(listener);
    },
    async exportAudit(request) {
      const { url } = await ask<{ url: string }>(ROUTES.export, request);
      Object.assign(document.createElement('a'), { href: url, download: '' }).click();
      return null;
    },
  };
}
