import koffi from 'koffi';
import { SCALARS, type Arguments, type ParameterTypes, type Signature, type Value, type Values } from './types.js';

export interface NativeFunction<S extends Signature> {
  (...args: Arguments<ParameterTypes<S>>): Value<S[0]>;
  /** Runs on a pool thread. For a call that waits on another process. */
  async(...args: Arguments<ParameterTypes<S>>): Promise<Value<S[0]>>;
}

interface KoffiFunction {
  (...args: unknown[]): unknown;
  async(...args: unknown[]): void;
}

/** With fewer, Wine 10 can fault just past koffi's stack. The caller clears the stack, so extra ones are harmless. */
const MIN_ARGUMENTS = 6;
/** UI Automation and COM go deeper than koffi's default of 128 kB; this is what a Windows thread has. */
const POOL_STACK_BYTES = 2 ** 20;

/** koffi does not keep a Buffer alive while a pool thread writes to it. */
const inFlight = new Set<unknown[]>();
let configured = false;

function configure(): void {
  if (configured) return;
  configured = true;
  try {
    koffi.config({ async_stack_size: POOL_STACK_BYTES });
  } catch {
    // Refused once any library is loaded, which happens only where a test has used koffi first.
  }
}

function bind<S extends Signature>(
  signature: S,
  find: (result: string, parameters: string[]) => KoffiFunction,
): NativeFunction<S> {
  const [result = 'void', ...parameters] = signature.map((type): string => SCALARS[type].koffi);
  const padding = new Array<number>(Math.max(0, MIN_ARGUMENTS - parameters.length)).fill(0);
  let found: KoffiFunction | undefined;
  const target = (): KoffiFunction => (found ??= find(result, [...parameters, ...padding.map(() => 'intptr')]));
  const call = (...args: unknown[]): unknown => target()(...args, ...padding);
  call.async = (...args: unknown[]): Promise<unknown> =>
    new Promise((resolve, reject) => {
      target().async(...args, ...padding, (error: Error | null, value: unknown) => {
        inFlight.delete(args);
        if (error) reject(error);
        else resolve(value);
      });
      inFlight.add(args);
    });
  return call as unknown as NativeFunction<S>;
}

const libraries = new Map<string, ReturnType<typeof koffi.load>>();

/** A DLL's export. The DLL is loaded at the first call, so tables can be read on any system. */
export function exportedFunction<const S extends Signature>(
  file: string,
  name: string,
  signature: S,
): NativeFunction<S> {
  return bind(signature, (result, parameters) => {
    configure();
    const library = libraries.get(file) ?? koffi.load(file);
    libraries.set(file, library);
    return library.func(name, result, parameters);
  });
}

export function functionAt<const S extends Signature>(address: bigint, signature: S): NativeFunction<S> {
  return bind(signature, (result, types) => koffi.decode(address, koffi.proto(result, types)) as KoffiFunction);
}

export interface Callback {
  pointer: bigint;
  release(): void;
}

/** A function that C can call. From another thread, the caller waits until this thread's event loop has run it. */
export function callback<const S extends Signature>(
  signature: S,
  body: (...args: Values<ParameterTypes<S>>) => Value<S[0]>,
): Callback {
  configure();
  const [result = 'void', ...parameters] = signature.map((type): string => SCALARS[type].koffi);
  const pointer = koffi.register(body, koffi.pointer(koffi.proto(result, parameters)));
  return { pointer, release: () => koffi.unregister(pointer) };
}
