import fc from 'fast-check';
import ts from 'typescript';
import { describe, expect, it } from 'vitest';
import { exportTest } from '../../../main/qa/recording/export-test.js';
import { formatStep, HEADER, parseRecording, type Step } from '../../../main/qa/recording/recording.js';
import { junitReport } from '../../../main/qa/recording/reports.js';
import { conceal, escapeReferences, expand } from '../../../main/qa/recording/variables.js';

const PATH = '/jobs/job.jsonl';
const RUNS = { seed: 7, numRuns: 200 };
const PIECES = ['$', '{', '}', '${a}', '\\', "'", '"', '`', '\n', '\r', '\u2028', '\0', 'a', '😀', '*/', ' '];
const awkward = fc.array(fc.constantFrom(...PIECES)).map((pieces) => pieces.join(''));
const typing = (text: string): Step => ({ tool: 'type', args: { window: 'Editor', text: escapeReferences(text) } });

describe('a recording', () => {
  it('gives back any text that was typed', () => {
    fc.assert(
      fc.property(awkward, (text) => {
        const [step] = parseRecording(HEADER + formatStep(typing(text), PATH), PATH);
        expect(expand(step!.args.text as string, () => 'a variable')).toBe(text);
      }),
      RUNS,
    );
  });

  it('counts lines as an editor does, past blanks and comments', () => {
    const steps = parseRecording('\ufeff# Log in\r\n\r\n{"tool":"a"}\r{"tool":"b"}\n\n', PATH);
    expect(steps.map(({ tool, line }) => [tool, line])).toEqual([
      ['a', 3],
      ['b', 4],
    ]);
  });

  it.each([
    ['[]', /line 1: A step must be a JSON object/],
    ['{"args":{}}', /line 1: A step needs tool/],
    ['{"tool":"click","windw":{}}', /no field "windw"/],
    ['{"tool":"click","window":{}}', /window: needs app or title/],
    ['{"tool":"assert","args":{"value":null}}', /"value" is null/],
    ['{"version":0}', /needs "version": 1/],
    [`{"tool":"a","args":{"b":${'['.repeat(5000)}${']'.repeat(5000)}}}`, /nested/],
    [HEADER, /holds no steps/],
    ['{"tool":"a"}\n'.repeat(10_001), /line 10001: The limit/],
  ])('refuses bad input %#', (content, why) => {
    expect(() => parseRecording(content, PATH)).toThrow(why);
  });

  it('does not quote a file that is no recording', () => {
    expect(() => parseRecording('hunter2', PATH)).toThrow(/^(?!.*hunter2)/);
  });
});

describe('an export', () => {
  /** Runs the test against a desktop that notes what is typed. */
  async function typedBy(steps: Step[]) {
    const source = exportTest(steps, PATH, '/jobs/job.spec.ts', '/jobs/baselines').replace(/^import .*/m, '');
    const typed: string[] = [];
    const desktop = { window: () => ({ type: (text: string) => typed.push(text) }) };
    let running: unknown;
    const test = (_: string, body: (fixtures: object) => unknown) => (running = body({ desktop }));
    new Function('test', 'variable', source)(test, (name: string) => `<${name}>`);
    await running;
    return typed;
  }

  it('keeps any text as text', async () => {
    await fc.assert(
      fc.asyncProperty(awkward, async (text) => {
        expect(await typedBy([{ ...typing(text), note: text }])).toEqual([text]);
      }),
      RUNS,
    );
  });

  it('reads variables where the recording names them', async () => {
    expect(await typedBy([{ tool: 'type', args: { window: 'Editor', text: 'a${b}${c}$${d}' } }])).toEqual([
      'a<b><c>${d}',
    ]);
  });

  it('is a program, whatever the steps', () => {
    const window = { app: '7z fm', title: 'Files', alias: '7z fm' };
    const steps: Step[] = [
      { tool: 'drag', args: { name: 'a' }, window, to: { name: 'b' }, to_window: { ...window, alias: '7z-fm' } },
      { tool: 'drag', args: { x: 1, y: 2, to_x: 3, to_y: 4 }, window, origin: { role: 'canvas' } },
      { tool: 'constructor', args: { 'a b': 1 }, window },
      { tool: 'baseline', args: { action: 'compare', id: 'x' }, window },
    ];
    const source = exportTest(steps, PATH, '/jobs/specs/job.spec.ts', '/jobs/baselines');
    expect(ts.transpileModule(source, { reportDiagnostics: true }).diagnostics).toEqual([]);
    expect(source).toContain("zFmWindow.getByText('a').dragTo(zFmWindow2.getByText('b'))");
    expect(source).toContain("toMatchBaseline('x', { folder: '../baselines' })");
  });
});

it('hides a variable in a message, as it is and as it is quoted', () => {
  expect(conceal('holds "a\\"b c", not a"b c', { key: 'a"b c', short: 'o' })).toBe('holds "${key}", not ${key}');
});

it('writes no character that XML forbids', () => {
  const outcome = { step: 1, line: 1, title: '\0]]><a', status: 'failed' as const, ms: 1, message: '\x1b\ud800&' };
  const xml = junitReport({ path: PATH, started: '', outcomes: [outcome] });
  expect(xml).toContain('name="1. \ufffd]]&#62;&#60;a"');
  expect(xml).toContain('>\ufffd\ufffd&#38;</failure>');
});
