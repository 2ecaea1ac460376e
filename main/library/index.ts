import { environmentVariable } from '../qa/recording/variables.js';
import { DeskhandError } from './types.js';

export type { WindowSpec } from '../qa/recording/window-spec.js';
export { Desktop } from './desktop.js';
export { expect, type Assertions } from './expect.js';
export { Locator } from './locator.js';
export { connect, launch, type ConnectOptions, type LaunchOptions } from './start.js';
export * from './types.js';
export { Window } from './window.js';

/** A recording's variable, from `DESKHAND_VAR_name` in the environment. */
export function variable(name: string): string {
  const value = environmentVariable(name);
  if (value === undefined) throw new DeskhandError('invalid_argument', `Set DESKHAND_VAR_${name} in the environment.`);
  return value;
}
