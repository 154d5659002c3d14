// Turns the validator's flat list of errors into a tree, and finds the value and the schema of each.

import type { OutputUnit, SchemaObject, Validator } from '@cfworker/json-schema';

/** A keyword that failed. For `properties`, `anyOf` and the like, the causes are what failed in its subschemas. */
export interface Fault extends OutputUnit {
  causes: Fault[];
}

/** The validator lists each error before its causes, whose locations start with its own. */
export function nestErrors(errors: OutputUnit[]): Fault[] {
  const roots: Fault[] = [];
  const ancestors: Fault[] = [];
  for (const error of errors) {
    const fault: Fault = { ...error, causes: [] };
    ancestors.length = ancestors.findLastIndex((ancestor) => isCause(fault, ancestor)) + 1;
    (ancestors.at(-1)?.causes ?? roots).push(fault);
    ancestors.push(fault);
  }
  return roots;
}

function isCause(fault: Fault, ancestor: Fault): boolean {
  // The causes of `if` lie beside it, in `then` or `else`.
  const location = ancestor.keywordLocation;
  const prefixes = ancestor.keyword === 'if' ? ['then', 'else'].map((key) => location.replace(/if$/, key)) : [location];
  return prefixes.some((prefix) => fault.keywordLocation.startsWith(`${prefix}/`) || isFalseAt(fault, prefix));
}

/** `items: false` fails at the location of `items` itself. */
function isFalseAt(fault: Fault, location: string): boolean {
  return fault.keyword === 'false' && fault.keywordLocation === location;
}

/** The keys that lead to the faulty value: `#/a~1b/0` gives `['a/b', '0']`. */
export function pathOf({ instanceLocation }: Fault): string[] {
  const steps = instanceLocation.split('/').slice(1);
  return steps.map((step) => decodeURIComponent(step).replaceAll('~1', '/').replaceAll('~0', '~'));
}

export function valueAt(input: unknown, path: string[]): unknown {
  return path.reduce((value, key) => (value as Record<string, unknown>)[key], input);
}

/** The schema that holds the keyword that failed. */
export function schemaOf({ absoluteKeywordLocation = '' }: Fault, validator: Validator): SchemaObject {
  const schema = validator.resolve(absoluteKeywordLocation.slice(0, absoluteKeywordLocation.lastIndexOf('/')));
  return typeof schema === 'object' ? schema : {};
}
