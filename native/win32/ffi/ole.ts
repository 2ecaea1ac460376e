import { CLSCTX, COINIT, ole32, oleaut32, SAFEARRAY, VARIANT, VT } from '../api/ole.tables.js';
import { checkResult, obtain, type ComInterface, type ComObject, type Methods } from './com.js';
import { readMemory, wide } from './memory.js';
import type { Releasable } from './scope.js';

export type VariantValue = string | number | boolean | number[] | undefined;

const VALUE_OFFSET = VARIANT.members.find(({ name }) => name === 'llVal')!.offset;
let joined = false;

/** For the life of the process: leaving would pull the apartment from under calls that still run on pool threads. */
export function joinApartment(): void {
  if (!joined) checkResult('CoInitializeEx', ole32.CoInitializeEx(null, COINIT.MULTITHREADED));
  joined = true;
}

/** As the shell's extensions need. It is left at once, since its hidden window would hold up every broadcast. */
export function inShellApartment<T>(work: () => T): T {
  checkResult('CoInitializeEx', ole32.CoInitializeEx(null, COINIT.APARTMENTTHREADED | COINIT.DISABLE_OLE1DDE));
  try {
    return work();
  } finally {
    ole32.CoUninitialize();
  }
}

export function createInstance<M extends Methods>(
  clsid: Buffer,
  type: ComInterface<M>,
  context: number = CLSCTX.INPROC_SERVER,
): ComObject<M> {
  joinApartment();
  const create = (answer: Buffer): number => ole32.CoCreateInstance(clsid, null, context, type.iid, answer);
  return obtain(type, `Creating ${type.name}`, create);
}

export function createBstr(text: string): Releasable & { pointer: bigint } {
  const pointer = oleaut32.SysAllocStringLen(wide(text), text.length);
  if (pointer === null) throw new Error('There is no memory for a string.');
  return { pointer, release: () => oleaut32.SysFreeString(pointer) };
}

function readBstr(pointer: bigint): string {
  return pointer === 0n ? '' : readMemory(pointer, oleaut32.SysStringLen(pointer) * 2).toString('utf16le');
}

/** Of 32-bit integers or of doubles. */
function readNumbers(pointer: bigint): number[] {
  if (pointer === 0n) return [];
  const { cDims, cbElements, pvData, rgsabound } = SAFEARRAY.read(readMemory(pointer, SAFEARRAY.size));
  if (cDims !== 1) return [];
  const { buffer } = readMemory(pvData, cbElements * rgsabound.cElements);
  return [...(cbElements === Float64Array.BYTES_PER_ELEMENT ? new Float64Array(buffer) : new Int32Array(buffer))];
}

/** Each `take` reads what a call wrote to `answer`, and frees it. */
export function takeBstr(answer: Buffer): string {
  const pointer = answer.readBigUInt64LE();
  try {
    return readBstr(pointer);
  } finally {
    oleaut32.SysFreeString(pointer);
  }
}

export function takeNumbers(answer: Buffer): number[] {
  const pointer = answer.readBigUInt64LE();
  try {
    return readNumbers(pointer);
  } finally {
    if (pointer !== 0n) oleaut32.SafeArrayDestroy(pointer);
  }
}

/** Undefined for an empty one and for any other type, such as the object that means "not supported". */
export function takeVariant(answer: Buffer): VariantValue {
  const type = answer.readUInt16LE();
  if (type === VT.EMPTY) return undefined;
  if (type === VT.BOOL) return answer.readInt16LE(VALUE_OFFSET) !== 0;
  if (type === VT.I4) return answer.readInt32LE(VALUE_OFFSET);
  if (type === VT.R8) return answer.readDoubleLE(VALUE_OFFSET);
  try {
    const pointer = answer.readBigUInt64LE(VALUE_OFFSET);
    if (type === VT.BSTR) return readBstr(pointer);
    return type === (VT.ARRAY | VT.I4) || type === (VT.ARRAY | VT.R8) ? readNumbers(pointer) : undefined;
  } finally {
    oleaut32.VariantClear(answer);
  }
}
