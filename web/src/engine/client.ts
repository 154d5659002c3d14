// Sends a job to one of the two WebAssembly modules. Each is downloaded when it first gets one.

import { SkillError } from '../errors.js';
import { JobWorker } from '../job-worker.js';
import { ENGINE_TIME_MS } from '../limits.js';
import type {
  Answers,
  CheckerRequest,
  EngineOptions,
  Failure,
  Positions,
  Reply,
  Request,
  VerifierRequest,
} from './protocol.js';

export interface Answered<Answer> {
  answer: Answer;
  blob(position: number): Blob;
  blobs(positions: Positions): Map<string, Blob>;
}

// A bundler finds a Worker's script only if `new Worker(new URL(…))` is written out.
const verifier = engine(() => new Worker(new URL('./verifier-worker.js', import.meta.url), { type: 'module' }));
const checker = engine(() => new Worker(new URL('./checker-worker.js', import.meta.url), { type: 'module' }));

export async function askVerifier<Job extends VerifierRequest['job']>(
  request: VerifierRequest & { job: Job },
  signal?: AbortSignal,
): Promise<Answered<Answers[Job]>> {
  return answerOf(await verifier.run(request, signal));
}

export async function askChecker<Job extends CheckerRequest['job']>(
  request: CheckerRequest & { job: Job },
  signal?: AbortSignal,
): Promise<Answered<Answers[Job]>> {
  return answerOf(await checker.run(request, signal));
}

export function errorOf({ code, message, report }: Failure): SkillError {
  return new SkillError(code, message, { report });
}

/** Only what the engine reads, since a signal cannot be sent to a Worker. */
export function engineOptions({ targets, ignore, digest, publicKey }: EngineOptions): EngineOptions {
  return { targets, ignore, digest, publicKey };
}

function engine(start: () => Worker): JobWorker<Request, Reply> {
  return new JobWorker({
    start,
    timeLimitMs: ENGINE_TIME_MS,
    timeoutError: () => new SkillError('engine-failed', `The engine gave no answer in ${ENGINE_TIME_MS / 1000} s.`),
    isSpent: (reply) => reply.isSpent,
  });
}

function answerOf<Answer>(reply: Reply): Answered<Answer> {
  if ('failure' in reply) throw errorOf(reply.failure);

  const blob = (position: number) => new Blob(reply.buffers.slice(position, position + 1));
  return {
    answer: reply.answer as Answer,
    blob,
    blobs: (positions) => new Map(positions.map(([path, position]) => [path, blob(position)])),
  };
}
