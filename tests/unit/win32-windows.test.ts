import { expect, it } from 'vitest';
import type { ProcessInfo } from '../../native/contract/display.js';
import { WS } from '../../native/win32/api/windows.tables.js';
import { isBlank } from '../../native/win32/capture.js';
import { withoutAccessKey } from '../../native/win32/classic/part.js';
import { lineage } from '../../native/win32/processes.js';
import { kindOf, type WindowTraits } from '../../native/win32/window-kind.js';

it.each<[string, Partial<WindowTraits>]>([
  ['normal', { style: WS.CAPTION }],
  ['dialog', { style: WS.CAPTION, owned: true }],
  ['menu', { owned: true, extendedStyle: WS.EX_TOOLWINDOW | WS.EX_NOACTIVATE }],
  ['dialog', { owned: true, extendedStyle: WS.EX_TOOLWINDOW, foreground: true }],
  ['tooltip', { owned: true, extendedStyle: WS.EX_TOOLWINDOW | WS.EX_TRANSPARENT }],
  ['notification', { extendedStyle: WS.EX_TOOLWINDOW | WS.EX_TOPMOST }],
  ['panel', { className: 'Shell_TrayWnd', extendedStyle: WS.EX_TOOLWINDOW | WS.EX_TOPMOST }],
])('tells a %s window from %o', (kind, traits) => {
  expect(kindOf({ className: 'Any', style: 0, extendedStyle: 0, owned: false, foreground: false, ...traits })).toBe(
    kind,
  );
});

it("does not take a younger process with a dead parent's number for the parent", () => {
  const all = [
    { pid: 3, parent: 2, started: '100' },
    { pid: 2, parent: 1, started: '90' },
    { pid: 1, parent: 3, started: '200' },
  ] as ProcessInfo[];
  expect(lineage(3, all).map(({ pid }) => pid)).toEqual([3, 2]);
});

it('calls a frame blank whatever its alpha, and not for one differing pixel', () => {
  expect(isBlank(Uint8Array.of(0, 0, 0, 0, 0, 0, 0, 255))).toBe(true);
  expect(isBlank(Uint8Array.of(0, 0, 0, 0, 0, 0, 1, 0))).toBe(false);
});

it('drops access keys and shortcuts from a label', () => {
  expect(['&Open...\tCtrl+O', 'R&&D', '保存(&S)'].map(withoutAccessKey)).toEqual(['Open...', 'R&D', '保存']);
});
