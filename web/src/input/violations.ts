// Turns the validator's errors into plain violations, one for each thing that the caller must mend.

import type { SchemaObject, Validator } from '@cfworker/json-schema';
import { MOST_VIOLATIONS } from '../limits.js';
import type { Violation } from '../types.js';
import { judgeAlternatives } from './alternatives.js';
import { type Fault, nestErrors, pathOf, schemaOf, valueAt } from './faults.js';
import { describeBreach, quoted } from './wording.js';

/** The first violations, in the order of the input. */
export function violationsOf(input: unknown, validator: Validator): Violation[] {
  const { valid, errors } = validator.validate(input);
  if (valid) return [];

  const collector = new Collector(input, validator);
  collector.addAll(nestErrors(errors));
  const violations = collector.sorted();

  // The verdict is the validator's, even if none of its errors can be put into words.
  return violations.length > 0 ? violations : [{ path: [], message: 'it does not fit the schema', missing: false }];
}

class Collector {
  readonly #input: unknown;
  readonly #validator: Validator;
  /** By path and message, since two subschemas can find the same fault. */
  readonly #found = new Map<string, { violation: Violation; position: number[] }>();

  constructor(input: unknown, validator: Validator) {
    this.#input = input;
    this.#validator = validator;
  }

  addAll(faults: Fault[]): void {
    for (const fault of withoutFalselyUnevaluated(withoutUncountedItems(faults))) {
      if (this.#found.size === MOST_VIOLATIONS) return;
      this.#add(fault);
    }
  }

  sorted(): Violation[] {
    const found = [...this.#found.values()].toSorted((first, second) => compare(first.position, second.position));
    return found.map(({ violation }) => violation);
  }

  #add(fault: Fault): void {
    const path = pathOf(fault);
    switch (fault.keyword) {
      case 'false':
        return this.#report(path, 'no value is allowed here');
      case 'anyOf':
      case 'oneOf':
        return this.#addAlternatives(fault, path);
      case 'required':
      case 'dependentRequired':
      case 'dependencies':
        return this.#addMissingFields(fault, path);
      case 'additionalProperties':
      case 'unevaluatedProperties':
      case 'propertyNames':
        return this.#addUnlistedProperty(fault, path);
      case 'contains':
      case 'minContains':
        return this.#report(path, 'the list has too few items that fit `contains`');
      case 'maxContains':
        return this.#report(path, 'the list has too many items that fit `contains`');
      default:
        if (fault.causes.length > 0) return this.addAll(fault.causes);
        return this.#report(path, describeBreach(this.#valueAt(path), this.#schemaOf(fault), fault.keyword));
    }
  }

  #addAlternatives(fault: Fault, path: string[]): void {
    const verdict = judgeAlternatives(fault, this.#schemaOf(fault), this.#valueAt(path), this.#validator);
    if ('faults' in verdict) this.addAll(verdict.faults);
    else if ('missing' in verdict) this.#reportMissing(path, verdict.missing);
    else this.#report(path, verdict.message);
  }

  /** The validator names a missing field only inside a sentence, so the names come from the schema. */
  #addMissingFields(fault: Fault, path: string[]): void {
    const object = this.#valueAt(path) as object;
    for (const name of requiredNames(this.#schemaOf(fault), fault.keyword, object)) {
      if (!Object.hasOwn(object, name)) this.#reportMissing(path, name);
    }

    // `dependencies` can hold schemas too.
    this.addAll(fault.causes);
  }

  #addUnlistedProperty(fault: Fault, path: string[]): void {
    const [cause] = fault.causes;
    const isForbidden = fault.keyword === 'propertyNames' || this.#schemaOf(fault)[fault.keyword] === false;
    if (!cause || !isForbidden) return this.addAll(fault.causes);

    const property = pathOf(cause);
    const message = `the property ${quoted(property.at(-1) ?? '')} is not allowed`;
    this.#record({ path, message, missing: false }, property);
  }

  #report(path: string[], message: string): void {
    this.#record({ path, message, missing: false }, path);
  }

  #reportMissing(path: string[], name: string): void {
    this.#record({ path: [...path, name], message: `${quoted(name)} is missing`, missing: true }, path);
  }

  /** `place` is the path that the violation is sorted by. */
  #record(violation: Violation, place: string[]): void {
    const key = JSON.stringify(violation);
    if (this.#found.has(key) || this.#found.size === MOST_VIOLATIONS) return;

    const position = place.map((step, depth) => indexIn(this.#valueAt(place.slice(0, depth)), step));
    this.#found.set(key, { violation, position });
  }

  #valueAt(path: string[]): unknown {
    return valueAt(this.#input, path);
  }

  #schemaOf(fault: Fault): SchemaObject {
    return schemaOf(fault, this.#validator);
  }
}

/** `minContains` comes with the faults of each item that was not counted, though those items are allowed. */
function withoutUncountedItems(faults: Fault[]): Fault[] {
  const counts = faults.filter(({ keyword }) => keyword === 'minContains');
  const prefixes = new Set(counts.map(({ keywordLocation }) => keywordLocation.replace(/minContains$/, 'contains/')));
  return faults.filter((fault) => ![...prefixes].some((prefix) => `${fault.keywordLocation}/`.startsWith(prefix)));
}

/**
 * A listed property also counts as unevaluated when its own schema fails, or the `allOf` that lists it.
 * Calling it "not allowed" would mislead.
 */
function withoutFalselyUnevaluated(faults: Fault[]): Fault[] {
  const otherCauses = faults.filter((fault) => !isUnevaluated(fault)).flatMap(({ causes }) => causes);
  const failedValues = new Set(otherCauses.map(({ instanceLocation }) => instanceLocation));

  const hasFailed = ({ instanceLocation }: Fault) => failedValues.has(instanceLocation);
  return faults.filter((fault) => !isUnevaluated(fault) || !(hasFailed(fault) || fault.causes.some(hasFailed)));
}

function isUnevaluated({ keyword }: Fault): boolean {
  return keyword.startsWith('unevaluated');
}

/** The fields that one keyword requires of `object`, always or because of the fields that it has. */
function requiredNames(schema: SchemaObject, keyword: string, object: object): readonly string[] {
  if (keyword === 'required') return schema.required ?? [];

  const dependencies: [string, unknown][] = Object.entries(schema[keyword] ?? {});
  return dependencies.flatMap(([name, needed]) => (Object.hasOwn(object, name) && Array.isArray(needed) ? needed : []));
}

function indexIn(container: unknown, key: string): number {
  return Array.isArray(container) ? Number(key) : Object.keys(container as object).indexOf(key);
}

/** Orders positions as in a document, with a value before its members. */
function compare(first: number[], second: number[]): number {
  for (const [depth, index] of first.entries()) {
    const other = second[depth];
    if (other !== undefined && other !== index) return index - other;
  }
  return first.length - second.length;
}
