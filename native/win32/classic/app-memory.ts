import type { Rect } from '../../contract/geometry.js';
import { ITEM_LAYOUTS } from '../api/controls.tables.js';
import { kernel32, MACHINE, MEMORY, PROCESS } from '../api/processes.tables.js';
import { RECT } from '../api/windows.tables.js';
import { fromWide } from '../ffi/memory.js';
import { scopedAsync } from '../ffi/scope.js';
import { creatorOf, type Hwnd } from '../hwnd.js';
import { send } from '../messages.js';
import { openProcess } from '../processes.js';
import { refusal } from '../system-error.js';
import { onScreen } from './part.js';

const STRUCT_BYTES = 256;
const TEXT_CHARS = 1024;
/** Some messages take no length, and write up to 65,535 characters. */
const BLOCK_BYTES = STRUCT_BYTES + 2 ** 17;
const ACCESS = PROCESS.VM_OPERATION | PROCESS.VM_READ | PROCESS.VM_WRITE | PROCESS.QUERY_LIMITED_INFORMATION;

type Layouts = (typeof ITEM_LAYOUTS)[64];

/** The older IsWow64Process takes a 32-bit app on Arm for a 64-bit one. */
function layoutsOf(process: number): Layouts {
  const emulated = Buffer.alloc(2);
  if (!kernel32.IsWow64Process2(process, emulated, null)) throw refusal('read that app');
  return ITEM_LAYOUTS[emulated.readUInt16LE() === MACHINE.UNKNOWN ? 64 : 32];
}

/** A block inside the app. Windows does not carry the common controls' structs between processes. */
export class AppMemory {
  /** Whether the app may still be about to use the block. */
  awaited = false;
  /** For an item struct: where the control is to put the text. */
  readonly textFields: { pszText: number; cchTextMax: number };

  constructor(
    private readonly hwnd: Hwnd,
    private readonly process: number,
    private readonly address: number,
    readonly layouts: Layouts,
  ) {
    this.textFields = { pszText: address + STRUCT_BYTES, cchTextMax: TEXT_CHARS };
  }

  /** Sends the message with the struct, which afterwards holds what the control wrote. */
  async exchange(message: number, wParam: number, struct: Buffer): Promise<number> {
    // The two bytes past the struct's room are the start of the text.
    const block = Buffer.concat([struct], STRUCT_BYTES + 2);
    if (!kernel32.WriteProcessMemory(this.process, this.address, block, block.length, null))
      throw refusal('read that app');
    const answer = await this.send(message, wParam, this.address);
    if (!kernel32.ReadProcessMemory(this.process, this.address, struct, struct.length, null))
      throw refusal('read that app');
    return answer;
  }

  /** Undefined when the control has no such item, or does not show it. */
  async bounds(message: number, wParam: number, rect: Buffer = RECT.create()): Promise<Rect | undefined> {
    return (await this.exchange(message, wParam, rect)) ? onScreen(this.hwnd, rect) : undefined;
  }

  /** For a message whose lParam is the text's buffer, and whose answer holds the length. */
  async fetchText(message: number, wParam: number): Promise<string> {
    const length = await this.send(message, wParam, this.textFields.pszText);
    return length > 0 && length & 0xffff ? this.textAt(this.textFields.pszText) : '';
  }

  /** A control may point `pszText` at a string of its own, which may lie near the end of a page. */
  textAt(address: number): string {
    for (let chars = TEXT_CHARS; address !== 0 && chars >= 1; chars /= 2) {
      const text = Buffer.alloc(chars * 2);
      if (kernel32.ReadProcessMemory(this.process, address, text, text.length, null)) return fromWide(text);
    }
    return '';
  }

  private async send(message: number, wParam: number, address: number): Promise<number> {
    this.awaited = true;
    const answer = await send(this.hwnd, message, wParam, address);
    this.awaited = false;
    return answer;
  }
}

export function withAppMemory<T>(hwnd: Hwnd, work: (memory: AppMemory) => Promise<T>): Promise<T> {
  return scopedAsync(async (own) => {
    const app = own(openProcess(creatorOf(hwnd).pid, ACCESS));
    if (!app) throw refusal('read that app');
    const layouts = layoutsOf(app.handle);
    const kind = MEMORY.MEM_COMMIT | MEMORY.MEM_RESERVE;
    const address = kernel32.VirtualAllocEx(app.handle, 0, BLOCK_BYTES, kind, MEMORY.PAGE_READWRITE);
    if (!address) throw refusal('read that app');
    const memory = new AppMemory(hwnd, app.handle, address, layouts);
    // An app that answers late would crash on a freed block, so then it stays.
    own({ release: () => memory.awaited || kernel32.VirtualFreeEx(app.handle, address, 0, MEMORY.MEM_RELEASE) });
    return work(memory);
  });
}
