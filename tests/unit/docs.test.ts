import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { ERROR_CODES } from '../../main/core/errors.js';
import { ROOT, VERSION } from '../../main/core/installation.js';
import { generatedPages } from '../../scripts/docs/pages.js';
import { toolReference } from '../../scripts/docs/tools.js';

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');

test('the manual agrees with the tools and the settings', () => {
  for (const [file, text] of generatedPages()) {
    expect(readFileSync(file, 'utf8'), `docs/${basename(file)} is out of date. Run: npm run docs`).toBe(text);
  }
});

test('every argument has a note: add it to scripts/docs/argument-notes.ts', () => {
  expect(toolReference().match(/^\| `.*\| +\|$/gm)).toBeNull();
});

test.each(['docs/tools.md', 'resources/plugin/skills/deskhand/SKILL.md'])('%s explains every failure', (path) => {
  expect(ERROR_CODES.filter((code) => !read(path).includes(`\`${code}\``))).toEqual([]);
});

test.each(['claude', 'codex'])("the %s plugin has the package's version", (client) => {
  expect(JSON.parse(read(`resources/plugin/.${client}-plugin/plugin.json`)).version).toBe(VERSION);
});
