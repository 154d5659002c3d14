// One call of one tool, in a frame of its own that is gone when the call ends.

import { SkillError, stopIfAborted } from '../errors.js';
import { SANDBOX_START_MS } from '../limits.js';
import type { CallOptions, Tool, ToolResult } from '../types.js';
import type { ReadFile } from './context.js';
import { policyFor } from './frame.js';
import type { Call, FromScript } from './messages.js';
import { converse } from './session.js';
import { releaseFrame, takeFrame } from './spare.js';

export interface Runnable {
  skill: string;
  tool: Tool;
  code: string;
  readFile: ReadFile;
}

const NOT_STARTED = "The sandbox did not start. The page's Content Security Policy may forbid it.";

export async function runInSandbox(runnable: Runnable, input: unknown, options: CallOptions): Promise<ToolResult> {
  const { skill, tool, code, readFile } = runnable;
  const { signal, allowOrigins = [], documentSurface = false } = options;
  const call: Call = { code, input, hasFetchData: Boolean(options.fetchData), documentSurface };
  stopIfAborted(signal);

  return converse({ skill, tool: tool.name, readFile }, options, (receive, fail) => {
    const frame = takeFrame(policyFor(allowOrigins));
    const { port } = frame;
    const starting = setTimeout(() => fail(new SkillError('sandbox-failed', NOT_STARTED)), SANDBOX_START_MS);
    let hasAnswered = false;

    port.addEventListener('message', ({ data }: MessageEvent<FromScript>) => {
      clearTimeout(starting);
      hasAnswered = data?.kind === 'returned' || data?.kind === 'threw';
      receive(data);
    });
    port.addEventListener('messageerror', fail);
    port.start();
    port.postMessage(call);

    return {
      send: (reply) => port.postMessage(reply),
      close() {
        clearTimeout(starting);
        releaseFrame(frame, hasAnswered);
      },
    };
  });
}
