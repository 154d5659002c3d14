// A form for a JSON Schema. What it shows is what it gives, and each fault stands at its field.
//
// No form library fits: they need a framework or `eval`, or they insert a schema's descriptions as HTML.

import { checkInput, type JsonSchema, SkillError, type Violation } from '../../../index.js';
import { element } from '../dom.js';
import { adoptStyle } from '../style.js';
import { fieldFor } from './field-for.js';

export interface Form {
  node: HTMLElement;
  /** The values, if they fit the schema. Otherwise it marks each fault, and gives `undefined`. */
  check(): Promise<unknown>;
  mark(violations: Violation[]): void;
}

export function createForm(schema: JsonSchema, values?: unknown): Form {
  const field = fieldFor({ schema, root: schema, name: '', isRequired: true, value: values, depth: 0 });
  const node = element('div', { className: 'webskill' }, field.node);
  adoptStyle();

  /** Whether there is a fault. The first gets the focus. */
  function mark(violations: Violation[]): boolean {
    field.mark(violations);
    const first = node.querySelector<HTMLElement>('[aria-invalid="true"]');
    first?.focus();
    return first !== null;
  }

  async function check(): Promise<unknown> {
    const input = field.value();
    try {
      await checkInput({ name: 'the form', inputSchema: schema }, input ?? null);
    } catch (error) {
      if (!(error instanceof SkillError)) throw error;
      mark(error.violations.length > 0 ? error.violations : [{ path: [], message: error.message, missing: false }]);
      return undefined;
    }
    // Text that is no value leaves its field out, which may well fit the schema.
    return mark([]) ? undefined : input;
  }

  return { node, check, mark };
}
