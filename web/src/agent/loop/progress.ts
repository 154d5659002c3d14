// One run as it goes: its record, its events, its pauses and its end.

import { messageOf } from '../../errors.js';
import type { Artifact } from '../../index.js';
import { unlessAborted } from '../signals.js';
import type {
  Asking,
  Happening,
  Limits,
  Phase,
  RunOptions,
  RuntimeRun,
  TerminationReason,
  UIBridge,
} from '../types.js';

/** The reason of a run's signal. */
export class Termination extends Error {
  readonly reason: TerminationReason;

  constructor(reason: TerminationReason, message: string) {
    super(message);
    this.reason = reason;
  }
}

export class Progress {
  readonly run: RuntimeRun;
  readonly limits: Limits;
  readonly #ended = new AbortController();
  readonly #onEvent: RunOptions['onEvent'];

  constructor(userPrompt: string, limits: Limits, { signal, sessionId = crypto.randomUUID(), onEvent }: RunOptions) {
    this.limits = limits;
    this.#onEvent = onEvent;
    this.run = {
      id: crypto.randomUUID(),
      sessionId,
      status: 'running',
      phase: 'discover',
      userPrompt,
      startedAt: now(),
      activeSkillNames: [],
      artifacts: [],
      trace: [],
    };

    const timer = later(limits.runMs, () => this.stop('timeout', `The run took more than ${limits.runMs} ms.`));
    this.signal.addEventListener('abort', () => clearTimeout(timer));
    signal?.addEventListener('abort', () => this.cancel(), { signal: this.signal });
    if (signal?.aborted) this.cancel();
  }

  /** Aborts with a `Termination` when the run ends. */
  get signal(): AbortSignal {
    return this.#ended.signal;
  }

  /** The first reason counts. */
  stop(reason: TerminationReason, message: string): void {
    this.#ended.abort(new Termination(reason, message));
  }

  cancel(): void {
    this.stop('user-cancelled', 'The run was cancelled.');
  }

  enter(phase: Phase): void {
    this.signal.throwIfAborted();
    this.run.phase = phase;
  }

  tell(happening: Happening): void {
    // Work that was given up on may still finish.
    if (this.signal.aborted && happening.type !== 'run-ended') return;

    const event = { ...happening, id: crypto.randomUUID(), runId: this.run.id, ts: now() };
    if (event.type !== 'text-delta') this.run.trace.push(event);
    this.callApplication(() => this.#onEvent?.(event, this.run));
  }

  callApplication(hook: () => void): void {
    try {
      hook();
    } catch (error) {
      this.stop('hook-error', messageOf(error));
    }
  }

  keep(artifacts: Artifact[]): void {
    for (const artifact of artifacts) {
      this.run.artifacts.push({ ...artifact, id: crypto.randomUUID(), runId: this.run.id, createdAt: now() });
    }
  }

  /** Pauses the run for the user. `withdrawal` ends only this request. */
  async waitFor<Answer>(
    kind: keyof UIBridge,
    request: (asking: Asking) => Promise<Answer>,
    withdrawal?: AbortSignal,
  ): Promise<Answer> {
    const { phase } = this.run;
    const { answerMs } = this.limits;
    const signal = AbortSignal.any([this.signal, ...(withdrawal ? [withdrawal] : [])]);

    this.enter('interact');
    this.run.status = 'interrupted';
    this.run.interruptExpiresAt = new Date(Date.now() + Math.min(answerMs, LONGEST_DELAY)).toISOString();
    this.tell({ type: 'run-interrupted', message: kind });

    const timer = later(answerMs, () => this.stop('interaction-timeout', `No answer came in ${answerMs} ms.`));
    try {
      return await unlessAborted(request({ signal, stop: () => this.cancel() }), signal);
    } catch (error) {
      if (!signal.aborted) this.stop('hook-error', messageOf(error));
      throw error;
    } finally {
      clearTimeout(timer);
      if (!this.signal.aborted) this.#resume(phase);
    }
  }

  #resume(phase: Phase): void {
    Object.assign(this.run, { status: 'running', phase });
    delete this.run.interruptExpiresAt;
    this.tell({ type: 'run-resumed' });
  }

  /** The run must have been stopped. */
  finish(): RuntimeRun {
    const { reason, message }: Termination = this.signal.reason;
    const ending = { endedAt: now(), terminationReason: reason };
    delete this.run.interruptExpiresAt;

    if (reason === 'final-answer')
      Object.assign(this.run, ending, { status: 'completed', phase: 'complete', answer: message });
    else if (reason === 'user-cancelled') Object.assign(this.run, ending, { status: 'cancelled', phase: 'fail' });
    else Object.assign(this.run, ending, { status: 'failed', phase: 'fail', error: message });

    this.tell({ type: 'run-ended', message: reason });
    return this.run;
  }
}

/** A longer delay overflows a timer, which then fires at once. */
const LONGEST_DELAY = 2 ** 31 - 1;

function later(milliseconds: number, work: () => void): number {
  return setTimeout(work, Math.min(milliseconds, LONGEST_DELAY));
}

function now(): string {
  return new Date().toISOString();
}
