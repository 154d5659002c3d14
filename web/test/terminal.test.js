// A tool gives the same result through `run`, through `serve` and in the browser.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { browserTest, site } from './support/harness.js';
import { cli, FIXTURES, onDisk, pack, scripted, skill } from './support/skills.js';

const FIXTURE_CALLS = {
  calculator__calculate: [
    { a: 7, b: 2, operation: 'divide', digits: 1 },
    { a: 1, b: 0, operation: 'divide' },
    { a: '1' },
  ],
  'word-count__count': [{ text: 'Grüße, 世界!' }, { text: '👩‍👩‍👧', unit: 'character' }],
  invoices__due: [{ csv: 'customer,date\nAda,2028-01-31' }, { csv: 'customer,date\nAda,never' }],
  tips__split: [
    { bill: 100, people: 4 },
    { bill: 100, people: 0 },
  ],
};

/** Bodies of `run` that a host could get wrong. */
const PROBES = [
  `return { a: [1, null], nothing: undefined }`,
  `return [{ type: 'json', data: { a: 1 } }, { type: 'image', data: 'AA==', mimeType: 'image/png' }]`,
  `return JSON.parse('[{ "type": "text" }]')`,
  `return`,
  `Promise.reject(new Error('lost')); await new Promise(() => {})`,
  `const late = Promise.reject(1); await new Promise((done) => setTimeout(done, 50)); await late.catch(() => {}); await new Promise((done) => setTimeout(done, 1200)); return 'whole'`,
  `const copy = structuredClone([new Uint8Array(1), new Blob(['a'])]); return [copy[0] instanceof Uint8Array, copy[1].size]`,
  `return [structuredClone(new Uint8Array(1)) instanceof Uint8Array, new WebAssembly.Memory({ initial: 1 }).buffer instanceof ArrayBuffer]`,
  `const order = []; setTimeout(() => order.push(1), 5); setTimeout(() => order.push(0)); await new Promise((done) => setTimeout(done, 50)); return order`,
  `throw { code: 7 }`,
  `\n\nawait context.readAsset(String(input.name))`,
  `setTimeout(() => { throw new RangeError('late'); }); await new Promise(() => {})`,
  `return [await context.confirm('Go on?'), 'fetchData' in context, context.documentSurface]`,
  `const bytes = await context.readAssetBinary('a.txt'); return [bytes instanceof Uint8Array, bytes.buffer instanceof ArrayBuffer, ...bytes]`,
  `const bytes = new TextEncoder().encode('é'); return [bytes.constructor === Uint8Array, bytes instanceof Object]`,
  `const copy = structuredClone({ a: [new Map()] }); return [copy.constructor === Object, copy.a[0] instanceof Map]`,
  `try { new URL(input.address); } catch (error) { return [error instanceof TypeError, error instanceof class extends Error {}]; }`,
  `return [...new Uint8Array(await crypto.subtle.digest('SHA-1', new Uint8Array()))]`,
  `return [(1234.5).toLocaleString('de'), btoa('a'), typeof setTimeout(() => {}), self === globalThis, Function('return 1')()]`,
  `return ['process', 'Buffer', 'window', 'SharedArrayBuffer'].map((name) => name in globalThis)`,
  `return await new Response(new Blob(['ab']).stream().pipeThrough(new TransformStream())).text()`,
  `await fetch('${site.origin}/')`,
];

function throughServe(bundle, name, input) {
  const client = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  const messages = [
    { id: 1, method: 'initialize', params: client },
    { method: 'notifications/initialized' },
    { id: 2, method: 'tools/call', params: { name, arguments: input } },
  ];
  const lines = messages.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  return JSON.parse(cli(['serve', bundle.path], undefined, lines.join('')).stdout.trim().split('\n').at(-1)).result;
}

async function assertAlike(skills, bundle, name, input) {
  const { artifacts: _, ...inBrowser } = await skills
    .callTool(name, input)
    .catch(({ message }) => ({ content: [{ type: 'text', text: message }], isError: true }));
  const throughRun = JSON.parse(
    cli(['run', bundle.path, name, '--input', JSON.stringify(input), '--format=json']).stdout,
  );

  assert.deepEqual(throughRun, inBrowser);
  assert.deepEqual(throughServe(bundle, name, input), inBrowser);
  return inBrowser;
}

browserTest('every fixture tool', async ({ skills }) => {
  const called = [];
  for (const folder of ['skills', 'monorepo/skills'].map((path) => join(FIXTURES, path))) {
    for (const path of readdirSync(folder).map((name) => join(folder, name))) {
      const bundle = pack(path);
      await skills.install(bundle.url, { digest: bundle.digest });

      for (const { name } of await skills.tools(basename(path))) {
        for (const input of FIXTURE_CALLS[name]) await assertAlike(skills, bundle, name, input);
        called.push(name);
      }
    }
  }
  assert.deepEqual(called, Object.keys(FIXTURE_CALLS));
});

browserTest('results, throws, the context and the globals', async ({ skills }) => {
  for (const body of PROBES) {
    const bundle = pack(scripted('probe', body, { 'assets/a.txt': 'ab' }));
    await skills.install(bundle.url, { digest: bundle.digest });
    await assertAlike(skills, bundle, 'probe__run', {});
  }
});

browserTest('a throw names the lines of the TypeScript', async ({ skills }) => {
  const files = {
    'scripts/tool.ts': `import { fail } from './lib/fail.ts';\ninterface Input {\n}\nexport async function run(_: Input) {\n  await fail();\n}`,
    'scripts/lib/fail.ts': `type Nothing = never;\n\nexport async function fail(): Promise<Nothing> {\n  await null;\n  throw new Error('no');\n}`,
  };
  const bundle = pack(onDisk(skill('demo', files)));
  await skills.install(bundle.url, {});

  const { content } = await assertAlike(skills, bundle, 'demo__tool', {});
  assert.equal(content[0].text, 'Error: no\n    at scripts/lib/fail.ts:5\n    at scripts/tool.ts:5');
});
