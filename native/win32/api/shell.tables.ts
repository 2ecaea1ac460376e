import { Tables } from '../ffi/tables.js';

const tables = new Tables({ mingw: ['shlobj.h', 'shobjidl.h', 'shlguid.h'] });

export const CLSID_ShellLink = tables.guid('CLSID_ShellLink', '00021401-0000-0000-c000-000000000046');
export const BHID_EnumItems = tables.guid('BHID_EnumItems', '94f60519-2850-4924-aa5a-d15e84868039');

export const IShellLinkW = tables.comInterface('IShellLinkW', '000214f9-0000-0000-c000-000000000046', {
  GetPath: [3, 'i32', 'pointer', 'i32', 'pointer', 'u32'],
  GetWorkingDirectory: [8, 'i32', 'pointer', 'i32'],
  GetArguments: [10, 'i32', 'pointer', 'i32'],
});
export const IPersistFile = tables.comInterface('IPersistFile', '0000010b-0000-0000-c000-000000000046', {
  Load: [5, 'i32', 'text', 'u32'],
});
export const IShellItem = tables.comInterface('IShellItem', '43826d1e-e718-42ee-bc55-a1e261c37bfe', {
  BindToHandler: [3, 'i32', 'pointer', 'pointer', 'pointer', 'pointer'],
  GetDisplayName: [5, 'i32', 'i32', 'pointer'],
});
export const IEnumShellItems = tables.comInterface('IEnumShellItems', '70629033-e363-4a28-a567-0db78006e6d7', {
  Next: [3, 'i32', 'u32', 'pointer', 'pointer'],
});

export const shell32 = tables.library('shell32.dll', {
  SHCreateItemFromParsingName: ['i32', 'text', 'pointer', 'pointer', 'pointer'],
});
export const ole32 = tables.library('ole32.dll', { CoTaskMemFree: ['void', 'pointer'] });
export const kernel32 = tables.library('kernel32.dll', {
  ExpandEnvironmentStringsW: ['u32', 'text', 'pointer', 'u32'],
  GetExitCodeProcess: ['i32', 'word', 'pointer'],
  lstrlenW: ['i32', 'pointer'],
});

export const SIGDN = tables.constants('SIGDN_*', { NORMALDISPLAY: 0, PARENTRELATIVEPARSING: 0x80018001 | 0 });
export const SHELL = tables.constants('*', { STGM_READ: 0, STILL_ACTIVE: 259 });
