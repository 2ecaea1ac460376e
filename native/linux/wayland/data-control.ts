import { closeSync } from 'node:fs';
import { Socket } from 'node:net';
import type { BackendHost } from '../../contract/backend.js';
import type { Selection } from '../../contract/display.js';
import { DesktopError } from '../../contract/errors.js';
import { MAX_CLIPBOARD_BYTES, tooLarge } from '../x11/selection-reader.js';
import { type Offered, toSaved } from './clipboard.js';
import type { Formats, Selections } from './compositor.js';
import type { Arguments, Connection } from './wire/connection.js';
import { DataControl, DataDevice, DataOffer, DataSource, Seat } from './wire/protocol.js';
import { pipe } from './wire/socket.js';

const SILENCE_MS = 3000;
const NO_OBJECT = 0;

/** The selections through wlr-data-control, which needs no window with the focus. */
export class DataControlSelections implements Selections {
  private readonly control: number;
  private readonly device: number;
  private readonly typesOfOffer = new Map<number, string[]>();
  private readonly offers = { clipboard: NO_OBJECT, primary: NO_OBJECT };
  private readonly own: Partial<Record<Selection, { formats: Formats; fetches: number }>> = {};

  constructor(
    private readonly wayland: Connection,
    private readonly host: Pick<BackendHost, 'remember'>,
  ) {
    this.control = wayland.bind(DataControl);
    const seat = wayland.bind(Seat);
    this.device = wayland.newId((event, args) => this.hear(event, args));
    wayland.send(this.control, DataControl.getDevice, [this.device, seat]);
  }

  async types(selection: Selection): Promise<string[]> {
    await this.wayland.sync();
    return this.typesOfOffer.get(this.offers[selection]) ?? [];
  }

  async fetch(selection: Selection, type: string): Promise<Uint8Array> {
    const own = this.own[selection]?.formats.get(type);
    if (own) return own;
    if (this.offers[selection] === NO_OBJECT) throw new DesktopError('busy', 'The clipboard changed as it was read.');
    const { read, write } = pipe();
    this.wayland.send(this.offers[selection], DataOffer.receive, [type], write);
    closeSync(write);
    const stream = new Socket({ fd: read, readable: true, writable: false });
    stream.setTimeout(SILENCE_MS, () =>
      stream.destroy(new DesktopError('app_hung', 'The app that holds the clipboard does not answer.')),
    );
    const chunks: Buffer[] = [];
    for await (const chunk of stream) {
      if (stream.bytesRead > MAX_CLIPBOARD_BYTES) throw tooLarge();
      chunks.push(chunk as Buffer);
    }
    return Buffer.concat(chunks);
  }

  async offer(selection: Selection, formats: Formats): Promise<void> {
    const source = formats.size > 0 ? this.createSource(selection, formats) : NO_OBJECT;
    this.wayland.send(this.device, DataDevice.set[selection], [source]);
    this.remember();
    await this.wayland.sync();
  }

  async fetches(selection: Selection): Promise<number | undefined> {
    await this.wayland.sync();
    return this.own[selection]?.fetches;
  }

  async owns(): Promise<boolean> {
    return (await this.held('clipboard')) !== undefined;
  }

  async held(selection: Selection): Promise<Formats | undefined> {
    await this.wayland.sync();
    return this.own[selection]?.formats;
  }

  private createSource(selection: Selection, formats: Formats): number {
    const own = (this.own[selection] = { formats, fetches: 0 });
    const source: number = this.wayland.newId((event, args) => {
      if (event === DataSource.on.send) {
        const data = formats.get(args.text());
        own.fetches++;
        return pour(data, args.descriptor());
      }
      this.wayland.send(source, DataSource.destroy);
      if (this.own[selection] === own) delete this.own[selection];
      this.remember();
    });
    this.wayland.send(this.control, DataControl.createSource, [source]);
    for (const type of formats.keys()) this.wayland.send(source, DataSource.offer, [type]);
    return source;
  }

  private remember(): void {
    const entries = Object.entries(this.own).map(([selection, { formats }]) => [selection, toSaved(formats)]);
    this.host.remember(Object.fromEntries(entries) as Offered);
  }

  private hear(event: number, args: Arguments): void {
    if (event === DataDevice.on.offer) {
      const [offer, types] = [args.word(), [] as string[]];
      this.typesOfOffer.set(offer, types);
      return this.wayland.listen(offer, (_, type) => types.push(type.text()));
    }
    const selection = (['clipboard', 'primary'] as const).find((each) => DataDevice.on[each] === event);
    if (!selection) return;
    const former = this.offers[selection];
    this.offers[selection] = args.word();
    if (this.typesOfOffer.delete(former)) this.wayland.send(former, DataOffer.destroy);
  }
}

/** An app may stop reading when it likes, or name something other than a pipe. Either is its own loss. */
function pour(data: Uint8Array | undefined, fd: number): void {
  try {
    const stream = new Socket({ fd, readable: false, writable: true });
    stream.on('error', () => undefined).write(data ?? '', () => stream.destroy());
  } catch {
    closeSync(fd);
  }
}
