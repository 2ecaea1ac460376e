import type { Bitmap } from '../../contract/backend.js';
import { checkResult, take, type Com } from '../ffi/com.js';
import { copyMemory, POINTER_BYTES } from '../ffi/memory.js';
import { BYTES_PER_PIXEL } from '../surface.js';
import { D3D11, d3d11, D3D11_MAPPED_SUBRESOURCE, D3D11_TEXTURE2D_DESC, DXGI_FORMAT } from './api/direct3d.tables.js';
import { ID3D11Device, ID3D11DeviceContext, ID3D11Texture2D, type IDXGIAdapter1 } from './api/direct3d.tables.js';

type Texture = Com<typeof ID3D11Texture2D>;

/** A Direct3D device, with one texture through which the CPU reads the GPU's. */
export class Device {
  readonly device: Com<typeof ID3D11Device>;
  private readonly context: Com<typeof ID3D11DeviceContext>;
  private staging: { texture: Texture; width: number; height: number } | undefined;

  constructor(driver: number, adapter?: Com<typeof IDXGIAdapter1>) {
    const [device, context] = [Buffer.alloc(POINTER_BYTES), Buffer.alloc(POINTER_BYTES)];
    const { CREATE_DEVICE_BGRA_SUPPORT: flags, SDK_VERSION } = D3D11;
    const on = adapter?.pointer ?? null;
    const result = d3d11.D3D11CreateDevice(on, driver, 0, flags, null, 0, SDK_VERSION, device, null, context);
    checkResult('D3D11CreateDevice', result);
    this.device = take(ID3D11Device, device);
    this.context = take(ID3D11DeviceContext, context);
  }

  /** Keeps a copy for `read`, without waiting for the GPU. Keeps none of a format other than 8-bit BGRA, as for HDR. */
  keep(source: Texture): void {
    const bytes = D3D11_TEXTURE2D_DESC.create();
    source.invoke('GetDesc', bytes);
    const { Width: width, Height: height, Format } = D3D11_TEXTURE2D_DESC.read(bytes);
    const readable = Format === DXGI_FORMAT.B8G8R8A8_UNORM;
    if (!readable || this.staging?.width !== width || this.staging.height !== height) this.drop();
    if (!readable) return;
    this.staging ??= { texture: this.createStaging(width, height), width, height };
    this.context.invoke('CopyResource', this.staging.texture.pointer, source.pointer);
    this.context.invoke('Flush');
  }

  /** The pixels that were last kept. */
  read(): Bitmap | undefined {
    if (!this.staging) return undefined;
    const { texture, width, height } = this.staging;
    const mapped = this.context.get('Map', texture.pointer, 0, D3D11.MAP_READ, 0);
    try {
      const { pData, RowPitch } = D3D11_MAPPED_SUBRESOURCE.read(mapped);
      const row = width * BYTES_PER_PIXEL;
      if (pData === 0n || RowPitch < row) throw new Error('The graphics driver mapped too little of a frame.');
      // The last row need not be padded.
      const bytes = new Uint8Array(RowPitch * (height - 1) + row);
      copyMemory(bytes, pData, bytes.length);
      if (RowPitch > row) for (let y = 1; y < height; y++) bytes.copyWithin(y * row, y * RowPitch, y * RowPitch + row);
      return { width, height, bgra: bytes.subarray(0, row * height) };
    } finally {
      this.context.invoke('Unmap', texture.pointer, 0);
    }
  }

  drop(): void {
    this.staging?.texture.release();
    this.staging = undefined;
  }

  release(): void {
    this.drop();
    this.context.release();
    this.device.release();
  }

  private createStaging(Width: number, Height: number): Texture {
    const description = D3D11_TEXTURE2D_DESC.create({
      Width,
      Height,
      MipLevels: 1,
      ArraySize: 1,
      Format: DXGI_FORMAT.B8G8R8A8_UNORM,
      SampleDesc: { Count: 1 },
      Usage: D3D11.USAGE_STAGING,
      CPUAccessFlags: D3D11.CPU_ACCESS_READ,
    });
    return take(ID3D11Texture2D, this.device.get('CreateTexture2D', description, null));
  }
}
