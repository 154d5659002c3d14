// Adds npm packages to a folder of release archives: one with each binary, and one that chooses among those.
// Usage: node npm/pack.mjs FOLDER VERSION URL, where URL is the address at which FOLDER will be offered.

import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const REPOSITORY = resolve(import.meta.dirname, '..');

/** @type {Record<string, { os: string, cpu: string, libc?: string }>} */
const PLATFORMS = {
  'x86_64-unknown-linux-gnu': { os: 'linux', cpu: 'x64', libc: 'glibc' },
  'aarch64-unknown-linux-gnu': { os: 'linux', cpu: 'arm64', libc: 'glibc' },
  'x86_64-unknown-linux-musl': { os: 'linux', cpu: 'x64', libc: 'musl' },
  'aarch64-unknown-linux-musl': { os: 'linux', cpu: 'arm64', libc: 'musl' },
  'x86_64-apple-darwin': { os: 'darwin', cpu: 'x64' },
  'aarch64-apple-darwin': { os: 'darwin', cpu: 'arm64' },
  'x86_64-pc-windows-msvc': { os: 'win32', cpu: 'x64' },
};

const [folder = '', version, url] = process.argv.slice(2);
if (!url) throw new Error('Usage: node npm/pack.mjs FOLDER VERSION URL');

/** @type {Record<string, string>} */
const optionalDependencies = {};
for (const [target, { os, cpu, libc }] of Object.entries(PLATFORMS)) {
  const archive = resolve(folder, `skill-lint-${target}.tar.gz`);
  if (!existsSync(archive)) continue;

  const name = ['skill-lint', os, cpu, libc].filter(Boolean).join('-');
  const binary = `skill-lint-${target}/skill-lint${os === 'win32' ? '.exe' : ''}`;
  const tarball = pack({ name, os: [os], cpu: [cpu], libc: libc && [libc], preferUnplugged: true }, (stage) =>
    execFileSync('tar', ['-xzf', archive, '-C', stage, '--strip-components=1', binary]),
  );
  // By address, since a version would have npm ask a registry for a name that this project does not own.
  optionalDependencies[name] = `${url}/${tarball}`;
}

pack({ name: 'skill-lint', bin: { 'skill-lint': 'launcher.mjs' }, optionalDependencies }, (stage) => {
  copyFileSync(join(REPOSITORY, 'npm/launcher.mjs'), join(stage, 'launcher.mjs'));
  copyFileSync(join(REPOSITORY, 'README.md'), join(stage, 'README.md'));
});

/**
 * Returns the name of the tarball.
 * @param {object} fields What its `package.json` has besides the shared ones.
 * @param {(stage: string) => void} fill
 * @returns {string}
 */
function pack(fields, fill) {
  const stage = mkdtempSync(join(tmpdir(), 'skill-lint-npm-'));
  try {
    const manifest = { ...fields, version, license: 'MIT OR Apache-2.0', private: true };
    writeFileSync(join(stage, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
    for (const name of ['LICENSE-APACHE', 'LICENSE-MIT']) copyFileSync(join(REPOSITORY, name), join(stage, name));
    fill(stage);

    const options = ['pack', '--silent', '--pack-destination', resolve(folder)];
    return execFileSync('npm', options, { cwd: stage, encoding: 'utf8' }).trim();
  } finally {
    rmSync(stage, { recursive: true });
  }
}
