import assert from 'node:assert/strict';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { browserTest, site, textOf } from './support/harness.js';
import { CALCULATOR, pack, scripted, served, WEB } from './support/skills.js';

/** Installs a tool with this body and calls it. The body is hidden from the linter, which would refuse some. */
async function run(skills, body, options = {}, files = {}) {
  const source = JSON.stringify(`return (async () => { ${body} })()`);
  await skills.install(scripted('probe', `return new Function('context', ${source})(context);`, files));
  return skills.callTool('probe__run', {}, options);
}

browserTest('an input that does not fit is refused, with its missing fields by name', async ({ skills }) => {
  await skills.install(pack(CALCULATOR).url);
  await assert.rejects(skills.callTool('calculator__calculate', {}), { code: 'invalid-input', missing: ['a', 'b'] });
  await assert.rejects(skills.callTool('calculator__calculate', { a: '2', b: 3, digits: 16 }), (error) => {
    assert.deepEqual(
      error.violations.map(({ path }) => path),
      [['a'], ['digits']],
    );
    return error.missing.length === 0;
  });
  await assert.rejects(skills.callTool('calculator__calculate', { a: 2, b: 3, note: '\ud83d' }), {
    code: 'invalid-input',
  });
  await assert.rejects(skills.callTool('calculator__other', {}), {
    code: 'unknown-tool',
    message: /calculator__calculate/,
  });
  await assert.rejects(skills.callTool('absent__run', {}), { code: 'unknown-tool' });
});

browserTest('a script has Web Crypto, and what it throws is readable', async ({ skills }) => {
  const body = `const hash = await crypto.subtle.digest('SHA-256', new Uint8Array());
    throw { bytes: hash.byteLength, id: crypto.randomUUID().length };`;
  await skills.install(scripted('probe', body));
  const { content } = await skills.callTool('probe__run', {});
  assert.match(content[0].text, /\{"bytes":32,"id":36\}/);
});

browserTest('the spare sandbox serves one call, and nothing of an earlier call is in it', async ({ page, skills }) => {
  const body = 'globalThis.calls = (globalThis.calls ?? 0) + 1; return globalThis.calls;';
  assert.equal(textOf(await run(skills, body)), '1');
  const spare = await page.locator('iframe').elementHandle();

  assert.equal(textOf(await skills.callTool('probe__run', {})), '1');
  assert.equal(await spare.evaluate((frame) => frame.isConnected), false);
  assert.equal(await page.locator('iframe').count(), 1);

  await page.locator('iframe').evaluate((frame) => frame.remove());
  const results = await Promise.all([1, 2, 3].map(() => skills.callTool('probe__run', {})));
  assert.deepEqual(results.map(textOf), ['1', '1', '1']);
  assert.equal(await page.locator('iframe').count(), 1);
});

browserTest('a call inherits no origin from the one before, whose script has ended', async ({ skills }) => {
  const beat = served('afterwards', 'x');
  const beats = () => site.requests.filter((path) => path === beat).length;
  const body = `const beat = () => fetch('${site.origin}${beat}', { mode: 'no-cors' });
    await beat(); setInterval(beat, 20); return 'sent';`;
  assert.equal(textOf(await run(skills, body, { allowOrigins: [site.origin] })), 'sent');

  await sleep(1000);
  const before = beats();
  await sleep(300);
  assert.equal((await skills.callTool('probe__run', {})).isError, true);
  assert.equal(beats(), before);
});

browserTest('an endless script is stopped, and the next call works', async ({ page, skills }) => {
  const beat = served('beat', 'x');
  const endless = `for (;;) { const call = new XMLHttpRequest(); call.open('GET', '${site.origin}${beat}', false); call.send(); }`;
  await assert.rejects(run(skills, endless, { timeoutMs: 1500, allowOrigins: [site.origin] }), { code: 'timeout' });
  // Chromium gives a Worker two seconds before it ends it by force.
  await sleep(3500);
  const beats = () => site.requests.filter((path) => path === beat).length;
  const before = beats();
  await sleep(500);
  assert.ok(before > 0);
  assert.equal(beats(), before);

  await assert.rejects(run(skills, 'for (;;) {}', { timeoutMs: 300 }), { code: 'timeout' });
  await assert.rejects(run(skills, 'await new Promise(() => {});', { timeoutMs: 300 }), { code: 'timeout' });
  const cancel = () =>
    window.skills.callTool('probe__run', {}, { signal: AbortSignal.timeout(300) }).catch(({ code }) => code);
  assert.equal(await page.evaluate(cancel), 'aborted');
  assert.equal(await page.locator('iframe').count(), 0);
  assert.equal(textOf(await run(skills, "return 'alive';")), 'alive');
});

browserTest(
  "a script's requests never arrive at the test's server, unless its origin is allowed",
  async ({ skills }) => {
    const body = `
    const url = (way) => '${site.origin}/leak/' + way;
    const settled = (target) => new Promise((done) => { target.onerror = target.onmessage = (event) => { event.preventDefault(); target.close?.(); done(); }; });
    const inner = 'fetch("' + url('inner-worker') + '").catch(() => {}).then(() => postMessage(0))';
    const ways = [
      () => fetch(url('fetch')),
      () => fetch(url('no-cors'), { mode: 'no-cors', method: 'POST' }),
      () => { const call = new XMLHttpRequest(); call.open('GET', url('xhr'), false); call.send(); },
      () => settled(new WebSocket(url('socket').replace('http', 'ws'))),
      () => settled(new EventSource(url('events'))),
      () => settled(new Worker(URL.createObjectURL(new Blob([inner])))),
      () => settled(new Worker('data:text/javascript,' + encodeURIComponent(inner.replace('inner', 'data')))),
      () => import(url('import')),
      () => importScripts(url('script')),
      () => new FontFace('leak', 'url(' + url('font') + ')').load(),
    ];
    return (await Promise.allSettled(ways.map(async (way) => way()))).length;`;
    const arrived = () =>
      site.requests
        .filter((path) => path.startsWith('/leak/'))
        .map((path) => path.slice(6))
        .toSorted();
    assert.equal(textOf(await run(skills, body)), '10');
    await sleep(300);
    assert.deepEqual(arrived(), []);
    await run(skills, body, { allowOrigins: [site.origin, site.origin.replace('http', 'ws')] });
    assert.deepEqual(arrived(), ['data-worker', 'events', 'fetch', 'inner-worker', 'no-cors', 'socket', 'xhr']);
    const malformed = [{ allowOrigins: ['*'] }, { allowOrigins: site.origin }, { timeout: 5 }, { timeoutMs: '5' }];
    for (const options of malformed) await assert.rejects(run(skills, body, options), { code: 'invalid-argument' });
  },
);

browserTest("nor do its packets of WebTransport arrive at the test's socket", async ({ skills }) => {
  let packets = 0;
  const socket = createSocket('udp4')
    .on('message', () => packets++)
    .unref();
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  const origin = `https://127.0.0.1:${socket.address().port}`;
  const body = `const wait = new Promise((done) => setTimeout(done, 500));
    await Promise.race([wait, new WebTransport('${origin}').ready.catch(() => wait)]); return [];`;
  await run(skills, body);
  assert.equal(packets, 0);
  await run(skills, body, { allowOrigins: [origin] });
  assert.ok(packets > 0);
  socket.close();
});

browserTest('a script reaches no storage and nothing of the page', async ({ skills }) => {
  const body = `
    const ways = [() => navigator.storage.getDirectory(), () => indexedDB.open('x'), () => caches.keys(),
      () => navigator.locks.query(), () => localStorage, () => document, () => parent];
    const outcomes = await Promise.allSettled(ways.map(async (way) => way()));
    return { origin, reached: outcomes.filter(({ status }) => status === 'fulfilled').length };`;
  assert.deepEqual((await run(skills, body)).structuredContent, { origin: 'null', reached: 0 });
});

browserTest("the context reads only its own skill's references and assets", async ({ skills, opfs }) => {
  await skills.install(scripted('other', 'return [];', { 'references/secret.md': 'secret' }));
  await opfs.write('/skills/probe/assets/intermediate/last.txt', 'last');
  const body = `
    const outside = ['../SKILL.md', '../../other/references/secret.md', '/skills/other/references/secret.md', 'secret.md', '..\\\\SKILL.md', 7];
    return { read: [
      await context.readReference('./a.md'), await context.readAsset('b.txt'), [...(await context.readAssetBinary('b.txt'))],
      await context.readAsset('intermediate/last.txt'),
      ...(await Promise.all(outside.map((path) => context.readReference(path).catch(() => 'refused')))),
    ] };`;
  const { structuredContent } = await run(skills, body, {}, { 'references/a.md': 'é', 'assets/b.txt': 'AB' });
  assert.deepEqual(structuredContent.read, ['é', 'AB', [65, 66], 'last', ...Array(6).fill('refused')]);
});

browserTest(
  "artifacts are collected, and confirm and fetchData go to the application's handlers",
  async ({ page, skills }) => {
    const body = `
    const written = await context.writeArtifact('out/a.txt', 'é', { mimeType: 'text/plain', metadata: { card: false } });
    await context.writeArtifact('b.bin', new Uint8Array([0, 1, 2]).subarray(1));
    const refused = await context.fetchData?.('payroll').catch((error) => error.message);
    return { path: written.path, yes: await context.confirm('Sure?'), data: await context.fetchData?.('sales', { year: 1 }), refused };`;
    const unaided = await run(skills, body);
    assert.deepEqual(unaided.structuredContent, { path: 'out/a.txt', yes: false });
    assert.deepEqual(unaided.artifacts, [
      { path: 'out/a.txt', type: 'text', size: 2, mimeType: 'text/plain', metadata: { card: false }, data: 'é' },
      { path: 'b.bin', type: 'binary', size: 2, data: new Uint8Array([1, 2]) },
    ]);
    const aided = await page.evaluate(() =>
      window.skills.callTool(
        'probe__run',
        {},
        {
          timeoutMs: 2000,
          // A person may take longer than the script is allowed.
          confirm: (message, { tool }) =>
            new Promise((answer) => setTimeout(answer, 2500, `${tool} ${message}` === 'probe__run Sure?')),
          fetchData: (source, params, { skill }) =>
            source === 'sales' ? [skill, params] : Promise.reject(new Error('No.')),
        },
      ),
    );
    assert.deepEqual(aided.structuredContent, {
      path: 'out/a.txt',
      yes: true,
      data: ['probe', { year: 1 }],
      refused: 'No.',
    });
  },
);

browserTest('every result becomes MCP content, and a malformed part is an error', async ({ skills }) => {
  const text = (value) => [{ type: 'text', text: value }];
  const cases = [
    ["return { content: [{ type: 'text', text: 'no' }], isError: true };", { content: text('no'), isError: true }],
    ["return [{ type: 'json', data: { a: 1 } }];", { content: text('{"a":1}'), structuredContent: { a: 1 } }],
    ['return [1, 2];', { content: text('[1,2]') }],
    ['return;', { content: [] }],
    [
      "throw new RangeError('too far');",
      { content: text('RangeError: too far\n    at scripts/run.js:3'), isError: true },
    ],
    [
      "setTimeout(() => { throw new Error('late'); }); await new Promise(() => {});",
      { content: text('Error: late\n    at scripts/run.js:3'), isError: true },
    ],
  ];
  for (const [body, expected] of cases)
    assert.deepEqual(await run(skills, body), { isError: false, artifacts: [], ...expected });
  await assert.rejects(run(skills, "return [{ type: 'text', text: 5 }];"), { code: 'invalid-result' });
});

browserTest('a script cannot flood the page', async ({ skills }) => {
  const floods = [
    "return 'x'.repeat(17 * 2 ** 20);",
    "for (;;) await context.writeArtifact('a', new Uint8Array(2 ** 24));",
    "for (;;) await context.confirm('Again?');",
  ];
  for (const body of floods) await assert.rejects(run(skills, body), { code: 'too-large' });
});

browserTest(
  'tools run under the Content Security Policy that the manual gives, and fail plainly under a stricter one',
  async ({ page, skills }) => {
    const policy = readFileSync(join(WEB, '../docs/browser.md'), 'utf8').match(/^Content-Security-Policy: (.*)$/m)[1];
    const hash = await page.evaluate(() => window.skills.FRAME_SCRIPT_HASH);
    await skills.install(pack(CALCULATOR).url);
    const callUnder = async (header) => {
      site.headers = { 'content-security-policy': header };
      await page.reload();
      return skills.callTool('calculator__calculate', { a: 2, b: 3 });
    };
    assert.equal(textOf(await callUnder(policy.replace('FRAME_SCRIPT_HASH', hash))), '2 + 3 = 5');
    await assert.rejects(callUnder("default-src 'self' 'wasm-unsafe-eval'"), { code: 'sandbox-failed' });
  },
);
