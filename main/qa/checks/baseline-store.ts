import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Frame } from '../../../native/contract/desktop.js';
import { hasCode, messageOf, ToolError } from '../../core/errors.js';
import { readText } from '../../core/files.js';
import { quote, suggestion } from '../../core/text.js';
import { loadImage } from '../../perception/imaging/image-file.js';
import { encode } from '../../perception/pictures.js';
import { QA_LIMITS } from '../limits.js';
import { writeShared } from '../output-file.js';

const FORMAT_VERSION = 1;
const NOTES_SUFFIX = '.baseline.json';
const NAME = /^[\p{L}\p{N}_]([\p{L}\p{M}\p{N}_ .-]*[\p{L}\p{M}\p{N}_])?$/u;
/** A folder of baselines is shared, so a name must be a file's on Windows too. */
const DEVICE = /^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)/i;

const rect = z.object({ x: z.int(), y: z.int(), width: z.int().min(0), height: z.int().min(0) });

/** What is kept beside the picture. Rectangles count from the picture's corner. */
const notesSchema = z.object({
  threshold: z.number().min(0).max(1).optional(),
  /** `role` is that of the element which was masked. */
  masks: z.array(rect.extend({ role: z.string().optional() })).default([]),
  /** The field that had the caret, with a digest of its text. */
  caret: rect.extend({ digest: z.string() }).optional(),
});

export type BaselineNotes = z.output<typeof notesSchema>;

export interface Baseline extends BaselineNotes {
  frame: Frame;
}

/** A folder that holds each baseline as `ID.png` and `ID.baseline.json`. */
export class BaselineStore {
  constructor(readonly folder: string) {}

  filesOf(id: string): [picture: string, notes: string] {
    if (id.length > QA_LIMITS.baselineName || !NAME.test(id) || id.includes('..') || DEVICE.test(id)) {
      throw new ToolError(
        'invalid_argument',
        `${quote(id, 80)} cannot name a baseline. Use up to ${QA_LIMITS.baselineName} letters, digits, spaces, dots, dashes and underscores, and no path.`,
      );
    }
    const stem = join(this.folder, id.normalize('NFC'));
    const files: [string, string] = [`${stem}.png`, stem + NOTES_SUFFIX];
    const link = files.find(isLink);
    if (link) throw new ToolError('invalid_argument', `${quote(link)} is a link, and a baseline stays in its folder.`);
    return files;
  }

  list(): string[] {
    try {
      const notes = readdirSync(this.folder).filter((file) => file.endsWith(NOTES_SUFFIX));
      return notes.map((file) => file.slice(0, -NOTES_SUFFIX.length)).sort();
    } catch (error) {
      if (hasCode(error, 'ENOENT')) return [];
      throw new ToolError('invalid_argument', `Cannot list ${quote(this.folder)}: ${quote(messageOf(error), 200)}`);
    }
  }

  /** Even `overwrite` replaces only a baseline, and never another picture of that name. */
  checkFree(id: string, overwrite: boolean): void {
    const [picture, notes] = this.filesOf(id);
    if (existsSync(notes) ? overwrite : !existsSync(picture)) return;
    const why = existsSync(notes) ? 'exists. Pass overwrite to replace it' : 'is not a baseline. Choose another id';
    throw new ToolError('invalid_argument', `${quote(picture)} ${why}.`);
  }

  async save(id: string, { frame, ...notes }: Baseline, overwrite: boolean): Promise<void> {
    const { bytes } = await encode(frame, { size: frame.bounds });
    this.checkFree(id, overwrite);
    const [picture, notesFile] = this.filesOf(id);
    writeShared(notesFile, `${JSON.stringify({ version: FORMAT_VERSION, ...notes }, null, 2)}\n`);
    writeShared(picture, bytes);
  }

  async load(id: string): Promise<Baseline> {
    const [picture, notes] = this.filesOf(id);
    if (!existsSync(notes)) {
      const saved = this.list().filter((each) => NAME.test(each));
      const advice = suggestion(id, saved) || ' Save it first.';
      throw new ToolError('not_found', `There is no baseline ${quote(id)} in ${quote(this.folder)}.${advice}`);
    }
    return { ...readNotes(notes), frame: await loadImage(picture) };
  }
}

function isLink(file: string): boolean {
  try {
    return lstatSync(file).isSymbolicLink();
  } catch {
    return false;
  }
}

function readNotes(file: string): BaselineNotes {
  try {
    const { version, ...rest } = JSON.parse(readText(file) ?? '') as { version?: unknown };
    if (version !== FORMAT_VERSION)
      throw new Error(`it has version ${String(version)}, and this Deskhand reads version ${FORMAT_VERSION}`);
    return notesSchema.parse(rest);
  } catch (error) {
    const why = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new ToolError('invalid_argument', `Cannot read ${quote(file)}: ${quote(why, 200)}`);
  }
}
