// A packed module must do what its sources do. The sources are compiled by TypeScript and run by Node as ES modules.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import ts from 'typescript';
import { folderWith, shell, skillFile } from './support.mjs';

const tool = (imports, value) => `${imports}\nexport async function run() { return [{ type: 'json', data: ${value} }]; }\n`;
const logs = (name, rest = '') => `import { log } from './log.js';\n${rest}\nlog.push('${name}');\n`;

const many = Array.from({ length: 2500 }, (_, index) => `n${index}`);

const cases = {
  'helpers with clashing names': {
    'tool.ts': tool(`import { value as a, Box as A } from './lib/a.js'; import * as b from './lib/b.js'; const value = 0, JSON = 1, modules = 2;`, `[a(), b.value(), value, JSON, modules, A.name, b.Box.name, b.value.name, { a }.a === a]`),
    'lib/a.ts': `const own = 'a'; export class Box {} export function value(): string { return JSON.stringify(own); }`,
    'lib/b.ts': `const own = 'b', $link0 = '!'; export class Box {} export const value = () => own + $link0;`,
  },
  'enums, namespaces and parameter properties': {
    'tool.ts': tool(`import { Level, Unit, Maths, Point, type Shape } from './lib/kinds.js'; enum Next { First = Level.High + 1, Second } enum Same { Kelvin = Unit.Kelvin }`, `[Same, Level, Unit.Kelvin, Next, Maths.double(2), new Point(1), {} as Shape]`),
    'lib/kinds.ts': `export enum Level { Low, High = 5 } export const enum Unit { Kelvin = 'k' } export interface Shape {}
      export namespace Maths { export const double = (n: number) => n * 2; } export class Point { y?: number = 2; constructor(public x: number) {} }`,
  },
  'import cycles and live bindings': {
    'tool.js': tool(`import { early, bump, count } from './lib/a.js'; export function fromEntry() { return 'entry'; } bump();`, `[early, count]`),
    'lib/a.js': `import { seen } from './b.js'; export const early = seen; export let count = 0; export function hoisted() { return 'a'; } export function bump() { count++; }`,
    'lib/b.js': `import { hoisted, early } from './a.js'; import { fromEntry } from '../tool.js';
      let dead; try { dead = early; } catch (error) { dead = error.name; } export const seen = [hoisted(), fromEntry(), dead];`,
  },
  're-exports, defaults and this': {
    'tool.js': tool(`import * as all from './lib/index.js'; import nameless, { self } from './lib/a.js'; import four from 'data:text/javascript,export default 4';`, `[Object.keys(all), all.renamed, all.inner.b, nameless.name, self(), self?.(), (self)(), self\`\`, four]`),
    'lib/index.js': `export * from './a.js'; export { b as renamed, default } from './b.js'; export * as inner from './b.js';`,
    'lib/a.js': `export default function () {} export function self() { return typeof this; }`,
    'lib/b.js': `export const { b, c: [d] } = { b: 1, c: [2] }; export default class {}`,
  },
  'names that two stars bring': {
    'tool.ts': tool(`import * as all from './lib/index.js';`, `[Object.keys(all), all.shared, all.chosen, all.typed]`),
    'lib/index.ts': `export * from './a.js'; export * from './b.js'; export { chosen } from './b.js'; export type * from './types.js';`,
    'lib/a.ts': `export * from './shared.js'; export const twice = 'a', chosen = 'a', typed = 'a';`,
    'lib/b.ts': `export { shared } from './shared.js'; export const twice = 'b', chosen = 'b';`,
    'lib/shared.ts': `export const shared = 1;`,
    'lib/types.ts': `export const typed = 'types', onlyTyped = 1;`,
  },
  'top-level await, also in a cycle': {
    'tool.js': tool(`import './lib/a.js'; import './lib/b.js'; import './lib/c.js'; import { log } from './lib/log.js';`, 'log'),
    'lib/log.js': 'export const log = [];',
    'lib/a.js': logs('a after', `import './inner.js'; log.push('a before'); await new Promise((resolve) => setTimeout(resolve, 5));`),
    'lib/inner.js': logs('inner', `import './a.js';`),
    'lib/b.js': logs('b'),
    'lib/c.js': logs('c', `import './inner.js';`),
  },
  'a function as text, and imports that change': {
    'tool.js': tool(`function client() { return twice(2); } const first = twice(1); import { twice, count, swapped, change } from './lib/a.js'; export { twice };`, `[first, eval?.(\`const twice = \${twice}; (\${client})()\`), change(), count, swapped()]`),
    'lib/a.js': `export const twice = (n) => n * 2; export let count = 0; export function swapped() { return 'old'; }
      export function change() { count++; swapped = () => 'new'; }`,
  },
  'dynamic imports and JSON': {
    'tool.js': tool(`import { log } from './lib/log.js'; import data from './lib/data.json' with { type: 'json' };`, `[[...log], (await import('./lib/late.js')).late, log, data, await import('./lib/fails.js').catch((error) => error.message)]`),
    'lib/log.js': 'export const log = [];',
    'lib/late.js': logs('late', 'export const late = 1;'),
    'lib/fails.js': `throw new Error('on purpose');`,
    'lib/data.json': '{ "__proto__": 1, "text": "`${a}` \\u2028" }',
  },
  'this at the top of a module': {
    'tool.js': tool(`import { arrow } from './lib/old.js'; const own = typeof this;`, `[own, arrow(), globalThis.Old.kind]`),
    'lib/old.js': `await 0; export const arrow = () => typeof this; (function (root) { root.Old = { kind: typeof root.fetch }; })(this || globalThis);`,
  },
  'imports of constants': {
    'tool.ts': '\uFEFF' + tool(`const FOLDER = './lib', PATH = \`\${FOLDER}/a.js\` as const; const b = () => { const name = 'b'; return import(FOLDER + '/' + name + '.js'); };`, `[(await import(PATH as string)).a, (await b()).b, await import(PATH ? './lib/b.js' : PATH), await import(!PATH ? PATH : 'data:text/javascript,export default 4')]`),
    'lib/a.js': 'export const a = 1;',
    'lib/b.js': 'export const b = 2;',
  },
  'JSON modules as namespaces': {
    'tool.js': tool(`import * as data from './lib/data.json' with { type: 'json' }; import none from './lib/none.json' with { type: 'json' };`, `[data.default, none, await import('./lib/data.json', { with: { type: 'json' } })]`),
    'lib/data.json': '{ "default": 1, "other": 2 }',
    'lib/none.json': 'null',
  },
  'thousands of modules behind a barrel': {
    'tool.js': tool(`import { ${many} } from './lib/index.js';`, `[${many}]`),
    'lib/index.js': many.map((name) => `export * from './${name}.js';`).join('\n'),
    ...Object.fromEntries(many.map((name) => [`lib/${name}.js`, `export const ${name} = '${name}';`])),
  },
  'declarations that leave no code': {
    'tool.ts': tool(`import { one } from './lib/a.js'; declare const enum Level { Low, High = 5 } declare namespace Box { type Size = number; } class Box {}`, `[one, Level.Low, Level.High, Box.name]`),
    'lib/a.ts': 'export const one = 1;',
  },
};

async function resultOf(url) {
  return JSON.stringify(await (await import(url)).run());
}

for (const [name, scripts] of Object.entries(cases)) {
  test(name, async () => {
    const files = Object.fromEntries(Object.entries(scripts).map(([path, text]) => [`demo/scripts/${path}`, text]));
    const folder = folderWith({ ...files, 'demo/SKILL.md': skillFile('demo'), 'package.json': '{ "type": "module" }' });
    shell(folder, 'skill-lint pack demo --out demo.zip; skill-lint unpack demo.zip --out installed');
    const sources = Object.keys(files).filter((path) => path.endsWith('.ts')).map((path) => join(folder, path));
    ts.createProgram(sources, { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.NodeNext, types: [], noLib: true }).emit();
    // Like a blob URL, a data URL has nothing beside it to import.
    const packed = readFileSync(join(folder, 'installed/demo/.skill-bundle/modules/tool.js'), 'base64');
    assert.equal(await resultOf(`data:text/javascript;base64,${packed}`), await resultOf(pathToFileURL(join(folder, 'demo/scripts/tool.js'))));
  });
}

// Node refuses a JSON import without `with`, so the reference is what TypeScript makes of it as CommonJS.
test('the keys of a JSON file as exports', async () => {
  const folder = folderWith({
    'demo/SKILL.md': skillFile('demo'),
    'demo/scripts/tool.ts': tool(`import * as rates from './lib/rates.json'; import { eur } from './lib/rates.json';`, `[rates.usd, rates['a b'], eur, rates.default, Object.keys(rates).sort()]`),
    'demo/scripts/lib/rates.json': '{ "usd": 1, "eur": { "low": 2 }, "a b": 3 }',
  });
  shell(folder, 'skill-lint pack demo --out demo.zip; skill-lint unpack demo.zip --out installed');
  const options = { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.CommonJS, esModuleInterop: true, types: [], noLib: true };
  ts.createProgram([join(folder, 'demo/scripts/tool.ts')], options).emit();

  const packed = readFileSync(join(folder, 'installed/demo/.skill-bundle/modules/tool.js'), 'base64');
  assert.equal(await resultOf(`data:text/javascript;base64,${packed}`), await resultOf(pathToFileURL(join(folder, 'demo/scripts/tool.js'))));
});
