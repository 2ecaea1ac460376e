import { ROLES } from '../../native/contract/accessibility.js';
import { TOOL_GROUPS } from '../../main/settings/schema.js';
import { inputSchema } from '../../main/tools/arguments.js';
import { catalog } from '../../main/tools/catalog.js';
import * as shape from '../../main/tools/shapes.js';
import type { Tool } from '../../main/tools/tool.js';
import { argumentNote } from './argument-notes.js';
import { code, type Schema, table, typeOf } from './markdown.js';

/** Sets of arguments that the page explains once. */
const SHARED = [
  { words: 'a [target](#targets)', names: Object.keys(shape.target) },
  { words: 'a [region](#targets)', names: Object.keys(shape.region) },
  { words: '[expectations](#expectations)', names: Object.keys(shape.expected) },
];

function section(tool: Tool): string {
  const { properties = {}, required = [] } = inputSchema(tool) as {
    properties?: Record<string, Schema>;
    required?: string[];
  };
  const shared = SHARED.filter(({ names }) => names.every((name) => name in properties));
  const rows = Object.entries(properties)
    .filter(([name]) => !shared.some(({ names }) => names.includes(name)))
    .map(([name, schema]) => [
      code(name) + (required.includes(name) ? ' (required)' : ''),
      typeOf(schema),
      argumentNote(tool.name, name, schema.description) ?? '',
    ]);
  const takes = shared.length > 0 ? ` Takes ${shared.map(({ words }) => words).join(' and ')}.` : '';
  const parts = [`### ${tool.name}`, tool.description, `Effect: ${tool.effect}.${takes}`];
  return [...parts, ...(rows.length > 0 ? [table(['Argument', 'Values', 'Note'], rows)] : [])].join('\n\n');
}

export function toolReference(): string {
  const links = (tools: readonly Tool[]): string => tools.map(({ name }) => `[${name}](#${name})`).join(', ');
  return [
    `The roles are ${ROLES.map(code).join(', ')}.`,
    '## Groups',
    table(
      ['Group', 'Tools'],
      TOOL_GROUPS.map((group) => [code(group), links(catalog[group])]),
    ),
    ...TOOL_GROUPS.flatMap((group) => [`## The ${group} group`, ...catalog[group].map(section)]),
  ].join('\n\n');
}
