// What supervisors and the service agree on. It imports nothing, so that a page can use it.

/** Every page's title contains this at all times. Agents can neither read nor touch a window whose title does. */
export const CONSOLE_TITLE = 'Deskhand Console';

/** The tray menu's last item. On Linux the panel draws that menu, and it is known by this. */
export const QUIT_ITEM = 'Quit Deskhand';

/** Serves `dist/renderer`. */
export const PAGES_PATH = '/supervisor/';

/** The one-time link is this path with `#link=CODE`. */
export const CONSOLE_PATH = `${PAGES_PATH}console/`;

/**
 * Each is a POST of JSON. All but `session` need `Authorization: Bearer CREDENTIAL`. There is no cookie, since a
 * browser would send one to every port of this host. A failure is `{ error }`; 401 means that a new link is needed.
 */
export const ROUTES = {
  /** `{ link }` gives `{ credential }`, once. The page keeps it in `sessionStorage`, which is its tab's alone. */
  session: '/supervisor/api/session',
  /** `{ method, argument }` gives `{ result }`. */
  call: '/supervisor/api/call',
  /** Streams one `SupervisorEvent` a line, and blank lines to stay alive. The console is open while this is. */
  events: '/supervisor/api/events',
  /** An `Export` gives `{ url }`, which downloads the file once. */
  export: '/supervisor/api/export',
  /** Gives `{ url }`, a one-time link. Only the key in the data folder may ask. */
  link: '/supervisor/api/link',
} as const;

export const EXPORT_FILES = {
  csv: { name: 'CSV', extension: 'csv', type: 'text/csv' },
  jsonl: { name: 'JSON Lines', extension: 'jsonl', type: 'application/jsonl' },
  html: { name: 'Web page', extension: 'html', type: 'text/html' },
  recording: { name: 'Recording', extension: 'jsonl', type: 'application/jsonl' },
} as const;

export function exportName({ format, run }: { format: keyof typeof EXPORT_FILES; run?: number }): string {
  return `deskhand-${run === undefined ? 'audit' : `run-${run}`}.${EXPORT_FILES[format].extension}`;
}

/** The elements of an exported page that hold its run, and each picture. */
export const EXPORTED_RUN_ID = 'run';
export const exportedPictureId = (picture: number): string => `picture-${picture}`;
