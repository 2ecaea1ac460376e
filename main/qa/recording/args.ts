/** A tool's arguments, as a recording holds them. */
export type Args = Record<string, unknown>;

export function without(args: Args, ...keys: string[]): Args {
  return Object.fromEntries(Object.entries(args).filter(([key]) => !keys.includes(key)));
}
