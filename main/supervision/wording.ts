// Intents in plain words, for prompts and the audit log. Typed text never appears here.
import type { NativeWindow } from '../../native/contract/display.js';
import type { Rect } from '../../native/contract/geometry.js';
import { plural, quote } from '../core/text.js';
import type { Element } from '../perception/element.js';
import type { Intent } from './gate/gate.js';

const NAME_LENGTH = 120;
const ITEMS_NAMED = 8;
const POINT_EDGE = 24;

function list(items: readonly string[]): string {
  const rest = items.length - ITEMS_NAMED;
  return items.slice(0, ITEMS_NAMED).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

function describeWindow({ title, app }: NativeWindow): string {
  return `${quote(title, NAME_LENGTH)} (${quote(app, NAME_LENGTH).slice(1, -1)})`;
}

export function describePlace(window: NativeWindow | undefined, element?: Element): string {
  const place = window ? describeWindow(window) : 'the desktop';
  if (!element) return place;
  return `${element.role}${element.name ? ` ${quote(element.name, NAME_LENGTH)}` : ''} in ${place}`;
}

/** The audit row's target. */
export function describeTarget(intent: Intent): string {
  switch (intent.kind) {
    case 'close':
      return list(intent.windows.map(describeWindow));
    case 'launch':
      return quote(intent.request.command, NAME_LENGTH);
    case 'kill':
      return list(intent.processes.map(({ name, pid }) => `${quote(name, NAME_LENGTH)} (${pid})`));
    case 'clipboard':
      return 'the clipboard';
    case 'file':
      return quote(intent.path);
    case 'menu':
      return `${quote(intent.path.join(' > '), NAME_LENGTH)} in ${describeWindow(intent.window)}`;
    case 'window':
      return describeWindow(intent.window);
    default:
      return describePlace(intent.window, intent.element);
  }
}

/** What follows "NAME wants to" in a prompt. */
export function summarize(intent: Intent): string {
  const target = describeTarget(intent);
  switch (intent.kind) {
    case 'pointer':
      return `${intent.presses ? 'click' : 'point at'} ${target}`;
    case 'keys':
      return `press ${intent.element?.states.includes('password') ? 'a key' : intent.keys.join('+')} on ${target}`;
    case 'text':
      return `type into ${target}${intent.text.endsWith('\n') ? ' and press Enter' : ''}`;
    case 'control':
      return `${intent.action === 'invoke' ? 'press' : intent.action.replaceAll('_', ' ')} ${target}`;
    case 'menu':
      return `choose ${target}`;
    case 'window':
      return `${intent.action} the window ${target}`;
    case 'close':
      return `close ${intent.windows.length === 1 ? 'the window' : `${plural(intent.windows.length, 'window')}:`} ${target}`;
    case 'launch': {
      const { args } = intent.request;
      return `launch ${target}${args.length > 0 ? ` with ${list(args.map((one) => quote(one, NAME_LENGTH)))}` : ''}`;
    }
    case 'kill':
      return `${intent.force ? 'forcibly ' : ''}end ${target}`;
    case 'clipboard':
      return `${intent.access === 'read' ? 'read' : 'write to'} ${target}`;
    case 'file':
      return intent.to
        ? `send the file ${target} to ${describeWindow(intent.to)}`
        : `${intent.access} the file ${target}`;
  }
}

/** Where on the screen an intent lands, if anywhere. */
export function locate(intent: Intent): { window?: NativeWindow; bounds?: Rect; mark?: number } {
  const window = intent.kind === 'close' ? intent.windows[0] : 'window' in intent ? intent.window : undefined;
  const element = 'element' in intent ? intent.element : undefined;
  if (element) return { window, bounds: element.bounds, mark: element.mark };
  if (intent.kind !== 'pointer') return { window, bounds: window?.bounds };
  const { x, y } = intent.point;
  return { window, bounds: { x: x - POINT_EDGE / 2, y: y - POINT_EDGE / 2, width: POINT_EDGE, height: POINT_EDGE } };
}
