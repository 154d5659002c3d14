// A Worker that starts when it is first needed, takes one job at a time, and is replaced when it breaks or hangs.

import { abortion, messageOf, SkillError, stopIfAborted } from './errors.js';
import { WORKER_START_MS } from './limits.js';

/** What a Worker posts for each job: first `started`, and then the reply. */
export type WorkerMessage<Reply> = 'started' | Reply;

interface Settings<Reply> {
  start(): Worker;
  /** Counts from the start of a job, so the time to download the Worker's script is not part of it. */
  timeLimitMs: number;
  timeoutError(): SkillError;
  /** Whether the Worker must be replaced after this reply. */
  isSpent?(reply: Reply): boolean;
}

export class JobWorker<Request, Reply> {
  readonly #settings: Settings<Reply>;
  #worker: Worker | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(settings: Settings<Reply>) {
    this.#settings = settings;
  }

  run(request: Request, signal?: AbortSignal): Promise<Reply> {
    const turn = this.#queue.then(() => this.#runNow(request, signal));
    this.#queue = turn.catch(() => undefined);
    return unlessAborted(turn, signal);
  }

  async #runNow(request: Request, signal: AbortSignal | undefined): Promise<Reply> {
    stopIfAborted(signal);
    try {
      this.#worker ??= this.#settings.start();
      const reply = await this.#exchange(this.#worker, request, signal);
      if (this.#settings.isSpent?.(reply)) this.#terminate();
      return reply;
    } catch (cause) {
      this.#terminate();
      if (cause instanceof SkillError) throw cause;
      throw new SkillError('engine-failed', `The engine could not be asked (${messageOf(cause)}).`, { cause });
    }
  }

  async #exchange(worker: Worker, request: Request, signal: AbortSignal | undefined): Promise<Reply> {
    const { promise, resolve, reject } = Promise.withResolvers<Reply>();
    const failToStart = () => reject(new SkillError('engine-failed', "The engine's Worker could not be started."));
    let timer = setTimeout(failToStart, WORKER_START_MS);

    const receive = ({ data }: MessageEvent<WorkerMessage<Reply>>) => {
      if (data !== 'started') return resolve(data);
      clearTimeout(timer);
      timer = setTimeout(() => reject(this.#settings.timeoutError()), this.#settings.timeLimitMs);
    };

    const listening = new AbortController();
    worker.addEventListener('message', receive, { signal: listening.signal });
    worker.addEventListener('error', failToStart, { signal: listening.signal });
    signal?.addEventListener('abort', () => reject(abortion(signal)), { signal: listening.signal });
    try {
      worker.postMessage(request);
      return await promise;
    } finally {
      clearTimeout(timer);
      listening.abort();
    }
  }

  #terminate(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}

/** A job that still waits for its turn is given up at once too. */
function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(abortion(signal));
    signal?.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}
