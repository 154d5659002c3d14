import type { ValidationReport, Violation } from './types.js';

/** Stable. `docs/browser.md` says when each is given. */
export type ErrorCode =
  | 'invalid-argument'
  | 'unsupported'
  | 'aborted'
  | 'download-failed'
  | 'too-large'
  | 'no-skill'
  | 'several-skills'
  | 'invalid-index'
  | 'invalid-bundle'
  | 'invalid-skill'
  | 'integrity'
  | 'digest-mismatch'
  | 'unsigned'
  | 'bad-signature'
  | 'folder-in-use'
  | 'downgrade'
  | 'quota-exceeded'
  | 'storage-failed'
  | 'not-installed'
  | 'unknown-tool'
  | 'invalid-input'
  | 'invalid-result'
  | 'timeout'
  | 'sandbox-failed'
  | 'engine-failed';

interface Details {
  report?: ValidationReport | undefined;
  violations?: Violation[];
  cause?: unknown;
}

export class SkillError extends Error {
  override readonly name = 'SkillError';
  readonly code: ErrorCode;
  /** For `invalid-skill`: the findings. */
  readonly report: ValidationReport | undefined;
  /** For `invalid-input`: the first 100 faults of the input. */
  readonly violations: Violation[];
  /** For `invalid-input`: the required fields that are absent, nested ones as `outer.inner`. */
  readonly missing: string[];

  constructor(code: ErrorCode, message: string, { report, violations = [], cause }: Details = {}) {
    super(message, cause === undefined ? {} : { cause });
    this.code = code;
    this.report = report;
    this.violations = violations;
    this.missing = violations.filter((violation) => violation.missing).map((violation) => violation.path.join('.'));
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function abortion(signal: AbortSignal | undefined): SkillError {
  return new SkillError('aborted', 'The work was cancelled.', { cause: signal?.reason });
}

export function stopIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw abortion(signal);
}
