// The files of a git repository at one commit.

import { messageOf, SkillError, stopIfAborted } from '../../errors.js';
import { MIB, SOURCE_BYTES, SOURCE_ENTRIES } from '../../limits.js';
import type { CheckOptions, MemoryFolder } from '../../types.js';
import { publicUrl } from '../download.js';
import { plainFolder } from '../folder.js';
import { fromGitHub } from './github.js';
import type { Snapshot } from './snapshot.js';

/** By git's mode. */
const NO_FILES: Record<string, string> = { 120000: 'a symlink', 160000: 'a submodule' };
const FILES_AT_ONCE = 8;

export interface Checkout {
  files: MemoryFolder;
  commit: string;
  ref: string | undefined;
  folder: string | undefined;
}

/** As Docker writes them, a ref and a folder follow the address: `https://host/skills.git#v1.2:skills/sales`. */
export async function checkOut(url: URL, options: CheckOptions): Promise<Checkout> {
  try {
    const [, refInUrl, folderInUrl] = /^#([^:]*):?(.*)$/.exec(decodeURIComponent(url.hash)) ?? [];
    const ref = options.ref ?? (refInUrl || undefined);
    const folder = plainFolder(options.folder ?? folderInUrl);

    const snapshot = await snapshotOf(url, ref ?? 'HEAD', options);
    const name = /([^/]*?)(?:\.git)?\/?$/.exec(url.pathname)?.[1] ?? '';
    return { files: { name, files: await filesOf(snapshot, folder) }, commit: snapshot.commit, ref, folder };
  } catch (cause) {
    stopIfAborted(options.signal);
    if (cause instanceof SkillError) throw cause;
    const advice =
      cause instanceof TypeError ? ' Its server must allow this page by CORS, or you must give `corsProxy`.' : '';
    throw new SkillError('download-failed', `${publicUrl(url)} could not be fetched (${messageOf(cause)}).${advice}`, {
      cause,
    });
  }
}

/** GitHub's git endpoint sends no CORS headers, but its API does. */
async function snapshotOf(url: URL, ref: string, options: CheckOptions): Promise<Snapshot> {
  if (url.hostname === 'github.com' && !options.corsProxy) return fromGitHub(url, ref, options.signal);
  const { fromGitServer } = await import('./smart-http.js');
  return fromGitServer(url, ref, options);
}

/** Those below `folder`, and the ignore files above it. */
async function filesOf({ entries }: Snapshot, folder: string | undefined): Promise<MemoryFolder['files']> {
  const isWanted = (path: string) => {
    const [, above] = /^(.*\/|)\.(?:git|skill)ignore$/.exec(path) ?? [];
    return !folder || path.startsWith(`${folder}/`) || (above !== undefined && folder.startsWith(above));
  };
  const wanted = entries.filter(({ path }) => isWanted(path));

  // A link or submodule cannot be stored. One outside every skill does no harm.
  const skills = wanted.flatMap(({ path }) => /^(.*\/|)SKILL\.md$/.exec(path)?.[1] ?? []);
  const link = wanted.find(({ path, mode }) => mode in NO_FILES && skills.some((skill) => path.startsWith(skill)));
  if (link)
    throw new SkillError(
      'invalid-skill',
      `${link.path} is ${NO_FILES[link.mode]}. Install a bundle of this skill instead.`,
    );

  const plain = wanted.filter(({ mode }) => !(mode in NO_FILES));
  const files = new Map<string, Blob>();
  let bytes = 0;
  for (let start = 0; start < plain.length; start += FILES_AT_ONCE) {
    const batch = plain.slice(start, start + FILES_AT_ONCE);
    for (const [path, content] of await Promise.all(
      batch.map(async (entry) => [entry.path, await entry.read()] as const),
    )) {
      files.set(path, content);
      bytes += content.size;
    }
    if (plain.length > SOURCE_ENTRIES || bytes > SOURCE_BYTES) {
      throw new SkillError(
        'too-large',
        `The repository holds more than ${SOURCE_ENTRIES} files or ${SOURCE_BYTES / MIB} MiB.`,
      );
    }
  }
  return Object.fromEntries(files);
}
