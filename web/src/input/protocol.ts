// What the page asks of the input check's Worker, and its replies.

import type { JsonSchema, Violation } from '../types.js';

export interface InputRequest {
  schema: JsonSchema;
  input: unknown;
}

/** `undecided` completes "The input cannot be checked by the tool's schema:". */
export type InputReply = { violations: Violation[] } | { undecided: string };
