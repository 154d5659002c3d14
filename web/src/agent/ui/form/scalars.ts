// Fields with one control.

import { element } from '../dom.js';
import { type Field, plainField, type Slot, Unreadable } from './field.js';
import { shown } from './schema.js';

const NUMBER = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;
const MOMENT = /^(\d{4}-\d\d-\d\d)T\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)$/;

export function textField(slot: Slot): Field {
  // Leaving out a text that has a default would bring that back unseen.
  const isLeftOutIfEmpty = !slot.isRequired && slot.schema.default === undefined;
  const given = startingText(slot);
  const control = element('textarea', {
    rows: 1,
    value: given,
    placeholder: isLeftOutIfEmpty ? 'Left out' : '',
  });
  // The control changes line ends.
  const start = control.value;

  return plainField(slot, control, () => {
    if (control.value === '' && isLeftOutIfEmpty) return undefined;
    return control.value === start ? given : control.value;
  });
}

/** A text box, since a browser's number box drops or changes what it cannot read. */
export function numberField(slot: Slot): Field {
  const control = element('input', {
    value: startingText(slot),
    inputMode: 'decimal',
    placeholder: startingText({ ...slot, value: slot.schema.default }),
  });

  return plainField(slot, control, () => {
    const text = control.value.trim();
    if (text === '') return undefined;
    if (!NUMBER.test(text))
      throw new Unreadable(text.includes(',') ? 'Write a number without a comma, as in 1.5.' : 'This is no number.');
    requireExact(text);
    return Number(text);
  });
}

function requireExact(text: string): void {
  const number = Number(text);
  if (!Number.isFinite(number) || significantDigits(text) !== significantDigits(number.toExponential())) {
    throw new Unreadable(`A tool cannot get ${text} exactly, since it would be rounded.`);
  }
}

function significantDigits(text: string): string {
  return text
    .replace(/e.*/i, '')
    .replaceAll(/\D/g, '')
    .replaceAll(/^0+|0+$/g, '');
}

/** `undefined` for another format, or for a starting value that the browser's picker cannot show. */
export function dateField(slot: Slot): Field | undefined {
  const { format } = slot.schema;
  if (format !== 'date' && format !== 'date-time') return undefined;

  const given = startingText(slot);
  const control = element('input', { type: format === 'date' ? 'date' : 'datetime-local', step: 'any' });
  control.value = format === 'date' ? given : localTime(given);
  const start = control.value;
  if (given !== '' && start === '') return undefined;

  return plainField(slot, control, () => {
    if (control.validity.badInput) throw new Unreadable('This date is not complete.');
    if (control.value === '') return undefined;
    if (control.value === start) return given;
    return format === 'date' ? control.value : new Date(control.value).toISOString();
  });
}

/** Empty unless `moment` is as RFC 3339 writes it. `Date` alone would also take "March 5" and 31 February. */
function localTime(moment: string): string {
  const [, day] = MOMENT.exec(moment) ?? [];
  const date = new Date(moment);
  if (!day || Number.isNaN(date.getTime()) || !new Date(day).toISOString().startsWith(day)) return '';

  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, -1);
}

export function choiceField(slot: Slot, values: unknown[]): Field {
  const control = element(
    'select',
    {},
    element('option', {}, '—'),
    ...values.map((value) => element('option', {}, shown(value))),
  );
  const start = values.length === 1 && slot.isRequired ? values[0] : slot.value;
  control.selectedIndex = 1 + values.findIndex((value) => JSON.stringify(value) === JSON.stringify(start));

  return plainField(slot, control, () => values[control.selectedIndex - 1]);
}

/** For a value of any type. */
export function jsonField(slot: Slot): Field {
  const value = JSON.stringify(slot.value) ?? '';
  const control = element('textarea', {
    rows: 2,
    className: 'json',
    placeholder: 'A JSON value',
    spellcheck: false,
    value,
  });

  return plainField(slot, control, () => {
    if (control.value.trim() === '') return undefined;
    try {
      return JSON.parse(control.value, (_key, member, { source }: { source?: string } = {}) => {
        if (typeof member === 'number' && source) requireExact(source);
        return member;
      });
    } catch (error) {
      throw error instanceof Unreadable ? error : new Unreadable('This is no valid JSON. Text needs double quotes.');
    }
  });
}

function startingText({ value }: Slot): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}
