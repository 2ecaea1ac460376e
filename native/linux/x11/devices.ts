import type { Connection } from './xcb/connection.js';
import { DEVICE, deviceSize, Input } from './xcb/protocol.js';
import { decode, records, type Decoded } from './xcb/wire.js';

const INPUT_VERSION = [2, 2];
const ALL_DEVICES = 0;
const USE = { slavePointer: 3, slaveKeyboard: 4 };
const EVENT = { hierarchyChanged: 11, rawKeyPress: 13, rawButtonPress: 15, rawMotion: 17, rawTouchBegin: 22 };
const ACTIVITY =
  (1 << EVENT.rawKeyPress) | (1 << EVENT.rawButtonPress) | (1 << EVENT.rawMotion) | (1 << EVENT.rawTouchBegin);

type Device = Decoded<typeof DEVICE>;

const isSynthetic = (device: Device): boolean => device.name.includes('XTEST');

/** Tells a person's mice and keyboards from the devices that XTest's events come from. */
export class Devices {
  readonly available: boolean;
  private devices: Device[] = [];
  private lastUsed: number | undefined;

  constructor(private readonly x: Connection) {
    this.available = x.enable(Input.QueryVersion, INPUT_VERSION);
    if (!this.available) return;
    x.on(Input.Event, ({ type }) => {
      if (type === EVENT.hierarchyChanged) this.watchRealDevices();
      else this.lastUsed = performance.now();
    });
    this.select(ALL_DEVICES, 1 << EVENT.hierarchyChanged);
    this.watchRealDevices();
  }

  /** Undefined until a person has been seen. */
  personIdleMs(): number | undefined {
    this.x.sync();
    return this.lastUsed === undefined ? undefined : performance.now() - this.lastUsed;
  }

  testKeyboardOf(master: number): number | undefined {
    return this.devices.find(
      (device) => device.use === USE.slaveKeyboard && device.master === master && isSynthetic(device),
    )?.id;
  }

  private watchRealDevices(): void {
    const reply = this.x.call(Input.QueryDevice, ALL_DEVICES);
    this.devices = reply ? records(reply.devices, reply.count, deviceSize).map((record) => decode(DEVICE, record)) : [];
    for (const device of this.devices) {
      if (Object.values(USE).includes(device.use) && !isSynthetic(device)) this.select(device.id, ACTIVITY);
    }
  }

  private select(device: number, mask: number): void {
    this.x.send(Input.SelectEvents, this.x.root, 1, device, 1, mask);
  }
}
