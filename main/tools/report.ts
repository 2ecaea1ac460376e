import { Notices } from '../action/course/notices.js';
import { windowShot } from '../action/target/view.js';
import type { Outcome } from '../action/verdict/outcome.js';
import { unless } from '../core/errors.js';
import { plural, quote } from '../core/text.js';
import { barsOf } from '../perception/bars.js';
import { describeWindow, elementLine } from '../perception/describe.js';
import { isListed, type DeskWindow } from '../perception/element.js';
import type { Look } from '../perception/screen-model.js';
import { dialogsOf, isShown } from '../perception/window-relations.js';
import { changesSince } from './changes.js';
import { sending, sendShot } from './images.js';
import { elementData, windowData } from './reply.js';
import type { Call } from './tool.js';

/** An action's reply stays short even when it changes everything. `observe` has the rest. */
const DELTA_LINES = 60;
const NOTICES = 5;
const NOTICE_LENGTH = 300;

/** An action's answer: what it did, whether the effect was seen, and the delta. */
export async function report(call: Call, outcome: Outcome): Promise<void> {
  const { reply } = call;
  reply.outcome(outcome);
  if (outcome.target) reply.data.elements = [elementData(outcome.target)];
  for (const line of outcome.lines ?? []) reply.line(line);
  if (outcome.surprise) reply.line(`surprise: ${outcome.surprise}`);
  if (!call.isStep) await tellChanges(call, outcome);
}

/** Runs a call, and then quotes the alerts and toasts that came and went meanwhile. */
export async function withNotices<Failure>(
  call: Call,
  run: () => Promise<Failure | undefined>,
): Promise<Failure | undefined> {
  if (call.isStep) return run();
  const notices = (call.actor.attention.notices = new Notices());
  const failure = await run();
  for (const text of notices.passed(failure !== undefined).slice(-NOTICES))
    call.reply.line(`came and went: ${quote(text, NOTICE_LENGTH)}`);
  return failure;
}

export function windowLine(window: DeskWindow): string {
  const kind = window.kind === 'normal' ? '' : ` ${window.kind}`;
  return `${describeWindow(window)}${kind}${isShown(window) ? '' : ` ${window.state}`}`;
}

/** Reports the windows that the client's actions touched, against what it was last told of each. */
export async function tellChanges(call: Call, { looks, target }: Pick<Outcome, 'looks' | 'target'>): Promise<void> {
  const { actor, reply } = call;
  const { attention } = actor;
  const { observation } = actor.settings;
  if (looks.length === 0) await actor.list();
  const touched = [...attention.touched];
  attention.touched.clear();
  for (const [id, { window }] of attention.told) {
    if (actor.byId(id)) continue;
    if (touched.includes(id)) reply.line(`- ${describeWindow(window)}`);
    attention.told.delete(id);
  }

  const open = touched.flatMap((id) => actor.byId(id) ?? []);
  const lateDialogs = open
    .flatMap((window) => dialogsOf(window, actor.windows))
    .filter(({ id }) => !attention.told.has(id));
  const main = open.find(({ id }) => id === (actor.aims.at(-1)?.look?.window.id ?? attention.lastWindows[0]));
  const windows = [...new Set([...(main ? [main] : []), ...open, ...lateDialogs])].filter(
    (window) => actor.sees(window) && isShown(window),
  );
  reply.data.windows = windows.map(windowData);
  // A new window matters most. Without one, the lines of the window that was acted in come first, and need no heading.
  const opened = windows.filter((window) => window !== main && !attention.told.has(window.id));
  for (const window of observation === 'screenshot' ? [] : new Set([...opened, ...windows])) {
    const look =
      looks.find((each) => each.window.id === window.id) ??
      (await unless(actor.look(window), 'stale', 'denied', 'app_hung'));
    if (look) await tellWindow(call, look, window !== main || opened.length > 0, target?.mark);
  }
  const shown = windows.at(-1);
  if (observation !== 'delta' && shown) await sendShot(call, await windowShot(actor, shown, sending()), {});
}

function tableOf({ elements }: Look): string[] {
  const bars = barsOf(elements);
  return bars.fold(elements.filter(isListed)).map((each) => bars.line(each) ?? elementLine(each));
}

async function tellWindow({ actor, reply }: Call, look: Look, named: boolean, target?: number): Promise<void> {
  const { attention } = actor;
  const { window } = look;
  const told = attention.told.get(window.id);
  const lines = told ? await changesSince(actor, told, look, { target }) : tableOf(look);
  if (!told) reply.line(`+ ${windowLine(window)}`);
  else if (told.window.title !== window.title || (named && lines.length > 0)) reply.line(`~ ${describeWindow(window)}`);
  const rest = (left: number): string => `${plural(left, 'more line')}: observe ${window.id} for all`;
  const whole = reply.list(lines, rest, DELTA_LINES) === lines.length;
  if (!whole) attention.told.delete(window.id);
  attention.tell(look, false);
  if (!told) for (const note of look.notes) reply.line(note);
}
