// Draws a form from a JSON Schema. It only gathers values; the engine judges them.

import type { JsonSchema, Violation } from 'skill-lint-web';
import { element, fill } from './dom.js';

export interface Fields {
  node: HTMLElement;
  /** `undefined` if nothing is filled in. Throws if a field's text is no value of its kind. */
  value(): unknown;
  /** Shows each violation at its field, and returns the controls that have one. */
  mark(violations: Violation[]): HTMLElement[];
}

interface Control {
  node: HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;
  value(): unknown;
}

let nextId = 0;

export function fieldsFor(schema: JsonSchema, name = '', isRequired = true): Fields {
  const isGroup = schema.type === 'object' && isSchema(schema.properties) && !schema.anyOf && !schema.oneOf;
  return isGroup ? group(schema, name, isRequired) : field(schema, name || 'input', isRequired);
}

function group(schema: JsonSchema, name: string, isRequired: boolean): Fields {
  const required = Array.isArray(schema.required) ? schema.required : [];
  const members = Object.entries(schema.properties as JsonSchema).map(
    ([key, member]) => [key, fieldsFor(isSchema(member) ? member : {}, key, required.includes(key))] as const,
  );
  const nodes = members.map(([, member]) => member.node);
  const entries = () =>
    members.map(([key, member]) => [key, member.value()]).filter(([, value]) => value !== undefined);
  const preset = JSON.stringify(entries());
  return {
    node: name
      ? element('fieldset', { className: 'fields' }, element('legend', {}, ...title(name, isRequired)), ...nodes)
      : element('div', { className: 'fields' }, ...nodes, nodes.length === 0 && 'This tool takes no input.'),
    value() {
      const given = entries();
      // Defaults alone do not mean that an optional object was filled in.
      const isFilledIn = given.length > 0 && JSON.stringify(given) !== preset;
      return isFilledIn || isRequired ? Object.fromEntries(given) : undefined;
    },
    mark: (violations) =>
      members.flatMap(([key, member]) =>
        member.mark(
          violations.filter(({ path }) => path[0] === key).map((each) => ({ ...each, path: each.path.slice(1) })),
        ),
      ),
  };
}

function field(schema: JsonSchema, name: string, isRequired: boolean): Fields {
  const id = `field-${nextId++}`;
  const control = controlFor(schema, name);
  const hint = element('small', { id: `${id}-hint` }, typeof schema.description === 'string' && schema.description);
  const fault = element('small', { id: `${id}-fault`, className: 'fault' });
  Object.assign(control.node, { id, required: isRequired });
  control.node.setAttribute('aria-describedby', `${hint.id} ${fault.id}`);
  const label = element('label', { htmlFor: id }, ...title(name, isRequired));
  const className = control.node instanceof HTMLTextAreaElement ? 'field wide' : 'field';
  return {
    node: element('div', { className }, label, control.node, hint, fault),
    value: control.value,
    mark(violations) {
      fill(fault, violations.map(faultText).join(' '));
      control.node.ariaInvalid = String(violations.length > 0);
      return violations.length > 0 ? [control.node] : [];
    },
  };
}

function faultText({ path, message, missing }: Violation): string {
  if (path.length === 0) return missing ? 'Fill this in.' : `${message}.`;
  return missing ? `${path.join('.')} is missing.` : `${path.join('.')}: ${message}.`;
}

function title(name: string, isRequired: boolean) {
  return [name, !isRequired && element('span', { className: 'optional' }, ' optional')];
}

function controlFor(schema: JsonSchema, name: string): Control {
  if ('const' in schema) return choice([schema.const], schema.const);
  const values = listedValues(schema);
  if (values) return choice(values, schema.default);
  const value = schema.default === undefined ? '' : shown(schema.default);
  if (schema.type === 'number' || schema.type === 'integer') {
    const node = element('input', { type: 'number', step: schema.type === 'integer' ? '1' : 'any', value });
    return {
      node,
      value: () =>
        node.validity.badInput ? refuse(node, `${name} is no number.`) : node.value ? node.valueAsNumber : undefined,
    };
  }
  if (schema.type === 'string') {
    const node = element('textarea', { rows: 1, value });
    return { node, value: () => node.value || undefined };
  }
  const placeholder = schema.type === 'array' ? 'A JSON list, such as ["a", "b"]' : 'A JSON value';
  const node = element('textarea', {
    rows: 2,
    className: 'json',
    placeholder,
    spellcheck: false,
    value: JSON.stringify(schema.default) ?? '',
  });
  return {
    node,
    value() {
      try {
        return node.value.trim() ? JSON.parse(node.value) : undefined;
      } catch {
        return refuse(node, `${name} is no valid JSON.`);
      }
    },
  };
}

/** The values of an `enum`, also where each of its types has a branch of `anyOf`. */
function listedValues(schema: JsonSchema): unknown[] | undefined {
  if (Array.isArray(schema.enum)) return schema.enum;
  if (schema.type === 'null') return [null];
  if (schema.type === 'boolean') return [true, false];
  if (!Array.isArray(schema.anyOf)) return undefined;

  const lists = schema.anyOf.map((branch) => (isSchema(branch) ? listedValues(branch) : undefined));
  return lists.includes(undefined) ? undefined : lists.flat();
}

function choice(values: unknown[], preset: unknown): Control {
  const options = values.map((value) => element('option', { selected: value === preset }, shown(value)));
  const node = element('select', {}, element('option', {}, '—'), ...options);
  return { node, value: () => values[node.selectedIndex - 1] };
}

function refuse(control: HTMLElement, message: string): never {
  control.focus();
  throw new SyntaxError(message);
}

function shown(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function isSchema(value: unknown): value is JsonSchema {
  return typeof value === 'object' && value !== null;
}
