// The zod template of `new`, with the real packages, from its folder to a call.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';

const HERE = fileURLToPath(new URL('.', import.meta.url));
const BINARY = process.env.SKILL_LINT ?? join(HERE, '../../target/debug/skill-lint');

// The skill lies below this folder, so that it finds its packages. Its bundles lie where there are none.
const scratch = mkdtempSync(join(HERE, 'scratch-'));
const elsewhere = mkdtempSync(join(tmpdir(), 'bundles-'));
after(() => [scratch, elsewhere].forEach((folder) => rmSync(folder, { recursive: true })));

const skill = join(scratch, 'adder');
const run = (...words) => execFileSync(BINARY, words, { encoding: 'utf8', stdio: 'pipe' });
run('new', skill, '--template', 'zod');

test('the template has no finding', () => {
  assert.deepEqual(JSON.parse(run('check', '--format', 'json', skill)).issues, []);
});

for (const [name, options, module] of [
  ['plain', [], '.skill-bundle/modules/total.js'],
  ['compiled', ['--compile'], 'scripts/total.js'],
]) {
  test(`a ${name} bundle parses its input`, async () => {
    const bundle = join(elsewhere, `${name}.zip`);
    run('pack', skill, ...options, '--out', bundle);
    run('check', '--strict', bundle);
    execFileSync('unzip', ['-q', bundle, '-d', join(elsewhere, name)]);

    const tool = await import(pathToFileURL(join(elsewhere, name, module)));
    assert.deepEqual(tool.inputSchema.required, ['numbers']);
    assert.deepEqual(await tool.run({ numbers: [0.1, 0.2] }), { content: [{ type: 'text', text: '0.30' }] });
    assert.equal((await tool.run({ numbers: [] })).isError, true);
  });
}
