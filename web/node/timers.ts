// A Worker's timers: they are numbers, and they end with the call.

type Handler = (...args: unknown[]) => void;

export class Timers {
  readonly #pending = new Map<number, NodeJS.Timeout>();
  #lastId = 0;
  #isOver = false;

  globals(): object {
    const clear = (id: number) => {
      clearTimeout(this.#pending.get(id));
      this.#pending.delete(id);
    };

    return {
      setTimeout: (handler: Handler, delay?: number, ...args: unknown[]) => {
        const id = this.#add(
          setTimeout(() => {
            clear(id);
            handler(...args);
          }, inNode(delay)),
        );
        return id;
      },
      setInterval: (handler: Handler, delay?: number, ...args: unknown[]) =>
        this.#add(setInterval(() => handler(...args), inNode(delay))),
      clearTimeout: clear,
      clearInterval: clear,
    };
  }

  clear(): void {
    this.#isOver = true;
    for (const timer of this.#pending.values()) clearTimeout(timer);
  }

  #add(timer: NodeJS.Timeout): number {
    if (this.#isOver) clearTimeout(timer);
    this.#pending.set(++this.#lastId, timer);
    return this.#lastId;
  }
}

/** Node takes 0 for 1, and would not run such a timer before one of 1 ms. */
function inNode(delay: unknown): number {
  return Math.max(Number(delay) || 0, 0) + 1;
}
