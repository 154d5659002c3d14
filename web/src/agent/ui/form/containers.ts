// Objects, records, lists and tuples.

import type { JsonSchema, Violation } from '../../../index.js';
import { isRecord } from '../../../sandbox/content.js';
import { button, element, onceButton } from '../dom.js';
import { distribute, type Field, frame, type MakeField, type Slot } from './field.js';
import { asSchema, listOf } from './schema.js';

const MISSING: Violation = { path: [], message: '', missing: true };
/** A schema may ask for any number of items, and the user adds the rest. */
const MOST_BLANK_ITEMS = 50;

export function objectField(slot: Slot, makeField: MakeField): Field {
  const given = isRecord(slot.value) ? slot.value : {};
  const properties = asSchema(slot.schema.properties);

  const members = Object.entries(properties).map(([name, schema]): [string, Field] => {
    const isRequired = listOf(slot.schema.required).includes(name);
    const value = Object.hasOwn(given, name) ? given[name] : undefined;
    return [name, makeField({ ...slot, schema: asSchema(schema), name, isRequired, value })];
  });
  const others = Object.entries(given).filter(([key]) => !Object.hasOwn(properties, key));
  const record = recordOf(slot, others, makeField);

  const isEmpty = members.length === 0 && !record;
  const outer = frame(
    slot,
    ...members.map(([, field]) => field.node),
    record?.node,
    isEmpty && 'There is nothing to fill in.',
  );
  const entries = () => [...members, ...(record?.members() ?? [])];

  return {
    node: outer.node,
    value: () =>
      Object.fromEntries(
        entries()
          .map(([key, field]) => [key, field.value()])
          .filter(([, value]) => value !== undefined),
      ),
    mark(violations) {
      outer.mark(distribute([...violations, ...(record?.faults() ?? [])], entries()));
    },
  };
}

/** The rows for keys that the schema does not name. `undefined` if it takes none, or if there is no call for any. */
function recordOf(slot: Slot, given: [string, unknown][], makeField: MakeField) {
  const { properties, additionalProperties, patternProperties, propertyNames } = slot.schema;
  const [byPattern] = Object.values(asSchema(patternProperties));
  const valueSchema = byPattern ?? additionalProperties;
  const isWanted = valueSchema !== undefined || properties === undefined || given.length > 0;
  if (valueSchema === false || !isWanted) return undefined;

  const makeRow = ([name, value]: unknown[] = []) => {
    const key = makeField({
      ...slot,
      schema: { type: 'string', ...asSchema(propertyNames) },
      name: 'key',
      isRequired: true,
      value: name,
    });
    const field = makeField({ ...slot, schema: asSchema(valueSchema), name: 'value', isRequired: true, value });
    return { nodes: [key.node, field.node], key, field };
  };
  const rows = rowsOf(slot, given.map(makeRow), { make: () => makeRow(), mayAdd: () => true, mayRemove: () => true });
  const members = () => rows.all.map(({ key, field }): [string, Field] => [String(key.value() ?? ''), field]);

  /** A row that is shown must not get lost. */
  function faults(): Violation[] {
    const seen = new Set(Object.keys(asSchema(properties)));
    const found: Violation[] = [];
    for (const [key, field] of members()) {
      if (seen.has(key)) found.push({ path: [], message: `The key "${key}" is there twice`, missing: false });
      if (field.value() === undefined) found.push({ ...MISSING, path: [key] });
      seen.add(key);
    }
    return found;
  }

  return { node: rows.node, members, faults };
}

/** A tuple is a list whose first items have schemas of their own. */
export function listField(slot: Slot, makeField: MakeField): Field {
  const { items, prefixItems, additionalItems, minItems = 0, maxItems = Infinity } = slot.schema;
  const fixed = listOf(prefixItems ?? items);
  const rest = Array.isArray(items) ? additionalItems : items;
  const most = rest === false ? fixed.length : Number(maxItems);

  const makeRow = (index: number, value?: unknown) => {
    const schema: JsonSchema = asSchema(fixed[index] ?? rest);
    const name = index < fixed.length ? `item ${index + 1}` : 'item';
    const field = makeField({ ...slot, schema, name, isRequired: true, value });
    return { nodes: [field.node], field };
  };
  const given = listOf(slot.value);
  const length = Math.max(given.length, Math.min(Number(minItems), MOST_BLANK_ITEMS));
  const rows = rowsOf(
    slot,
    Array.from({ length }, (_, index) => makeRow(index, given[index])),
    {
      make: makeRow,
      mayAdd: (count) => count < most,
      // Removing an earlier item of a tuple would move the others to the wrong schema.
      mayRemove: (index, count) => count > Number(minItems) && (index >= fixed.length || index === count - 1),
    },
  );
  const outer = frame(slot, rows.node);

  return {
    node: outer.node,
    // JSON has `null` for a blank item, which `mark` does not let pass.
    value: () => rows.all.map(({ field }) => field.value()),
    mark(violations) {
      const members = rows.all.map(({ field }, index): [string, Field] => [String(index), field]);
      const blank = members.filter(([, field]) => field.value() === undefined).map(([index]) => index);
      const others = violations.filter(({ path }) => !blank.includes(path[0] ?? ''));
      outer.mark(distribute([...others, ...blank.map((index) => ({ ...MISSING, path: [index] }))], members));
    },
  };
}

interface RowRules<Row> {
  make(index: number): Row;
  mayAdd(count: number): boolean;
  mayRemove(index: number, count: number): boolean;
}

/** Rows with Add and Remove. `all` stays current. */
function rowsOf<Row extends { nodes: HTMLElement[] }>({ name }: Slot, all: Row[], rules: RowRules<Row>) {
  const add = button({ className: 'add', ariaLabel: `Add to ${name || 'the list'}` }, addRow, 'Add');
  const node = element('div', { className: 'rows' }, add);
  const removeButtons = new Map<Row, HTMLElement>();

  function draw(row: Row): HTMLElement {
    const remove = onceButton({}, removeRow, 'Remove');
    const item = element('div', { className: 'item' }, ...row.nodes, remove);
    removeButtons.set(row, remove);
    add.before(item);

    function removeRow() {
      all.splice(all.indexOf(row), 1);
      item.remove();
      updateButtons();
      add.focus();
    }
    return item;
  }

  function addRow() {
    const row = rules.make(all.length);
    all.push(row);
    draw(row).querySelector<HTMLElement>('input, select, textarea')?.focus();
    updateButtons();
  }

  function updateButtons() {
    add.hidden = !rules.mayAdd(all.length);
    for (const [index, row] of all.entries())
      removeButtons.get(row)?.toggleAttribute('hidden', !rules.mayRemove(index, all.length));
  }

  all.forEach(draw);
  updateButtons();
  return { node, all };
}
