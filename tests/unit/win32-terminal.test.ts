import { expect, it } from 'vitest';
import { showsProcess } from '../../main/perception/window-relations.js';
import { terminalProcess } from '../../main/supervision/approval/serving-terminal.js';
import type { NativeWindow, ProcessInfo } from '../../native/contract/display.js';

const TERMINAL = 10;
const windows = [[21, 22], [23], []].map((guests) => ({ pid: TERMINAL, kind: 'normal', guests }) as NativeWindow);
const showing = (pids: number[]) => windows.map((window) => showsProcess(window, windows, pids));

it("tells which of Windows Terminal's windows a process runs in, and takes all when no tab says", () => {
  expect(showing([99, 22, TERMINAL])).toEqual([true, false, false]);
  expect(showing([99, 23])).toEqual([false, true, false]);
  expect(showing([99, 24, TERMINAL])).toEqual([true, true, true]);
  expect(showing([99])).toEqual([false, false, false]);
});

it("takes the service's own tab for its terminal", () => {
  const lineage = (...pids: number[]) => pids.map((pid) => ({ pid, name: 'any' }) as ProcessInfo);
  expect(terminalProcess(lineage(99, 23, TERMINAL), windows)).toBe(23);
  expect(terminalProcess(lineage(99, 24, TERMINAL), windows)).toBe(TERMINAL);
});
