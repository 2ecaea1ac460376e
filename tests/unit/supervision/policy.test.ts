import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { PolicyMode, Rule } from '../../../main/supervision/supervisor/api.js';
import type { Intent } from '../../../main/supervision/gate/gate.js';
import { judgeIntent } from '../../../main/supervision/policy/judge.js';
import { DEFAULT_LISTS } from '../../../main/supervision/policy/lists.js';
import { fits, literal } from '../../../main/conventions/pattern.js';
import { loosenings, type Policy, tightened } from '../../../main/supervision/policy/policy.js';
import { describeRule, ruleSchema } from '../../../main/supervision/policy/rules.js';
import { anElement, aWindow, chord, click, closing, killing, launching, typing } from './scene.js';

const SEEDED = { seed: 3, numRuns: 300 };
const caller = (tool = 'click') => ({ tools: [tool], client: 'agent', family: (window: never) => [window] });
const policy = (mode: PolicyMode, rules: Rule[] = []): Policy => ({
  mode,
  rules,
  lists: DEFAULT_LISTS,
  elicitation: false,
});

function verdict(given: Policy, intent: Intent, tool?: string) {
  const result = judgeIntent(given, caller(tool), intent);
  return 'refusal' in result ? 'deny' : result.questions.length > 0 ? 'ask' : 'run';
}

const mail = aWindow('mail', 'Inbox');
const dialog = aWindow('mail', 'Sure?', { kind: 'dialog' });
const send = anElement('button', 'Send now');
const defaultPay = anElement('button', 'Pay $40', { states: ['default'] });
const save = anElement('button', 'Save');
const [question, yes, no] = [
  anElement('text', 'Delete 40 records?'),
  anElement('button', 'Yes'),
  anElement('button', 'No'),
];
const field = anElement('edit', 'Amount');
const body = anElement('edit', 'Body', { states: ['multiline'] });
const page = anElement('document', 'Shop', { url: 'http://shop.test/' });
const item = (name: string, selected = false) =>
  anElement('menuitem', name, { popup: '9', states: selected ? ['selected'] : [] });
const at = (x: number, y: number): Intent => ({ kind: 'pointer', window: mail, point: { x, y }, presses: true });

const ASKS: Record<string, Intent> = {
  'closing a window': closing(mail),
  'a launch': launching('mousepad'),
  'a kill': killing('mail'),
  'alt+f4': chord(mail, 'alt+f4'),
  'a closing shortcut with one key more': chord(mail, 'shift+ctrl+W'),
  'the Run shortcut': chord(mail, 'super+r'),
  'a click on Send': click(mail, send),
  'a click on drawn text': click(mail, anElement('text', 'Delete all', { source: 'text' })),
  'a click on an icon inside Send': click(mail, anElement('image', '', { parent: send.key }), [send]),
  'a click on the container of Send': click(mail, anElement('toolbar', ''), [send]),
  'a held Enter': { kind: 'keys', window: mail, element: save, elements: [], keys: ['enter'], holds: true },
  'a newline that a default button waits for': typing(mail, '40\n', field, [
    { ...defaultPay, states: ['default', 'disabled'] },
  ]),
  'a name in disguise': click(mail, anElement('button', 'ＤＥ\u200bＬＥＴＥ…')),
  'a name with a mnemonic': click(mail, anElement('button', 'Do&n’t Save')),
  'an alias': click(mail, anElement('button', '🗑', { aliases: ['Delete'] })),
  'a name without spaces': click(mail, anElement('button', '永久删除文件')),
  "the title bar's close button": at(690, 108),
  "an app's own close button": { ...at(680, 130), element: anElement('button', 'Close') } as Intent,
  'an accessibility invoke': { kind: 'control', window: mail, element: send, action: 'invoke' },
  'a menu path': { kind: 'menu', window: mail, path: ['File', 'Quit'] },
  'a menu path below a risky item': { kind: 'menu', window: mail, path: ['Delete', 'Rows'] },
  'Enter on Send': chord(mail, 'enter', send),
  'Space on Send': chord(mail, 'space', send),
  'typed spaces on any button': typing(mail, '  ', save),
  'a typed space on Send': typing(mail, ' ', send),
  'Enter in a field with a default button': chord(mail, 'numpadenter', field, [field, defaultPay]),
  'a typed newline with a default button': typing(mail, '40\n', field, [field, defaultPay]),
  'a typed Tab and Enter': typing(mail, '40\t\n', field, [field, send]),
  "a typed Tab and space in a page's text area": typing(mail, 'hi\t ', body, [page, body, send]),
  'ctrl+enter beside Send': chord(mail, 'ctrl+enter', body, [body, send]),
  "Send's mnemonic": chord(mail, 'alt+s', body, [body, send]),
  'Enter on a highlighted menu item': chord(mail, 'enter', body, [item('Copy'), item('Delete', true)]),
  'a letter in an open menu': chord(mail, 'x', body, [item('Open'), item('Exit')]),
  'Enter in a dialog known only by its pixels': chord(dialog, 'enter', undefined, [
    anElement('text', 'Erase', { source: 'text' }),
  ]),
  'typing in a terminal': typing(aWindow('xterm'), 'ls'),
  "typing in an editor's terminal": typing(mail, 'ls', anElement('terminal', '')),
  'typing in the Run dialog': typing(aWindow('explorer', 'Run'), 'cmd'),
  'a click in a password manager': click(aWindow('keepassxc'), save),
  'shift+delete on a file': chord(mail, 'shift+delete', anElement('cell', 'a.txt')),
  'shift+delete where the focus is unknown': chord(mail, 'shift+delete'),
  'Delete in a file manager': chord(aWindow('thunar'), 'delete', anElement('cell', 'a.txt')),
  "Enter in a chat's box": chord(mail, 'enter', body, [body, { ...send, bounds: { ...send.bounds, x: 390 } }]),
  'Enter on the Yes of a deletion': chord(dialog, 'enter', yes, [question, yes, no]),
  'an invoke of the Yes of a deletion': {
    kind: 'control',
    window: dialog,
    element: yes,
    elements: [question, yes, no],
    action: 'invoke',
  },
  'Enter in the field that confirms a deletion': typing(dialog, 'records\n', field, [question, field, yes, no]),
  "a click in an agent's client": click(aWindow('claude'), save),
};

const RUNS: Record<string, Intent> = {
  'a click on Save': click(mail, save),
  'a word that only starts alike': click(mail, anElement('button', 'Sender details')),
  'a sentence with a risky word': click(mail, anElement('text', 'We will never send you any mail at all')),
  'a field named like one': click(mail, anElement('edit', 'Send to')),
  "a dialog's Close button": click(dialog, anElement('button', 'Close')),
  'the middle of a title bar': at(400, 108),
  'a hover over Send': { kind: 'pointer', window: mail, element: send, point: { x: 1, y: 1 }, presses: false },
  'focusing Send': { kind: 'control', window: mail, element: send, action: 'focus' },
  'ctrl+s': chord(mail, 'ctrl+s', body, [body, send]),
  'Tab on Send': chord(mail, 'tab', send),
  'Enter on Save beside a default Pay': chord(mail, 'enter', save, [save, defaultPay]),
  'Enter on a harmless menu item': chord(mail, 'enter', body, [item('Copy', true), item('Delete')]),
  'lines and tabs in an editor': typing(mail, 'a\n\tb c\n', body, [body, send, defaultPay]),
  'words in a field': typing(mail, 'delete it all', field, [field, defaultPay]),
  'shift+delete in a field': chord(mail, 'shift+delete', field),
  'Delete in a sheet': chord(mail, 'delete', anElement('cell', 'A1')),
  'OK in a form with a label about deleting': click(dialog, yes, [
    anElement('text', 'Delete logs after', { bounds: { ...yes.bounds, y: 200 } }),
    field,
    body,
    yes,
    no,
  ]),
  'raising a terminal': { kind: 'window', window: aWindow('xterm'), action: 'focus' },
  'typing in a folder window': typing(aWindow('explorer', 'Documents'), 'a'),
  'the clipboard': { kind: 'clipboard', access: 'read' },
  'saving a picture': { kind: 'file', path: '/home/a/.cache/shot.png', access: 'write' },
};

describe('the effect of an intent', () => {
  it.each(Object.entries(ASKS))('asks before %s, unless the mode is allow', (_, intent) => {
    expect([verdict(policy('ask'), intent), verdict(policy('allow'), intent)]).toEqual(['ask', 'run']);
  });

  it.each(Object.entries(RUNS))('does not ask before %s', (_, intent) => {
    expect(verdict(policy('ask'), intent)).toBe('run');
  });

  it.each(Object.entries(ASKS))('offers a valid rule that answers %s', (_, intent) => {
    const result = judgeIntent(policy('ask'), caller('some_tool'), intent);
    const rules = 'questions' in result ? result.questions.map(({ rule }) => ruleSchema.parse(rule)) : [];
    expect(verdict(policy('ask', rules), intent, 'some_tool')).toBe('run');
  });

  it('follows edited lists', () => {
    const edited = {
      ...policy('ask'),
      lists: { ...DEFAULT_LISTS, risky_controls: ['save'], closing_shortcuts: ['Control+K'] },
    };
    const intents = [click(mail, save), click(mail, send), chord(mail, 'ctrl+k'), chord(mail, 'alt+f4')];
    expect(intents.map((intent) => verdict(edited, intent))).toEqual(['ask', 'run', 'ask', 'run']);
  });
});

describe('rules', () => {
  const allowMail: Rule = { action: 'allow', app: 'Mail.exe' };

  it.each(['strict', 'ask', 'allow'] as const)('lets a deny rule win under %s', (mode) => {
    expect(verdict(policy(mode, [allowMail, { action: 'deny', title: 'inb*' }]), click(mail, save))).toBe('deny');
    expect(verdict(policy(mode, [allowMail, { action: 'deny', client: 'agent' }]), click(mail, save))).toBe('deny');
    expect(verdict(policy(mode, [allowMail, { action: 'deny', client: 'other' }]), click(mail, save))).toBe('run');
    expect(verdict(policy(mode, [allowMail, { action: 'deny', app: 'mail' }]), launching('/bin/Mail'))).toBe('deny');
  });

  it('is not put off by a no-break space or an invisible mark', () => {
    const window = aWindow('msedge', 'Online\u200b banking');
    expect(verdict(policy('allow', [{ action: 'deny', title: 'online\u00a0banking' }]), click(window))).toBe('deny');
  });

  it.each<Partial<Rule>>([{ title: 'Café ' }, { title: 'Cafe\u0301' }, { app: ' /usr/bin/mail' }, { tool: 'Click ' }])(
    'reads the rule %j as it was meant',
    (fields) =>
      expect(verdict(policy('allow', [{ action: 'deny', ...fields }]), click(aWindow('mail', 'Café')))).toBe('deny'),
  );

  it('denies a control by every route', () => {
    const rules: Rule[] = [{ action: 'deny', control: 'save' }];
    const routes: Intent[] = [
      click(mail, save),
      chord(mail, 'enter', save),
      { kind: 'menu', window: mail, path: ['File', 'Save'] },
    ];
    expect(routes.map((intent) => verdict(policy('allow', rules), intent))).toEqual(['deny', 'deny', 'deny']);
  });

  it('asks where an ask rule says so, whatever allows it', () => {
    const rules: Rule[] = [
      { action: 'allow', tool: '*' },
      { action: 'ask', app: 'mail' },
    ];
    expect(verdict(policy('allow', rules), click(mail, save))).toBe('ask');
  });

  it('admits only listed apps under strict, and still asks', () => {
    const strict = policy('strict', [allowMail, { action: 'allow', tool: 'click' }]);
    expect(verdict(strict, click(mail, save))).toBe('run');
    expect(verdict(strict, click(aWindow('bank'), save))).toBe('deny');
    expect(verdict(strict, click(undefined))).toBe('deny');
    expect(verdict(strict, launching('bank'), 'launch_app')).toBe('deny');
    const asked = [
      closing(mail),
      launching('mail'),
      chord(mail, 'ctrl+v'),
      chord(mail, 'alt+tab'),
      RUNS['the clipboard']!,
      RUNS['saving a picture']!,
    ];
    expect(asked.map((intent) => verdict(strict, intent, 'other'))).toEqual(asked.map(() => 'ask'));
  });

  it('binds a launch rule to its arguments and folder', () => {
    const rules: Rule[] = [{ action: 'allow', tool: 'launch_app', command: 'sh', args: ['-c', literal('ls *')] }];
    const judged = (intent: Intent) => verdict(policy('ask', rules), intent, 'launch_app');
    expect(judged(launching('sh', '-c', 'ls *'))).toBe('run');
    const elsewhere: Intent = { kind: 'launch', request: { command: 'sh', args: ['-c', 'ls *'], cwd: '/tmp' } };
    const others = [
      launching('sh', '-c', 'ls ; rm x'),
      launching('sh', '-c', 'ls *', 'x'),
      launching('sh'),
      launching('/tmp/sh', '-c', 'ls *'),
      elsewhere,
    ];
    expect(others.map(judged)).toEqual(others.map(() => 'ask'));
    expect(describeRule(rules[0]!)).toBe('Allow launching "sh" with the arguments "-c" "ls [*]"');
  });

  it('allows any program only by a rule that says so', () => {
    expect(verdict(policy('ask', [{ action: 'allow', tool: '*' }]), launching('sh'), 'launch_app')).toBe('ask');
    expect(verdict(policy('ask', [{ action: 'allow', command: '*' }]), launching('sh', 'x'), 'launch_app')).toBe('run');
  });

  it.each([{ action: 'allow', client: 'me', app: 'a' }, { action: 'allow', tool: 'launch_app' }, { action: 'deny' }])(
    'refuses the rule %j',
    (rule) => expect(ruleSchema.safeParse(rule).success).toBe(false),
  );
});

describe('properties', () => {
  const tricky = fc.string({ unit: fc.constantFrom('a', '*', '[', ']'), maxLength: 6 });

  it('makes a literal that only its own text fits', () => {
    fc.assert(
      fc.property(tricky, tricky, (a, b) => fits(literal(a), a) && fits(literal(a), b) === (a === b)),
      { ...SEEDED, numRuns: 5000 },
    );
  });

  it('matches wildcards as a regular expression would', () => {
    const word = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 6 });
    const agrees = (pattern: string, text: string) =>
      fits(pattern, text) === new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(text);
    fc.assert(fc.property(word('a', 'b', '*'), word('a', 'b'), agrees), { ...SEEDED, numRuns: 5000 });
  });

  const rule = fc
    .record(
      {
        action: fc.constantFrom('allow', 'ask', 'deny'),
        app: fc.constantFrom('mail', 'xterm', '*'),
        tool: fc.constantFrom('click', 'type'),
        control: fc.constantFrom('send*', 'first input'),
      },
      { requiredKeys: ['action'] },
    )
    .filter((one) => ruleSchema.safeParse(one).success);
  const anyPolicy = fc.record({
    mode: fc.constantFrom('strict', 'ask', 'allow'),
    elicitation: fc.boolean(),
    rules: fc.array(rule, { maxLength: 4 }),
    lists: fc.subarray(['send', 'pay', 'save']).map((names) => ({ ...DEFAULT_LISTS, risky_controls: names })),
  });

  it('lets nothing more through until a loosening is confirmed', () => {
    const rank = { deny: 0, ask: 1, run: 2 };
    const intents = [...Object.values(ASKS), ...Object.values(RUNS)];
    const holds = (present: Policy, next: Policy) => {
      const meanwhile = tightened(present, next);
      expect(loosenings(present, meanwhile)).toEqual([]);
      return intents.every(
        (intent) =>
          rank[verdict(meanwhile, intent)] <= Math.min(rank[verdict(present, intent)], rank[verdict(next, intent)]),
      );
    };
    fc.assert(fc.property(anyPolicy, anyPolicy, holds), SEEDED);
  });
});
