// What a trace keeps of a call's words.
import type { NativeWindow } from '../../../native/contract/display.js';
import { clip } from '../../core/text.js';
import { isShown } from '../../perception/window-relations.js';
import { Redactor } from '../../secrets/redactor.js';
import { Secret, WITHHELD } from '../../secrets/secret.js';
import { isPasswordField, passwordField } from '../audit/password-input.js';
import type { Intent, LeafPath } from '../gate/gate.js';
import { describePlace } from '../wording.js';
import type { Discretion } from './discretion.js';
import type { FollowedCall } from './followed-call.js';

const ARGUMENTS_LENGTH = 8000;
/** They give text from pixels or from the past, whichever window that was in. */
const READS_ANYWHERE = ['recall', 'scan_image'];
/** Their messages are Deskhand's own words. */
const REFUSALS = ['denied', 'paused'];

export interface StepText {
  arguments: string;
  target: string;
  reply: string;
  /** The texts among its arguments that are withheld. */
  hidden: ReadonlySet<string>;
  /** Whether it worked in a window whose text is withheld. */
  secluded: boolean;
}

export interface TextSources {
  discretion: Discretion;
  windows: readonly NativeWindow[];
  redactor: Redactor;
  /** Learns what the password fields of this run have shown. */
  shown: Redactor;
}

function* leavesOf(value: unknown, path: LeafPath = []): Generator<[string, LeafPath]> {
  if (typeof value === 'string') yield [value, path];
  if (typeof value !== 'object' || value === null) return;
  for (const [key, item] of Object.entries(value)) yield* leavesOf(item, [...path, Array.isArray(value) ? +key : key]);
}

/** Whether all that it enters is sure to miss every password field. */
function isPlain(intent: Intent): boolean {
  if (intent.kind === 'clipboard') return false;
  if (intent.kind !== 'text' && intent.kind !== 'keys' && intent.kind !== 'control') return true;
  const beside = intent.kind !== 'control' && intent.elements.some(isPasswordField);
  return intent.element?.source === 'accessibility' && passwordField(intent) === undefined && !beside;
}

export function stepText(call: FollowedCall, reply: string, sources: TextSources): StepText {
  const { discretion, windows, redactor, shown } = sources;
  const { row, request } = call.gate;
  const { args } = request;
  const wasRead = (window: NativeWindow): boolean => (discretion.lastRead(window)?.time ?? 0) >= call.began;
  const anywhere =
    READS_ANYWHERE.includes(row.tool) || args.window === 'desktop' || (args.x ?? args.image) !== undefined;
  const unaimed = anywhere && call.intents.length === 0;
  const involved = [...call.windows.values(), ...windows.filter((each) => wasRead(each) || (unaimed && isShown(each)))];
  const closed = involved.find((window) => discretion.ofText(window));
  for (const element of involved.flatMap((window) => discretion.lastRead(window)?.elements ?? [])) {
    if (element.value && isPasswordField(element)) shown.learn(new Secret(element.value));
  }

  // The audit log withholds what it cannot vouch for. An action that has run in plain sight can show more.
  const ran = row.outcome === 'ok' && call.windows.size > 0 && !closed && !isPasswordField(call.element);
  const isOpen = ran && call.intents.every(isPlain) && (args.steps ?? args.variables) === undefined;
  const audited = new Map([...leavesOf(JSON.parse(row.arguments))].map(([text, path]) => [path.join(), text]));
  const given = isOpen || !request.valid ? [] : [...leavesOf(args)];
  const withheld = given.filter(([, path]) => audited.get(path.join())?.includes(WITHHELD) ?? true);
  const entered = new Redactor();
  for (const [text, path] of withheld)
    if (['typed', 'pressed'].includes(request.exposure(path))) entered.learn(new Secret(text));
  const clean = (text: string): string => [redactor, shown, entered].reduce((rest, each) => each.quoted(rest), text);

  const why = closed ? discretion.ofText(closed) : reasonOfItsOwn(call);
  const code = row.outcome === 'ok' ? '' : `${row.outcome}: `;
  const refusal = REFUSALS.includes(row.outcome) ? reply.split('\n')[0]! : undefined;
  const json = isOpen ? JSON.stringify(shown.data(redactor.data(args))) : row.arguments;
  return {
    arguments: json.length > ARGUMENTS_LENGTH ? JSON.stringify({ truncated: clip(json, ARGUMENTS_LENGTH) }) : json,
    target: clean(closed && call.windows.has(closed.handle) ? describePlace(closed) : row.target),
    reply: clean(why ? (refusal ?? `${code}[withheld, because ${why}]`) : reply),
    hidden: new Set(withheld.map(([text]) => text)),
    secluded: closed !== undefined,
  };
}

function reasonOfItsOwn({ gate, intents, element }: FollowedCall): string | undefined {
  if (intents.some((intent) => intent.kind === 'clipboard' && intent.access === 'read')) {
    return 'the clipboard may hold a password';
  }
  return gate.request.effect === 'read' && isPasswordField(element) ? 'it is a password field' : undefined;
}
