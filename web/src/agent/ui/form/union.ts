// A choice of variant, and then the field of that variant. A nullable value is a union too.

import type { JsonSchema } from '../../../index.js';
import { isRecord } from '../../../sandbox/content.js';
import { element } from '../dom.js';
import { type Field, frame, type MakeField, type Slot } from './field.js';
import { asSchema, choicesOf, shown, tagOf, typeOf } from './schema.js';

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  array: 'a list',
  object: 'a map',
};

export function unionField(slot: Slot, variants: JsonSchema[], makeField: MakeField): Field {
  const options = variants.map((variant) => element('option', {}, labelOf(variant)));
  const picker = element(
    'select',
    { ariaLabel: `Kind of ${slot.name || 'input'}` },
    element('option', { hidden: slot.isRequired }, '—'),
    ...options,
  );
  const place = element('div');
  const outer = frame(slot, picker, place);

  const start = likeliest(variants, slot.value);
  picker.selectedIndex = 1 + (start < 0 ? unprompted(slot, variants) : start);

  // A variant keeps what was typed into it while another is shown.
  const fields = new Map<JsonSchema, Field>();
  function current(): Field | undefined {
    const index = picker.selectedIndex - 1;
    const schema = variants[index];
    if (schema && !fields.has(schema)) {
      fields.set(
        schema,
        makeField({
          ...slot,
          schema,
          name: '',
          isRequired: true,
          isInsideUnion: true,
          value: index === start ? slot.value : undefined,
        }),
      );
    }
    return schema && fields.get(schema);
  }

  function follow() {
    const field = current();
    // The choice itself says all about a variant such as `null`.
    const isSettled = choicesOf(variants[picker.selectedIndex - 1] ?? {})?.length === 1;
    place.replaceChildren(...(field && !isSettled ? [field.node] : []));
  }
  picker.addEventListener('change', follow);
  follow();

  return {
    node: outer.node,
    value: () => current()?.value(),
    mark(violations) {
      const field = current();
      const isBlank = field !== undefined && field.value() === undefined;
      outer.mark(place.hasChildNodes() ? [] : violations);
      field?.mark(isBlank ? [{ path: [], message: '', missing: true }] : violations);
    },
  };
}

/** The index of the variant to start with, or -1. Opening the first of each inner union would unfold a recursive type. */
function unprompted({ isRequired, isInsideUnion }: Slot, variants: JsonSchema[]): number {
  if (!isRequired) return -1;
  return isInsideUnion ? likeliest(variants, null) : 0;
}

function labelOf(variant: JsonSchema): string {
  if (typeof variant.title === 'string') return variant.title;

  const choices = choicesOf(variant);
  if (choices) return choices.slice(0, 5).map(shown).join(', ');
  const tag = tagOf(variant);
  if (tag) return shown(tag[1]);
  return Object.keys(asSchema(variant.properties)).join(', ') || (TYPE_NAMES[String(typeOf(variant))] ?? 'any value');
}

/** The index of the variant that a starting value was meant for, or -1. */
function likeliest(variants: JsonSchema[], value: unknown): number {
  const scores = variants.map((variant) => likeness(variant, value));
  const best = Math.max(...scores);
  return best > 0 ? scores.indexOf(best) : -1;
}

function likeness(variant: JsonSchema, value: unknown): number {
  const choices = choicesOf(variant);
  if (choices) return choices.includes(value) ? 2 : 0;

  const kind = Array.isArray(value) ? 'array' : typeof value;
  const type = typeOf(variant) === 'integer' && Number.isInteger(value) ? 'number' : typeOf(variant);
  if (value === null || type !== kind) return 0;
  if (!isRecord(value)) return 1;

  const tag = tagOf(variant);
  if (tag && value[tag[0]] === tag[1]) return Infinity;
  return 1 + Object.keys(asSchema(variant.properties)).filter((key) => Object.hasOwn(value, key)).length;
}
