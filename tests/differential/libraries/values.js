/** @import { Random } from '../random.js' */

/**
 * A generated schema: its source, and a maker of values that often fit it. `undefined` stands for a missing key.
 * @typedef {{ code: string, sample: () => unknown }} Shape
 */

export const KEYS = ['a', 'b', 'c', 'd'];
export const WORDS = ['', 'a', 'ab', 'Ab', 'abc', 'B', 'a.b', 'a-1', ' a ', '  ', '12', 'abcde', 'a\nb', 'é'];
export const NUMBERS = [-3, -1, 0, 0.5, 1, 2, 2.5, 3, 4, 10, 2 ** 31, 2 ** 53];

/**
 * Any JSON value.
 * @param {Random} random
 * @returns {unknown}
 */
export function anyValue(random) {
  return random.pick([random.pick(WORDS), random.pick(NUMBERS), true, false, null, [], {}]);
}

/**
 * An object with a sample of each field.
 * @param {Record<string, Shape>} fields
 */
export function sampleObject(fields) {
  const entries = Object.entries(fields).map(([key, field]) => [key, field.sample()]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** @param {Record<string, Shape>} fields */
export function shapeCode(fields) {
  return `{ ${Object.entries(fields).map(([key, field]) => `${key}: ${field.code}`).join(', ')} }`;
}

/** @param {Shape[]} shapes */
export function listCode(shapes) {
  return `[${shapes.map((shape) => shape.code).join(', ')}]`;
}

/**
 * `value` with one part replaced, removed or added.
 * @param {Random} random
 * @param {any} value
 * @returns {unknown}
 */
export function mutated(random, value) {
  if (typeof value !== 'object' || value === null) return anyValue(random);

  const copy = structuredClone(value);
  const keys = Object.keys(copy);
  if (keys.length > 0 && random.chance(65)) {
    const key = random.pick(keys);
    copy[key] = random.chance(85) ? mutated(random, copy[key]) : anyValue(random);
  } else if (Array.isArray(copy)) {
    if (random.chance(50)) copy.pop();
    else copy.push(copy.at(-1) ?? anyValue(random));
  } else if (keys.length > 0 && random.chance(60)) {
    delete copy[random.pick(keys)];
  } else {
    copy[random.pick([...KEYS, 'x', '1'])] = anyValue(random);
  }
  return copy;
}
