// Reads a schema as far as a form needs it. The validator judges the values by the exact one.

import type { JsonSchema } from '../../../index.js';
import { isRecord } from '../../../sandbox/content.js';

const MOST_REFERENCES = 32;

export function asSchema(value: unknown): JsonSchema {
  return isRecord(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** `schema` with its `$ref` and `allOf` written out. */
export function flattened(schema: JsonSchema, root: JsonSchema, depth = 0): JsonSchema {
  const { $ref, allOf, ...own } = schema;
  const parts =
    depth < MOST_REFERENCES ? [...(typeof $ref === 'string' ? [referent($ref, root)] : []), ...listOf(allOf)] : [];

  return [...parts.map((part) => flattened(asSchema(part), root, depth + 1)), own].reduce(merged);
}

function merged(first: JsonSchema, second: JsonSchema): JsonSchema {
  const both = { ...first, ...second };
  if (first.properties && second.properties)
    both.properties = { ...asSchema(first.properties), ...asSchema(second.properties) };
  if (first.required && second.required) both.required = [...listOf(first.required), ...listOf(second.required)];
  return both;
}

function referent(reference: string, root: JsonSchema): unknown {
  if (!/^#(?:\/|$)/.test(reference)) return {};
  const steps = decodeURIComponent(reference).split('/').slice(1);
  return steps.reduce<unknown>((part, step) => Object(part)[step.replaceAll('~1', '/').replaceAll('~0', '~')], root);
}

/** The branches of a union, each with what stands beside it. `undefined` for any other schema. */
export function variantsOf(schema: JsonSchema, root: JsonSchema, depth = 0): JsonSchema[] | undefined {
  const { anyOf, oneOf, title: _title, description: _description, default: _default, ...shared } = schema;
  const branches = anyOf ?? oneOf ?? (Array.isArray(schema.type) ? schema.type.map((type) => ({ type })) : undefined);
  if (!Array.isArray(branches) || depth === MOST_REFERENCES) return undefined;

  const variants = branches.map((branch) => merged(shared, flattened(asSchema(branch), root)));
  return variants.flatMap((variant) => variantsOf(variant, root, depth + 1) ?? [variant]);
}

/** All values that a schema allows, if it has only a few. */
export function choicesOf(schema: JsonSchema): unknown[] | undefined {
  if ('const' in schema) return [schema.const];
  if (Array.isArray(schema.enum)) return schema.enum;
  if (schema.type === 'boolean') return [true, false];
  return schema.type === 'null' ? [null] : undefined;
}

/** The field that tells an object from the other variants, such as `kind: 'circle'`. */
export function tagOf(schema: JsonSchema): [key: string, value: unknown] | undefined {
  for (const [key, member] of Object.entries(asSchema(schema.properties))) {
    const choices = choicesOf(asSchema(member));
    if (choices?.length === 1) return [key, choices[0]];
  }
  return undefined;
}

export function typeOf(schema: JsonSchema): unknown {
  if (schema.type !== undefined) return schema.type;
  if (schema.properties) return 'object';
  return schema.items || schema.prefixItems ? 'array' : undefined;
}

export function shown(value: unknown): string {
  return typeof value === 'string' && value !== '' ? value : JSON.stringify(value);
}
