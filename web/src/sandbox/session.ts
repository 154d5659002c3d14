// The host's side of one call, in a browser or in Node: answers the script's requests until it has a result.

import { abortion, messageOf, SkillError } from '../errors.js';
import { CALL_TIME_MS, CONTEXT_REQUESTS, MIB, RESULT_CHARACTERS } from '../limits.js';
import type { CallOptions, ToolResult } from '../types.js';
import { resultOf } from './content.js';
import { Context, type ReadFile } from './context.js';
import { Countdown } from './countdown.js';
import type { FromScript, ToScript } from './messages.js';

export interface Callee {
  skill: string;
  tool: string;
  readFile: ReadFile;
}

export interface Sandbox {
  send(reply: ToScript): void;
  close(): void;
}

/** Starts the script. Neither handler may be called before this returns. */
export type OpenSandbox = (receive: (message: FromScript) => void, fail: (cause: unknown) => void) => Sandbox;

export async function converse(callee: Callee, options: CallOptions, open: OpenSandbox): Promise<ToolResult> {
  const { skill, tool, readFile } = callee;
  const { timeoutMs = CALL_TIME_MS, signal } = options;

  // Node 20 has no `Promise.withResolvers`.
  let resolve!: (result: Omit<ToolResult, 'artifacts'>) => void;
  let reject!: (error: SkillError) => void;
  const outcome = new Promise<Omit<ToolResult, 'artifacts'>>((...settlers) => ([resolve, reject] = settlers));

  const running = new AbortController();
  const countdown = new Countdown(timeoutMs, () =>
    reject(new SkillError('timeout', `${tool} was stopped after ${timeoutMs} ms.`)),
  );
  const context = new Context({ readFile, options, countdown, caller: { skill, tool, signal: running.signal } });
  let messages = 0;

  async function receive(message: FromScript) {
    if (running.signal.aborted) return;
    // Besides its requests, a script sends its start and its end.
    if (++messages > CONTEXT_REQUESTS + 2) {
      throw new SkillError('too-large', `The script called its context more than ${CONTEXT_REQUESTS} times.`);
    }

    if (message.kind === 'request') {
      try {
        sandbox.send({ id: message.id, value: await context.answer(message.method, message.args) });
      } catch (error) {
        if (error instanceof SkillError) throw error;
        sandbox.send({ id: message.id, error: messageOf(error) });
      }
    } else if (message.kind === 'returned') {
      resolve(resultOf(JSON.parse(bounded(message.json))));
    } else if (message.kind === 'threw') {
      resolve({ content: [{ type: 'text', text: bounded(message.message) }], isError: true });
    } else if (messages === 1) {
      countdown.run();
    }
  }

  function fail(cause: unknown) {
    if (cause instanceof SkillError) reject(cause);
    else reject(new SkillError('invalid-result', 'The script sent a message that cannot be read.', { cause }));
  }

  const sandbox = open((message) => receive(message).catch(fail), fail);
  signal?.addEventListener('abort', () => reject(abortion(signal)), { signal: running.signal });
  try {
    return { ...(await outcome), artifacts: [...context.artifacts.values()] };
  } finally {
    countdown.cancel();
    running.abort();
    sandbox.close();
  }
}

function bounded(sent: unknown): string {
  const text = String(sent);
  if (text.length > RESULT_CHARACTERS)
    throw new SkillError('too-large', `The tool's result is larger than ${RESULT_CHARACTERS / MIB} MiB.`);
  return text;
}
