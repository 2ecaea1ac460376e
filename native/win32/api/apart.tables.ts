import { Tables } from '../ffi/tables.js';

const tables = new Tables({ mingw: ['userenv.h'] });

const STARTUPINFOW = tables.struct('STARTUPINFOW', { cb: 'u32', _reserved: 'pointer', _rest: { bytes: 88 } });
export const STARTUPINFOEXW = tables.struct('STARTUPINFOEXW', {
  StartupInfo: STARTUPINFOW,
  lpAttributeList: 'pointer',
});

export const attributes = tables.library('kernel32.dll', {
  InitializeProcThreadAttributeList: ['i32', 'pointer', 'u32', 'u32', 'pointer'],
  UpdateProcThreadAttribute: ['i32', 'pointer', 'u32', 'word', 'pointer', 'word', 'pointer', 'pointer'],
  DeleteProcThreadAttributeList: ['void', 'pointer'],
});
export const kernel = tables.library('kernel32.dll', { GetCurrentProcess: ['word'], lstrlenW: ['i32', 'pointer'] });
export const shell = tables.library('user32.dll', {
  GetShellWindow: ['word'],
  GetWindowThreadProcessId: ['u32', 'word', 'pointer'],
});
export const userenv = tables.library('userenv.dll', {
  CreateEnvironmentBlock: ['i32', 'pointer', 'word', 'i32'],
  DestroyEnvironmentBlock: ['i32', 'pointer'],
});

export const APART = tables.constants('*', {
  PROCESS_CREATE_PROCESS: 0x80,
  PROC_THREAD_ATTRIBUTE_PARENT_PROCESS: 0x20000,
  EXTENDED_STARTUPINFO_PRESENT: 0x80000,
  CREATE_NEW_PROCESS_GROUP: 0x200,
  CREATE_NO_WINDOW: 0x8000000,
  TOKEN_DUPLICATE: 0x2,
});
