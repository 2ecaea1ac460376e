import type { AccessibleNode } from '../../native/contract/accessibility.js';
import type { NativeWindow } from '../../native/contract/display.js';
import type { Rect } from '../../native/contract/geometry.js';
import type { Redactor } from './redactor.js';

/** Past this many, the oldest that is out of sight is forgotten. */
const MAX_FIELDS = 64;

type Owner = Pick<NativeWindow, 'handle' | 'pid'>;

/** A node that holds a stored secret. */
export interface SecretField extends Owner {
  id: string;
  /** Where it was last seen; undefined while it is gone or hidden. */
  bounds?: Rect;
  /** The app shows its text. */
  revealed?: boolean;
}

/** The fields that stored secrets were typed into, that app's other password fields, and whatever in it repeats one. */
export class SecretFields {
  private fields: SecretField[];

  /** They are `saved`, since an app outlives the service. */
  constructor(
    private readonly redactor: Redactor,
    private readonly saved: { read(): SecretField[] | undefined; write(fields: SecretField[]): void },
  ) {
    this.fields = saved.read() ?? [];
  }

  get all(): readonly SecretField[] {
    return this.fields;
  }

  in({ handle, pid }: Owner): SecretField[] {
    return this.fields.filter((field) => field.handle === handle && field.pid === pid);
  }

  get(window: Owner, id: string): SecretField | undefined {
    return this.in(window).find((field) => field.id === id);
  }

  watches({ pid }: Owner): boolean {
    return this.fields.some((field) => field.pid === pid);
  }

  add({ handle, pid }: Owner, id: string, bounds: Rect): SecretField {
    const known = this.get({ handle, pid }, id);
    if (known) return known;
    const field = { handle, pid, id, bounds };
    const surplus = this.fields.length < MAX_FIELDS ? undefined : this.fields.find((each) => !each.bounds);
    this.keep([...this.fields.filter((each) => each !== surplus), field]);
    return field;
  }

  /** Forgets the fields of every window but these. */
  retain(windows: readonly Owner[]): void {
    const open = windows.flatMap((window) => this.in(window));
    if (open.length < this.fields.length) this.keep(open);
  }

  /** The node as agents may know it. A field that shows a secret stays a password field. */
  conceal(window: Owner, node: AccessibleNode): AccessibleNode {
    const shows = [node.name, node.value, node.label].some((text) => text && this.redactor.holdsStored(text));
    const isPassword = node.states.includes('password');
    // A browser that offers to save the secret puts it in a password field of its own.
    const field =
      this.get(window, node.id) ?? (shows || isPassword ? this.add(window, node.id, node.bounds) : undefined);
    if (!field) return node;
    const { value, valueLength, ...rest } = this.redactor.data(node, 'agent');
    const isField = node.role === 'edit' && !node.states.includes('multiline');
    field.bounds = isField || shows ? node.bounds : undefined;
    field.revealed = !isPassword && (isField ? !!value : shows);
    if (!isField) return { ...rest, value, valueLength };
    return isPassword ? rest : { ...rest, states: [...node.states, 'password'] };
  }

  private keep(fields: SecretField[]): void {
    this.fields = fields;
    this.saved.write(fields);
  }
}
