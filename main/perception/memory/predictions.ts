// The `expectations` setting and table: what an action on a known screen has led to before.
import { messageOf } from '../../core/errors.js';
import type { Log } from '../../core/log.js';
import type { Settings } from '../../settings/schema.js';
import { type Database, migrate } from '../../store/database.js';
import { type DeskWindow, type Element, isListed } from '../element.js';
import { digest } from '../../../native/frames/frame-digest.js';

/** What one action on one screen is expected to lead to. */
export interface Prediction {
  /** Whether this is the trusted outcome, so that settling can end. */
  isMet(after: readonly Element[]): boolean;
  /** Learns from the outcome. Returns the text of a `surprise` line if a trusted one did not come. */
  conclude(after: readonly Element[]): string | undefined;
}

export interface Predictions {
  /** `action` names the act and its target, and never holds typed text. */
  predict(window: DeskWindow, before: readonly Element[], action: string): Prediction;
}

/** Only digests and counts are stored, so nothing remembered can be served as if it were on the screen. */
const MIGRATIONS = [
  `CREATE TABLE expectations (
     cause TEXT PRIMARY KEY, form TEXT NOT NULL, exact TEXT NOT NULL, size INTEGER NOT NULL,
     formSeen INTEGER NOT NULL, exactSeen INTEGER NOT NULL, surprises INTEGER NOT NULL, used INTEGER NOT NULL
   ) STRICT;
   CREATE INDEX expectations_by_age ON expectations (used);`,
];
const CONFIRMATIONS = 2;
const MAX_ROWS = 20_000;
const TRIM_EVERY = 256;

interface Change {
  /** The change with its numbers left out, since a counter or a clock is no surprise. */
  form: string;
  exact: string;
  /** How many elements came, went or changed. */
  size: number;
}

interface Learned extends Change {
  /** How often running the outcome has had this form, and has been exactly this. */
  formSeen: number;
  exactSeen: number;
  surprises: number;
}

interface Parts {
  database: Database;
  settings: Pick<Settings, 'expectations'>;
  log: Log;
  mayRemember: (window: DeskWindow) => boolean;
}

const NO_PREDICTION: Prediction = { isMet: () => false, conclude: () => undefined };

export function createPredictions({ database, settings, log, mayRemember }: Parts): Predictions {
  migrate(database, 'expectations', MIGRATIONS);
  const select = database.prepare<[string], Learned>('SELECT * FROM expectations WHERE cause = ?');
  const upsert = database.prepare(
    'INSERT OR REPLACE INTO expectations VALUES (@cause, @form, @exact, @size, @formSeen, @exactSeen, @surprises, @used)',
  );
  const trim = database.prepare(
    'DELETE FROM expectations WHERE used < (SELECT used FROM expectations ORDER BY used DESC LIMIT 1 OFFSET ?)',
  );
  let writes = 0;

  function store(cause: string, learned: Learned): void {
    try {
      upsert.run({ ...learned, cause, used: Date.now() });
      if (writes++ % TRIM_EVERY === 0) trim.run(MAX_ROWS);
    } catch (error) {
      log.warn(`An expectation could not be stored: ${messageOf(error)}`);
    }
  }

  return {
    predict(window, before, action) {
      if (!settings.expectations || !mayRemember(window)) return NO_PREDICTION;
      const cause = digest(JSON.stringify([window.app, action]), withoutNumbers(describe(before)));
      const known = select.get(cause);
      // An action that has surprised before must earn trust for longer each time.
      const needed = CONFIRMATIONS * 2 ** (known?.surprises ?? 0);
      return {
        isMet: (after) =>
          known !== undefined &&
          known.size > 0 &&
          known.exactSeen >= needed &&
          outcomeOf(before, after).exact === known.exact,
        conclude(after) {
          const outcome = outcomeOf(before, after);
          const asBefore = known?.form === outcome.form;
          const surprised = known !== undefined && known.formSeen >= needed && !asBefore;
          store(cause, {
            ...outcome,
            formSeen: asBefore ? known.formSeen + 1 : 1,
            exactSeen: known?.exact === outcome.exact ? known.exactSeen + 1 : 1,
            surprises: (known?.surprises ?? 0) + Number(surprised),
          });
          if (!surprised) return undefined;
          const usual =
            known.size === 0 ? 'changed nothing' : outcome.size === 0 ? 'changed the window' : 'led to something else';
          return `the last ${known.formSeen} times, this ${usual}`;
        },
      };
    },
  };
}

export function clearPredictions(database: Database): void {
  migrate(database, 'expectations', MIGRATIONS);
  database.exec('DELETE FROM expectations');
}

const descriptions = new WeakMap<readonly Element[], string[]>();

/** What an agent is shown, without marks, places and focus, which differ from one run to the next. */
function describe(elements: readonly Element[]): string[] {
  let lines = descriptions.get(elements);
  if (!lines) {
    lines = elements
      .filter(isListed)
      .map(({ role, name, value, states }) =>
        JSON.stringify([role, name, value, states.filter((state) => state !== 'focused')]),
      );
    descriptions.set(elements, lines);
  }
  return lines;
}

function withoutNumbers(lines: readonly string[]): string {
  return lines.join('\n').replace(/\d+/g, '0');
}

function outcomeOf(before: readonly Element[], after: readonly Element[]): Change {
  const changes = difference(describe(before), describe(after));
  const forms = [before, after].map((elements) => withoutNumbers(describe(elements)).split('\n'));
  const form = [Math.sign(changes.length), ...difference(forms[0]!, forms[1]!)];
  return { form: digest(form.join('\n')), exact: digest(changes.join('\n')), size: changes.length };
}

function difference(before: readonly string[], after: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const line of before) counts.set(line, (counts.get(line) ?? 0) - 1);
  for (const line of after) counts.set(line, (counts.get(line) ?? 0) + 1);
  return [...counts].flatMap(([line, count]) => (count === 0 ? [] : [`${count} ${line}`])).sort();
}
