// Lists a folder in each of the forms in which a browser gives one. No file is read here.

import type { Files } from '../engine/protocol.js';
import { SkillError } from '../errors.js';
import { MIB, SOURCE_BYTES, SOURCE_ENTRIES } from '../limits.js';
import type { Folder } from '../types.js';

type Directory = FileSystemDirectoryHandle | FileSystemDirectoryEntry;

/** The engine never looks inside these, and they can be huge. */
const UNLISTED = /(?:^|\/)(?:\.git|\.hg|\.svn|\.jj|node_modules|__pycache__|\.venv)(?=\/|$)/;

/** The one file of `.git` that the engine reads: it lists files that must stay out of a bundle. */
const GIT_EXCLUDE = '.git/info/exclude';

class Listing {
  readonly files: Files['files'] = [];
  readonly folders = new Set<string>();
  #bytes = 0;

  add(path: string, content: Blob): void {
    this.#bytes += content.size;
    if (this.files.push([path, content]) + this.folders.size > SOURCE_ENTRIES || this.#bytes > SOURCE_BYTES) {
      throw new SkillError(
        'too-large',
        `The folder holds more than ${SOURCE_ENTRIES} entries or ${SOURCE_BYTES / MIB} MiB.`,
      );
    }
  }

  addUnlessUnlisted(path: string, content: Blob): void {
    if (path.includes('\\') || path.split('/').some((step) => ['', '.', '..'].includes(step))) {
      throw new SkillError('invalid-argument', `"${path}" is no plain relative path.`);
    }
    const unlisted = UNLISTED.exec(path.slice(0, path.lastIndexOf('/') + 1));
    if (unlisted && path !== GIT_EXCLUDE) this.folders.add(path.slice(0, unlisted.index + unlisted[0].length));
    else this.add(path, content);
  }

  named(name: string): Files {
    return { name, single: false, files: this.files, folders: [...this.folders] };
  }
}

/** As `skills/sales` for `./skills/sales/`. `undefined` for the top. */
export function plainFolder(path = ''): string | undefined {
  const steps = path.split('/').filter((step) => step !== '' && step !== '.');
  return steps.length > 0 ? steps.join('/') : undefined;
}

export async function listFolder(folder: Folder): Promise<Files> {
  const listing = new Listing();
  if (Symbol.iterator in folder) {
    const picked = Array.from(folder, (file) => ({ file, steps: file?.webkitRelativePath?.split('/') ?? [] }));
    const name = picked[0]?.steps[0];
    if (!name || picked.some(({ steps }) => steps[0] !== name))
      throw new SkillError('no-skill', 'The files are not those of a picked folder.');
    for (const { file, steps } of picked) listing.addUnlessUnlisted(steps.slice(1).join('/'), file);
    return listing.named(name);
  }
  if (!('files' in folder)) return listDirectory(folder);
  for (const [path, content] of Object.entries(folder.files)) listing.addUnlessUnlisted(path, blobOf(path, content));
  return listing.named(folder.name);
}

/** `Blob` alone would store any other value as its text, such as `[object Object]`. */
function blobOf(path: string, content: BlobPart): Blob {
  const isBytes = content instanceof Blob || content instanceof ArrayBuffer || ArrayBuffer.isView(content);
  if (typeof content === 'string' || isBytes) return new Blob([content]);
  throw new SkillError('invalid-argument', `The content of "${path}" must be a string, a Blob or bytes.`);
}

export async function listDirectory(
  directory: Directory,
  isSkipped = (folder: string) => UNLISTED.test(folder),
): Promise<Files> {
  const listing = new Listing();
  const walk = async (parent: Directory, prefix: string) => {
    for await (const child of children(parent)) {
      const path = prefix + child.name;
      const leadsToExclude = `${GIT_EXCLUDE}/`.startsWith(`${path}/`);
      if (child instanceof File) {
        if (leadsToExclude || !isSkipped(prefix.slice(0, -1))) listing.add(path, child);
      } else {
        listing.folders.add(path);
        if (leadsToExclude || !isSkipped(path)) await walk(child, `${path}/`);
      }
    }
  };
  await walk(directory, '');
  return listing.named(directory.name);
}

async function* children(directory: Directory): AsyncGenerator<File | Directory> {
  if ('kind' in directory) {
    for await (const child of directory.values()) yield child.kind === 'file' ? child.getFile() : child;
    return;
  }
  const reader = directory.createReader();
  // A reader gives a hundred entries at a time.
  const nextBatch = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) {
    for (const child of batch) {
      yield child.isDirectory
        ? (child as FileSystemDirectoryEntry)
        : new Promise<File>((resolve, reject) => (child as FileSystemFileEntry).file(resolve, reject));
    }
  }
}
