// Times one job of `rows/libraries.ts`, and prints the samples as JSON.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import sharp from 'sharp';
import { SessionTransport } from '../main/mcp/session-transport.js';
import { fit } from '../native/contract/geometry.js';
import { pixelsOf, swapRedAndBlue } from '../native/frames/pixels.js';
import { encodeRows } from '../native/frames/picture.js';
import { rowsOf, shrink } from '../native/frames/rows.js';
import { giveBack } from '../native/frames/spare-buffers.js';
import { inTurn, type Samples, timed } from './measure.js';

const ROUNDS = 11;
const PINGS = 100;
const PAGE = 'tests/fixtures/ocr-pages/light.png';

type Work = () => unknown;

async function race(own: Work, library: Work) {
  const spent: Record<string, number[]> = { own: [], library: [] };
  const sample = (name: string, work: Work) => async () => {
    const before = process.cpuUsage();
    const { ms } = await timed(async () => work());
    const { user, system } = process.cpuUsage(before);
    spent[name]!.push((user + system) / 1000);
    return ms;
  };
  const elapsed = await inTurn(ROUNDS, { own: sample('own', own), library: sample('library', library) });
  const cpu: Samples = {};
  for (const [name, [first, ...rest]] of Object.entries(spent)) cpu[name] = { first: first!, rest };
  return { elapsed, cpu };
}

async function images() {
  assert.equal('emscripten' in sharp.versions, process.execArgv.includes('--require'), 'The other sharp was loaded.');
  sharp.cache(false);
  const { data, info } = await sharp(PAGE).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  const { width, height } = info;
  const frame = { bounds: { x: 0, y: 0, width, height }, bgra: data };
  const [screen, swapped] = [pixelsOf(data, width * height), new Int32Array(width * height)];
  const small = fit(frame.bounds, 1568);
  async function withRows(work: (rows: ReturnType<typeof rowsOf>) => unknown) {
    const rows = rowsOf(frame);
    await work(rows);
    giveBack(rows.bytes);
  }
  return {
    'Shrinking a 1080p screen to 1,568 px': await race(
      () => withRows((rows) => giveBack(shrink(rows, small).bytes)),
      () =>
        sharp(data, { raw: { width, height, channels: 4 } })
          .removeAlpha()
          .resize(small.width, small.height, { fit: 'fill', kernel: 'linear' })
          .raw()
          .toBuffer(),
    ),
    'Encoding a 1080p screen as PNG': await race(
      () => withRows((rows) => encodeRows(rows)),
      () => {
        // A screen's pixels are BGRA, which sharp does not take.
        for (let at = 0; at < screen.length; at++) swapped[at] = swapRedAndBlue(screen[at]!);
        const image = sharp(new Uint8Array(swapped.buffer), { raw: { width, height, channels: 4 } });
        return image.removeAlpha().png({ compressionLevel: 2 }).toBuffer();
      },
    ),
  };
}

/** A client and a server with nothing but the transport between them. Gives the work of pinging. */
async function pinger(Transport: typeof StreamableHTTPServerTransport): Promise<Work> {
  const transport = new Transport({ sessionIdGenerator: randomUUID });
  await new McpServer({ name: 'bench', version: '1' }).connect(transport);
  const server = createServer(async (request, response) =>
    transport.handleRequest(request, response, request.method === 'POST' ? await json(request) : undefined),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = new Client({ name: 'bench', version: '1' });
  const { port } = server.address() as AddressInfo;
  await client.connect(new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${port}`)));
  return async () => {
    for (let count = 0; count < PINGS; count++) await client.ping();
  };
}

async function transport() {
  const [own, library] = [await pinger(SessionTransport), await pinger(StreamableHTTPServerTransport)];
  return { [`${PINGS} MCP pings, both ends`]: await race(own, library) };
}

const timings = await (process.argv[2] === 'images' ? images() : transport());
process.stdout.write(JSON.stringify(timings), () => process.exit());
