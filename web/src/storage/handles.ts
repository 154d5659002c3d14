// Each step of a path is a round trip to the browser's own process, so the handles at the end of paths are kept.

const MOST_HANDLES = 1000;

/** A handle stands for its path and holds no content, so it reads whatever is there now, or fails. */
export class Handles<Handle> {
  readonly #byPath = new Map<string, Handle>();
  readonly #open: (path: string) => Promise<Handle>;

  constructor(open: (path: string) => Promise<Handle>) {
    this.#open = open;
  }

  async read<T>(path: string, read: (handle: Handle) => Promise<T>): Promise<T> {
    const known = this.#byPath.get(path);
    try {
      if (known) return await read(known);
    } catch {
      // A new walk tells why.
      this.#byPath.delete(path);
    }

    const handle = await this.#open(path);
    if (this.#byPath.size >= MOST_HANDLES) this.#byPath.clear();
    this.#byPath.set(path, handle);
    return read(handle);
  }
}
