import type { RawFrame } from '../../contract/display.js';
import { isEmpty, sameRect, type Rect } from '../../contract/geometry.js';
import { adopt, ComError, obtain, take, type Com } from '../ffi/com.js';
import { scoped, scopedAsync, type Own } from '../ffi/scope.js';
import { windowRect, type Hwnd } from '../hwnd.js';
import { frameBounds } from '../windows.js';
import { cast } from './answers.js';
import { DRIVER, ID3D11Texture2D, IDXGIDevice } from './api/direct3d.tables.js';
import { d3d11Interop, IDirect3DDxgiInterfaceAccess } from './api/unpublished.tables.js';
import { ICaptureFrame, ICaptureSession, ICaptureSession2, ICaptureSession3 } from './api/winrt.tables.js';
import { IDirect3DDevice, IFramePool, IFramePoolStatics2, IGraphicsCaptureItem } from './api/winrt.tables.js';
import { IGraphicsCaptureItemInterop, IInspectable, PIXEL_FORMAT, SizeInt32 } from './api/winrt.tables.js';
import { Device } from './device.js';
import { compose } from './pixels.js';
import { factoryOf, ownClosable, pollFor } from './winrt.js';

const FRAME_MS = 1000;
const FORMAT = PIXEL_FORMAT.DirectXPixelFormat_B8G8R8A8UIntNormalized;

function createDevice(): Device {
  try {
    return new Device(DRIVER.HARDWARE);
  } catch (error) {
    if (!(error instanceof ComError)) throw error;
    return new Device(DRIVER.WARP);
  }
}

function forRuntime({ device }: Device): Com<typeof IDirect3DDevice> {
  return scoped((own) => {
    const { pointer } = own(cast(device, IDXGIDevice));
    const wrap = (answer: Buffer): number => d3d11Interop.CreateDirect3D11DeviceFromDXGIDevice(pointer, answer);
    return cast(own(obtain(IInspectable, 'CreateDirect3D11DeviceFromDXGIDevice', wrap)), IDirect3DDevice);
  });
}

/** Windows.Graphics.Capture. A session lasts one frame, so that nothing is captured while no one is asking. */
export class WindowCapture {
  /** Whether the last session could ask for no yellow border. Windows may agree and draw one all the same. */
  askedForNoBorder = false;
  private readonly items: Com<typeof IGraphicsCaptureItemInterop>;
  private readonly pools: Com<typeof IFramePoolStatics2>;
  private readonly device: Device;

  constructor() {
    [this.items, this.pools, this.device] = scoped((own) => {
      // This one takes a window's handle, where the public factory needs the picker.
      const items = own(factoryOf('Windows.Graphics.Capture.GraphicsCaptureItem', IGraphicsCaptureItemInterop));
      const pools = own(factoryOf('Windows.Graphics.Capture.Direct3D11CaptureFramePool', IFramePoolStatics2));
      const device = createDevice();
      return [items.retain(), pools.retain(), device] as const;
    });
  }

  /** The window's pixels for its DWM frame. */
  grab(hwnd: Hwnd): Promise<RawFrame> {
    return scopedAsync(async (own) => {
      const before = frameBounds(hwnd);
      const pool = this.start(hwnd, own);
      const frame = await pollFor(() => adopt(ICaptureFrame, pool.get('TryGetNextFrame')), FRAME_MS);
      if (!frame) throw new Error(`No frame came within ${FRAME_MS} ms.`);
      ownClosable(frame, own);
      const bounds = frameBounds(hwnd);
      if (!sameRect(bounds, before)) throw new Error('The window moved while it was captured.');
      return this.read(frame, bounds, windowRect(hwnd), own);
    });
  }

  release(): void {
    for (const held of [this.device, this.pools, this.items]) held.release();
  }

  private start(hwnd: Hwnd, own: Own): Com<typeof IFramePool> {
    const item = own(take(IGraphicsCaptureItem, this.items.get('CreateForWindow', hwnd, IGraphicsCaptureItem.iid)));
    const size = item.get('get_Size').readBigInt64LE();
    const created = this.pools.get('CreateFreeThreaded', own(forRuntime(this.device)).pointer, FORMAT, 1, size);
    const pool = ownClosable(take(IFramePool, created), own);
    const session = ownClosable(take(ICaptureSession, pool.get('CreateCaptureSession', item.pointer)), own);
    // Before version 2004 the pointer cannot be left out, and would hide what lies under it.
    own(cast(session, ICaptureSession2)).call('put_IsCursorCaptureEnabled', 0);
    this.askedForNoBorder = (own(session.query(ICaptureSession3))?.invoke('put_IsBorderRequired', 0) ?? -1) >= 0;
    session.call('StartCapture');
    return pool;
  }

  /** `outer` has the invisible border. A frame that is the size of neither cannot be placed. */
  private read(frame: Com<typeof ICaptureFrame>, bounds: Rect, outer: Rect, own: Own): RawFrame {
    const { Width, Height } = SizeInt32.read(frame.get('get_ContentSize'));
    const shown = [bounds, outer].find(({ width, height }) => width === Width && height === Height);
    const access = own(cast(own(take(IInspectable, frame.get('get_Surface'))), IDirect3DDxgiInterfaceAccess));
    own({ release: () => this.device.drop() });
    this.device.keep(own(take(ID3D11Texture2D, access.get('GetInterface', ID3D11Texture2D.iid))));
    const bitmap = this.device.read();
    if (!shown || isEmpty(shown) || !bitmap || bitmap.width < Width || bitmap.height < Height) {
      throw new Error(`A frame of ${Width}x${Height} does not fit a window of ${bounds.width}x${bounds.height}.`);
    }
    const { width, height, bgra } = bitmap;
    return compose(bounds, [{ bounds: { x: shown.x, y: shown.y, width, height }, bgra }]);
  }
}
