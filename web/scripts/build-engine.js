// Compiles the Rust engine to two WebAssembly modules, in src/engine/generated/.

import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';

const REPOSITORY = resolve(import.meta.dirname, '../..');
const OUT = resolve(import.meta.dirname, '../src/engine/generated');
const TARGET = 'wasm32-unknown-unknown';
/** The Cargo features of each module. */
const MODULES = { verifier: '', checker: 'wasm-checker' };
/** The default of 1 MiB is less than the engine's parser allows itself. Pages that are never touched cost nothing. */
const STACK_BYTES = 32 * 1024 * 1024;

// Cargo writes both modules to one file, so on its own it would link each of them again on every run.
const stamp = join(OUT, 'sources.sha256');
const sources = hashSources();
if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== sources) {
  rmSync(OUT, { recursive: true, force: true });
  for (const [name, features] of Object.entries(MODULES)) bind(name, compile(features));
  writeFileSync(stamp, sources);
}

for (const name of Object.keys(MODULES)) {
  const module = readFileSync(join(OUT, `${name}_bg.wasm`));
  console.log(`${name}: ${module.length} bytes, ${gzipSync(module, { level: 9 }).length} gzipped`);
}

/** Returns the path of the module. */
function compile(features) {
  const options = `--locked --lib --crate-type cdylib --target ${TARGET} --profile wasm --no-default-features`;
  run(
    'cargo',
    'rustc',
    ...options.split(' '),
    `--features=${features}`,
    '--',
    `-Clink-arg=-zstack-size=${STACK_BYTES}`,
  );
  return resolve(REPOSITORY, process.env.CARGO_TARGET_DIR ?? 'target', TARGET, 'wasm/skill_lint.wasm');
}

/** Writes `<name>_bg.wasm`, and `<name>.js` to call it from JavaScript. */
function bind(name, module) {
  const options = '--target web --omit-default-module-path --remove-name-section --remove-producers-section';
  run('wasm-bindgen', ...options.split(' '), '--out-name', name, '--out-dir', OUT, module);
}

function run(program, ...args) {
  // Panic messages would otherwise publish the path of the builder's home folder.
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), '.cargo');
  const env = { ...process.env, CARGO_ENCODED_RUSTFLAGS: `--remap-path-prefix=${cargoHome}=cargo` };
  try {
    execFileSync(program, args, { cwd: REPOSITORY, env, stdio: 'inherit' });
  } catch {
    console.error(`${program} failed. docs/browser.md lists what the build needs.`);
    process.exit(1);
  }
}

function hashSources() {
  const paths = ['Cargo.toml', 'Cargo.lock', 'build.rs', 'web/scripts/build-engine.js'];
  for (const folder of ['src', 'rules']) {
    paths.push(...readdirSync(join(REPOSITORY, folder), { recursive: true }).map((path) => join(folder, path)));
  }

  const hash = createHash('sha256');
  for (const path of paths.toSorted()) {
    const file = join(REPOSITORY, path);
    if (statSync(file).isFile()) hash.update(`${path}\0`).update(readFileSync(file));
  }
  return hash.digest('hex');
}
