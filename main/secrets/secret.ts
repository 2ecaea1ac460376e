import { inspect } from 'node:util';

/** What stands where a text may not be shown. */
export const WITHHELD = '[withheld]';

/** A text that shows as its mask however it is printed, serialised or sent to another process. */
export class Secret {
  readonly #value: string;

  /** Only a stored secret has a `name`. One without is a password that an agent gave itself. */
  constructor(
    value: string,
    readonly name?: string,
  ) {
    this.#value = value;
  }

  /** For the keyboard, the store and the redactor alone. */
  reveal(): string {
    return this.#value;
  }

  toString(): string {
    return this.name === undefined ? WITHHELD : `[secret ${this.name}]`;
  }

  toJSON(): string {
    return this.toString();
  }

  [inspect.custom](): string {
    return this.toString();
  }
}
