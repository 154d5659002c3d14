// Every bound of this package. `docs/browser.md` states the same figures.

export const MIB = 1024 * 1024;

/** One download or folder. These two are the engine's own, applied before anything is read into memory. */
export const SOURCE_BYTES = 512 * MIB;
export const SOURCE_ENTRIES = 100_000;

/** To download and start the script of one of this package's Workers. */
export const WORKER_START_MS = 120_000;
export const ENGINE_TIME_MS = 120_000;
/** A WebAssembly memory never shrinks, so an engine that grew past this is let go. */
export const ENGINE_KEPT_BYTES = 256 * MIB;

export const INPUT_CHECK_MS = 5000;
/** Objects and arrays inside one another. */
export const INPUT_DEPTH = 128;
export const MOST_VIOLATIONS = 100;

export const SANDBOX_START_MS = 10_000;
/** How long an unused sandbox waits for the next call. */
export const SPARE_SANDBOX_MS = 60_000;
export const CALL_TIME_MS = 30_000;
/** Calls of `context` by one script. */
export const CONTEXT_REQUESTS = 10_000;
/** All artifacts of one call. */
export const ARTIFACT_BYTES = 64 * MIB;
export const RESULT_CHARACTERS = 16 * MIB;
