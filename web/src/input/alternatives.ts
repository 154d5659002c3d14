// Works out which branch of an `anyOf` or `oneOf` a value was meant for, so that only its faults are named.

import type { Schema, SchemaObject, Validator } from '@cfworker/json-schema';
import type { Fault } from './faults.js';
import { allowsKindOf, isObject } from './schema.js';
import { describeBreach, describeValue } from './wording.js';

export type Verdict = { faults: Fault[] } | { missing: string } | { message: string };

interface Branch {
  /** With its `$ref` followed. */
  schema: SchemaObject;
  faults: Fault[];
}

export function judgeAlternatives(fault: Fault, schema: SchemaObject, value: unknown, validator: Validator): Verdict {
  const listed: Schema[] = schema[fault.keyword] ?? [];
  const faultsByBranch = Map.groupBy(fault.causes, (cause) => branchIndex(cause, fault));
  if (faultsByBranch.size < listed.length) {
    return { message: `${describeValue(value)} fits more than one of the alternatives` };
  }

  const branches: Branch[] = [];
  for (const [index, branch] of listed.entries()) {
    if (typeof branch === 'boolean') continue;
    branches.push({ schema: followReference(branch, validator), faults: faultsByBranch.get(index) ?? [] });
  }

  // `anyOf: [{ const: 'a' }, { const: 'b' }]` reads best as an `enum`.
  const constants = branches.map((branch) => branch.schema.const).filter((constant) => constant !== undefined);
  if (constants.length === listed.length) return { message: describeBreach(value, { enum: constants }, 'enum') };

  const likely = branches.filter((branch) => isMeantFor(value, branch.schema, validator));
  if (likely[0] && likely.length === 1) return { faults: likely[0].faults };

  // `anyOf: [{ type: 'string' }, { type: 'null' }]` reads best as a list of types.
  const types = branches.map((branch) => branch.schema.type).filter((type) => type !== undefined);
  if (types.length === listed.length && !allowsKindOf({ type: types.flat() }, value)) {
    return { message: describeBreach(value, { type: types.flat() }, 'type') };
  }

  const missing = missingFromAll(value, likely);
  return missing === undefined ? { message: `${describeValue(value)} fits none of the alternatives` } : { missing };
}

/** 2 for a cause at `#/anyOf/2/required`. */
function branchIndex(cause: Fault, alternatives: Fault): number {
  return Number.parseInt(cause.keywordLocation.slice(alternatives.keywordLocation.length + 1), 10);
}

function followReference(schema: SchemaObject, validator: Validator): SchemaObject {
  const target = schema.$ref === undefined ? undefined : validator.resolve(schema.$ref, schema);
  return typeof target === 'object' ? target : schema;
}

/** Whether the value is of the branch's type, and has none of its tags wrong. A tag is a field such as `kind: 'circle'`. */
function isMeantFor(value: unknown, branch: SchemaObject, validator: Validator): boolean {
  if (!allowsKindOf(branch, value)) return false;
  if (!isObject(value)) return true;

  for (const [name, field] of Object.entries(branch.properties ?? {})) {
    const isTag = typeof field === 'object' && (field.const !== undefined || field.enum?.length === 1);
    if (isTag && Object.hasOwn(value, name) && !validator.validateAt(value[name], field).valid) return false;
  }
  return true;
}

/** A field that the value lacks and every branch requires, such as the tag itself. */
function missingFromAll(value: unknown, branches: Branch[]): string | undefined {
  if (!isObject(value)) return undefined;

  const isRequiredByAll = (name: string) => branches.every((branch) => branch.schema.required?.includes(name));
  return branches[0]?.schema.required?.find((name) => !Object.hasOwn(value, name) && isRequiredByAll(name));
}
