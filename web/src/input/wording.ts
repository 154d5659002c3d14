// The sentences of violations. They are those of the linter's `invalid-default`.

import type { InstanceType, SchemaObject } from '@cfworker/json-schema';

const LONGEST_QUOTE = 120;
const LONGEST_STRING_BYTES = 100;
const MOST_CHOICES = 20;

const TYPE_NAMES: [InstanceType, string][] = [
  ['string', 'a string'],
  ['number', 'a number'],
  ['integer', 'an integer'],
  ['boolean', 'a boolean'],
  ['array', 'an array'],
  ['object', 'an object'],
  ['null', 'null'],
];

/** For each keyword, what is wrong with a value that breaks it. */
const BREACHES: Record<string, (schema: SchemaObject) => string> = {
  type: (schema) => `is not ${describeTypes([schema.type ?? []].flat())}`,
  const: (schema) => `is not ${quotedJson(schema.const)}`,
  enum: (schema) => describeChoices(schema.enum ?? []),
  not: () => 'is ruled out',
  pattern: (schema) => `does not match ${quoted(schema.pattern ?? '')}`,
  uniqueItems: () => 'holds a value twice',

  // In draft 4, a flag beside a bound makes it exclusive.
  minimum: (schema) => `is ${schema.exclusiveMinimum === true ? 'not more' : 'less'} than ${schema.minimum}`,
  maximum: (schema) => `is ${schema.exclusiveMaximum === true ? 'not less' : 'more'} than ${schema.maximum}`,
  exclusiveMinimum: (schema) => `is not more than ${schema.exclusiveMinimum}`,
  exclusiveMaximum: (schema) => `is not less than ${schema.exclusiveMaximum}`,
  multipleOf: (schema) => `is no multiple of ${schema.multipleOf}`,

  minLength: (schema) => `has fewer than ${counted(schema.minLength, 'character', 'characters')}`,
  maxLength: (schema) => `has more than ${counted(schema.maxLength, 'character', 'characters')}`,
  minItems: (schema) => `has fewer than ${counted(schema.minItems, 'item', 'items')}`,
  maxItems: (schema) => `has more than ${counted(schema.maxItems, 'item', 'items')}`,
  minProperties: (schema) => `has fewer than ${counted(schema.minProperties, 'property', 'properties')}`,
  maxProperties: (schema) => `has more than ${counted(schema.maxProperties, 'property', 'properties')}`,
};

/** Says how `value` breaks one keyword of `schema`: "`16` is more than 15". */
export function describeBreach(value: unknown, schema: SchemaObject, keyword: string): string {
  const breach = BREACHES[keyword]?.(schema) ?? `does not fit ${quoted(keyword)}`;
  return `${describeValue(value)} ${breach}`;
}

/** A short value is quoted, and a long one is named by its kind. */
export function describeValue(value: unknown): string {
  if (typeof value === 'string' && new TextEncoder().encode(value).length > LONGEST_STRING_BYTES) return 'the string';
  if (typeof value !== 'object' || value === null || Object.keys(value).length === 0) return quotedJson(value);
  return Array.isArray(value) ? 'the list' : 'the object';
}

export function quoted(text: string): string {
  // By code point, so that the cut splits no surrogate pair.
  const characters = Array.from(text.slice(0, 4 * LONGEST_QUOTE));
  return characters.length > LONGEST_QUOTE ? `\`${characters.slice(0, LONGEST_QUOTE).join('')}…\`` : `\`${text}\``;
}

function quotedJson(value: unknown): string {
  return quoted(JSON.stringify(value));
}

function describeTypes(types: InstanceType[]): string {
  const isNamed = (type: InstanceType) => types.includes(type) && !(type === 'integer' && types.includes('number'));
  const names = TYPE_NAMES.filter(([type]) => isNamed(type)).map(([, name]) => name);
  return names.length === 0 ? 'no value' : listed(names);
}

function describeChoices(choices: readonly unknown[]): string {
  if (choices.length === 0 || choices.length > MOST_CHOICES) return 'is not among the allowed values';
  return `is not ${listed(choices.map(quotedJson))}`;
}

/** `a, b or c`. */
function listed(items: string[]): string {
  return items.length === 1 ? `${items[0]}` : `${items.slice(0, -1).join(', ')} or ${items.at(-1)}`;
}

function counted(count: number | undefined, singular: string, plural: string): string {
  return `${count} ${count === 1 ? singular : plural}`;
}
