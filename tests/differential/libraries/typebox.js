/** @import { Random } from '../random.js' */
/** @import { Shape } from './values.js' */
import { KEYS, NUMBERS, WORDS, anyValue, listCode, sampleObject, shapeCode } from './values.js';

/** Writes random schemas for `@sinclair/typebox` and `typebox`. */
export class TypeBoxGenerator {
  /** @type {string[]} */
  declarations = [];
  /** @type {string[]} */
  looser = [];
  /** @type {string[]} */
  stricter = [];

  /**
   * @param {Random} random
   * @param {string} library
   */
  constructor(random, library) {
    this.random = random;
    this.isVersion0 = library === '@sinclair/typebox';
  }

  root() {
    return this.random.chance(90) ? this.object(2) : this.recursive();
  }

  /** @param {string[]} choices */
  options(choices) {
    return this.random.chance(40) ? '{}' : `{ ${this.random.some(choices, 2).join(', ')} }`;
  }

  /**
   * @param {number} depth
   * @returns {Shape}
   */
  any(depth) {
    const { random } = this;
    const nested = depth > 0 ? 1 : 0;
    const strings = ['minLength: 1', 'maxLength: 3', "pattern: '^a'", "description: 'Text'"];
    const numbers = ['minimum: 0', 'exclusiveMaximum: 4', 'multipleOf: 2', 'default: 2'];
    const listed = ["Literal('a')", 'Literal(1)', 'Boolean()', 'Null()', "Enum({ A: 'a', One: 1 })", 'KeyOf(Type.Object({ a: Type.Null() }))'];

    return random.weighted([
      [5, () => ({ code: `Type.String(${this.options(strings)})`, sample: () => random.pick(WORDS) })],
      [5, () => ({ code: `Type.${random.pick(['Number', 'Integer'])}(${this.options(numbers)})`, sample: () => random.pick(NUMBERS) })],
      [4, () => ({ code: `Type.${random.pick(listed)}`, sample: () => random.pick(['a', 1, true, null]) })],
      [1, () => ({ code: 'Type.Unknown()', sample: () => anyValue(random) })],
      [4 * nested, () => this.object(depth - 1)],
      [8 * nested, () => this.container(depth - 1)],
      [nested, () => this.recursive()],
    ]);
  }

  /**
   * @param {number} depth
   * @returns {Shape}
   */
  container(depth) {
    const { random } = this;
    const parts = random.several(1, 3, () => this.any(depth));
    const [first] = parts;
    const key = random.pick(['String()', "String({ pattern: '^a' })", 'Integer()', "Union([Type.Literal('a'), Type.Literal('b')])"]);
    const bounds = this.options(['minItems: 1', 'maxItems: 2', 'uniqueItems: true']);

    const union = `Type.Union(${listCode(parts)})`;
    if (this.isVersion0 && parts.some((part) => part.code === 'Type.Unknown()')) this.stricter.push('missing key for a union with unknown');

    return random.pick([
      { code: `Type.Array(${first.code}, ${bounds})`, sample: () => random.several(0, 3, first.sample) },
      { code: `Type.Tuple(${listCode(parts)})`, sample: () => parts.map((part) => part.sample()) },
      { code: union, sample: () => random.pick(parts).sample() },
      { code: `Type.Record(Type.${key}, ${first.code})`, sample: () => sampleObject({ a: first, b: first, 1: first }) },
    ]);
  }

  /** @param {number} depth */
  fields(depth, keys = KEYS) {
    /** @type {Record<string, Shape>} */
    const fields = {};
    for (const key of this.random.some(keys, 3)) {
      const field = this.any(depth);
      const sample = () => (this.random.chance(30) ? undefined : field.sample());
      fields[key] = this.random.chance(30) ? { code: `Type.Optional(${field.code})`, sample } : field;
    }
    return fields;
  }

  /**
   * @param {number} depth
   * @returns {Shape}
   */
  object(depth) {
    const { random } = this;
    const fields = this.fields(depth);
    const options = random.pick(['{}', '{}', '{ additionalProperties: false }', '{ additionalProperties: Type.Number() }']);
    const code = `Type.Object(${shapeCode(fields)}, ${options})`;
    const sample = () => sampleObject(fields);

    if (random.chance(60)) return { code, sample };
    if (random.chance(60)) {
      const keys = JSON.stringify(random.some(Object.keys(fields), 2));
      const calls = [`Partial(${code})`, `Required(${code})`, `Pick(${code}, ${keys})`, `Omit(${code}, ${keys})`];
      return { code: `Type.${random.pick(calls)}`, sample };
    }

    const added = this.fields(0, ['e', 'f']);
    const combiner = this.isVersion0 ? random.pick(['Intersect', 'Composite']) : 'Intersect';
    return { code: `Type.${combiner}([${code}, Type.Object(${shapeCode(added)})])`, sample: () => sampleObject({ ...fields, ...added }) };
  }

  /** @returns {Shape} */
  recursive() {
    const value = this.any(0);
    const name = `S${this.declarations.length}`;
    const node = `Type.Object({ a: ${value.code}, b: Type.Array(${this.isVersion0 ? 'This' : `Type.Ref('${name}')`}) })`;
    const code = this.isVersion0 ? `Type.Recursive((This) => ${node})` : `Type.Cyclic({ ${name}: ${node} }, '${name}')`;
    this.declarations.push(`const ${name} = ${code};`);

    /** @type {(levels: number) => unknown} */
    const tree = (levels) => ({ a: value.sample(), b: this.random.several(0, levels, () => tree(levels - 1)) });
    return { code: name, sample: () => tree(2) };
  }
}
