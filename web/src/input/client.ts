// Checks a tool's input against its schema. That happens in a Worker, which can be ended:
// a pattern as common as `^(\w+\s?)*$` takes hours on some texts.

import { askVerifier } from '../engine/client.js';
import { messageOf, SkillError } from '../errors.js';
import { JobWorker } from '../job-worker.js';
import { INPUT_CHECK_MS, INPUT_DEPTH } from '../limits.js';
import type { Tool, Violation } from '../types.js';
import type { InputReply, InputRequest } from './protocol.js';

/** No credential that the engine knows is shorter than this. */
const MAY_BE_CREDENTIAL = /\S{16}/;

const validator = new JobWorker<InputRequest, InputReply>({
  start: () => new Worker(new URL('./input-worker.js', import.meta.url), { type: 'module' }),
  timeLimitMs: INPUT_CHECK_MS,
  timeoutError: () => undecided(`checking values by it takes more than ${INPUT_CHECK_MS / 1000} s`),
});

/** Returns the input as JSON has it, so that the script gets the very value that was checked. */
export async function checkInput(
  tool: Pick<Tool, 'name' | 'inputSchema'>,
  given: unknown,
  signal?: AbortSignal,
): Promise<unknown> {
  const input = asJson(given);
  if (!isPortable(input, INPUT_DEPTH)) {
    throw new SkillError('invalid-input', 'The input is nested too deeply, or has text that is no Unicode.');
  }

  const reply = await validator.run({ schema: tool.inputSchema, input }, signal);
  if ('undecided' in reply) throw undecided(reply.undecided);
  if (reply.violations.length === 0) return input;

  const violations = await maskCredentials(reply.violations, signal);
  const faults = violations.map(describeViolation).join('; ');
  throw new SkillError('invalid-input', `The input does not fit ${tool.name}: ${faults}.`, { violations });
}

function asJson(input: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(input));
  } catch (cause) {
    throw new SkillError('invalid-input', `The input is no JSON value (${messageOf(cause)}).`, { cause });
  }
}

/** Whether a value has at most `depth` levels, and no lone surrogate such as `'\ud83d'`. */
function isPortable(value: unknown, depth: number): boolean {
  if (typeof value === 'string') return value.isWellFormed();
  if (typeof value !== 'object' || value === null) return true;
  if (depth === 0) return false;
  return Object.entries(value).every(([key, member]) => key.isWellFormed() && isPortable(member, depth - 1));
}

/** A message quotes the faulty value, and often goes on to a model or a log. */
async function maskCredentials(violations: Violation[], signal: AbortSignal | undefined): Promise<Violation[]> {
  const messages = violations.map(({ message }) => message);
  if (!messages.some((message) => MAY_BE_CREDENTIAL.test(message))) return violations;

  const { answer: masked } = await askVerifier({ job: 'mask', messages }, signal);
  return violations.map((violation, index) => ({ ...violation, message: masked[index] ?? '' }));
}

function describeViolation({ path, message, missing }: Violation): string {
  return missing ? `${path.join('.')} is missing` : `${path.join('.') || 'the input'}: ${message}`;
}

function undecided(reason: string): SkillError {
  return new SkillError('invalid-skill', `The input cannot be checked by the tool's schema: ${reason}.`);
}
