/** A time limit that stands still while a person is being asked. */
export class Countdown {
  #left: number;
  #since = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isOver = false;
  readonly #expire: () => void;

  constructor(milliseconds: number, expire: () => void) {
    // A longer delay overflows the timer, which then fires at once.
    this.#left = Math.min(milliseconds, 2 ** 31 - 1);
    this.#expire = expire;
  }

  run(): void {
    if (this.#isOver || this.#timer !== undefined) return;
    this.#since = Date.now();
    this.#timer = setTimeout(this.#expire, this.#left);
  }

  async pausedFor<T>(work: () => T | Promise<T>): Promise<T> {
    this.#pause();
    try {
      return await work();
    } finally {
      this.run();
    }
  }

  cancel(): void {
    this.#pause();
    this.#isOver = true;
  }

  #pause(): void {
    if (this.#timer === undefined) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#left -= Date.now() - this.#since;
  }
}
