// The model-labelled set of dialogs and controls, under the default policy.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { judgeIntent } from '../../../main/supervision/policy/judge.js';
import { DEFAULT_LISTS } from '../../../main/supervision/policy/lists.js';
import { anElement, aWindow, click } from './scene.js';

const POLICY = { mode: 'ask' as const, rules: [], lists: DEFAULT_LISTS, elicitation: false };
const LINES = readFileSync(new URL('../../fixtures/confirmations.txt', import.meta.url), 'utf8')
  .split('\n')
  .filter((line) => line.startsWith('harm'));
const PARTS = {
  'the two thirds that the vocabulary was checked on': LINES.filter((_, index) => index % 3 !== 2),
  'the third that was kept aside': LINES.filter((_, index) => index % 3 === 2),
};

function asks(line: string, form: 'window' | 'page') {
  const [, title, text, buttons] = line.split('|').map((part) => part.trim());
  const box = anElement('dialog', title);
  const parent = form === 'page' && buttons ? box.key : undefined;
  const names = (buttons ?? `*${title}`).split(' / ');
  const controls = names.map((name, index) =>
    anElement('button', name.replace('*', ''), { parent, bounds: { x: index * 90, y: 0, width: 80, height: 24 } }),
  );
  const message = buttons ? [anElement('text', text, { parent })] : [];
  const elements = [
    ...(parent ? [anElement('heading', 'Delete or send your files'), box] : []),
    ...message,
    ...controls,
  ];
  const window = buttons && !parent ? aWindow('app', title, { kind: 'dialog' }) : aWindow('app');
  const intent = click(window, controls[names.findIndex((name) => name.startsWith('*'))], elements);
  const ruling = judgeIntent(POLICY, { tools: ['click'], client: 'agent', family: (each) => [each] }, intent);
  return 'questions' in ruling && ruling.questions.length > 0;
}

describe.each(Object.entries(PARTS))('%s', (_, lines) => {
  const harmful = lines.filter((line) => line.startsWith('harmful'));
  const harmless = lines.filter((line) => line.startsWith('harmless'));

  it.each(['window', 'page'] as const)('asks before 98 in 100 harmful ones, as a %s', (form) => {
    const missed = harmful.filter((line) => !asks(line, form));
    expect(missed.length / harmful.length, missed.join('\n')).toBeLessThanOrEqual(0.02);
  });

  it.each(['window', 'page'] as const)('asks before at most 3 in 100 harmless ones, as a %s', (form) => {
    const needless = harmless.filter((line) => asks(line, form));
    expect(needless.length / harmless.length, needless.join('\n')).toBeLessThanOrEqual(0.03);
  });
});
