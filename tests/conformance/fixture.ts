import type { Desktop } from '../../native/contract/desktop.js';
import type { LaunchRequest } from '../../native/contract/display.js';
import type { Key } from '../../native/contract/input.js';

/** The apps of one platform that the checks drive. */
export interface Fixture {
  /** For scratch files, as a native path. */
  folder: string;
  /**
   * A plain text editor that opens this UTF-8 file and shows its base name in the title. It selects all on
   * ctrl+a, copies and pastes on ctrl+c and ctrl+v, and saves on ctrl+s.
   */
  editor(file: string): LaunchRequest;
  /** The editor's `NativeWindow.app`. */
  editorApp: string;
  openDialogKeys: Key[];
  openMenuKeys: Key[];
  /** An app with an accessibility tree, and the names of controls in it. */
  controls: { launch: LaunchRequest; button: string; checkbox?: string };
  /** The checks that this platform cannot run, by name, each with the reason. */
  lacks?: Record<string, string>;
}

/** Uses nothing but Node, so that it can be bundled and run where no test runner does. */
export interface Check {
  name: string;
  run(desktop: Desktop, fixture: Fixture): Promise<void>;
}
