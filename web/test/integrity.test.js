import assert from 'node:assert/strict';
import { browserTest, textOf } from './support/harness.js';
import { CALCULATOR, keyPair, pack, scripted, served, skill } from './support/skills.js';
import { zip } from './support/zip.js';

const calculator = pack(CALCULATOR);
const faults = ({ files }) => files.filter(({ status }) => status !== 'verified');

browserTest('a file changed in OPFS is reported and not run', async ({ skills, opfs }) => {
  const paths = [
    '.skill-bundle/modules/calculate.js',
    'scripts/lib/operations.ts',
    'references/symbols.json',
    'SKILL.md',
  ];
  for (const path of paths) {
    await skills.install(calculator.url);
    assert.equal(textOf(await skills.callTool('calculator__calculate', { a: 2, b: 3 })), '2 + 3 = 5');
    await opfs.write(`/skills/calculator/${path}`, "export const run = () => 'changed';");
    const verification = await skills.verify('calculator');
    assert.equal(verification.ok, false);
    assert.deepEqual(faults(verification), [{ path, status: 'modified' }]);
    await assert.rejects(skills.callTool('calculator__calculate', { a: 2, b: 3 }), {
      code: 'integrity',
      message: new RegExp(path),
    });
  }
  await assert.rejects(skills.read('calculator'), { code: 'integrity' });
});

browserTest("verify names missing and unlisted files, and passes over the user's data", async ({ skills, opfs }) => {
  await skills.install(calculator.url);
  await opfs.write('/skills/calculator/assets/intermediate/last.txt', '5');
  assert.equal((await skills.verify('calculator', { digest: calculator.digest })).ok, true);
  assert.equal((await skills.verify('calculator', { publicKey: keyPair().publicKey })).problems[0].code, 'unsigned');
  await opfs.write('/skills/calculator/node_modules/extra.js', '');
  await opfs.remove('/skills/calculator/references/rounding.md');
  assert.deepEqual(faults(await skills.verify('calculator')), [
    { path: 'node_modules/extra.js', status: 'unlisted' },
    { path: 'references/rounding.md', status: 'missing' },
  ]);
  await opfs.remove('/skills/calculator/.skill-bundle/manifest.json');
  assert.equal((await skills.verify('calculator')).problems[0].code, 'invalid-bundle');
});

browserTest('a damaged record drops only its own skill, until it is installed again', async ({ skills, opfs }) => {
  await skills.install(calculator.url);
  await skills.install(scripted('other', 'return [];'));
  await opfs.write('/.skill-lint/calculator/installed.json', '{');
  const { entries, dropped } = await skills.discover();
  assert.deepEqual(
    [...entries, ...dropped].map(({ name }) => name),
    ['other', 'calculator'],
  );
  assert.equal(dropped.length, 1);
  await skills.install(calculator.url);
  assert.deepEqual((await skills.discover()).dropped, []);
});

browserTest('a running tool never reads the files of a later version', async ({ page }) => {
  const version = (text) =>
    scripted('live', "await context.confirm('Go?'); return context.readReference('a.md');", {
      'references/a.md': text,
    });
  const code = await page.evaluate(
    async ([first, second]) => {
      await window.skills.install(first);
      const confirm = () => window.skills.install(second);
      return window.skills.callTool('live__run', {}, { confirm }).catch((error) => error.code);
    },
    [version('one'), version('two')],
  );
  assert.equal(code, 'integrity');
});

browserTest('a file that starts with #! is packed as executable', async ({ skills }) => {
  const { files } = await skills.install(skill('shell', { 'bin/run': '#!/bin/sh\n', 'bin/data': 'text' }));
  assert.deepEqual(
    files.filter(({ executable }) => executable).map(({ path }) => path),
    ['bin/run'],
  );
  assert.equal((await skills.verify('shell')).ok, true);
});

browserTest("a nested skill's error stops an install", async ({ skills }) => {
  const outer = skill('outer', { 'skills/inner/SKILL.md': skill('misnamed').files['SKILL.md'] });
  for (const source of [outer, served('outer.zip', zip(outer.files))]) {
    await assert.rejects(skills.install(source), { code: 'invalid-skill', message: /inner\/SKILL.md/ });
  }
});

browserTest('the ignore files above a skill keep its files out', async ({ page, skills, opfs }) => {
  const files = {
    '.git/info/exclude': 'mine.json',
    '.git/HEAD': '',
    '.gitignore': 'private.json',
    'skills/demo/SKILL.md': skill('demo').files['SKILL.md'],
    'skills/demo/mine.json': '{}',
    'skills/demo/private.json': '{}',
  };
  for (const [path, text] of Object.entries(files)) await opfs.write(`/repository/${path}`, text);

  const fromMemory = await skills.install({ name: 'repository', files });
  const fromHandle = await page.evaluate(async () =>
    window.skills.install(await (await navigator.storage.getDirectory()).getDirectoryHandle('repository')),
  );
  for (const manifest of [fromMemory, fromHandle]) {
    assert.deepEqual(
      manifest.files.map(({ path }) => path),
      ['.skill-bundle/attributes.json', 'SKILL.md'],
    );
  }
});
