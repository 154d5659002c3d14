import assert from 'node:assert/strict';
import { cpSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { browserTest } from './support/harness.js';
import {
  CALCULATOR,
  cli,
  filesOf,
  FIXTURES,
  onDisk,
  pack,
  SCRATCH,
  scripted,
  served,
  skill,
  WEB,
} from './support/skills.js';
import { zip } from './support/zip.js';

// A copy, so that no config or ignore file of the repository reaches the CLI.
const fixtures = join(SCRATCH, 'fixtures');
// A browser cannot see the packages around a folder, so it takes those skills only as bundles.
cpSync(FIXTURES, fixtures, { recursive: true, filter: (path) => !path.endsWith('monorepo') });

function cliReport(path, ...options) {
  return JSON.parse(cli(['check', basename(path), '--format', 'json', ...options], dirname(path)).stdout);
}

/** Hands the folder over as a person does. */
async function browserReport(page, folder, options = {}) {
  await page.setContent('<input type="file" webkitdirectory>');
  await page.setInputFiles('input', folder);
  return page.evaluate((options) => window.skills.validate(document.querySelector('input').files, options), options);
}

function urlReport(page, url) {
  return page.evaluate((url) => window.skills.validate(new URL(url, location.href)), url);
}

browserTest(
  'the browser and the CLI give the same report for every fixture, as a folder and as a zip',
  async ({ page }) => {
    const whole = cliReport(fixtures);
    assert.deepEqual(await browserReport(page, fixtures), whole);
    assert.ok(whole.skills.length >= 4 && whole.issues.length > 0);
    for (const folder of whole.skills.map(({ root }) => join(SCRATCH, root))) {
      const alone = onDisk({ name: basename(folder), files: filesOf(folder) });
      assert.deepEqual(await browserReport(page, alone), cliReport(alone));
      const url = served('skill.zip', zip(filesOf(folder)));
      assert.deepEqual(await urlReport(page, url), cliReport(join(SCRATCH, url.slice('/files/'.length))));
    }
    const bundle = pack(CALCULATOR);
    assert.deepEqual(await urlReport(page, bundle.url), cliReport(bundle.path));
  },
);

browserTest('they agree under every target, and on ignored rules', async ({ page }) => {
  for (const target of readdirSync(join(WEB, '../rules/hosts')).map((file) => basename(file, '.toml'))) {
    assert.deepEqual(
      await browserReport(page, fixtures, { targets: [target] }),
      cliReport(fixtures, '--target', target),
    );
  }
  assert.deepEqual(
    await browserReport(page, fixtures, { ignore: ['missing-file'] }),
    cliReport(fixtures, '--ignore', 'missing-file'),
  );
});

browserTest('they agree on Python, shell and commands, also near and past the limits', async ({ page }) => {
  const nested = (open, close, depth) => `${open.repeat(depth)}1${close.repeat(depth)}`;
  const folder = onDisk(
    skill('programs', {
      'usage.md': '```sh\npython scripts/count.py --limt 3\n```\n',
      'scripts/count.py': `import argparse
parser = argparse.ArgumentParser()
parser.add_argument("--limit")
print(parser.parse_args(), unbound)\n`,
      'scripts/broken.sh': '#!/bin/sh\nif true; then\n',
      'scripts/deep.py': `x = ${nested('[', ']', 190)}\n`,
      'scripts/deep.sh': `#!/bin/bash\necho ${nested('$(echo ', ')', 90)}\n`,
      'scripts/deeper.py': `x = ${nested('[', ']', 50_000)}\n`,
      'scripts/deeper.sh': `#!/bin/bash\necho ${nested('$(echo ', ')', 5_000)}\n`,
    }),
  );

  const report = await browserReport(page, folder);
  assert.deepEqual(report, cliReport(folder));
  for (const code of ['refused-command', 'unbound-name', 'syntax-error']) {
    assert.ok(
      report.issues.some((issue) => issue.code === code),
      code,
    );
  }
});

browserTest('they agree on which folders of a tree are skills', async ({ page }) => {
  const main = (name) => skill(name).files['SKILL.md'];
  const files = {
    '.gitignore': 'built/\n',
    '.skillignore': 'built/\n',
    'built/one/SKILL.md': main('one'),
    'node_modules/two/SKILL.md': main('two'),
    'docs/skill.md': '# About skills\n',
    'lower/skill.md': main('lower'),
    'outer/SKILL.md': main('outer'),
    'outer/parts/inner/SKILL.md': main('wrong-name'),
    'outer/page/SKILL.md': '# Just a page\n',
    'outer/skills/bare/SKILL.md': '# No header\n',
    'twin/SKILL.md': main('outer'),
    '.claude/skills/owned/SKILL.md': '# No header\n',
    'extension/meta.ts': "export default { name: 'extension', label: 'Extension' };\n",
    'extension/prompt.md': 'Help.\n',
  };
  const tree = onDisk({ name: 'tree', files });
  const report = await browserReport(page, tree);
  assert.deepEqual(report, cliReport(tree));
  assert.equal(report.skills.length, 7);
});

browserTest('they agree on Unicode, patterns and syntax errors', async ({ page }) => {
  const patterns = ['^\\p{Lu}+$', '^\\w+$', '^(?!É)', '^a\\_b$', '^.$', '^(.)\\1$', '^[\\p{L}\\_]+$'];
  const fields = patterns.flatMap((pattern) => ['É', 'a_b', '😀', 'xx'].map((text) => ({ pattern, default: text })));
  const schema = { type: 'object', properties: { ...fields } };
  const broken = [
    '-a ** 2;',
    'let a = ;',
    'f(a b);',
    'class A { x y }',
    'type A = { a: ;',
    '"a',
    'a ?? b || c;',
    '/(/;',
  ];
  const files = {
    'scripts/patterns.js': `export const inputSchema = ${JSON.stringify(schema, null, 1)};\nexport const run = () => [];\n`,
    ...Object.fromEntries(broken.map((code, index) => [`scripts/broken${index}.ts`, code])),
    'references/cafe\u0301.md': '# Cafe\u0301\n',
  };
  const made = skill('ｄｅｍｏ', files);
  made.files['SKILL.md'] += '\n[a](references/caf\u00e9.md) [b](references/cafe\u0301.md#cafe\u0301)\n';
  const folder = onDisk({ ...made, name: 'demo' });
  const report = await browserReport(page, folder);
  assert.deepEqual(report, cliReport(folder));
  const count = (code) => report.issues.filter((issue) => issue.code === code).length;
  assert.deepEqual(['invalid-default', 'name-mismatch', 'dead-anchor'].map(count), [15, 0, 0]);
  assert.ok(count('syntax-error') >= broken.length);
});

browserTest('after a stack overflow the error is plain, and a new engine takes over', async ({ skills }) => {
  // Within the engine's limits, but past the stack that Chromium gives a Worker.
  const chain = scripted('chain', `return 1${'+1'.repeat(4900)};`);
  await assert.rejects(skills.validate(chain), { code: 'engine-failed', message: /too deeply nested/ });
  assert.equal((await skills.validate(skill('fine'))).ok, true);
});

browserTest("a script past the engine's limits is a finding, not a crash", async ({ skills }) => {
  const { issues } = await skills.validate(scripted('deep', `return ${'('.repeat(5000)}1${')'.repeat(5000)};`));
  assert.deepEqual(
    issues.map(({ code }) => code),
    ['limit-exceeded'],
  );
});

browserTest('an engine that could not be fetched is fetched again', async ({ page, skills }) => {
  await page.route('**/*.wasm', (route) => route.abort(), { times: 1 });
  await assert.rejects(skills.validate(skill('fine')), { code: 'engine-failed', message: /could not be loaded/ });
  assert.equal((await skills.validate(skill('fine'))).ok, true);
});
