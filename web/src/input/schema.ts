// Reads a schema: its dialect, its subschemas and its types.

import type { InstanceType, SchemaDraft, SchemaObject } from '@cfworker/json-schema';

export type Dialect = SchemaDraft | '6';

const DIALECTS = new Map<string, Dialect>([
  ['draft-04/schema', '4'],
  ['draft-06/schema', '6'],
  ['draft-07/schema', '7'],
  ['draft/2019-09/schema', '2019-09'],
  ['draft/2020-12/schema', '2020-12'],
  ['schema', '2020-12'],
]);

/** The values of these keywords are data, even if they look like schemas. */
const DATA_KEYWORDS = new Set(['const', 'default', 'enum', 'examples', 'dependentRequired']);
/** The keys inside these keywords are names, even if they look like keywords. */
const MAP_KEYWORDS = new Set([
  '$defs',
  'definitions',
  'dependencies',
  'dependentSchemas',
  'patternProperties',
  'properties',
]);

/** MCP takes a schema that names no dialect as 2020-12. */
export function dialectOf({ $schema }: SchemaObject): Dialect | undefined {
  if (typeof $schema !== 'string') return '2020-12';
  const path = /^https?:\/\/json-schema\.org\/([^#]*)#*$/.exec($schema)?.[1];
  return DIALECTS.get(path ?? '');
}

/** Removes, in place, what the linter accepts but the validator would refuse or misread. */
export function adaptSchema(root: SchemaObject, dialect: Dialect): void {
  const ids = new Set<string>();
  for (const schema of subschemas(root)) {
    // The root's dialect holds for the whole schema, and the validator gets it as an option.
    if (typeof schema.$schema === 'string') delete schema.$schema;
    if (dialect === '6') delete schema.if;

    // A named type that is used twice repeats its `$id`. The first one counts.
    if (typeof schema.$id !== 'string') continue;
    if (ids.has(schema.$id)) delete schema.$id;
    else ids.add(schema.$id);
  }
}

/** A schema and all schemas inside it, outermost first. */
export function* subschemas(schema: unknown): Generator<SchemaObject> {
  if (!isObject(schema)) return;
  yield schema;

  for (const [keyword, value] of Object.entries(schema)) {
    if (DATA_KEYWORDS.has(keyword)) continue;
    const children = MAP_KEYWORDS.has(keyword) && isObject(value) ? Object.values(value) : [value].flat();
    for (const child of children) yield* subschemas(child);
  }
}

/** Whether a schema's `type`, or else its `anyOf`, lets in values of this one's kind. Any number counts as an integer. */
export function allowsKindOf(schema: unknown, value: unknown): boolean {
  if (!isObject(schema)) return true;
  if (schema.type !== undefined) {
    const kind = kindOf(value);
    return [schema.type].flat().some((type) => type === kind || (type === 'integer' && kind === 'number'));
  }
  return !Array.isArray(schema.anyOf) || schema.anyOf.some((branch) => allowsKindOf(branch, value));
}

function kindOf(value: unknown): InstanceType {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : (typeof value as InstanceType);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
