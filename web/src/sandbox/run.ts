// One call of one tool, in a sandbox of its own that is gone when the call ends.

import { abortion, messageOf, SkillError, stopIfAborted } from '../errors.js';
import { CALL_TIME_MS, CONTEXT_REQUESTS, MIB, RESULT_CHARACTERS, SANDBOX_START_MS } from '../limits.js';
import type { CallOptions, Tool, ToolResult } from '../types.js';
import { resultOf } from './content.js';
import { Context, type ReadFile } from './context.js';
import { Countdown } from './countdown.js';
import { openFrame } from './frame.js';
import type { FromScript, ToScript } from './messages.js';

export interface Runnable {
  skill: string;
  tool: Tool;
  code: Blob;
  readFile: ReadFile;
}

const NOT_STARTED = "The sandbox did not start. The page's Content Security Policy may forbid it.";

export async function runInSandbox(runnable: Runnable, input: unknown, options: CallOptions): Promise<ToolResult> {
  const { skill, tool, readFile } = runnable;
  const { timeoutMs = CALL_TIME_MS, signal, allowOrigins = [], documentSurface = false } = options;
  const start = { code: await runnable.code.text(), input, hasFetchData: Boolean(options.fetchData), documentSurface };
  stopIfAborted(signal);

  const { port1: port, port2: scriptsPort } = new MessageChannel();
  const frame = openFrame(start, scriptsPort, allowOrigins);
  const { promise: outcome, resolve, reject } = Promise.withResolvers<Omit<ToolResult, 'artifacts'>>();
  const running = new AbortController();
  const starting = setTimeout(() => reject(new SkillError('sandbox-failed', NOT_STARTED)), SANDBOX_START_MS);
  const countdown = new Countdown(timeoutMs, () =>
    reject(new SkillError('timeout', `${tool.name} was stopped after ${timeoutMs} ms.`)),
  );
  const context = new Context({
    readFile,
    options,
    countdown,
    caller: { skill, tool: tool.name, signal: running.signal },
  });
  let messages = 0;

  const reply = (message: ToScript) => port.postMessage(message);
  const receive = async (message: FromScript) => {
    // Besides its requests, a script sends its start and its end.
    if (++messages > CONTEXT_REQUESTS + 2) {
      throw new SkillError('too-large', `The script called its context more than ${CONTEXT_REQUESTS} times.`);
    }
    if (message.kind === 'request') {
      try {
        reply({ id: message.id, value: await context.answer(message.method, message.args) });
      } catch (error) {
        if (error instanceof SkillError) throw error;
        reply({ id: message.id, error: messageOf(error) });
      }
    } else if (message.kind === 'returned') {
      resolve(resultOf(JSON.parse(bounded(message.json))));
    } else if (message.kind === 'threw') {
      resolve({ content: [{ type: 'text', text: bounded(message.message) }], isError: true });
    } else if (messages === 1) {
      clearTimeout(starting);
      countdown.run();
    }
  };
  const fail = (cause: unknown) =>
    reject(
      cause instanceof SkillError
        ? cause
        : new SkillError('invalid-result', 'The script sent a message that cannot be read.', { cause }),
    );
  port.addEventListener('message', ({ data }) => receive(data).catch(fail), { signal: running.signal });
  port.addEventListener('messageerror', fail, { signal: running.signal });
  signal?.addEventListener('abort', () => reject(abortion(signal)), { signal: running.signal });
  port.start();
  try {
    return { ...(await outcome), artifacts: [...context.artifacts.values()] };
  } finally {
    clearTimeout(starting);
    countdown.cancel();
    running.abort();
    port.close();
    frame.remove();
  }
}

function bounded(sent: unknown): string {
  const text = String(sent);
  if (text.length > RESULT_CHARACTERS)
    throw new SkillError('too-large', `The tool's result is larger than ${RESULT_CHARACTERS / MIB} MiB.`);
  return text;
}
