// A person's keyboard, which the service under test knows nothing of.
import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { parseChords, strike } from '../../main/conventions/keys.js';
import type { InputEvent } from '../../native/contract/input.js';
import { ShellLink } from '../../native/linux/wayland/gnome/link.js';
import { Devices } from '../../native/linux/wayland/input.js';
import { VirtualInput } from '../../native/linux/wayland/sway/virtual-input.js';
import { Connection } from '../../native/linux/wayland/wire/connection.js';

const DELAY_MS = 4;
const NOWHERE = { x: 0, y: 0, width: 1, height: 1 };

type Keyboard = (events: InputEvent[]) => Promise<void>;
/** By the compositor's socket. Each stays plugged in until its compositor ends. */
const keyboards = new Map<string, Promise<Keyboard>>();

async function plugIn({ WAYLAND_DISPLAY, SWAYSOCK }: Record<string, string>): Promise<Keyboard> {
  if (SWAYSOCK) {
    const wayland = new Connection(WAYLAND_DISPLAY, () => undefined);
    await wayland.sync();
    const input = new VirtualInput(wayland);
    return (events) => input.send(events, NOWHERE);
  }
  const [link, devices] = [await ShellLink.open(`${WAYLAND_DISPLAY}.deskhand`, () => undefined), new Devices()];
  return (events) => link.ask('send', devices.translate(events));
}

/** Chords as xdotool spells them. */
export async function pressKeys(env: Record<string, string>, chords: string[]) {
  const socket = env.WAYLAND_DISPLAY;
  if (!socket)
    return void (await promisify(execFile)('xdotool', ['key', '--delay', `${DELAY_MS}`, ...chords], { env }));
  if (!keyboards.has(socket)) keyboards.set(socket, plugIn(env));
  const send = await keyboards.get(socket)!;
  for (const chord of chords) {
    await send(strike(parseChords(chord)[0]));
    await sleep(DELAY_MS);
  }
}
