import { expect, test } from 'vitest';
import { describeTool } from '../../../main/mcp/tool-calls.js';
import { parseArguments } from '../../../main/tools/arguments.js';
import { catalog } from '../../../main/tools/catalog.js';

const nodesOf = (schema) => [
  schema,
  ...[...Object.values(schema.properties ?? {}), ...(schema.items ? [schema.items] : [])].flatMap(nodesOf),
];

test('the default group is few and small', () => {
  expect(catalog.default.length).toBeLessThanOrEqual(24);
  expect(JSON.stringify({ tools: catalog.default.map(describeTool) }).length).toBeLessThanOrEqual(24_000);
});

test.each(Object.values(catalog).flat())(
  'the schema of $name is flat, and its annotations follow its effect',
  (tool) => {
    const { inputSchema, annotations } = describeTool(tool);
    expect(JSON.stringify(inputSchema)).not.toMatch(/"(anyOf|oneOf|allOf|prefixItems|\$ref)"/);
    for (const node of nodesOf(inputSchema)) {
      expect(node.type).toBeTypeOf('string');
      if (node.type === 'array') expect(node.items).toHaveProperty('type');
    }
    expect([annotations.readOnlyHint, !!annotations.destructiveHint]).toEqual([
      tool.effect === 'read' && !('overwrite' in tool.input),
      tool.effect === 'destructive',
    ]);
    if (tool.effect === 'destructive') expect(inputSchema.properties).toHaveProperty('dry_run');
  },
);

test('strings and nulls are read by the declared type', () => {
  const parse = (name, args) =>
    parseArguments(
      catalog.default.find((tool) => tool.name === name),
      args,
    );
  expect(parse('click', { mark: '7', window: null, modifiers: '["ctrl"]', button: 'Right', role: 'Text Box' })).toEqual(
    { mark: 7, modifiers: ['ctrl'], button: 'right', role: 'edit' },
  );
  expect(parse('type', { text: 42, submit: 'false', append: 'TRUE' })).toEqual({
    text: '42',
    submit: false,
    append: true,
  });
  expect(() => parse('type', { text: 'x', submit: 'perhaps' })).toThrow('submit must be of type boolean');
  expect(parse('drag', { via: [[1, 2], { x: '3', y: 4.4 }] }).via).toEqual([
    { x: 1, y: 2 },
    { x: 3, y: 4 },
  ]);
  expect(() => parse('click', { mark: '' })).toThrow('mark must be of type');
});
