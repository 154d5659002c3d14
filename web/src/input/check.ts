// Runs the validator on one input.

import { type SchemaObject, Validator } from '@cfworker/json-schema';
import { messageOf } from '../errors.js';
import type { Violation } from '../types.js';
import type { InputReply, InputRequest } from './protocol.js';
import { adaptSchema, type Dialect, dialectOf, subschemas } from './schema.js';
import { violationsOf } from './violations.js';
import { quoted } from './wording.js';

/** With an address for the schema, each error has an absolute one, which leads back to the subschema that failed. */
const SCHEMA_ADDRESS = 'schema:///root/';

export function check({ schema, input }: InputRequest): InputReply {
  const dialect = dialectOf(schema);
  if (!dialect) return { undecided: 'its dialect is unknown' };

  try {
    adaptSchema(schema, dialect);
    return { violations: findViolations(schema, dialect, input) };
  } catch (error) {
    if (error instanceof RangeError) return { undecided: 'its references go too deep or round in circles' };
    return { undecided: describeBrokenReference(schema, dialect) ?? messageOf(error) };
  }
}

function findViolations(schema: SchemaObject, dialect: Dialect, input: unknown): Violation[] {
  try {
    return violationsOf(input, validatorFor(schema, dialect, { shortCircuit: false }));
  } catch (error) {
    // The validator overflows the stack when it collects about 100,000 errors. It can still report the first.
    if (!(error instanceof RangeError)) throw error;
    return violationsOf(input, validatorFor(schema, dialect, { shortCircuit: true }));
  }
}

function validatorFor(schema: SchemaObject, dialect: Dialect, options: { shortCircuit?: boolean } = {}): Validator {
  return new Validator(schema, {
    // The validator has no draft 6. `adaptSchema` removes what draft 7 adds to it.
    defaultDraft: dialect === '6' ? '7' : dialect,
    formatAssertions: false,
    retrievalURI: SCHEMA_ADDRESS,
    ...options,
  });
}

function describeBrokenReference(schema: SchemaObject, dialect: Dialect): string | undefined {
  try {
    const validator = validatorFor(schema, dialect);
    for (const subschema of subschemas(schema)) {
      const reference = subschema.$ref ?? subschema.$dynamicRef;
      if (typeof reference === 'string' && validator.resolve(reference, subschema) === undefined) {
        return `the reference ${quoted(reference)} leads nowhere`;
      }
    }
  } catch {
    // The schema has some other fault, which the caller reports.
  }
  return undefined;
}
