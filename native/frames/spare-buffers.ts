// Fresh memory costs more to touch than to fill, so a few large buffers are kept for a while.
const KEPT = 3;
const KEPT_MS = 60_000;

let spares: ArrayBufferLike[] = [];
let expiry: NodeJS.Timeout | undefined;

/** Its content is whatever it last held. */
export function borrow(length: number): Buffer {
  const at = spares.findIndex(({ byteLength }) => byteLength >= length);
  return at < 0 ? Buffer.allocUnsafeSlow(length) : Buffer.from(spares.splice(at, 1)[0]!, 0, length);
}

export function giveBack({ buffer }: Buffer): void {
  spares = [...spares, buffer].sort((a, b) => a.byteLength - b.byteLength).slice(-KEPT);
  clearTimeout(expiry);
  expiry = setTimeout(() => (spares = []), KEPT_MS).unref();
}
