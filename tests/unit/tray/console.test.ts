import fc from 'fast-check';
import { expect, test } from 'vitest';
import { settingsSchema } from '../../../main/settings/schema.js';
import { containsRect, intersect } from '../../../native/contract/geometry.js';
import { closeUp } from '../../../renderer/approval/TargetPicture.js';
import { withAnswer, withRows } from '../../../renderer/console/log/audit-page.js';
import { draftOf, fieldsOf, ruleOf } from '../../../renderer/console/policy/rule-draft.js';
import { grouped } from '../../../renderer/console/settings/groups.js';

const SEEDED = { seed: 3, numRuns: 200 };
const row = (id, outcome = 'ok') => ({ id, outcome });

test('the live page of the log holds the newest rows, and the next page begins just after them', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 9 })), (batches) => {
      let page = { rows: [] };
      let count = 0;
      for (const size of batches) {
        const news = Array.from({ length: size }, () => row(++count));
        page = withRows(page, [row(1), ...news], 10);
      }
      expect(page.rows.map(({ id }) => id)).toEqual(
        Array.from({ length: Math.min(10, count) }, (_, index) => count - index),
      );
      expect(page.next).toBe(count > 10 ? count - 9 : undefined);
    }),
    SEEDED,
  );
});

test('a filtered page that asks only about the rows that changed leads on to every match, once', () => {
  const LIMIT = 5;
  const ask = (matches, since = 0, before = Infinity) => {
    const rows = matches.flatMap((match, at) => (match && at + 1 >= since && at + 1 < before ? [row(at + 1)] : []));
    return rows.reverse();
  };
  const paged = (rows) => ({ rows: rows.slice(0, LIMIT), next: rows.length > LIMIT ? rows[LIMIT - 1].id : undefined });
  const log = fc.array(fc.boolean(), { maxLength: 20 });
  fc.assert(
    fc.property(log, log, log, (settled, was, is) => {
      const [since, now] = [settled.length + 1, [...settled, ...is]];
      const { rows, next } = withAnswer(paged(ask([...settled, ...was])), paged(ask(now, since)), since, LIMIT);
      expect(rows.length).toBeLessThanOrEqual(LIMIT);
      expect([...rows, ...ask(now, 0, next ?? 0)]).toEqual(ask(now));
    }),
    SEEDED,
  );
});

test('an older page completes its own rows and takes no others', () => {
  const page = { rows: [row(5, 'running'), row(4)], next: 4 };
  expect(withRows(page, [row(9), row(5, 'denied')])).toEqual({ rows: [row(5, 'denied'), row(4)], next: 4 });
});

test('opening a rule and saving it changes nothing, and hides none of its fields', () => {
  const word = fc.stringMatching(/^[a-z*][a-z *]{0,6}[a-z]$/);
  const fields = Object.fromEntries(
    ['app', 'title', 'client', 'command', 'cwd', 'path', 'control'].map((name) => [name, word]),
  );
  const rules = fc.record(
    {
      action: fc.constantFrom('allow', 'ask', 'deny'),
      tool: fc.constantFrom('launch_app', 'click'),
      args: fc.array(fc.constantFrom('', ' a ', 'b\nc'), { minLength: 2 }),
      ...fields,
    },
    { requiredKeys: ['action'] },
  );
  fc.assert(
    fc.property(rules, (rule) => {
      expect(ruleOf(draftOf(rule), rule)).toEqual(rule);
      expect(['action', 'tool', ...fieldsOf(draftOf(rule))]).toEqual(expect.arrayContaining(Object.keys(rule)));
    }),
    SEEDED,
  );
});

test('every setting but the mode shows once, a new one included', () => {
  const names = [...Object.keys(settingsSchema.shape), 'brand_new'];
  const shown = grouped(names.map((name) => ({ name }))).flatMap(([, settings]) => settings.map(({ name }) => name));
  expect(shown.sort()).toEqual(names.filter((name) => name !== 'policy').sort());
});

test("a prompt's close-up stays inside its picture, and holds all of the target that the picture does", () => {
  const [place, length] = [fc.integer({ min: -500, max: 500 }), fc.integer({ min: 1, max: 2000 })];
  const rects = fc.record({ x: place, y: place, width: length, height: length });
  fc.assert(
    fc.property(rects, rects, (picture, target) => {
      const seen = intersect(picture, target);
      fc.pre(seen !== undefined);
      const view = closeUp(picture, target);
      expect([containsRect(picture, view), containsRect(view, seen)]).toEqual([true, true]);
    }),
    SEEDED,
  );
});
