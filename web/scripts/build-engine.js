// Compiles the Rust engine to WebAssembly, in src/engine/generated/. Most of the options are there to make it small.

import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';

const REPOSITORY = resolve(import.meta.dirname, '../..');
const OUT = resolve(import.meta.dirname, '../src/engine/generated');
const PATCHED = ['crc32fast', 'regex'];
const TARGET = 'wasm32-unknown-unknown';
/** The default of 1 MiB is less than the engine's parser allows itself. Pages that are never touched cost nothing. */
const STACK_BYTES = 32 * 1024 * 1024;

const cargoHome = process.env.CARGO_HOME ?? join(homedir(), '.cargo');
const targetFolder = resolve(REPOSITORY, process.env.CARGO_TARGET_DIR ?? 'target', TARGET);
const env = {
  ...process.env,
  // Lets stable Rust take the `-Z` options.
  RUSTC_BOOTSTRAP: '1',
  CARGO_ENCODED_RUSTFLAGS: [
    `-Clink-arg=-zstack-size=${STACK_BYTES}`,
    // A browser shows no panic message, so none is made.
    '-Zunstable-options',
    '-Cpanic=immediate-abort',
    '-Zlocation-detail=none',
    // swc prints a whole syntax tree into one error, for a field that no message shows.
    '-Zfmt-debug=shallow',
    // One instruction copies a value, and not a load and a store for each word.
    '-Cllvm-args=-max-store-memcpy=1',
    '-Cllvm-args=-max-store-memset=1',
    // Names that sort like code together.
    '-Csymbol-mangling-version=v0',
    `--remap-path-prefix=${cargoHome}=cargo`,
  ].join('\x1f'),
};

function run(program, ...args) {
  try {
    execFileSync(program, args, { cwd: REPOSITORY, env, stdio: 'inherit' });
  } catch {
    console.error(`${program} failed. docs/browser.md lists what the build needs.`);
    process.exit(1);
  }
}

function compile() {
  // The patches change the lock file, so Cargo gets a copy.
  const lock = join(targetFolder, 'Cargo.lock');
  cpSync(join(REPOSITORY, 'Cargo.lock'), lock);
  const patched = [
    '-Zlockfile-path',
    `--config=resolver.lockfile-path=${JSON.stringify(lock)}`,
    ...PATCHED.map((name) => `--config=patch.crates-io.${name}.path="web/patches/${name}"`),
  ];
  run('cargo', 'update', '--quiet', ...PATCHED, ...patched);
  const build = `--locked --lib --crate-type cdylib --target ${TARGET} --profile wasm --no-default-features`;
  const smallStd = ['-Zbuild-std=std,panic_abort', '-Zbuild-std-features=optimize_for_size'];
  // Cargo warns that the standard library does not use the patches.
  run('cargo', 'rustc', ...build.split(' '), ...smallStd, ...patched);
  return join(targetFolder, 'wasm/skill_lint.wasm');
}

const compiled = compile();
const module = join(OUT, 'engine.wasm');
const changed = (path) => statSync(path).mtimeMs;
if (!existsSync(module) || changed(module) < Math.max(changed(compiled), changed(import.meta.filename))) {
  run('wasm-bindgen', '--target=web', '--omit-default-module-path', '--out-name=bindings', '--out-dir', OUT, compiled);
  run(
    process.execPath,
    resolve(import.meta.dirname, '../node_modules/binaryen/bin/wasm-opt'),
    // Inlining, merging and the default order of functions all hide repetition from gzip.
    '--one-caller-inline-max-function-size=0',
    '--skip-pass=merge-similar-functions',
    '--skip-pass=local-cse',
    // No data lies in the first KiB, which is the far end of the stack.
    '--low-memory-unused',
    ...'--flatten --rereloop -Oz -Oz'.split(' '),
    '--reorder-functions-by-name',
    '--strip-producers',
    join(OUT, 'bindings_bg.wasm'),
    `--output=${module}`,
  );
}
console.log(`engine: ${statSync(module).size} bytes, ${gzipSync(readFileSync(module), { level: 9 }).length} gzipped`);
