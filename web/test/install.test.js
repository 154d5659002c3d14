import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { browserTest, site, textOf } from './support/harness.js';
import {
  CALCULATOR,
  cli,
  filesOf,
  FIXTURES,
  keyPair,
  onDisk,
  pack,
  SCRATCH,
  scripted,
  served,
  skill,
  unpacked,
} from './support/skills.js';
import { zip } from './support/zip.js';

const MANIFEST = '.skill-bundle/manifest.json';
const signer = keyPair();
const calculator = pack(CALCULATOR);
const signed = pack(CALCULATOR, '--sign', signer.keyFile);
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const engineLoads = () => site.requests.filter((path) => path.endsWith('.wasm')).length;

browserTest(
  'a bundle from the CLI is installed, found after a reload, and adds 2 and 3',
  async ({ page, skills, opfs }) => {
    const { source, installedAt, ...manifest } = await skills.install(`${calculator.url}?token=secret`);
    const shipped = unpacked(calculator);
    assert.deepEqual(manifest, JSON.parse(shipped[MANIFEST]));
    assert.deepEqual(source, { type: 'url', url: site.origin + calculator.url });
    assert.ok(Math.abs(Date.parse(installedAt) - Date.now()) < 60_000);

    await page.reload();
    const stored = await opfs.dump();
    for (const [path, bytes] of Object.entries(shipped))
      assert.equal(stored[`/skills/calculator/${path}`], String(bytes));
    const [entry] = (await skills.discover('/skills')).entries;
    const document = await skills.read('calculator');
    assert.deepEqual(entry, {
      name: 'calculator',
      description: document.metadata.description,
      version: '1.0.0',
      root: '/skills/calculator',
      source: 'installed',
      hasScripts: true,
      hasReferences: true,
      hasAssets: false,
    });
    assert.match(document.body, /^\n# Calculator\n/);
    assert.equal(document.location.skillMdPath, '/skills/calculator/SKILL.md');
    assert.deepEqual(await skills.tools('calculator'), JSON.parse(cli(['schema', CALCULATOR]).stdout).tools);
    assert.deepEqual(await skills.callTool('calculator__calculate', { a: 2, b: 3 }), {
      content: [{ type: 'text', text: '2 + 3 = 5' }],
      isError: false,
      artifacts: [],
    });
    assert.equal((await skills.verify('calculator')).ok, true);
  },
);

browserTest('the WebAssembly loads only when needed, and once in a page', async ({ page, skills }) => {
  await skills.discover();
  assert.equal(engineLoads(), 0);
  await skills.install(signed.url, { publicKey: signer.publicKey, digest: signed.digest });
  await skills.callTool('calculator__calculate', { a: 2, b: 3 });
  assert.equal(engineLoads(), 1);
  await page.reload();
  await skills.discover();
  await skills.read('calculator');
  await skills.tools('calculator');
  await skills.uninstall('calculator');
  assert.equal(engineLoads(), 1);
});

browserTest('damaged bundles and wrong pins are refused with nothing written', async ({ skills, opfs }) => {
  const files = unpacked(calculator);
  const { 'references/symbols.json': _, ...lacking } = files;
  const plain = served('plain.zip', zip(filesOf(CALCULATOR)));
  const cases = [
    ['bad-signature', signed.url, { publicKey: keyPair().publicKey }],
    ['unsigned', calculator.url, { publicKey: signer.publicKey }],
    ['digest-mismatch', calculator.url, { digest: `sha256:${'0'.repeat(64)}` }],
    ['integrity', served('a.zip', zip({ ...files, 'SKILL.md': 'changed' })), { digest: calculator.digest }],
    ['unsigned', plain, { publicKey: signer.publicKey }],
    ['integrity', served('a.zip', zip({ ...files, 'references/symbols.json': '{}' }))],
    ['integrity', served('a.zip', zip({ ...files, 'extra.md': 'more' }))],
    ['integrity', served('a.zip', zip(lacking))],
    ['invalid-bundle', served('a.zip', readFileSync(calculator.path).subarray(0, 900))],
    ['invalid-bundle', served('a.zip', zip({ ...files, '../outside.md': 'x' }))],
    ['invalid-bundle', served('a.zip', zip({ ...files, [MANIFEST]: '{' }))],
    ['invalid-argument', calculator.url, { digest: '' }],
    ['invalid-argument', calculator.url, { publicKey: 'no key' }],
    ['invalid-argument', calculator.url, { targets: ['nowhere'] }],
    // Each of these would otherwise install without the pin that was meant.
    ['invalid-argument', calculator.url, `sha256:${'0'.repeat(64)}`],
    ['invalid-argument', calculator.url, { sha256: '0'.repeat(64) }],
    ['invalid-argument', calculator.url, { digest: null }],
    ['invalid-argument', calculator.url, { publicKey: null }],
    ['invalid-argument', calculator.url, null],
    ['invalid-argument', calculator.url, { signal: {} }],
    ['invalid-argument', 5],
    ['invalid-argument', skill('data', { 'assets/rates.json': { euro: 1 } })],
    ['no-skill', ['SKILL.md']],
    ['download-failed', '/files/absent.zip'],
    ['no-skill', { name: 'notes', files: { 'todo.txt': 'x' } }],
    ['several-skills', { name: 'all', files: { 'a/SKILL.md': 'x', 'b/SKILL.md': 'x' } }],
  ];
  for (const [code, source, options] of cases) await assert.rejects(skills.install(source, options), { code });
  const faulty = served('faulty.zip', zip(filesOf(join(FIXTURES, 'faulty/meeting-notes'))));
  await assert.rejects(skills.install(faulty), ({ code, report }) => code === 'invalid-skill' && report.ok === false);
  assert.deepEqual(await opfs.dump(), {});
});

browserTest('shipped modules run only when the bundle is pinned', async ({ skills, opfs }) => {
  const files = unpacked(pack(scripted('swap', "return 'from the source';")));
  const module = '.skill-bundle/modules/run.js';
  files[module] = "export const run = () => 'as shipped';";
  const manifest = JSON.parse(files[MANIFEST]);
  Object.assign(
    manifest.files.find(({ path }) => path === module),
    { size: files[module].length, sha256: sha256(files[module]) },
  );
  manifest.integrity.digest = sha256(manifest.files.map((file) => `${file.sha256}  ${file.path}\n`).join(''));
  const url = served('swap.zip', zip({ ...files, [MANIFEST]: JSON.stringify(manifest) }));

  await skills.install(url);
  assert.equal(textOf(await skills.callTool('swap__run')), 'from the source');
  assert.equal((await skills.verify('swap')).ok, true);
  await opfs.write(`/.skill-lint/swap/remade/${module}`, files[module]);
  assert.equal((await skills.verify('swap')).ok, false);
  await assert.rejects(skills.callTool('swap__run'), { code: 'integrity' });

  await skills.install(url, { digest: `sha256:${manifest.integrity.digest}` });
  assert.equal(textOf(await skills.callTool('swap__run')), 'as shipped');
});

browserTest(
  'a plain zip, a Blob and a folder are packed to the digest that the CLI gives',
  async ({ page, skills }) => {
    const files = { ...filesOf(CALCULATOR), '.env': 'A=1', 'node_modules/x/index.js': 'broken(' };
    const enclosed = Object.fromEntries(Object.entries(files).map(([path, bytes]) => [`calculator/${path}`, bytes]));
    const url = served('plain.zip', zip(enclosed));
    const texts = Object.fromEntries(Object.entries(files).map(([path, bytes]) => [path, String(bytes)]));
    const installs = [
      await skills.install(url, { digest: calculator.digest }),
      await page.evaluate(async (url) => window.skills.install(await (await fetch(url)).blob()), url),
      await skills.install({ name: 'calculator', files: { ...texts, [MANIFEST]: '{}' } }),
      await page.evaluate(async (texts) => {
        for (const [path, text] of Object.entries(texts)) await window.opfs.write(`/calculator/${path}`, text);
        return window.skills.install(await (await navigator.storage.getDirectory()).getDirectoryHandle('calculator'));
      }, texts),
    ];
    assert.deepEqual(
      installs.map(({ source }) => source.type),
      ['url', 'archive', 'folder', 'folder'],
    );
    for (const { integrity } of installs) assert.equal(`sha256:${integrity.digest}`, calculator.digest);
  },
);

browserTest('a skill with skills inside it is installed as one', async ({ skills }) => {
  const outer = skill('outer', { 'skills/inner/SKILL.md': skill('inner').files['SKILL.md'] });
  assert.equal(`sha256:${(await skills.install(outer)).integrity.digest}`, pack(outer).digest);
});

browserTest('the entries of a discovery index are installed, if they are what it says', async ({ skills }) => {
  cli(['pack', CALCULATOR, onDisk(skill('lone')), '--index', '--out', join(SCRATCH, 'site')]);
  const [archive, lone] = await skills.readIndex('/files/site/.well-known/agent-skills/index.json');
  assert.deepEqual([archive.type, lone.type], ['archive', 'skill-md']);
  await assert.rejects(skills.install({ ...archive, digest: lone.digest }), { code: 'digest-mismatch' });
  await assert.rejects(skills.install({ ...archive, name: 'other' }), { code: 'invalid-index' });
  await assert.rejects(skills.readIndex(calculator.url), { code: 'invalid-index' });
  assert.deepEqual((await skills.discover()).entries, []);
  for (const entry of [archive, lone])
    assert.deepEqual((await skills.install(entry)).source, { type: 'index', url: entry.url });
  assert.deepEqual(
    (await skills.discover()).entries.map(({ name }) => name),
    ['calculator', 'lone'],
  );
});

browserTest('a tar.gz is installed in each tar format, unless it is cut short or has a link', async ({ skills }) => {
  const folder = onDisk(skill('tarred', { [`references/${'long'.repeat(20)}/${'name'.repeat(10)}.md`]: '# Long\n' }));
  const tar = (format) => execFileSync('tar', [`--format=${format}`, '-czf', '-', '-C', folder, '.']);
  const { digest } = pack(folder);
  for (const format of ['gnu', 'pax', 'ustar']) {
    assert.equal(`sha256:${(await skills.install(served('a.tar.gz', tar(format)))).integrity.digest}`, digest);
  }
  const enclosed = execFileSync('tar', ['-czf', '-', '-C', join(folder, '..'), 'tarred']);
  assert.equal(`sha256:${(await skills.install(served('a.tar.gz', enclosed))).integrity.digest}`, digest);
  await assert.rejects(skills.install(served('a.tar.gz', tar('pax').subarray(0, 200))), { code: 'invalid-bundle' });
  symlinkSync('SKILL.md', join(folder, 'link.md'));
  await assert.rejects(skills.install(served('a.tar.gz', tar('pax'))), {
    code: 'invalid-bundle',
    message: /no regular file/,
  });
});

browserTest('a missing or cyclic dependency drops a skill from the catalog', async ({ skills }) => {
  const needing = (name, other) => scripted(name, 'return [];', {}, `dependencies: [${other}]\n`);
  const listed = async () => Object.values(await skills.discover()).map((list) => list.map(({ name }) => name));
  for (const each of [needing('top', 'base'), needing('hen', 'egg'), needing('egg', 'hen')]) await skills.install(each);
  assert.deepEqual(await listed(), [[], ['egg', 'hen', 'top']]);
  await skills.install(skill('base'));
  assert.deepEqual(await listed(), [
    ['base', 'top'],
    ['egg', 'hen'],
  ]);
  assert.deepEqual((await skills.validate('/skills/top')).issues, []);
  assert.deepEqual(
    (await skills.validate('/skills')).issues.map(({ code }) => code),
    ['dependency-cycle', 'dependency-cycle'],
  );
});

browserTest('read gives every field of the header, and the body after text of any width', async ({ skills }) => {
  await skills.install(
    skill('fields', {}, 'version: "1.10"\ntags: [数, "🙂"]\ndata-sources: [sales]\nmetadata:\n  team: a\n'),
  );
  const { metadata, body } = await skills.read('fields');
  assert.deepEqual(
    [metadata.version, metadata.tags, metadata.dataSources, metadata.metadata],
    ['1.10', ['数', '🙂'], ['sales'], { team: 'a' }],
  );
  assert.equal(body, '\n# Test\n');
});

browserTest("uninstall leaves nothing, and the application's own folders are left alone", async ({ skills, opfs }) => {
  await skills.install(calculator.url);
  await opfs.write('/skills/calculator/assets/intermediate/last.txt', '5');
  await skills.uninstall('calculator');
  assert.deepEqual(await opfs.dump(), { '/skills': null, '/.skill-lint': null });

  await opfs.write('/skills/calculator/SKILL.md', 'mine');
  await assert.rejects(skills.install(calculator.url), { code: 'folder-in-use' });
  for (const name of ['calculator', '..', '', 'a/b'])
    await assert.rejects(skills.uninstall(name), { code: 'not-installed' });
  assert.deepEqual(await opfs.dump(), { '/skills/calculator/SKILL.md': 'mine', '/.skill-lint': null });
});
