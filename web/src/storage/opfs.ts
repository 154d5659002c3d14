// OPFS by absolute path.

import { messageOf, SkillError } from '../errors.js';
import { Handles } from './handles.js';

declare global {
  interface FileSystemFileHandle {
    move(directory: FileSystemDirectoryHandle, name: string): Promise<void>;
  }
}

const directories = new Handles((path) => directory(path, false));
const files = new Handles(async (path) => {
  const [parent, name] = split(path);
  return (await directory(parent, false)).getFileHandle(name);
});

export function requireStorage(): void {
  if (!navigator.locks || !navigator.storage?.getDirectory || !('move' in FileSystemFileHandle.prototype)) {
    throw new SkillError('unsupported', 'Skills need OPFS and Web Locks, on a page from HTTPS or localhost.');
  }
}

export function storageError(cause: unknown): SkillError {
  if (cause instanceof SkillError) return cause;
  return isNamed(cause, 'QuotaExceededError')
    ? new SkillError('quota-exceeded', "The browser's storage for this site is full.", { cause })
    : new SkillError('storage-failed', `Files could not be read or written (${messageOf(cause)}).`, { cause });
}

export function findDirectory(path: string): Promise<FileSystemDirectoryHandle | undefined> {
  return unlessAbsent(directory(path, false));
}

export function findFile(path: string): Promise<File | undefined> {
  return unlessAbsent(files.read(path, (handle) => handle.getFile()));
}

export async function namesIn(path: string): Promise<string[]> {
  const names = await unlessAbsent(directories.read(path, list));
  return names?.toSorted() ?? [];
}

/** Writes and moves files. It remembers the directories on the way, so it must not outlive their removal. */
export class Writer {
  readonly #directories = new Map<string, Promise<FileSystemDirectoryHandle>>();

  async write(path: string, content: Blob | string): Promise<void> {
    const stream = await (await this.#file(path, true)).createWritable();
    try {
      await stream.write(content);
      await stream.close();
    } catch (error) {
      await stream.abort().catch(() => undefined);
      throw error;
    }
  }

  /** One step that either happens or does not. Directories cannot be moved. */
  async move(from: string, to: string): Promise<void> {
    const [parent, name] = split(to);
    await (await this.#file(from, false)).move(await this.#directory(parent), name);
  }

  async #file(path: string, create: boolean): Promise<FileSystemFileHandle> {
    const [parent, name] = split(path);
    return (await this.#directory(parent)).getFileHandle(name, { create });
  }

  #directory(path: string): Promise<FileSystemDirectoryHandle> {
    const known = this.#directories.get(path) ?? directory(path, true);
    this.#directories.set(path, known);
    return known;
  }
}

export async function remove(path: string): Promise<void> {
  const [parent, name] = split(path);
  const holder = await findDirectory(parent);
  if (!holder) return;
  for (let attempt = 1; ; attempt++) {
    try {
      return await unlessAbsent(holder.removeEntry(name, { recursive: true }));
    } catch (error) {
      // A tab that was just closed may give up its lock a moment before its open files.
      if (!isNamed(error, 'NoModificationAllowedError') || attempt === 10) throw error;
      await new Promise((resolve) => setTimeout(resolve, 50 * attempt));
    }
  }
}

async function directory(path: string, create: boolean): Promise<FileSystemDirectoryHandle> {
  let handle = await navigator.storage.getDirectory();
  for (const step of path.split('/').filter(Boolean)) handle = await handle.getDirectoryHandle(step, { create });
  return handle;
}

async function list(handle: FileSystemDirectoryHandle): Promise<string[]> {
  const names: string[] = [];
  for await (const name of handle.keys()) names.push(name);
  return names;
}

function split(path: string): [parent: string, name: string] {
  const slash = path.lastIndexOf('/');
  return [path.slice(0, slash), path.slice(slash + 1)];
}

function unlessAbsent<T>(lookup: Promise<T>): Promise<T | undefined> {
  return lookup.catch((error) =>
    isNamed(error, 'NotFoundError', 'TypeMismatchError') ? undefined : Promise.reject(error),
  );
}

function isNamed(error: unknown, ...names: string[]): boolean {
  return error instanceof DOMException && names.includes(error.name);
}
