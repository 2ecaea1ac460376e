// The window that `deskhand selftest` works. It is a process of its own, which tells its parent what happens to it.
import type { Point } from './geometry.js';

/** In pixels, from the corner of the window's content. */
export const FIXTURE = {
  size: { width: 360, height: 220 },
  button: { x: 20, y: 20, width: 110, height: 34 },
  label: { x: 160, y: 28, width: 180, height: 20 },
  field: { x: 20, y: 76, width: 320, height: 28 },
  swatch: { x: 40, y: 130, width: 60, height: 60 },
  colour: { red: 0xd0, green: 0x30, blue: 0x90 },
  caption: 'Count',
} as const;

export const labelFor = (clicks: number): string => `Pressed ${clicks} times`;

export interface FixtureState {
  clicks: number;
  text: string;
  /** Notches turned down, less those turned up. */
  wheel: number;
  /** The last press outside the controls. */
  press?: Point;
  shown: boolean;
  focused: boolean;
}

/** Each platform's window calls this with what has changed. */
export type Report = (change: Partial<FixtureState>) => void;
