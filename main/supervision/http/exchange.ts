import type { IncomingMessage, ServerResponse } from 'node:http';
import { LIMITS } from '../../core/limits.js';
import { CONTENT_SECURITY_POLICY } from '../supervisor/page-files.js';

export const SECURITY_HEADERS = new Map([
  ['Content-Security-Policy', `${CONTENT_SECURITY_POLICY}; connect-src 'self'`],
  ['X-Frame-Options', 'DENY'],
  ['X-Content-Type-Options', 'nosniff'],
  // `no-referrer` would turn the Origin of the page's own requests into "null".
  ['Referrer-Policy', 'same-origin'],
  ['Cross-Origin-Opener-Policy', 'same-origin'],
  ['Cross-Origin-Resource-Policy', 'same-origin'],
  ['Cache-Control', 'no-store'],
]);

export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'Content-Type': 'application/json; charset=utf-8' }).end(JSON.stringify(body));
}

/** A JSON object. An empty body is an empty one. */
export async function readJson(request: IncomingMessage): Promise<Record<string, unknown>> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > LIMITS.requestBytes) throw new HttpError(413, 'The request is too large.');
    chunks.push(chunk);
  }
  try {
    return { ...(JSON.parse(Buffer.concat(chunks).toString() || '{}') as object) };
  } catch {
    throw new HttpError(400, 'The request is not JSON.');
  }
}

/** Refuses what a page of any other origin sends, another port of this host included. */
export function requireSameOrigin({ headers }: IncomingMessage): void {
  const site = headers['sec-fetch-site'];
  const foreign = headers.origin !== undefined && headers.origin.replace(/^https?:\/\//, '') !== headers.host;
  if (foreign || (site !== undefined && site !== 'same-origin'))
    throw new HttpError(403, 'Another site sent this request.');
}
