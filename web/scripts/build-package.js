// Builds dist/ from the TypeScript and the compiled engine.

import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { build } from 'rolldown';

const MODULES = ['verifier', 'checker'];
const bundledModules = new Set();

process.chdir(resolve(import.meta.dirname, '..'));
if (!MODULES.every((name) => existsSync(`src/engine/generated/${name}_bg.wasm`))) {
  console.error('The engine is not compiled. Run `npm run build`.');
  process.exit(1);
}

rmSync('dist', { recursive: true, force: true });
execSync('npx --no -- tsc --project tsconfig.json', { stdio: 'inherit' });
for (const name of MODULES) {
  cpSync(`src/engine/generated/${name}.js`, `dist/engine/generated/${name}.js`);
  cpSync(`src/engine/generated/${name}_bg.wasm`, `dist/generated/${name}_bg.wasm`);
}
await inlineGuestScripts();
await bundleScripts();
writeFileSync('dist/THIRD-PARTY-NOTICES', thirdPartyNotices());
for (const license of ['LICENSE-APACHE', 'LICENSE-MIT']) cpSync(`../${license}`, `dist/${license}`);

/**
 * Replaces the compiled scripts by one file for the page and one for each Worker, side by side.
 * Then dist/ works from a static server, where nothing could resolve the package name of the validator.
 */
async function bundleScripts() {
  const bundles = {
    ...(await bundleEntry('dist/index.js', 'index')),
    ...(await bundleEntry('dist/agent/index.js', 'agent')),
    'verifier-worker.js': await bundle('dist/engine/verifier-worker.js'),
    'checker-worker.js': await bundle('dist/engine/checker-worker.js'),
    'input-worker.js': `${validatorNotice()}\n${await bundle('dist/input/input-worker.js')}`,
  };

  const scripts = readdirSync('dist', { recursive: true }).filter((path) => path.endsWith('.js'));
  for (const path of scripts) rmSync(`dist/${path}`);
  for (const [name, code] of Object.entries(bundles)) writeFileSync(`dist/${name}`, code);
}

/** With a file of its own for each library that is loaded on demand. The agent shares the page's `index.js`. */
async function bundleEntry(input, name) {
  const main = resolve('dist/index.js');
  const { output } = await build({
    input: { [name]: input },
    write: false,
    platform: 'browser',
    external: (id, importer) => importer !== undefined && resolve(dirname(importer), id) === main,
    // isomorphic-git counts on Node's global.
    transform: { inject: { Buffer: ['buffer', 'Buffer'] } },
    output: {
      minify: true,
      chunkFileNames: `${name}-[name].js`,
      paths: { [main]: './index.js' },
      comments: { jsdoc: false },
    },
  });
  for (const chunk of output) for (const id of chunk.moduleIds) bundledModules.add(id);
  return Object.fromEntries(output.map(({ fileName, code }) => [fileName, code]));
}

/** The licence of each library that the bundles hold. */
function thirdPartyNotices() {
  const folders = Array.from(bundledModules, (id) => /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0]);

  return [...new Set(folders.filter(Boolean))]
    .toSorted()
    .map((folder) => {
      const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`));
      const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
      return `${name} ${version} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8') : ''}`;
    })
    .join('\n\n');
}

async function bundle(input) {
  const { output } = await build({ input, write: false, output: { minify: true, comments: { jsdoc: false } } });
  return output[0].code;
}

function validatorNotice() {
  const { name, version, author, license } = JSON.parse(
    readFileSync('node_modules/@cfworker/json-schema/package.json'),
  );
  return `/*! Includes ${name} ${version} by ${author}, under the ${license} license. */`;
}

/** The sandbox can fetch nothing, so its two scripts become strings. */
async function inlineGuestScripts() {
  const frameScript = compiledFrameScript();
  const constants = {
    FRAME_SCRIPT: frameScript,
    WORKER_SCRIPT: await bundle('dist/sandbox/guest/worker.js'),
    FRAME_SCRIPT_HASH: `sha256-${createHash('sha256').update(frameScript).digest('base64')}`,
  };
  const lines = Object.entries(constants).map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};\n`);

  writeFileSync('dist/sandbox/guest-code.js', lines.join(''));
  cpSync('src/sandbox/guest-code.d.ts', 'dist/sandbox/guest-code.d.ts');
  rmSync('dist/sandbox/guest', { recursive: true });
}

/** As a classic script with one kind of line end, so that its hash is the same wherever it is built. */
function compiledFrameScript() {
  const compiled = readFileSync('dist/sandbox/guest/frame.js', 'utf8');
  return compiled
    .replaceAll('\r\n', '\n')
    .replace(/^export \{\};$/m, '')
    .trim();
}
