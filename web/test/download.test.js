// What a page downloads. The test's server sees every request, also those of Workers.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { browserTest, site, textOf } from './support/harness.js';
import { CALCULATOR, filesOf, keyPair, pack, SCRATCH, served, WEB } from './support/skills.js';
import { zip } from './support/zip.js';

const MOST_BYTES = 450_000;

const signer = keyPair();
const calculator = pack(CALCULATOR, '--sign', signer.keyFile);
const fetchedModules = () => site.requests.filter((path) => path.endsWith('.wasm')).map((path) => basename(path));

/** The file that the server answers a request with. */
function fileAt(path) {
  if (path.startsWith('/dist/')) return join(WEB, path);
  if (path.startsWith('/files/')) return join(SCRATCH, path.slice('/files/'.length));
  return join(WEB, 'test/support', path);
}

browserTest('a pinned install and a tool call fetch at most 450 KB gzipped, and no checker', async ({ skills }) => {
  await skills.install(calculator.url, { digest: calculator.digest, publicKey: signer.publicKey });
  assert.equal(textOf(await skills.callTool('calculator__calculate', { a: 2, b: 3 })), '2 + 3 = 5');
  assert.equal((await skills.verify('calculator')).ok, true);

  const sizes = site.requests.map((path) => gzipSync(readFileSync(fileAt(path))).length);
  const total = sizes.reduce((sum, size) => sum + size);
  console.log(`${sizes.length} requests, ${total} bytes gzipped`);

  assert.ok(total <= MOST_BYTES, `${total} bytes were fetched`);
  assert.ok(site.requests.includes('/dist/input-worker.js'));
  assert.deepEqual(fetchedModules(), ['verifier_bg.wasm']);
  assert.ok(!site.requests.some((path) => path.includes('checker')));
});

browserTest('a tool call fetches no WebAssembly', async ({ page, skills }) => {
  await skills.install(calculator.url, { digest: calculator.digest });
  await page.reload();
  site.requests.length = 0;

  assert.equal(textOf(await skills.callTool('calculator__calculate', { a: 2, b: 3 })), '2 + 3 = 5');
  await assert.rejects(skills.callTool('calculator__calculate', { a: '2' }), { code: 'invalid-input' });
  assert.deepEqual(fetchedModules(), []);
});

browserTest('an install without a pin fetches only the checker', async ({ skills }) => {
  await skills.install(calculator.url);
  assert.deepEqual(fetchedModules(), ['checker_bg.wasm']);
});

browserTest('a pinned archive that is no bundle goes on to the checker', async ({ skills }) => {
  const url = served('calculator.zip', zip(filesOf(CALCULATOR)));
  const { integrity } = await skills.install(url, { digest: calculator.digest });

  assert.equal(`sha256:${integrity.digest}`, calculator.digest);
  assert.deepEqual(fetchedModules(), ['verifier_bg.wasm', 'checker_bg.wasm']);
});
