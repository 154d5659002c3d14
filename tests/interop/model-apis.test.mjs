// What `schema --for` prints must suit the API, and must allow every input that the exact schema does.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import Ajv from 'ajv/dist/2020.js';
import { toStrictJsonSchema } from 'openai/lib/transform';
import { folderWith, shell, skillFile } from './support.mjs';

const typed = (type, declarations = '') => `${declarations}\nexport function run(input: ${type}) { return [{ type: 'json', data: input }]; }\n`;
const explicit = (schema) => `export const inputSchema = ${JSON.stringify({ type: 'object', ...schema })};\n${typed('any')}`;
const [string, number] = [{ type: 'string' }, { type: 'number' }];

// Each tool has its source, inputs that it takes, and whether strict mode can express it.
const tools = {
  optional: [typed(`{ a: string; b?: 'x' | 1 | null; /** @default 3 */ c?: number | null; d?: { e?: boolean } }`), [{ a: '' }, { a: '', b: 1, c: null, d: {} }], true],
  tuples: [typed(`{ a: [number, number]; b: [string, { c?: 1 }?]; d: [string, ...number[]]; e: [] }`), [{ a: [1, 2], b: ['', {}], d: ['', 1], e: [] }], true],
  recursive: [typed('Tree', `interface Tree { name: string; /** The left one. */ left?: Tree; all?: Tree[] }`), [{ name: '', left: { name: '', all: [{ name: '' }] } }], true],
  union: [typed(`{ kind: 'circle'; radius: number } | { kind: 'square'; side: number }`), [{ kind: 'circle', radius: 1 }, { kind: 'square', side: 1 }], true],
  tags: [typed(`{\n/** @uniqueItems */\na: string[];\n/** @format uri\n@pattern ^(?!ftp) */\nb: string }`), [{ a: ['x'], b: 'https://a.example' }], true],
  nothing: [explicit({}), [{}], true],
  names: [typed(`{ 'a<': number; b: string }`), [{ 'a<': 1, b: '' }], true],
  map: [typed(`{ a: Record<string, number>; b?: Record<\`x-\${string}\`, string> }`), [{ a: { k: 1 }, b: { 'x-a': '' } }], false],
  anything: [typed(`{ a: unknown; b: unknown[] }`), [{ a: [1], b: [{}] }], false],
  either: [explicit({ properties: { a: number, b: number }, oneOf: [{ required: ['a'] }, { required: ['b'] }] }), [{ a: 1 }, { b: 1 }], true],
  nested_either: [explicit({ properties: { c: { type: 'object', properties: { a: number, b: string }, oneOf: [{ required: ['a'] }, { required: ['b'] }] } } }), [{ c: { a: 1 } }, { c: { b: '' } }], true],
  extended: [
    explicit({
      allOf: [{ $ref: '#/$defs/Base' }, { properties: { child: { allOf: [{ $ref: '#/$defs/Base' }, { properties: { n: number } }] } } }],
      $defs: { Base: { type: 'object', properties: { id: string }, required: ['id'] } },
    }),
    [{ id: '', child: { id: '', n: 1 } }],
    true,
  ],
  references: [explicit({ properties: { a: { $anchor: 'text', ...string }, b: { $ref: '#text', minLength: 1 }, c: { $ref: '#/properties/a' }, d: { $ref: '#' } } }), [{ b: 'x', c: '', d: { a: '' } }], true],
  conditions: [explicit({ properties: { a: { type: ['string', 'null'], not: { const: '' } }, b: { enum: [1, 'x'] } }, if: { required: ['a'] }, else: { required: ['b'] }, not: { required: ['a', 'b'] } }), [{ a: 'x' }, { b: 1 }], true],
  old_draft: [
    explicit({ $schema: 'http://json-schema.org/draft-04/schema#', properties: { a: { type: 'array', items: [string, number], additionalItems: false }, b: { ...number, minimum: 0, exclusiveMinimum: true } } }),
    [{ a: ['', 1], b: 1 }],
    true,
  ],
  'dotted.name': [typed('{ a: string }'), [{ a: '' }], true],
};

const folder = folderWith({
  'demo/SKILL.md': skillFile('demo'),
  ...Object.fromEntries(Object.entries(tools).map(([name, [source]]) => [`demo/scripts/${name}.ts`, source])),
});
const printed = (api) => JSON.parse(shell(folder, `skill-lint schema demo --for ${api}`)).tools;
const definitionOf = (definitions, name) => definitions.find((each) => each.name.replace('.', '_') === `demo__${name.replace('.', '_')}`);
const fits = (schema, value) => new Ajv({ strict: false, validateFormats: false }).validate(schema, value);

function* objectsIn(value) {
  if (typeof value !== 'object' || value === null) return;
  yield value;
  for (const member of Object.values(value)) yield* objectsIn(member);
}

/** Whether the model can give `input` in strict mode, where it writes `null` for each field that it leaves out. */
function fitsWithNulls(schema, input) {
  const lenient = structuredClone(schema);
  for (const part of objectsIn(lenient)) {
    if (part.required) part.required = part.required.filter((key) => !part.properties[key].anyOf?.some((branch) => branch.type === 'null'));
  }
  return fits(lenient, input);
}

const strict = printed('openai-strict').map((tool) => tool.function);
const others = {
  anthropic: printed('anthropic').map(({ name, input_schema }) => ({ name, schema: input_schema })),
  openai: printed('openai').map(({ function: { name, parameters } }) => ({ name, schema: parameters })),
  gemini: printed('gemini')[0].functionDeclarations.map(({ name, parametersJsonSchema }) => ({ name, schema: parametersJsonSchema })),
};

for (const [name, [, inputs, isStrict]] of Object.entries(tools)) {
  test(`OpenAI's converter takes ${name}`, () => {
    const definition = definitionOf(strict, name);
    const converted = toStrictJsonSchema(definition.parameters);

    assert.match(definition.name, /^[\w-]{1,64}$/);
    assert.equal(definition.strict, isStrict);
    if (isStrict) assert.deepEqual(converted, definition.parameters);
    for (const input of inputs) assert.ok(fitsWithNulls(definition.parameters, input), JSON.stringify(input));
  });

  test(`each API gets a schema for ${name} that allows its inputs`, () => {
    for (const [api, definitions] of Object.entries(others)) {
      const { schema } = definitionOf(definitions, name);

      assert.ok(schema.type === 'object' && schema.properties, api);
      for (const keyword of ['anyOf', 'oneOf', 'allOf', 'enum', 'not']) assert.equal(schema[keyword], undefined, api);
      for (const part of objectsIn(schema)) assert.ok(!Array.isArray(part.type) && (part.type !== 'array' || part.items), api);
      for (const input of inputs) assert.ok(fits(schema, input), `${api}: ${JSON.stringify(input)}`);
    }
  });
}

test('a merged union still has its types, and says which fields go together', () => {
  const { schema } = definitionOf(others.anthropic, 'union');

  assert.equal(schema.description, 'Give one of these sets of fields: (kind = "circle", radius) or (kind = "square", side).');
  for (const input of [{}, { kind: 'star' }, { kind: 'circle', radius: '1' }, { kind: 'circle', other: 1 }]) assert.ok(!fits(schema, input));
});

test('only the API that refuses a part loses it', () => {
  assert.deepEqual(Object.keys(definitionOf(others.anthropic, 'names').schema.properties), ['b']);
  assert.deepEqual(Object.keys(definitionOf(others.openai, 'names').schema.properties), ['a<', 'b']);
  assert.equal(definitionOf(others.anthropic, 'tags').schema.properties.b.pattern, '^(?!ftp)');
  assert.equal(definitionOf(others.openai, 'tags').schema.properties.b.pattern, undefined);
  assert.equal(definitionOf(others.gemini, 'dotted.name').name, 'demo__dotted.name');
  assert.equal(definitionOf(others.anthropic, 'dotted.name').name, 'demo__dotted_name');
});
