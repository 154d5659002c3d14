// Installed skills. Each is read and changed only under its lock, which all tabs of the origin share.

import type { RunnableTool } from '../engine/protocol.js';
import { SkillError } from '../errors.js';
import { sha256 } from '../hash.js';
import type { InstalledSkillManifest, SkillMetadata } from '../types.js';
import { announce } from './changes.js';
import { recover, removeSkill } from './journal.js';
import { type Layout, layoutOf, STATE } from './layout.js';
import { findFile, namesIn, requireStorage, storageError } from './opfs.js';

/** What the engine found at the install, so that reading a skill needs no engine. */
export interface Installed {
  manifest: InstalledSkillManifest;
  metadata: SkillMetadata;
  skillFile: string;
  bodyStart: number;
  /** Their `module` is an absolute path. */
  tools: RunnableTool[];
}

export async function installedNames(): Promise<string[]> {
  requireStorage();
  return namesIn(STATE).catch((error) => Promise.reject(storageError(error)));
}

/** Runs `work` once any change that was cut off is settled. */
export function withFolder<T>(name: string, work: (layout: Layout) => Promise<T>): Promise<T> {
  return locked(name, async (layout) => {
    await recover(layout);
    return work(layout);
  });
}

export function withSkill<T>(name: string, work: (skill: Installed, layout: Layout) => T | Promise<T>): Promise<T> {
  return withFolder(name, async (layout) => {
    const record = await findFile(layout.record);
    if (!record) throw notInstalled(name);
    const skill: Installed | undefined = await record
      .text()
      .then(JSON.parse)
      .catch(() => undefined);
    if (skill?.manifest?.name !== name) throw damaged(name, 'its record');
    return work(skill, layout);
  });
}

/** Removes a skill with its `assets/intermediate/`. */
export async function uninstall(name: string): Promise<void> {
  if (!(await locked(name, removeSkill))) throw notInstalled(name);
  announce(name);
}

/** A copy of a file, which no later change in OPFS can reach, if it has the hash `expected`. */
export async function intactCopy(path: string, expected: string): Promise<ArrayBuffer | undefined> {
  const file = await findFile(path);
  const copy = await file?.arrayBuffer();
  return copy && (await sha256(copy)) === expected ? copy : undefined;
}

/** A file of the manifest as it was installed. */
export async function readListed({ name, files }: InstalledSkillManifest, path: string): Promise<ArrayBuffer> {
  const listed = files.find((file) => file.path === path);
  const copy = listed && (await intactCopy(`${layoutOf(name).skill}/${path}`, listed.sha256));
  if (!copy) throw damaged(name, path);
  return copy;
}

export function damaged(name: string, what: string): SkillError {
  return new SkillError(
    'integrity',
    `The skill "${name}" has changed since it was installed: ${what} is modified or missing. Install it again.`,
  );
}

async function locked<T>(name: string, work: (layout: Layout) => Promise<T>): Promise<T> {
  requireStorage();
  if (typeof name !== 'string' || /^\.{0,2}$|[/\\]/.test(name)) throw notInstalled(name);
  try {
    return await navigator.locks.request(`skill-lint:${name}`, () => work(layoutOf(name)));
  } catch (error) {
    throw storageError(error);
  }
}

function notInstalled(name: string): SkillError {
  return new SkillError('not-installed', `No skill named "${name}" is installed.`);
}
