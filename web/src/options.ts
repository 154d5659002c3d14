// Options come from plain JavaScript too, and a pin that is misspelt or null must not be passed over.

import { SkillError } from './errors.js';
import type { CallOptions, InstallOptions } from './types.js';

type Kind = [description: string, fits: (value: unknown) => boolean];
type Kinds<Options> = Record<keyof Options, Kind>;

const ORIGIN = /^(?:https?|wss?):\/\/[a-z0-9.-]+(?::\d+)?$/i;

const isText = (value: unknown): value is string => typeof value === 'string';
const TEXT: Kind = ['a string', isText];
const TEXTS: Kind = ['a list of strings', (value) => Array.isArray(value) && value.every(isText)];
const FLAG: Kind = ['true or false', (value) => typeof value === 'boolean'];
const HANDLER: Kind = ['a function', (value) => typeof value === 'function'];
// Not `instanceof`, which fails on the signal of another frame.
const SIGNAL: Kind = ['an AbortSignal', (value) => String(value) === '[object AbortSignal]'];

/** One object may serve `install`, `preview`, `validate`, `verify` and `readIndex`. */
export const SOURCE_OPTIONS: Kinds<InstallOptions> = {
  digest: TEXT,
  publicKey: TEXT,
  targets: TEXTS,
  ignore: TEXTS,
  folder: TEXT,
  ref: TEXT,
  corsProxy: TEXT,
  signal: SIGNAL,
  allowDowngrade: FLAG,
};

export const CALL_OPTIONS: Kinds<CallOptions> = {
  timeoutMs: ['a number above 0', (value) => typeof value === 'number' && value > 0],
  signal: SIGNAL,
  confirm: HANDLER,
  fetchData: HANDLER,
  allowOrigins: [
    'a list of origins such as https://example.com',
    (value) => Array.isArray(value) && value.every((origin) => isText(origin) && ORIGIN.test(origin)),
  ],
  documentSurface: FLAG,
};

export function requireOptions(options: unknown, kinds: Record<string, Kind>): void {
  const names = Object.keys(kinds).join(', ');
  if (typeof options !== 'object' || options === null || options instanceof EventTarget) {
    throw invalid(`The options must be an object, with any of ${names}.`);
  }
  const unknown = Object.keys(options).find((name) => !Object.hasOwn(kinds, name));
  if (unknown !== undefined) throw invalid(`There is no option \`${unknown}\`; there are ${names}.`);
  for (const [name, [description, fits]] of Object.entries(kinds)) {
    const value: unknown = Reflect.get(options, name);
    if (value !== undefined && !fits(value)) throw invalid(`\`${name}\` must be ${description}.`);
  }
}

function invalid(message: string): SkillError {
  return new SkillError('invalid-argument', message);
}
