// A tool that runs in a page, and so outside any sandbox.

import { CALL_TIME_MS } from '../../limits.js';
import { resultOf } from '../../sandbox/content.js';
import type { JsonSchema } from '../../index.js';
import type { Callable } from '../skill.js';
import { unlessAborted } from '../signals.js';

interface Listing {
  name: string;
  description?: string | undefined;
  inputSchema?: JsonSchema | undefined;
  annotations?: { readOnlyHint?: boolean | undefined } | undefined;
}

type Execute = (input: Record<string, unknown>, signal: AbortSignal, timeoutMs: number) => Promise<unknown>;

export function externalTool(
  { name, description = '', inputSchema, annotations }: Listing,
  execute: Execute,
): Callable {
  return {
    name,
    description,
    inputSchema: inputSchema ?? { type: 'object', properties: {} },
    needsConsent: annotations?.readOnlyHint !== true,
    async call(input, { signal: callers, timeoutMs = CALL_TIME_MS }) {
      const signal = AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(callers ? [callers] : [])]);
      const returned = await unlessAborted(execute(input as Record<string, unknown>, signal, timeoutMs), signal);
      return { ...resultOf(returned ?? null), artifacts: [] };
    },
  };
}
