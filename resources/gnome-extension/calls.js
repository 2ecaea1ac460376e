import GLib from 'gi://GLib';

/** A failure with one of Deskhand's error codes. */
export class Refusal extends Error {
  constructor(code, message) {
    super(message);
    this.refusal = code;
  }
}

/** Runs a GIO-style call, given its callback, and resolves with what `finish` makes of the result. */
export function awaited(start, finish) {
  return new Promise((resolve) => start((_, result) => resolve(result))).then(finish);
}

export function sleep(ms) {
  return new Promise((resolve) => GLib.timeout_add(GLib.PRIORITY_DEFAULT, ms, () => void resolve()));
}

export const plainRect = ({ x, y, width, height }) => ({ x, y, width, height });

export function base64Of(memoryStream) {
  memoryStream.close(null);
  return GLib.base64_encode(memoryStream.steal_as_bytes().toArray());
}
