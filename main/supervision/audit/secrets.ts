import { isNamedKey } from '../../../native/contract/input.js';
import { listsWindow } from '../../conventions/apps.js';
import { keysOf } from '../../conventions/keys.js';
import type { Client } from '../../core/client.js';
import { clip } from '../../core/text.js';
import type { DeskWindow, Element } from '../../perception/element.js';
import { Redactor } from '../../secrets/redactor.js';
import { Secret, WITHHELD } from '../../secrets/secret.js';
import type { CallRequest, Intent, LeafPath } from '../gate/gate.js';
import { isPasswordField, passwordsIn } from './password-input.js';

const FIELD_ROLES = ['edit', 'spinbutton', 'combobox', 'slider', 'list', 'cell', 'table'];
const COMMAND_MODIFIERS = ['ctrl', 'alt', 'super'];
const STRING_LENGTH = 2000;
const KEY_LENGTH = 40;
const MAX_ITEMS = 100;
const MAX_DEPTH = 6;
const ROW_LENGTH = 8000;

/** What each client last wrote to the clipboard, which a paste may show to be a password. */
const copied = new WeakMap<Client, string | undefined>();

/** Whether these are all shortcuts and named keys, which spell nothing. */
function spellsNothing(keys: string): boolean {
  return keys.split(/[\s,]+/).every((chord) => {
    const parts = keysOf(chord);
    const named = parts.filter((key) => isNamedKey(key) && !key.startsWith('numpad'));
    const shortcut =
      parts.some((key) => COMMAND_MODIFIERS.includes(key)) && parts.every((key) => key.length === 1 || isNamedKey(key));
    return shortcut || named.length === parts.length;
  });
}

/** Learns where one call's text went, and withholds from the log all that is not known to be harmless. */
export class Secrets {
  /** For each text, whether its target is known not to be a password field. */
  private readonly texts = new Map<string, boolean | undefined>();
  /** The same for the keys of a `press`, taken together. */
  private keysHarmless: boolean | undefined;

  constructor(
    private readonly call: CallRequest,
    private readonly redactor: Redactor,
    private readonly passwordManagers: readonly string[],
    private readonly parent?: Secrets,
  ) {}

  observe(intent: Intent): void {
    const { client } = this.call;
    if (intent.kind === 'clipboard' && intent.text !== undefined) copied.set(client, intent.text);
    for (const password of passwordsIn(intent, copied.get(client))) this.redactor.learn(new Secret(password));
    if (intent.kind === 'keys') {
      this.keysHarmless = this.keysHarmless !== false && this.harmless(intent.window, intent.element);
    } else if (intent.kind === 'text') {
      // Tab, and Enter in a single line, carry the rest of the text on to a field that nobody has seen.
      const moves = intent.element?.states.includes('multiline') ? /\t/ : /[\t\n\r]./s;
      const stays = !moves.test(intent.text) || intent.element?.role === 'cell';
      this.note(intent.text, intent.element && stays && this.harmless(intent.window, intent.element));
    } else if (intent.kind === 'control' && intent.value !== undefined) {
      this.note(intent.value, this.harmless(intent.window, intent.element));
    }
  }

  /**
   * The arguments as JSON for the log. Until the call has `succeeded`, some of its keys may have had no target yet.
   */
  redact(succeeded: boolean): string {
    const { call } = this;
    const keeps = (text: string, path: LeafPath): boolean => {
      const exposure = call.exposure(path);
      if (exposure === 'pressed') return spellsNothing(text) || (succeeded && this.keysHarmless === true);
      return exposure === 'typed' ? this.texts.get(stem(text)) === true : exposure === 'logged';
    };
    const doubts = this.doubts();
    const kept = mapLeaves(call.args, (leaf, path) => {
      if (!keeps(String(leaf), path)) return WITHHELD;
      return typeof leaf === 'string' ? doubts.reduce((text, each) => each.text(text), leaf) : leaf;
    });
    const json = JSON.stringify(kept);
    return json.length <= ROW_LENGTH ? json : JSON.stringify({ truncated: clip(json, ROW_LENGTH) });
  }

  /** Another argument may repeat a text that is not yet known to be harmless, as `expect_gone` does. */
  private doubts(): Redactor[] {
    const typed: string[] = [];
    const others: string[] = [];
    mapLeaves(this.call.args, (leaf, path) => {
      const exposure = this.call.exposure(path);
      if (exposure === 'logged') others.push(String(leaf).toLowerCase());
      else if (exposure === 'typed' && this.texts.get(stem(String(leaf))) !== true) typed.push(String(leaf));
      return '';
    });
    const own = new Redactor();
    for (const piece of typed.flatMap((text) => text.split(/[\t\n]/, MAX_ITEMS))) {
      const lower = piece.trim().toLowerCase();
      if (others.some((other) => other.includes(lower))) own.learn(new Secret(piece));
    }
    return [this.redactor, own];
  }

  private harmless(window: DeskWindow | undefined, element: Element | undefined): boolean {
    if (!window || element?.source !== 'accessibility' || listsWindow(this.passwordManagers, window)) return false;
    // Text that is aimed at a label or a container ends up elsewhere, and a terminal asks for passwords too.
    const isField =
      FIELD_ROLES.includes(element.role) || (element.role === 'document' && element.states.includes('editable'));
    return isField && !isPasswordField(element);
  }

  /** A window shows no focus until it is raised, so a later target replaces an unknown one. An unsafe one is final. */
  private note(text: string, harmless: boolean | undefined): void {
    if (this.texts.get(stem(text)) !== false) this.texts.set(stem(text), harmless);
    this.parent?.note(text, harmless);
  }
}

/** The text without the Enter that `submit` adds. */
function stem(text: string): string {
  return text.trimEnd();
}

type Replace = (leaf: string | number, path: LeafPath) => string | number;

/** A bounded copy in which each string and number is replaced. */
function mapLeaves(value: unknown, replace: Replace, path: LeafPath = []): unknown {
  if (typeof value === 'string' || typeof value === 'number') {
    const leaf = replace(value, path);
    return typeof leaf === 'string' ? clip(leaf, STRING_LENGTH) : leaf;
  }
  if (typeof value !== 'object' || value === null) return value;
  if (path.length > MAX_DEPTH) return WITHHELD;
  if (Array.isArray(value))
    return value.slice(0, MAX_ITEMS).map((item, index) => mapLeaves(item, replace, [...path, index]));
  const entries = Object.entries(value).slice(0, MAX_ITEMS);
  return Object.fromEntries(
    entries.map(([name, item]) => [clip(name, KEY_LENGTH), mapLeaves(item, replace, [...path, name])]),
  );
}
