// The steps of a call that are the same for an installed skill and a previewed one.

import { ask } from './engine/client.js';
import { messageOf, SkillError } from './errors.js';
import { CALL_OPTIONS, requireOptions } from './options.js';
import { type Runnable, runInSandbox } from './sandbox/run.js';
import type { CallOptions, Tool, ToolResult } from './types.js';

export async function runTool(runnable: Runnable, given: unknown, options: CallOptions): Promise<ToolResult> {
  requireOptions(options, CALL_OPTIONS);
  const { name, inputSchema } = runnable.tool;
  const input = asJson(given);
  const { answer: violations } = await ask({ job: 'check-input', schema: inputSchema, input }, options.signal).catch(
    (cause) => {
      // The engine's reader takes no lone surrogate, and only 128 levels.
      const isUnreadable = cause instanceof SkillError && cause.code === 'invalid-argument';
      throw isUnreadable
        ? new SkillError('invalid-input', 'The input is nested too deeply, or has text that is no Unicode.', { cause })
        : cause;
    },
  );
  if (violations.length > 0) {
    const faults = violations.map(({ path, message, missing }) =>
      missing ? `${path.join('.')} is missing` : `${path.join('.') || 'the input'}: ${message}`,
    );
    throw new SkillError('invalid-input', `The input does not fit ${name}: ${faults.join('; ')}.`, { violations });
  }
  return runInSandbox(runnable, input, options);
}

export function unknownTool(name: string, known: Tool[]): SkillError {
  const others = known.length > 0 ? ` The skill has ${known.map((tool) => tool.name).join(', ')}.` : '';
  return new SkillError('unknown-tool', `There is no tool named "${name}".${others}`);
}

/** The script gets the very value that was checked. */
function asJson(input: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(input));
  } catch (cause) {
    throw new SkillError('invalid-input', `The input is no JSON value (${messageOf(cause)}).`, { cause });
  }
}
