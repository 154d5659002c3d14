// Every bound of a run. `docs/agent.md` states the same figures.

import type { Limits } from './types.js';

export const DEFAULT_LIMITS: Limits = { turns: 20, runMs: 1_800_000, toolMs: 600_000, answerMs: 300_000 };

/** Turns in a row in which the model calls only tools that do not exist. */
export const MISSES_IN_A_ROW = 3;
/** Of one file or result, as the model gets it. */
export const TEXT_CHARACTERS = 100_000;
/** For an endpoint to connect, and to list what it has. */
export const ENDPOINT_MS = 5000;
/** Tries to write a skill that passes `check`. */
export const DRAFTS = 3;
/** The latest sessions that are remembered. */
export const SESSIONS = 20;
