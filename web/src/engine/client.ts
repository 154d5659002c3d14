// Starts the engine when it is first needed, gives it one job at a time, and replaces it when it breaks.

import { abortion, messageOf, SkillError, stopIfAborted } from '../errors.js';
import { ENGINE_TIME_MS } from '../limits.js';
import type { Answers, EngineOptions, Failure, Positions, Reply, Request } from './protocol.js';

export interface Answered<Answer> {
  answer: Answer;
  blob(position: number): Blob;
  blobs(positions: Positions): Map<string, Blob>;
}

let worker: Worker | undefined;
let queue: Promise<unknown> = Promise.resolve();

export async function ask<Job extends Request['job']>(
  request: Request & { job: Job },
  signal?: AbortSignal,
): Promise<Answered<Answers[Job]>> {
  const turn = queue.then(() => send(request, signal));
  queue = turn.catch(() => undefined);
  const reply = await unlessAborted(turn, signal);
  if ('failure' in reply) throw errorOf(reply.failure);
  const blob = (position: number) => new Blob(reply.buffers.slice(position, position + 1));
  return {
    answer: reply.answer as Answers[Job],
    blob,
    blobs: (positions) => new Map(positions.map(([path, position]) => [path, blob(position)])),
  };
}

/** A job that still waits for its turn is given up at once too. */
function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(abortion(signal));
    signal?.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}

export function errorOf({ code, message, report }: Failure): SkillError {
  return new SkillError(code, message, { report });
}

/** Only what the engine reads, since a signal cannot be sent to a Worker. */
export function engineOptions({ targets, ignore, digest, publicKey }: EngineOptions): EngineOptions {
  return { targets, ignore, digest, publicKey };
}

async function send(request: Request, signal: AbortSignal | undefined): Promise<Reply> {
  stopIfAborted(signal);
  const listening = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isUsable = false;
  try {
    const engine = (worker ??= new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }));
    const reply = await new Promise<Reply>((resolve, reject) => {
      const fail = (message: string) => reject(new SkillError('engine-failed', message));
      engine.addEventListener('message', ({ data }) => resolve(data), { signal: listening.signal });
      engine.addEventListener('error', () => fail("The engine's Worker could not be started."), {
        signal: listening.signal,
      });
      signal?.addEventListener('abort', () => reject(abortion(signal)), { signal: listening.signal });
      timer = setTimeout(() => fail(`The engine gave no answer in ${ENGINE_TIME_MS / 1000} s.`), ENGINE_TIME_MS);
      engine.postMessage(request);
    });
    isUsable = !reply.isSpent;
    return reply;
  } catch (cause) {
    if (cause instanceof SkillError) throw cause;
    throw new SkillError('engine-failed', `The engine could not be asked (${messageOf(cause)}).`, { cause });
  } finally {
    clearTimeout(timer);
    listening.abort();
    if (!isUsable) {
      worker?.terminate();
      worker = undefined;
    }
  }
}
