import type { Aim } from '../../action/course/aim.js';
import { isPaste } from '../../conventions/shortcuts.js';
import { passwordField } from '../../supervision/audit/password-input.js';
import type { Recordable } from './durable-step.js';
import type { Step } from './recording.js';
import { escapeReferences, mapStrings, reference } from './variables.js';

/** The arguments that carry text to an app. */
const CARRIERS = ['text', 'value', 'keys', 'contains', 'replace', 'before', 'after', 'phrase'];
/** Deskhand's own words, and the name of a stored secret. */
const OWN_WORDS = ['tool', 'role', 'action', 'secret', 'app', 'alias'];
const NAME_LENGTH = 30;
/** A shorter secret would be found inside ordinary words. */
const INSIDE_FROM_LENGTH = 6;

/** Learns which texts of a recording are passwords, and gives each a variable's name. */
export class SecretVariables {
  private readonly names = new Map<string, string>();
  private clipboard: string | undefined;

  get all(): string[] {
    return [...this.names.values()];
  }

  learn(traits: Recordable, args: Record<string, unknown>, aims: readonly Aim[]): void {
    if (traits.writesClipboard) this.clipboard = args.text as string | undefined;
    for (const { intent } of aims) {
      const field = passwordField(intent);
      if (field === undefined) continue;
      if (intent.kind === 'text') this.add((args.text as string | undefined) ?? intent.text, field);
      else if (intent.kind === 'control') this.add(intent.value, field);
      else if (intent.kind === 'keys') {
        if (isPaste(intent.keys)) this.add(this.clipboard, field);
        else if (/^(shift\+)?(.|numpad\d)$/u.test(intent.keys.join('+')))
          this.add(args.keys as string, `${field} keys`);
      }
    }
  }

  /** The step as it is written: each secret a reference, and nothing else mistakable for one. */
  protect(step: Step): Step {
    return mapStrings(step, (text, key) => {
      if (OWN_WORDS.includes(key)) return escapeReferences(text);
      const whole = CARRIERS.includes(key) || key.startsWith('expect') ? this.names.get(text) : undefined;
      return whole ? reference(whole) : this.referring(text, CARRIERS.includes(key));
    });
  }

  /** The password `Password` is left where it names its own field. */
  private referring(text: string, isCarried: boolean): string {
    const inside = [...this.names].find(
      ([secret]) =>
        secret.length >= INSIDE_FROM_LENGTH && text.includes(secret) && (isCarried || !/^password$/i.test(secret)),
    );
    if (!inside) return escapeReferences(text);
    const pieces = text.split(inside[0]).map((piece) => this.referring(piece, isCarried));
    return pieces.join(reference(inside[1]));
  }

  private add(secret: string | undefined, field: string): void {
    if (!secret?.trim() || this.names.has(secret)) return;
    const stem = (field.toLowerCase().match(/[a-z][a-z0-9]*/g) ?? ['password']).join('_').slice(0, NAME_LENGTH);
    let name = stem;
    for (let count = 2; this.all.includes(name); count++) name = `${stem}_${count}`;
    this.names.set(secret, name);
  }
}
