import { z } from 'zod';
import type { Actor } from '../action/course/actor.js';
import type { Client, ClientPowers } from '../core/client.js';
import type { DataFolder } from '../core/data-folder.js';
import type { ProgressListener } from '../core/deadline.js';
import type { Pixels } from '../perception/pixels/index.js';
import type { Recordable } from '../qa/recording/durable-step.js';
import type { Recorder } from '../qa/recording/recorder.js';
import type { SecretParts } from '../secrets/parts.js';
import type { Redactor } from '../secrets/redactor.js';
import type { ToolGroup } from '../settings/schema.js';
import type { Effect } from '../supervision/gate/gate.js';
import type { Reply, Result } from './reply.js';

/** One call, as it reaches the dispatcher from any way in. */
export interface Request {
  client: Client;
  tool: string;
  args: unknown;
  powers?: ClientPowers;
  signal?: AbortSignal;
  progress?: ProgressListener;
}

/** What tools use beyond the desktop. */
export interface Services {
  pixels: Pixels;
  folder: DataFolder;
  redactor: Redactor;
  secrets: SecretParts;
  /** What to tell an agent of a desktop that is not the person's. */
  privateDesktop?: { note: string; isChosen: boolean };
  /** Of the clients that are recording. */
  recorders: WeakMap<Client, Recorder>;
  statistics(): { calls: number; failures: number; medianMs: number; replyCharacters: number };
}

/** What a tool is given to do its work. */
export interface Call {
  actor: Actor;
  reply: Reply;
  powers: ClientPowers;
  services: Services;
  /** Whether this is a step of another call, which reports the merged delta. */
  isStep: boolean;
  /** Runs another tool as a step of this call: validated, authorised and audited like any other. */
  step(tool: string, args: unknown): Promise<Result>;
  /** Throws what a step would be refused for before it ran: an unknown tool, or invalid arguments. */
  checkStep(tool: string, args: unknown): void;
  toolNamed(name: string): Tool | undefined;
}

/** A call's arguments, once they have been checked against a tool's `input`. */
export type Arguments<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

/** An argument, or a field of its items: `fields.name`. */
type ArgumentPath<Shape> = (keyof Shape & string) | `${keyof Shape & string}.${string}`;

interface Definition<Shape extends z.ZodRawShape> {
  name: string;
  description: string;
  effect: Effect;
  /** Flat: no unions, tuples or references, which some clients reject. */
  input: Shape;
  /** The arguments that are safe to log. The audit log withholds each string and number that is not declared. */
  logged?: readonly ArgumentPath<NoInfer<Shape>>[];
  /** Text for an app. It is logged once it is known to have gone to a field that holds no password. */
  typed?: readonly ArgumentPath<NoInfer<Shape>>[];
  /** Chords. They are logged if they spell nothing, or went to such a field. */
  pressed?: readonly ArgumentPath<NoInfer<Shape>>[];
  /** It may replace a file, so no client is told that it only reads. */
  replacesFiles?: true;
  /** False where a replay or the library must not call again: it does its own waiting, or has no target to wait for. */
  retryable?: false;
  /** Whether it runs other tools: those `given` in its `steps`, or those `recorded` in a file. */
  runsSteps?: 'given' | 'recorded';
  /** How a call becomes a step of a recording. An action needs none, and a read without it is left out. */
  recorded?: Recordable;
  run(args: Arguments<Shape>, call: Call): Promise<void>;
}

export interface Tool extends Omit<Definition<z.ZodRawShape>, 'run'> {
  schema: z.ZodObject;
  run(args: Record<string, unknown>, call: Call): Promise<void>;
}

export type Catalog = Record<ToolGroup, readonly Tool[]>;

export function defineTool<Shape extends z.ZodRawShape>(definition: Definition<Shape>): Tool {
  return { ...definition, schema: z.strictObject(definition.input) };
}
