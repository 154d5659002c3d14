// The steps of a call that are the same for an installed skill and a previewed one.

import { SkillError } from './errors.js';
import { checkInput } from './input/client.js';
import { CALL_OPTIONS, requireOptions } from './options.js';
import { type Runnable, runInSandbox } from './sandbox/run.js';
import type { CallOptions, Tool, ToolResult } from './types.js';

export async function runTool(runnable: Runnable, given: unknown, options: CallOptions): Promise<ToolResult> {
  requireOptions(options, CALL_OPTIONS);
  const input = await checkInput(runnable.tool, given, options.signal);
  return runInSandbox(runnable, input, options);
}

export function unknownTool(name: string, known: Tool[]): SkillError {
  const others = known.length > 0 ? ` The skill has ${known.map((tool) => tool.name).join(', ')}.` : '';
  return new SkillError('unknown-tool', `There is no tool named "${name}".${others}`);
}
