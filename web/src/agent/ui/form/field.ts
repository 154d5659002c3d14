// What every field has: a label, a hint, and a place for its faults.

import type { JsonSchema, Violation } from '../../../index.js';
import { type Child, element, fill } from '../dom.js';

export interface Field {
  node: HTMLElement;
  /** `undefined` if it is left out, or if its text is no value. */
  value(): unknown;
  /** Shows these and its own faults, in place of the earlier ones. The paths start at this field. */
  mark(violations: Violation[]): void;
}

/** One place of a form. */
export interface Slot {
  schema: JsonSchema;
  /** What references start at. */
  root: JsonSchema;
  /** Empty for the whole form, and for a variant of a union. */
  name: string;
  isRequired: boolean;
  /** What it starts with. */
  value: unknown;
  depth: number;
  isInsideUnion?: boolean;
}

/** Makes the field for a member of a group, a list or a union. */
export type MakeField = (slot: Slot) => Field;

/** The text of a control that is no value of its kind. */
export class Unreadable extends Error {}

let nextId = 0;

/** A field with one control. `read` may throw `Unreadable`. */
export function plainField(slot: Slot, control: HTMLElement, read: () => unknown): Field {
  const id = `webskill-${nextId++}`;
  const hint = hintOf(slot);
  const fault = element('small', { id: `${id}-fault`, className: 'fault' });
  hint.id = `${id}-hint`;
  Object.assign(control, { id, ariaRequired: String(slot.isRequired) });
  control.setAttribute('aria-describedby', `${hint.id} ${fault.id}`);

  function reading(): { value?: unknown; fault?: string } {
    try {
      return { value: read() };
    } catch (error) {
      if (error instanceof Unreadable) return { fault: error.message };
      throw error;
    }
  }

  return {
    node: element(
      'div',
      { className: 'field' },
      element('label', { htmlFor: id }, ...titleOf(slot)),
      control,
      hint,
      fault,
    ),
    value: () => reading().value,
    mark(violations) {
      const own = reading().fault;
      showFaults(control, fault, own ? [own] : violations.map(faultText));
    },
  };
}

/** The frame around several fields. */
export function frame(slot: Slot, ...children: Child[]): { node: HTMLElement; mark(violations: Violation[]): void } {
  const fault = element('small', { className: 'fault' });
  const contents = element('div', { className: 'members' }, hintOf(slot), ...children, fault);
  const node = slot.name
    ? element('fieldset', { className: 'field', tabIndex: -1 }, element('legend', {}, ...titleOf(slot)), contents)
    : element('div', { className: 'field', tabIndex: -1 }, contents);

  return { node, mark: (violations) => showFaults(node, fault, violations.map(faultText)) };
}

/** Gives each member the violations below its key, and returns those that belong to none. */
export function distribute(violations: Violation[], members: [key: string, field: Field][]): Violation[] {
  for (const [key, field] of members) {
    const own = violations.filter(({ path }) => path[0] === key);
    field.mark(own.map((violation) => ({ ...violation, path: violation.path.slice(1) })));
  }
  return violations.filter(({ path }) => !members.some(([key]) => key === path[0]));
}

function titleOf({ schema, name, isRequired }: Slot): Child[] {
  const title = name && typeof schema.title === 'string' ? schema.title : name || 'value';
  return [title, !isRequired && element('span', { className: 'optional' }, ' (optional)')];
}

function hintOf({ schema, name }: Slot): HTMLElement {
  return element('small', {}, name !== '' && typeof schema.description === 'string' && schema.description);
}

function showFaults(control: HTMLElement, place: HTMLElement, faults: string[]): void {
  fill(place, faults.join(' '));
  control.ariaInvalid = String(faults.length > 0);
}

function faultText({ path, message, missing }: Violation): string {
  if (path.length === 0) return missing ? 'Fill this in.' : `${message.replace(/\.$/, '')}.`;
  return missing ? `${path.join('.')} is missing.` : `${path.join('.')}: ${message}.`;
}
