// Builds dist/ from the TypeScript and the compiled engine.

import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';

process.chdir(resolve(import.meta.dirname, '..'));
if (!existsSync('src/engine/generated/engine.wasm')) {
  console.error('The engine is not compiled. Run `npm run build`.');
  process.exit(1);
}
rmSync('dist', { recursive: true, force: true });
execSync('npx --no -- tsc --project tsconfig.json', { stdio: 'inherit' });
for (const file of ['engine.wasm', 'bindings.js'])
  cpSync(`src/engine/generated/${file}`, `dist/engine/generated/${file}`);
for (const license of ['LICENSE-APACHE', 'LICENSE-MIT']) cpSync(`../${license}`, `dist/${license}`);

/** As a classic script with one kind of line end, so that its hash is the same wherever it is built. */
function guestScript(name) {
  const compiled = readFileSync(`dist/sandbox/guest/${name}.js`, 'utf8');
  return compiled
    .replaceAll('\r\n', '\n')
    .replace(/^export \{\};$/m, '')
    .trim();
}

const frameScript = guestScript('frame');
const constants = {
  FRAME_SCRIPT: frameScript,
  WORKER_SCRIPT: guestScript('worker'),
  FRAME_SCRIPT_HASH: `sha256-${createHash('sha256').update(frameScript).digest('base64')}`,
};
const lines = Object.entries(constants).map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};\n`);
writeFileSync('dist/sandbox/guest-code.js', lines.join(''));
cpSync('src/sandbox/guest-code.d.ts', 'dist/sandbox/guest-code.d.ts');
rmSync('dist/sandbox/guest', { recursive: true });
