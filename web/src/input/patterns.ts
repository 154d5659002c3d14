// Reads the patterns of a schema as the linter does.

import { quoted } from './wording.js';

const NativeRegExp = RegExp;

/**
 * The validator compiles each pattern with `new RegExp(pattern, 'u')`, and has no option for that.
 * Unicode mode refuses common patterns that the linter passes, such as `^[\w-.]+$`. So this replaces the constructor,
 * which is safe in a Worker that runs nothing else.
 */
export function useLenientPatterns(): void {
  globalThis.RegExp = new Proxy(NativeRegExp, { construct: (_, [pattern]) => compile(pattern) });
}

/** In Unicode mode if the pattern is valid there. Without that mode, `\p{L}` would quietly mean the letter p. */
function compile(pattern: string): RegExp {
  const needsUnicode = /\\p\{/i.test(pattern);
  const compiled = tryCompile(withHexEscapes(pattern), 'u') ?? (needsUnicode ? undefined : tryCompile(pattern, ''));
  if (!compiled) throw new Error(`the pattern ${quoted(pattern)} cannot be read`);
  return compiled;
}

function tryCompile(pattern: string, flags: string): RegExp | undefined {
  try {
    return new NativeRegExp(pattern, flags);
  } catch {
    return undefined;
  }
}

/** Unicode mode refuses a needless escape such as `\_`, but takes `\x5f`. */
function withHexEscapes(pattern: string): string {
  return pattern.replaceAll(/\\([ -/:-@[-`{-~])/g, (_, symbol: string) => `\\x${symbol.charCodeAt(0).toString(16)}`);
}
