// Skills on disk, and the command-line program that packs them.

import { spawnSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';

export const WEB = resolve(import.meta.dirname, '../..');
export const FIXTURES = resolve(WEB, '../fixtures');
export const CALCULATOR = join(FIXTURES, 'skills/calculator');
/** Served at /files/. */
export const SCRATCH = mkdtempSync(join(tmpdir(), 'skill-lint-web-'));
process.on('exit', () => rmSync(SCRATCH, { recursive: true, force: true }));

const CLI = resolve(WEB, process.env.SKILL_LINT ?? '../target/debug/skill-lint');
let made = 0;

export function cli(args, cwd = SCRATCH, input = '') {
  const { error, status, stdout, stderr } = spawnSync(CLI, args, { cwd, input, encoding: 'utf8' });
  if (error) throw new Error(`${CLI} did not start. Run \`cargo build\`, or set SKILL_LINT.`, { cause: error });
  if (status > 1) throw new Error(stderr);
  return { status, stdout, stderr };
}

/** A folder in memory. `header` holds further lines of its header. */
export function skill(name, files = {}, header = '') {
  const page = `---\nname: ${name}\ndescription: Serves a test. Use when testing.\n${header}---\n\n# Test\n`;
  return { name, files: { 'SKILL.md': page, ...files } };
}

/** A skill whose tool `<name>__run` has this body. */
export function scripted(name, body, files = {}, header = '') {
  const script = `export const inputSchema = { type: 'object', properties: {} };\nexport async function run(input, context) {\n${body}\n}\n`;
  return skill(name, { 'scripts/run.js': script, ...files }, header);
}

export function onDisk({ name, files }) {
  const folder = join(SCRATCH, String(made++), name);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

export function filesOf(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((file) => join(file.parentPath, file.name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path)]));
}

export function urlOf(path) {
  return `/files/${relative(SCRATCH, path)}`;
}

/** Takes a path or a folder in memory. */
export function pack(folder, ...options) {
  const path = join(SCRATCH, `${made++}.zip`);
  const source = typeof folder === 'string' ? folder : onDisk(folder);
  const { status, stdout, stderr } = cli(['pack', source, '--out', path, '--format', 'json', ...options]);
  if (status !== 0) throw new Error(stderr);
  return { path, url: urlOf(path), digest: JSON.parse(stdout).bundles[0].digest };
}

/** The files of a bundle. */
export function unpacked(bundle) {
  const folder = cli(['unpack', bundle.path, '--out', join(SCRATCH, String(made++))]).stdout.trim();
  const { '.skill-bundle/install.json': _, ...files } = filesOf(folder);
  return files;
}

/** Offers bytes for download. */
export function served(name, bytes) {
  return urlOf(join(onDisk({ name: 'served', files: { [name]: bytes } }), name));
}

export function keyPair() {
  const { privateKey, publicKey } = generateKeyPairSync('ed25519');
  const keyFile = join(SCRATCH, `${made++}.pem`);
  writeFileSync(keyFile, privateKey.export({ type: 'pkcs8', format: 'pem' }));
  return { keyFile, publicKey: publicKey.export({ type: 'spki', format: 'pem' }) };
}
