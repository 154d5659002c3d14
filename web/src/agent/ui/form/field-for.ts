// Chooses the field for a schema.

import { element } from '../dom.js';
import { listField, objectField } from './containers.js';
import { type Field, frame, type Slot } from './field.js';
import { choiceField, dateField, jsonField, numberField, textField } from './scalars.js';
import { choicesOf, flattened, typeOf, variantsOf } from './schema.js';
import { unionField } from './union.js';

/** A type that requires itself would never end. */
const DEEPEST = 16;

export function fieldFor(given: Slot): Field {
  const schema = flattened(given.schema, given.root);
  const slot = { ...given, schema, value: given.value === undefined ? schema.default : given.value };
  const member = (inner: Slot) => fieldFor({ ...inner, depth: slot.depth + 1 });
  if (slot.depth > DEEPEST) return jsonField(slot);

  const variants = variantsOf(schema, slot.root);
  const choices = (variants ?? [schema]).map(choicesOf);
  if (!choices.includes(undefined)) return choiceField(slot, choices.flat());
  if (variants) return unionField(slot, variants, member);

  // A model often writes `null` for a value that it means to leave out.
  const type = typeOf(schema);
  if (slot.value === null && type !== undefined) slot.value = schema.default;

  switch (type) {
    case 'string':
      return dateField(slot) ?? textField(slot);
    case 'number':
    case 'integer':
      return numberField(slot);
    case 'array':
      return includable(slot, (inner) => listField(inner, member));
    case 'object':
      return includable(slot, (inner) => objectField(inner, member));
    default:
      return jsonField(slot);
  }
}

/** An optional list or group has a box to tick, so that an empty one differs from none. It is drawn only then. */
function includable(slot: Slot, make: (slot: Slot) => Field): Field {
  if (slot.isRequired) return make(slot);

  const box = element('input', { type: 'checkbox', checked: slot.value !== undefined });
  const place = element('div');
  const outer = frame(slot, element('label', {}, box, ` Include ${slot.name}`), place);
  let inner: Field | undefined;

  function follow() {
    if (box.checked && !inner) inner = make({ ...slot, name: '', isRequired: true });
    place.replaceChildren(...(box.checked && inner ? [inner.node] : []));
  }
  box.addEventListener('change', follow);
  follow();

  return {
    node: outer.node,
    value: () => (box.checked ? inner?.value() : undefined),
    mark(violations) {
      outer.mark(box.checked ? [] : violations);
      if (box.checked) inner?.mark(violations);
    },
  };
}
