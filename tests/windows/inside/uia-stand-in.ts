// The accessibility back end over the C stand-in for UI Automation.
import type { AccessibilityBackend, NodeRef, TreeRequest } from '../../../native/contract/accessibility.js';
import { Win32Accessibility } from '../../../native/win32/accessibility.js';
import { oleaut32, VT } from '../../../native/win32/api/ole.tables.js';
import { IUIAutomation } from '../../../native/win32/api/uia.tables.js';
import { exportedFunction } from '../../../native/win32/ffi/call.js';
import { adopt } from '../../../native/win32/ffi/com.js';
import { fromWide } from '../../../native/win32/ffi/memory.js';
import type { Pointer } from '../../../native/win32/ffi/types.js';
import { UiaClient } from '../../../native/win32/uia/client.js';
import { host } from './backends.js';

export { display } from './backends.js';

let library: string;
let backend: AccessibilityBackend;

/** The stand-in counts the strings and arrays that it hands out. This counts ours, less all that we free. */
let ownAllocations = 0;
function count(name: keyof typeof oleaut32, change: (first: Pointer) => number) {
  const real = oleaut32[name] as (...args: unknown[]) => unknown;
  const counting = (...args: unknown[]) => ((ownAllocations += change(args[0] as Pointer)), real(...args));
  Object.assign(oleaut32, { [name]: counting });
}
count('SysAllocStringLen', () => 1);
count('SysFreeString', () => -1);
count('SafeArrayDestroy', () => -1);
count('VariantClear', (variant) => {
  const type = (variant as Buffer).readUInt16LE();
  return type === VT.BSTR || type & VT.ARRAY ? -1 : 0;
});

export function control(name: string, first = 0, second = 0): number {
  return exportedFunction(library, name, ['i32', 'i32', 'i32'])(first | 0, second | 0);
}

const realNow = performance.now.bind(performance);
export function passTime(ms: number): void {
  performance.now = () => realNow() + ms;
}

/** The watch of a window that announces its changes, and has announced none. */
const QUIET = { isQuiet: () => true, reset: () => undefined, forget: () => undefined, close: () => undefined };

export function open(dll: string, quiet = false): void {
  library = dll;
  const answer = Buffer.alloc(8);
  exportedFunction(library, 'CreateAutomation', ['i32', 'pointer'])(answer);
  backend = new Win32Accessibility(
    host,
    new UiaClient(adopt(IUIAutomation, answer)!),
    quiet ? (QUIET as never) : undefined,
  );
}

export const accessibility = (method: keyof AccessibilityBackend, ...args: unknown[]) =>
  Reflect.apply(backend[method], backend, args);

export function takeActions(): string[] {
  const text = Buffer.alloc(2048);
  exportedFunction(library, 'TakeActions', ['void', 'pointer'])(text);
  return fromWide(text).split(';').slice(0, -1);
}

export const outstanding = () => ({
  references: control('References'),
  allocations: control('Allocations') + ownAllocations,
});

/** Every kind of call in turn, refused ones too. Resolves with how many were refused. */
export async function makeCalls(total: number, request: TreeRequest, refs: Record<string, NodeRef>): Promise<number> {
  const { Name, Agree, Volume, Colour, Notes, Sheet, Secret, Old, Listed } = refs as Record<string, never>;
  const calls = [
    () => backend.node(Name),
    () => backend.node(Colour),
    () => backend.perform(Name, 'set_value', 'Grace'),
    () => backend.perform(Name, 'focus'),
    () => backend.perform(Agree, 'toggle'),
    () => backend.perform(Agree, 'expand'),
    () => backend.perform(Volume, 'set_value', '4'),
    () => backend.perform(Volume, 'set_value', 'loud'),
    () => backend.perform(Colour, 'select', 'Green'),
    () => backend.perform(Colour, 'select', 'Blue'),
    () => backend.perform(Old, 'invoke'),
    () => backend.perform(Listed, 'scroll_into_view'),
    () => backend.text(Notes, 0, 100),
    () => backend.text(Secret, 0, 100),
    () => backend.locateText(Notes, 'fish'),
    () => backend.cells(Sheet, { firstRow: 1, lastRow: 1, firstColumn: 0, lastColumn: 0 }),
    () => backend.hitTest(request.window, { x: -1850, y: 45 }),
    () => backend.node(Volume),
    () => backend.node(Sheet),
    () => backend.tree(request),
  ];
  let refused = 0;
  for (let index = 0; index < total; index++) await calls[index % calls.length]!().catch(() => refused++);
  return refused;
}
