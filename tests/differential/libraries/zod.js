/** @import { Random } from '../random.js' */
/** @import { Shape } from './values.js' */
import { FORMATS, FORMATS_OF_ZOD_4, REGEXES } from './formats.js';
import { KEYS, NUMBERS, WORDS, anyValue, listCode, sampleObject, shapeCode } from './values.js';

/** @typedef {Shape & { fields: Record<string, Shape> }} ObjectShape */

const DEPTH = 3;

/** Writes random schemas for zod 4, zod 3 and zod/mini. */
export class ZodGenerator {
  /** @type {string[]} */
  declarations = [];
  /**
   * The documented reasons why our schema may accept more than zod does.
   * @type {string[]}
   */
  looser = [];
  /**
   * The same for accepting less.
   * @type {string[]}
   */
  stricter = [];

  /**
   * @param {Random} random
   * @param {string} library
   */
  constructor(random, library) {
    this.random = random;
    this.isZod3 = library === 'zod/v3';
    this.isMini = library === 'zod/mini';
  }

  /** @returns {Shape} */
  root() {
    return this.random.weighted([
      [16, () => this.object(DEPTH)],
      [1, () => this.discriminated(DEPTH)],
      [1, () => this.intersection(DEPTH)],
      [1, () => this.recursive(DEPTH)],
    ]);
  }

  /**
   * A method call, which zod/mini writes as a function.
   * @param {string} receiver
   * @param {string} name
   */
  method(receiver, name, argument = '') {
    if (!this.isMini) return `${receiver}.${name}(${argument})`;
    return `z.${name === 'default' ? '_default' : name}(${receiver}, ${argument})`;
  }

  /**
   * @param {string} receiver
   * @param {string[]} checks
   * @param {Record<string, string>} miniNames
   */
  checked(receiver, checks, miniNames) {
    if (!this.isMini) return [receiver, ...checks].join('.');
    const calls = checks.map((check) => `z.${check.replace(/^\w+/, (name) => miniNames[name] ?? name)}`);
    return `${receiver}.check(${calls.join(', ')})`;
  }

  /** @param {string} code */
  declare(code) {
    const name = `S${this.declarations.length}`;
    this.declarations.push(`const ${name} = ${code};`);
    return name;
  }

  /**
   * @param {number} depth
   * @returns {Shape}
   */
  any(depth) {
    const nested = depth > 0 ? 1 : 0;
    const shape = this.random.weighted([
      [12, () => this.string()],
      [6, () => this.format()],
      [12, () => this.number()],
      [12, () => this.listed()],
      [1, () => this.inexact()],
      [2, () => ({ code: this.random.pick(['z.any()', 'z.unknown()']), sample: () => anyValue(this.random) })],
      [8 * nested, () => this.object(depth - 1)],
      [6 * nested, () => this.array(depth - 1)],
      [4 * nested, () => this.tuple(depth - 1)],
      [4 * nested, () => this.record(depth - 1)],
      [5 * nested, () => this.union(depth - 1)],
      [2 * nested, () => this.discriminated(depth - 1)],
      [2 * nested, () => this.intersection(depth - 1)],
      [2 * nested, () => this.recursive(depth - 1)],
    ]);
    return this.wrapped(shape);
  }

  /**
   * @param {Shape} inner
   * @returns {Shape}
   */
  wrapped(inner) {
    const { random } = this;
    if (random.chance(55)) return inner;

    /** @type {(code: string, ...others: unknown[]) => Shape} */
    const orElse = (code, ...others) => ({
      code,
      sample: () => (others.length > 0 && random.chance(35) ? random.pick(others) : inner.sample()),
    });
    const classic = this.isMini ? 0 : 1;
    return this.wrapped(
      random.weighted([
        [6, () => orElse(this.method(inner.code, 'optional'), undefined)],
        [4, () => orElse(this.method(inner.code, 'nullable'), null)],
        [2, () => orElse(this.method(inner.code, 'nullish'), null, undefined)],
        [2, () => orElse(this.method(this.method(inner.code, 'nullable'), 'default', 'null'), undefined)],
        [1, () => orElse(this.method(inner.code, 'readonly'))],
        [this.isZod3 ? 0 : 1, () => orElse(this.method(inner.code, 'nonoptional'), undefined)],
        [2 * classic, () => orElse(`${inner.code}.describe('Text')`)],
        [classic, () => orElse(`${inner.code}.transform((value) => value)`)],
        [1, () => orElse(`z.lazy(() => ${inner.code})`)],
        [2, () => orElse(this.declare(inner.code))],
        [1, () => orElse(`${this.declare(`(schema) => ${this.method('schema', 'optional')}`)}(${inner.code})`, undefined)],
      ]),
    );
  }

  /** @returns {Shape} */
  string() {
    const { random } = this;
    const checks = random.several(0, 2, () =>
      random.pick([
        `min(${random.below(3)})`,
        `max(${1 + random.below(4)}, 'Too long')`,
        `length(${random.below(4)})`,
        `regex(${random.pick(REGEXES)})`,
        `${random.pick(['startsWith', 'endsWith', 'includes'])}('${random.pick(['a', 'b', '.'])}')`,
      ]),
    );
    const trimmed = ['trim()', `min(${random.below(4)})`];
    const code = this.checked('z.string()', random.chance(10) ? trimmed : checks, { min: 'minLength', max: 'maxLength' });
    return { code, sample: () => random.pick(WORDS) };
  }

  /** @returns {Shape} */
  format() {
    const { random } = this;
    const [name, options, samples] = random.pick(this.isZod3 ? FORMATS : [...FORMATS, ...FORMATS_OF_ZOD_4]);
    const isMethod = this.isZod3 || (!this.isMini && random.chance(50));
    const namespace = /^(date|time|duration)/.test(name) ? 'z.iso' : 'z';
    return { code: `${isMethod ? 'z.string()' : namespace}.${name}(${options})`, sample: () => random.pick(samples) };
  }

  /** @returns {Shape} */
  number() {
    const { random } = this;
    const checks = random.several(0, 2, () =>
      random.pick([
        'int()',
        `${random.pick(['min', 'gt', 'gte'])}(${random.pick([-1, 0, 0.5, 1])})`,
        `${random.pick(['max', 'lt', 'lte'])}(${random.pick([2.5, 3, 10])})`,
        `${random.pick(['positive', 'nonnegative', 'negative', 'nonpositive'])}()`,
        `multipleOf(${random.pick([0.5, 2])})`,
      ]),
    );
    const base = this.isZod3 ? 'number' : random.pick(['number', 'number', 'int', 'int32', 'uint32']);
    return { code: this.checked(`z.${base}()`, checks, { min: 'gte', max: 'lte' }), sample: () => random.pick(NUMBERS) };
  }

  /** @returns {Shape} */
  listed() {
    const { random } = this;
    const literal = JSON.stringify(random.pick(['a', 1, true, null]));
    const codes = ["z.enum(['a', 'ab'])", `z.literal(${literal})`, 'z.boolean()', 'z.null()', "z.nativeEnum({ A: 'a', One: 1 })"];
    if (!this.isZod3) codes.push("z.literal(['a', 1, null])", "z.templateLiteral(['a-', z.int()])");
    if (!this.isMini) codes.push(`z.enum(['a', 'ab', 'B']).${random.pick(['extract', 'exclude'])}(['a'])`);
    return { code: random.pick(codes), sample: () => random.pick(['a', 'a', 'ab', 'a-1', 1, true, null]) };
  }

  /** @returns {Shape} */
  inexact() {
    const refinement = '(text) => text.length !== 1';
    /** @type {[string[], string, string][]} */
    const forms = [
      [this.looser, 'refinement', this.checked('z.string()', [`refine(${refinement})`], {})],
      [this.looser, 'format that zod checks with code', this.isZod3 ? 'z.string().url()' : 'z.url()'],
      [this.stricter, 'coercion', 'z.coerce.number()'],
      [this.stricter, 'catch', this.method('z.string()', 'catch', "'a'")],
    ];
    const [reasons, reason, code] = this.random.pick(forms);
    reasons.push(reason);
    return { code, sample: () => this.random.pick(['a', 'ab', 'https://example.com', 'https://', 1]) };
  }

  /** @param {number} depth */
  fields(depth, keys = KEYS) {
    return Object.fromEntries(this.random.some(keys, 3).map((key) => [key, this.any(depth)]));
  }

  /**
   * @param {number} depth
   * @returns {ObjectShape}
   */
  object(depth) {
    const { random } = this;
    let fields = this.fields(depth);
    const factory = random.pick(['object', 'object', 'strictObject', this.isZod3 ? 'object' : 'looseObject']);
    let code = `z.${factory}(${shapeCode(fields)})`;

    while (random.chance(35)) {
      const names = ['extend', 'spread', 'pick', 'omit', 'partial', 'required', 'catchall'];
      const name = random.pick(this.isMini ? names : [...names, 'merge', 'strict', 'passthrough', 'strip']);
      const keys = Object.keys(fields);
      const some = keys.length > 0 ? random.some(keys, 2) : [];
      const mask = `{ ${some.map((key) => `${key}: true`).join(', ')} }`;

      if (name === 'extend' || name === 'merge' || name === 'spread') {
        const added = this.fields(0);
        fields = { ...fields, ...added };
        if (name === 'spread') code = `z.object({ ...${this.declare(code)}.shape, ...${shapeCode(added)} })`;
        else if (name === 'extend') code = this.method(code, name, shapeCode(added));
        else code = `${code}.merge(z.${random.pick(['object', 'strictObject'])}(${shapeCode(added)}))`;
      } else if (name === 'pick' || name === 'omit') {
        fields = Object.fromEntries(Object.entries(fields).filter(([key]) => some.includes(key) === (name === 'pick')));
        code = this.method(code, name, mask);
      } else if (name === 'partial' || name === 'required') {
        code = this.method(code, name, random.pick(['', mask]));
      } else {
        code = this.method(code, name, name === 'catchall' ? 'z.number()' : '');
      }
    }
    return { code, fields, sample: () => sampleObject(fields) };
  }

  /**
   * @param {number} depth
   * @returns {Shape}
   */
  array(depth) {
    const item = this.any(depth);
    const checks = this.random.several(0, 1, () => this.random.pick(['min(1)', 'max(2)', 'length(1)']));
    return {
      code: this.checked(`z.array(${item.code})`, checks, { min: 'minLength', max: 'maxLength' }),
      sample: () => this.random.several(0, 3, item.sample),
    };
  }

  /**
   * @param {number} depth
   * @returns {Shape}
   */
  tuple(depth) {
    const items = this.random.several(0, 3, () => this.any(depth));
    const rest = this.isZod3 ? ').rest(z.number())' : ', z.number())';
    return {
      code: `z.tuple(${listCode(items)}${this.random.chance(30) ? rest : ')'}`,
      sample: () => items.map((item) => item.sample()),
    };
  }

  /**
   * @param {number} depth
   * @returns {Shape}
   */
  record(depth) {
    const { random } = this;
    const value = this.any(depth);
    const short = this.checked('z.string()', ['regex(/^[ab]/)'], {});
    const key = random.pick(['z.string()', short, "z.enum(['a', 'b'])", 'z.number()']);
    const factory = this.isZod3 ? 'record' : random.pick(['record', 'record', 'partialRecord', 'looseRecord']);
    return {
      code: `z.${factory}(${key}, ${value.code})`,
      sample: () => sampleObject(Object.fromEntries(random.some(['a', 'b', 'a', 'b', 'c', '1'], 4).map((name) => [name, value]))),
    };
  }

  /**
   * @param {number} depth
   * @returns {Shape}
   */
  union(depth) {
    const options = this.random.several(2, 3, () => this.any(depth));
    return { code: `z.union(${listCode(options)})`, sample: () => this.random.pick(options).sample() };
  }

  /**
   * @param {number} depth
   * @returns {Shape}
   */
  discriminated(depth) {
    const options = ['x', 'y'].map((tag) => {
      const fields = { kind: { code: `z.literal('${tag}')`, sample: () => tag }, ...this.fields(depth) };
      return { code: `z.object(${shapeCode(fields)})`, sample: () => sampleObject(fields) };
    });
    return { code: `z.discriminatedUnion('kind', ${listCode(options)})`, sample: () => this.random.pick(options).sample() };
  }

  /**
   * The sides share only a number, since zod cannot merge two different results for one key.
   * @param {number} depth
   * @returns {Shape}
   */
  intersection(depth) {
    const sides = [['a', 'b'], ['c', 'd']].map((keys) => ({ ...this.fields(depth, keys), n: this.number() }));
    const [left, right] = sides.map((fields) => `z.${this.random.pick(['object', 'object', 'strictObject'])}(${shapeCode(fields)})`);
    return { code: `z.intersection(${left}, ${right})`, sample: () => sampleObject({ ...sides[0], ...sides[1] }) };
  }

  /**
   * @param {number} depth
   * @returns {Shape}
   */
  recursive(depth) {
    const value = this.any(Math.min(depth, 1));
    const children = `z.array(S${this.declarations.length})`;
    const field = this.isZod3 || this.random.chance(50) ? `b: z.lazy(() => ${children})` : `get b() { return ${children}; }`;

    /** @type {(levels: number) => unknown} */
    const tree = (levels) => ({ a: value.sample(), b: this.random.several(0, levels, () => tree(levels - 1)) });
    return { code: this.declare(`z.object({ a: ${value.code}, ${field} })`), sample: () => tree(2) };
  }
}
