// A packed tool must give what esbuild's bundle of the same tool gives.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { buildSync } from 'esbuild';

import { TOOLS } from './tools.js';

const HERE = fileURLToPath(new URL('.', import.meta.url));
const BINARY = process.env.SKILL_LINT ?? join(HERE, '../../target/debug/skill-lint');
const HEADER = '---\nname: demo\ndescription: Tries a package. Use when asked to.\n---\n';

// The skills lie below this folder, so that they find its packages.
const scratch = mkdtempSync(join(HERE, 'scratch-'));
after(() => rmSync(scratch, { recursive: true }));

for (const [name, [imports, expression]] of Object.entries(TOOLS)) {
  test(name, (context) => {
    const folder = mkdtempSync(join(scratch, 'case-'));
    const tool = join(folder, 'demo/scripts/tool.ts');
    const result = `[{ type: 'text', text: JSON.stringify(${expression}) }]`;

    mkdirSync(join(folder, 'demo/scripts'), { recursive: true });
    writeFileSync(join(folder, 'demo/SKILL.md'), HEADER);
    writeFileSync(tool, `${imports};\nexport async function run(input: {}) {\n  return ${result};\n}\n`);

    const run = (...words) => execFileSync(words[0], words.slice(1), { cwd: folder, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 26 });
    run(BINARY, 'pack', 'demo', '--out', 'demo.zip');
    run(BINARY, 'check', '--strict', 'demo.zip');
    const ours = run('unzip', '-p', 'demo.zip', '*.skill-bundle/modules/tool.js');
    const [theirs] = buildSync({ entryPoints: [tool], bundle: true, format: 'esm', write: false }).outputFiles;

    writeFileSync(join(folder, 'ours.mjs'), ours);
    writeFileSync(join(folder, 'theirs.mjs'), theirs.text);
    const call = (module) => JSON.parse(run(process.execPath, join(HERE, 'call.js'), module));

    const expected = call('theirs.mjs');
    assert.ok(expected[0].text);
    assert.deepEqual(call('ours.mjs'), expected);
    context.diagnostic(`${(ours.length / theirs.text.length).toFixed(1)} times the size of esbuild's`);
  });
}
