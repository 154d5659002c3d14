// One call of one tool, in a frame of its own that is gone when the call ends.

import { SkillError, stopIfAborted } from '../errors.js';
import { SANDBOX_START_MS } from '../limits.js';
import type { CallOptions, Tool, ToolResult } from '../types.js';
import type { ReadFile } from './context.js';
import { openFrame } from './frame.js';
import { converse } from './session.js';

export interface Runnable {
  skill: string;
  tool: Tool;
  code: Blob;
  readFile: ReadFile;
}

const NOT_STARTED = "The sandbox did not start. The page's Content Security Policy may forbid it.";

export async function runInSandbox(runnable: Runnable, input: unknown, options: CallOptions): Promise<ToolResult> {
  const { skill, tool, readFile } = runnable;
  const { signal, allowOrigins = [], documentSurface = false } = options;
  const call = { code: await runnable.code.text(), input, hasFetchData: Boolean(options.fetchData), documentSurface };
  stopIfAborted(signal);

  return converse({ skill, tool: tool.name, readFile }, options, (receive, fail) => {
    const { port1: port, port2: scriptsPort } = new MessageChannel();
    const frame = openFrame(call, scriptsPort, allowOrigins);
    const starting = setTimeout(() => fail(new SkillError('sandbox-failed', NOT_STARTED)), SANDBOX_START_MS);

    port.addEventListener('message', ({ data }) => {
      clearTimeout(starting);
      receive(data);
    });
    port.addEventListener('messageerror', fail);
    port.start();

    return {
      send: (reply) => port.postMessage(reply),
      close() {
        clearTimeout(starting);
        port.close();
        frame.remove();
      },
    };
  });
}
