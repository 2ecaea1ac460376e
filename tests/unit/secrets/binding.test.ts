import { expect, it } from 'vitest';
import { admits, checkedBinding } from '../../../main/secrets/binding.js';

const page = (url: string, app = 'chromium') => ({ app, title: 'Bank', url });

it('counts only the origin in a browser, and in any page', () => {
  const bank = checkedBinding({ origin: ' Bank.test/login ' });
  expect(admits(bank, page('https://bank.test:443/a?b'))).toBe(true);
  for (const url of [
    'http://bank.test/',
    'https://bank.test:8443/',
    'https://bank.test.example/',
    'https://bank.test@a.example/',
    'about:srcdoc',
  ])
    expect(admits(bank, page(url)), url).toBe(false);
  for (const place of [page('https://a.example/'), page('file:///a.html'), page('https://a.example/', 'unheard-of')])
    expect(admits({ title: 'Bank' }, place)).toBe(false);
});

it('needs both the app and the title where both are given', () => {
  const binding = checkedBinding({ app: '/usr/bin/Mail', title: 'Sign in*' });
  const places = [
    ['mail', 'Sign in to A'],
    ['mail', 'Inbox'],
    ['chat', 'Sign in'],
  ];
  expect(places.map(([app, title]) => admits(binding, { app, title }))).toEqual([true, false, false]);
});

it.each([{}, { app: 'firefox' }, { origin: 'file:///a' }, { origin: '*.bank.test' }, { origin: 'a.test', title: 'A' }])(
  'refuses the binding %j',
  (binding) => expect(() => checkedBinding(binding)).toThrow(/origin/),
);
