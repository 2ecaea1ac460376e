import { Tables } from '../ffi/tables.js';

const tables = new Tables({ mingw: ['winuser.h', 'winbase.h'] });

export const user32 = tables.library('user32.dll', {
  OpenClipboard: ['i32', 'word'],
  CloseClipboard: ['i32'],
  EmptyClipboard: ['i32'],
  GetClipboardOwner: ['word'],
  GetClipboardSequenceNumber: ['u32'],
  IsClipboardFormatAvailable: ['i32', 'u32'],
  GetClipboardData: ['word', 'u32'],
  SetClipboardData: ['word', 'u32', 'word'],
  EnumClipboardFormats: ['u32', 'u32'],
  RegisterClipboardFormatW: ['u32', 'text'],
  GetClipboardFormatNameW: ['i32', 'u32', 'pointer', 'i32'],
});
export const kernel32 = tables.library('kernel32.dll', {
  GlobalAlloc: ['word', 'u32', 'word'],
  GlobalFree: ['word', 'word'],
  GlobalLock: ['pointer', 'word'],
  GlobalUnlock: ['i32', 'word'],
  GlobalSize: ['word', 'word'],
});

export const GMEM = tables.constants('GMEM_*', { MOVEABLE: 0x2 });
export const CF = tables.constants('CF_*', {
  BITMAP: 2,
  METAFILEPICT: 3,
  PALETTE: 9,
  UNICODETEXT: 13,
  ENHMETAFILE: 14,
  OWNERDISPLAY: 0x80,
  GDIOBJLAST: 0x3ff,
});
