import { SkillError } from 'skill-lint-web';
import { byId, fill } from './dom.js';

export function say(text: string, kind: 'busy' | 'ok' | 'error' = 'ok'): void {
  const status = byId('status');
  status.className = kind;
  fill(status, text);
}

export function describe(error: unknown): string {
  return error instanceof SkillError ? `${error.message} (${error.code})` : String(error);
}

/** Says what is going on, and then how it went. */
export async function attempt(doing: string, work: () => Promise<string | undefined>): Promise<void> {
  say(doing, 'busy');
  try {
    const outcome = await work();
    if (outcome !== undefined) say(outcome);
  } catch (error) {
    say(describe(error), 'error');
  }
}
