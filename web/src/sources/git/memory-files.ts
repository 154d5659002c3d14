// The little of Node's `fs` that a fetch needs, in memory. A folder exists if a file lies in it.

import type { PromiseFsClient } from 'isomorphic-git';

export function memoryFiles(): PromiseFsClient {
  const files = new Map<string, Uint8Array>();
  const below = (folder: string) => [...files.keys()].filter((path) => path.startsWith(`${folder}/`));

  async function readFile(path: string, options?: string | { encoding?: string }) {
    const bytes = files.get(path) ?? absent(path);
    return typeof options === 'string' || options?.encoding ? new TextDecoder().decode(bytes) : bytes;
  }

  async function stat(path: string) {
    const isFile = files.has(path);
    if (!isFile && below(path).length === 0) absent(path);
    return { isFile: () => isFile, isDirectory: () => !isFile, isSymbolicLink: () => false };
  }

  return {
    promises: {
      readFile,
      stat,
      lstat: stat,
      writeFile: async (path: string, content: string | Uint8Array) =>
        files.set(path, typeof content === 'string' ? new TextEncoder().encode(content) : content),
      unlink: async (path: string) => files.delete(path),
      readdir: async (folder: string) => [
        ...new Set(below(folder).map((path) => path.slice(folder.length + 1).split('/')[0])),
      ],
      mkdir: async () => {},
      rmdir: async () => {},
      readlink: async (path: string) => absent(path),
      symlink: async (path: string) => absent(path),
    },
  };
}

function absent(path: string): never {
  throw Object.assign(new Error(`There is no ${path}.`), { code: 'ENOENT' });
}
