import type { RawFrame } from '../../contract/display.js';
import { sameRect, type Rect } from '../../contract/geometry.js';
import { adopt, checkResult, obtain, take } from '../ffi/com.js';
import type { Com, ComInterface, ComObject, Methods } from '../ffi/com.js';
import { POINTER_BYTES } from '../ffi/memory.js';
import { scoped, type Own } from '../ffi/scope.js';
import { toRect } from '../hwnd.js';
import { cast } from './answers.js';
import { DRIVER, dxgi, DXGI_ERROR, DXGI_OUTDUPL_FRAME_INFO, DXGI_OUTPUT_DESC } from './api/direct3d.tables.js';
import { ID3D11Texture2D, IDXGIAdapter1, IDXGIFactory1, IDXGIOutput, IDXGIOutput1 } from './api/direct3d.tables.js';
import { IDXGIOutputDuplication, IDXGIResource } from './api/direct3d.tables.js';
import { Device } from './device.js';
import { upright } from './pixels.js';

interface Output {
  adapter: Com<typeof IDXGIAdapter1>;
  output: Com<typeof IDXGIOutput>;
  bounds: Rect;
  rotation: number;
}

/** DXGI Desktop Duplication of one monitor. Once any method has thrown, it is good only for `release`. */
export class Duplication {
  readonly bounds: Rect;
  /** How many frames the compositor has delivered. */
  frames = 0;
  /** Whether the pointer has been reported on its own. Where it never is, it is drawn into the frames. */
  pointerApart = false;
  private readonly rotation: number;
  private readonly device: Device;
  private readonly duplication: Com<typeof IDXGIOutputDuplication>;
  private readonly info = DXGI_OUTDUPL_FRAME_INFO.create();
  private readonly answer = Buffer.alloc(POINTER_BYTES);
  private read: { frames: number; frame: RawFrame | undefined } | undefined;

  constructor({ adapter, output, bounds, rotation }: Output) {
    this.bounds = bounds;
    this.rotation = rotation;
    // An output can be duplicated only by a device on its own adapter.
    const device = (this.device = new Device(DRIVER.UNKNOWN, adapter));
    try {
      const answer = scoped((own) => own(cast(output, IDXGIOutput1)).get('DuplicateOutput', device.device.pointer));
      this.duplication = take(IDXGIOutputDuplication, answer);
    } catch (error) {
      device.release();
      throw error;
    }
  }

  /** Takes the next frame, if there is one. It never waits. */
  poll(): void {
    const result = this.duplication.invoke('AcquireNextFrame', 0, this.info, this.answer.fill(0));
    if (result >>> 0 === DXGI_ERROR.WAIT_TIMEOUT) return;
    checkResult('AcquireNextFrame', result);
    try {
      scoped((own) => this.receive(own(take(IDXGIResource, this.answer)), own));
    } finally {
      // Given back at once: while a frame is held, the compositor delivers nothing. This too may find access lost.
      this.duplication.call('ReleaseFrame');
    }
  }

  /** The newest frame; undefined before the first, and for one of another format or size than the desktop's. */
  frame(): RawFrame | undefined {
    if (this.read?.frames !== this.frames) {
      const { bounds, frames } = this;
      const scanned = this.device.read();
      const bitmap = scanned && upright(scanned, this.rotation);
      const fits = bitmap?.width === bounds.width && bitmap.height === bounds.height;
      this.read = { frames, frame: fits ? { bounds, bgra: bitmap.bgra } : undefined };
    }
    return this.read.frame;
  }

  release(): void {
    this.duplication.release();
    this.device.release();
  }

  private receive(resource: Com<typeof IDXGIResource>, own: Own): void {
    const { LastPresentTime, LastMouseUpdateTime, PointerPosition } = DXGI_OUTDUPL_FRAME_INFO.read(this.info);
    this.pointerApart ||= LastMouseUpdateTime !== 0n && PointerPosition.Visible !== 0;
    // Only the pointer moved, and the texture may be black.
    if (LastPresentTime === 0n) return;
    this.frames++;
    this.device.keep(own(cast(resource, ID3D11Texture2D)));
  }
}

function enumerate<M extends Methods>(
  type: ComInterface<M>,
  own: Own,
  next: (index: number, answer: Buffer) => number,
): ComObject<M>[] {
  const found: ComObject<M>[] = [];
  for (;;) {
    const answer = Buffer.alloc(POINTER_BYTES);
    const result = next(found.length, answer);
    if (result >>> 0 === DXGI_ERROR.NOT_FOUND) return found;
    checkResult(`Listing each ${type.name}`, result);
    const object = own(adopt(type, answer));
    if (!object) return found;
    found.push(object);
  }
}

function listOutputs(own: Own): Output[] {
  // A factory's lists never change, so each listing takes a new one.
  const create = (answer: Buffer): number => dxgi.CreateDXGIFactory1(IDXGIFactory1.iid, answer);
  const factory = own(obtain(IDXGIFactory1, 'CreateDXGIFactory1', create));
  return enumerate(IDXGIAdapter1, own, (...args) => factory.invoke('EnumAdapters1', ...args)).flatMap((adapter) =>
    enumerate(IDXGIOutput, own, (...args) => adapter.invoke('EnumOutputs', ...args)).flatMap((output) => {
      const description = DXGI_OUTPUT_DESC.create();
      output.call('GetDesc', description);
      const { AttachedToDesktop, DesktopCoordinates, Rotation } = DXGI_OUTPUT_DESC.read(description);
      return AttachedToDesktop ? [{ adapter, output, bounds: toRect(DesktopCoordinates), rotation: Rotation }] : [];
    }),
  );
}

/** One for each monitor, or none at all: silence from some would not mean that nothing changed. */
export function duplicateMonitors(monitors: readonly Rect[]): Duplication[] {
  const duplications: Duplication[] = [];
  try {
    scoped((own) => {
      const outputs = listOutputs(own);
      for (const monitor of monitors) {
        const output = outputs.find(({ bounds }) => sameRect(bounds, monitor));
        if (!output) throw new Error(`No graphics adapter has the monitor at ${monitor.x},${monitor.y}.`);
        duplications.push(new Duplication(output));
      }
    });
    return duplications;
  } catch (error) {
    for (const duplication of duplications) duplication.release();
    throw error;
  }
}
