// Builds dist/ from the TypeScript and the compiled engine.

import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'vite';

const ENGINE_FILES = ['verifier.js', 'verifier_bg.wasm', 'checker.js', 'checker_bg.wasm'];

process.chdir(resolve(import.meta.dirname, '..'));
if (!ENGINE_FILES.every((file) => existsSync(`src/engine/generated/${file}`))) {
  console.error('The engine is not compiled. Run `npm run build`.');
  process.exit(1);
}

rmSync('dist', { recursive: true, force: true });
execSync('npx --no -- tsc --project tsconfig.json', { stdio: 'inherit' });
for (const file of ENGINE_FILES) cpSync(`src/engine/generated/${file}`, `dist/engine/generated/${file}`);
for (const license of ['LICENSE-APACHE', 'LICENSE-MIT']) cpSync(`../${license}`, `dist/${license}`);
await bundleInputWorker();
inlineGuestScripts();

/** A browser cannot resolve the validator's package name, so the Worker's script holds the library itself. */
async function bundleInputWorker() {
  const library = JSON.parse(readFileSync('node_modules/@cfworker/json-schema/package.json', 'utf8'));
  const notice = `/*! Includes ${library.name} ${library.version} by ${library.author}, under the ${library.license} license. */`;
  const { output } = await build({
    configFile: false,
    logLevel: 'warn',
    build: { write: false, rolldownOptions: { input: 'dist/input/worker.js' } },
  });

  // Only the page's side of the folder is still needed.
  const bundled = readdirSync('dist/input').filter((file) => !file.startsWith('client.'));
  for (const file of bundled) rmSync(`dist/input/${file}`);
  writeFileSync('dist/input/worker.js', `${notice}\n${output[0].code}`);
}

/** The sandbox can fetch nothing, so its two scripts become strings. */
function inlineGuestScripts() {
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
}

/** As a classic script with one kind of line end, so that its hash is the same wherever it is built. */
function guestScript(name) {
  const compiled = readFileSync(`dist/sandbox/guest/${name}.js`, 'utf8');
  return compiled
    .replaceAll('\r\n', '\n')
    .replace(/^export \{\};$/m, '')
    .trim();
}
