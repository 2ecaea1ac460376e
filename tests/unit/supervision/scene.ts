// Windows, elements and intents as the action layer would hand them to the gate.
import type { Element, DeskWindow } from '../../../main/perception/element.js';
import type { Intent } from '../../../main/supervision/gate/gate.js';

let count = 0;

export function aWindow(app: string, title = app, more: Partial<DeskWindow> = {}): DeskWindow {
  const handle = String(++count);
  return {
    id: `w${handle}`,
    handle,
    pid: 5_000_000 + count,
    app,
    className: app,
    title,
    kind: 'normal',
    state: 'normal',
    bounds: { x: 100, y: 120, width: 600, height: 400 },
    frame: { x: 99, y: 100, width: 602, height: 421 },
    modal: false,
    focused: false,
    ...more,
  };
}

export function anElement(role: Element['role'], name: string, more: Partial<Element> = {}): Element {
  const mark = ++count;
  const bounds = { x: 300, y: 300, width: 80, height: 24 };
  return { mark, key: `k${mark}`, source: 'accessibility', role, name, states: [], actions: [], bounds, ...more };
}

export function click(window: DeskWindow | undefined, element?: Element, elements: Element[] = []): Intent {
  return { kind: 'pointer', window, element, elements, point: { x: 310, y: 310 }, button: 'left', presses: true };
}

export function chord(window: DeskWindow, keys: string, element?: Element, elements: Element[] = []): Intent {
  return { kind: 'keys', window, element, elements, keys: keys.split('+') };
}

export function typing(window: DeskWindow, text: string, element?: Element, elements: Element[] = []): Intent {
  return { kind: 'text', window, element, elements, text };
}

export function closing(...windows: DeskWindow[]): Intent {
  return { kind: 'close', windows };
}

export function launching(command: string, ...args: string[]): Intent {
  return { kind: 'launch', request: { command, args } };
}

export function killing(name: string, more = {}): Intent {
  const process = { pid: 6_000_000, parent: 1, name, started: '1', system: false, suspended: false, ...more };
  return {
    kind: 'kill',
    force: false,
    processes: [{ workingSet: 0, privateBytes: 0, handles: 0, threads: 1, ...process }],
  };
}
