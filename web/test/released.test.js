// What earlier releases stored must still open. The files are in fixtures/released/.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { browserTest, textOf } from './support/harness.js';
import { FIXTURES, pack, scripted, served, skill } from './support/skills.js';
import { zip } from './support/zip.js';

const RELEASE = join(FIXTURES, 'released/0.1.0');
const stored = (name) => readFileSync(join(RELEASE, name), 'utf8').trim();

browserTest('a copy that version 0.1.0 installed verifies, runs and upgrades', async ({ page, skills, opfs }) => {
  await page.evaluate(
    async (files) => {
      for (const [path, base64] of Object.entries(files)) await window.opfs.write(path, Uint8Array.fromBase64(base64));
    },
    JSON.parse(stored('opfs.json')),
  );

  const verification = await skills.verify('tally', { digest: stored('tally.digest'), publicKey: stored('key.pub') });
  assert.equal(verification.ok, true);
  assert.equal((await skills.discover()).entries[0].version, '1.0.0');
  assert.equal(textOf(await skills.callTool('tally__add', { terms: [2, 3] })), '5');

  const { url, digest } = pack(scripted('tally', "return 'new';"));
  await skills.install(url, { digest });
  assert.equal(textOf(await skills.callTool('tally__run')), 'new');
  assert.equal((await opfs.dump())['/skills/tally/assets/intermediate/last.txt'], '42\n');
});

browserTest('a bundle of version 0.1.0 installs, pinned or not', async ({ skills }) => {
  const url = served('tally.zip', readFileSync(join(RELEASE, 'tally.zip')));
  for (const pins of [{ digest: stored('tally.digest') }, { publicKey: stored('key.pub') }, {}]) {
    await skills.install(url, pins);
    assert.equal(textOf(await skills.callTool('tally__add', { terms: [2, 3] })), '5');
  }
});

browserTest('an old bundle without a name replaces no other skill', async ({ skills }) => {
  const entry = (path) => execFileSync('unzip', ['-p', join(RELEASE, 'nameless.zip'), path], { encoding: 'utf8' });
  const manifest = '.skill-bundle/manifest.json';
  const renamed = zip({ 'SKILL.md': entry('SKILL.md'), [manifest]: entry(manifest).replace('"notes"', '"deploy"') });
  await skills.install(skill('deploy'));

  const pins = { digest: stored('nameless.digest') };
  await assert.rejects(skills.install(served('notes.zip', renamed), pins), { code: 'folder-in-use' });
  assert.equal((await skills.read('deploy')).metadata.description, 'Serves a test. Use when testing.');
});
