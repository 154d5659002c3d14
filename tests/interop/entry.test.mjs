// A packed module gives `run` the input that its schema promises, without any help from the host.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { z } from 'zod';
import { folderWith, shell, skillFile } from './support.mjs';

const ECHO = `{ return [{ type: 'json', data: input }]; }`;
const typed = (type, declarations = '') => ({ 'tool.ts': `${declarations}\nexport function run(input: ${type}) ${ECHO}` });
const explicit = (schema) => ({ 'tool.js': `export const inputSchema = ${JSON.stringify({ type: 'object', ...schema })};\nexport function run(input) ${ECHO}` });

/** Packs the scripts, and loads one file of the bundle from where it can import nothing. */
function load(scripts, options = '', path = '.skill-bundle/modules/tool.js') {
  const files = Object.fromEntries(Object.entries(scripts).map(([name, text]) => [`demo/scripts/${name}`, text]));
  const folder = folderWith({ ...files, 'demo/SKILL.md': skillFile('demo') });
  shell(folder, `skill-lint pack demo ${options} --out demo.zip; skill-lint check demo.zip; skill-lint unpack demo.zip --out installed`);
  return import(`data:text/javascript;base64,${readFileSync(join(folder, 'installed/demo', path), 'base64')}`);
}

const frozen = (value) => JSON.parse(JSON.stringify(value), (_, member) => Object.freeze(member));

// Each case has its scripts, and pairs of what the caller gives and what `run` gets.
const defaults = {
  'at the top, but not over null or zero': [typed(`{\n/** @default 3 */\na?: number | null }`), [{}, { a: 3 }], [{ a: null }, { a: null }], [{ a: 0 }, { a: 0 }]],
  'in objects, arrays, tuples and maps': [
    typed('{ one?: Row; list?: Row[]; pair?: [string, Row]; map?: Record<string, Row> }', `interface Row {\n/** @default 1 */\nn?: number }`),
    [{}, {}],
    [{ one: {}, list: [{}, { n: 2 }], pair: ['a', {}], map: { k: {} } }, { one: { n: 1 }, list: [{ n: 1 }, { n: 2 }], pair: ['a', { n: 1 }], map: { k: { n: 1 } } }],
  ],
  'through a recursive type': [typed('Tree', `interface Tree {\n/** @default "leaf" */\nname?: string; all?: Tree[] }`), [{ all: [{ all: [{}] }] }, { name: 'leaf', all: [{ name: 'leaf', all: [{ name: 'leaf' }] }] }]],
  'of the branch that fits': [
    typed('{ shape: A | B | null }', `interface A { kind: 'a';\n/** @default 1 */\nx?: number }\ninterface B { kind: 'b';\n/** @default 2 */\ny?: number }`),
    [{ shape: { kind: 'b' } }, { shape: { kind: 'b', y: 2 } }],
    [{ shape: null }, { shape: null }],
  ],
  'inside a default, and behind an anchor': [
    explicit({ properties: { page: { $ref: '#page' } }, $defs: { 'a/b%': { $anchor: 'page', default: {}, properties: { size: { default: 20 } } } } }),
    [{}, { page: { size: 20 } }],
  ],
  'that contain themselves': [explicit({ properties: { next: { $ref: '#', default: {} } } }), [{}, { next: {} }]],
  'under allOf and a condition': [
    explicit({ allOf: [{ properties: { a: { default: 1 } } }], properties: { b: {} }, if: { required: ['b'] }, else: { properties: { c: { default: 2 } } } }),
    [{}, { a: 1, c: 2 }],
    [{ b: 0 }, { a: 1, b: 0 }],
  ],
  'except an invalid one': [explicit({ properties: { a: { type: 'number', default: 'ten' }, b: { default: null } } }), [{}, { b: null }]],
  'for names that every object inherits': [typed(`{\n/** @default "x" */\nconstructor?: string;\n/** @default {"a":1} */\n__proto__?: { a: number } }`), [{}, JSON.parse('{ "constructor": "x", "__proto__": { "a": 1 } }')]],
};

for (const [name, [scripts, ...calls]] of Object.entries(defaults)) {
  test(`defaults ${name}`, async () => {
    const { run } = await load(scripts);
    for (const [given, expected] of calls) assert.deepEqual(run(frozen(given))[0].data, expected);
  });
}

test('each call gets its own copy of a default, and its context', async () => {
  const { run } = await load({ 'tool.ts': `export function run(input: {\n/** @default [] */\nall?: string[] }, context: any) { input.all!.push(context.id); return [{ type: 'json', data: input }]; }` });
  run({}, { id: 'a' });
  assert.deepEqual(run({}, { id: 'b' })[0].data, { all: ['b'] });
});

test('deeply nested unions take no longer than flat ones', async () => {
  const declarations = `type Sum = { left?: Sum; op: 'add' } | { left?: Sum; op: 'times';\n/** @default 1 */\nby?: number };`;
  const { run } = await load(typed('{ sum: Sum }', declarations));
  const nested = (depth, more) => ({ ...(depth > 0 && { left: nested(depth - 1, more) }), op: 'times', ...more });

  assert.deepEqual(run({ sum: nested(60) })[0].data, { sum: nested(60, { by: 1 }) });
});

const DOC = '/** @param {Object} input\n@param {number} [input.n=3] */';
const forms = {
  'a variable among others': `${DOC}\nexport const run = (input) => ${ECHO}, other = 1`,
  'a renamed function': `#!/usr/bin/env node\nconst run = 0, inputSchema = 0, JSON = 0, $tool = 0\n${DOC}\nfunction main(input) ${ECHO}\nexport { main as run };\nexport const other = 1 // the end`,
  'a default export too': `import one from 'data:text/javascript,export default 1'\n${DOC}\nexport function run(input) ${ECHO}\nexport default (run);\nexport const other = await one;`,
  'a helper': `export * from './lib/main.js'; export default class {}`,
};

for (const [name, source] of Object.entries(forms)) {
  test(`run as ${name}`, async () => {
    const scripts = { 'tool.js': source, 'lib/main.js': `${DOC}\nexport function run(input) ${ECHO}\nexport const other = 1;` };
    const module = await load(scripts, '--target webskill');
    assert.deepEqual([module.run({})[0].data, module.other], [{ n: 3 }, 1]);
  });
}

test('a compiled script stands alone, and exports its listing', async () => {
  const scripts = {
    'tool.ts': `import { twice } from './maths.js';\nexport const title = 'Twice';\n/** Doubles. */
      export function run(input: {\n/** @default 2 */\nn?: number }) { return { content: [], structuredContent: { n: twice(input.n!) } }; }`,
    'maths.ts': 'export const twice = (n: number): number => n * 2;',
  };
  const { run, ...listing } = await load(scripts, '--compile', 'scripts/tool.js');

  assert.deepEqual(run({}).structuredContent, { n: 4 });
  assert.deepEqual(listing, {
    title: 'Twice',
    description: 'Doubles.',
    inputSchema: { type: 'object', properties: { n: { type: 'number', default: 2 } }, additionalProperties: false },
    outputSchema: { type: 'object', properties: { n: { type: 'number' } }, required: ['n'] },
  });
});

const runtime = readFileSync(join(import.meta.dirname, '../../src/link/entry.js'), 'utf8');
const { default: wrap } = await import(`data:text/javascript,${encodeURIComponent(`export default (\n${runtime})`)}`);

test("a zod schema's parse is applied, and its refusal is a result", async () => {
  const schema = z.object({ name: z.string().trim().refine(async (name) => name !== 'root', 'is taken'), size: z.string().transform(Number).default(7) });

  for (const library of [schema, { '~standard': schema['~standard'] }]) {
    const run = wrap((input, context) => [input, context], null, library);
    assert.deepEqual(await run(frozen({ name: ' a ', extra: 1 }), 'context'), [{ name: 'a', size: 7 }, 'context']);
    assert.deepEqual(await run({ name: 'root' }), { content: [{ type: 'text', text: 'The input is invalid: name: is taken' }], isError: true });
  }
});

test('what z.toJSONSchema gives is only a JSON Schema', () => {
  const schema = z.toJSONSchema(z.object({ name: z.string().trim(), n: z.number().default(1) }), { io: 'input' });
  assert.deepEqual(wrap((input) => input, schema, schema)({ name: ' a ' }), { name: ' a ', n: 1 });
});
