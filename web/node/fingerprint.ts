// Tells whether a call has left a trace on a realm's globals.

/** Each property of the global object, of each global, and of each prototype of those, as it is now. */
export function fingerprintOf(global: object): unknown[] {
  const marks: unknown[] = [];
  for (const value of noteProperties(global, marks)) {
    if (value === global) continue;
    noteProperties(value, marks);
    if (Object.hasOwn(value, 'prototype')) noteProperties(Reflect.get(value, 'prototype'), marks);
  }
  return marks;
}

/** Gives the objects among them. It calls no getter. */
function noteProperties(object: object, marks: unknown[]): object[] {
  const objects: object[] = [];
  for (const key of Reflect.ownKeys(object)) {
    const { value, get, writable } = Reflect.getOwnPropertyDescriptor(object, key) ?? {};
    marks.push(key, value, get, writable);
    if (Object(value) === value) objects.push(value);
  }
  return objects;
}

export function areSame(first: unknown[], second: unknown[]): boolean {
  return first.length === second.length && first.every((mark, index) => Object.is(mark, second[index]));
}
