#!/usr/bin/env node
// The command of the npm package: starts the binary that npm installed for this machine.

import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { constants } from 'node:os';

const require = createRequire(import.meta.url);

// An editor or an agent stops its server by a signal to this process.
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
  process.on(signal, () => child.kill(signal));
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: 'inherit' });
child.on('error', (error) => fail(error.message));
child.on('exit', (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));

/** @returns {string} */
function findBinary() {
  const names = Object.keys(require('./package.json').optionalDependencies);
  const fitting = names.filter((name) => name.startsWith(`skill-lint-${process.platform}-${process.arch}`));

  // Some installers take the packages for both C libraries. That for musl is static, and runs with either.
  const musl = fitting.filter((name) => name.endsWith('-musl'));
  for (const name of [...musl, ...fitting]) {
    try {
      return require.resolve(`${name}/skill-lint${process.platform === 'win32' ? '.exe' : ''}`);
    } catch {
      continue;
    }
  }

  const platform = `${process.platform} on ${process.arch}`;
  if (fitting.length === 0) return fail(`this release has no binary for ${platform}`);
  return fail(`the binary for ${platform} is not installed; install again, with optional dependencies`);
}

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`skill-lint: ${message}`);
  process.exit(2);
}
