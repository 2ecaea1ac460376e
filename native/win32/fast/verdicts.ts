import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export type FastPathName = 'dxgi' | 'graphics_capture' | 'system_ocr' | 'uia_events';

export interface TrialResult {
  passed: boolean;
  /** What passed, or why it did not. */
  detail: string;
  /** The time after which the path is tried again. Without one, the verdict stands for these versions. */
  expires?: number;
}

export interface Versions {
  deskhand: string;
  windows: string;
}

const FORMAT = 1;

/** What the trials found. Each path has a file of its own, because several processes write. */
export class TrialResults {
  readonly folder: string;
  /** For a data folder that cannot be written to. */
  private readonly unsaved = new Map<FastPathName, TrialResult>();

  constructor(
    dataDir: string,
    private readonly versions: Versions,
  ) {
    this.folder = join(dataDir, 'fast-paths');
  }

  /** Undefined when a trial is due. */
  read(name: FastPathName): TrialResult | undefined {
    const verdict = this.unsaved.get(name) ?? this.load(name);
    return verdict?.expires !== undefined && verdict.expires <= Date.now() ? undefined : verdict;
  }

  write(name: FastPathName, verdict: TrialResult): void {
    const draft = `${this.file(name)}.${process.pid}.tmp`;
    try {
      mkdirSync(this.folder, { recursive: true });
      writeFileSync(draft, `${JSON.stringify({ format: FORMAT, ...this.versions, ...verdict }, undefined, 2)}\n`);
      renameSync(draft, this.file(name));
      this.unsaved.delete(name);
    } catch {
      this.unsaved.set(name, verdict);
    }
  }

  private file(name: FastPathName): string {
    return join(this.folder, `${name}.json`);
  }

  /** A file that is missing, damaged or of another version only costs a new trial. */
  private load(name: FastPathName): TrialResult | undefined {
    try {
      const stored = JSON.parse(readFileSync(this.file(name), 'utf8')) as Record<string, unknown>;
      const { format, deskhand, windows, passed, detail, expires } = stored;
      const current = format === FORMAT && deskhand === this.versions.deskhand && windows === this.versions.windows;
      if (!current || typeof passed !== 'boolean' || typeof detail !== 'string') return undefined;
      return { passed, detail, ...(typeof expires === 'number' && { expires }) };
    } catch {
      return undefined;
    }
  }
}
