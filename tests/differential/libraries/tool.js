import * as typebox0 from '@sinclair/typebox';
import { Value as Value0 } from '@sinclair/typebox/value';
import * as typebox1 from 'typebox';
import * as Value1 from 'typebox/value';
import * as zod4 from 'zod';
import * as mini from 'zod/mini';
import * as zod3 from 'zod3';
import { Random } from '../random.js';
import { TypeBoxGenerator } from './typebox.js';
import { ZodGenerator } from './zod.js';

/** @type {(schema: any, value: unknown) => boolean} */
const parses = (schema, value) => schema.safeParse(value).success;

const ZOD = { name: 'z', judge: parses, Generator: ZodGenerator };
const TYPEBOX = { name: 'Type', Generator: TypeBoxGenerator };

/** By the specifier that a tool imports. */
const LIBRARIES = {
  zod: { ...ZOD, namespace: zod4 },
  'zod/v3': { ...ZOD, namespace: zod3 },
  'zod/mini': { ...ZOD, namespace: mini },
  '@sinclair/typebox': { ...TYPEBOX, namespace: typebox0.Type, judge: Value0.Check },
  typebox: { ...TYPEBOX, namespace: typebox1.Type, judge: Value1.Check },
};

/** @type {(keyof typeof LIBRARIES)[]} */
const MIX = ['zod', 'zod', 'zod', 'zod', 'zod', 'zod/v3', 'zod/v3', 'zod/mini', '@sinclair/typebox', 'typebox'];

/**
 * A tool whose input is a random schema, with the library's own judge of that schema.
 * @param {number} seed
 */
export function generateTool(seed) {
  const random = new Random(seed);
  const library = random.pick(MIX);
  const { name, namespace, judge, Generator } = LIBRARIES[library];

  const generator = new Generator(random, library);
  const root = generator.root();
  const declarations = [...generator.declarations, `const Input = ${root.code};`];
  const schema = new Function(name, `${declarations.join('\n')}\nreturn Input;`)(namespace);

  const stem = `t${seed}`;
  const header = `import { ${name} } from '${library}';`;
  const exports = exportsOf(random, library);
  const files = random.chance(50)
    ? { [`scripts/${stem}.ts`]: [header, ...declarations, exports].join('\n') }
    : {
        [`scripts/lib/${stem}.ts`]: [header, ...declarations.map((line) => `export ${line}`)].join('\n'),
        [`scripts/${stem}.ts`]: [header, `import { Input } from './lib/${stem}';`, exports].join('\n'),
      };

  return {
    seed,
    stem,
    library,
    files,
    looser: generator.looser,
    stricter: generator.stricter,
    sample: () => JSON.parse(JSON.stringify(root.sample())),
    /** @param {unknown} value */
    accepts: (value) => /** @type {typeof parses} */ (judge)(schema, value),
  };
}

/**
 * One of the ways to make `Input` the input of a tool.
 * @param {Random} random
 * @param {string} library
 */
function exportsOf(random, library) {
  const isZod = library.startsWith('zod');
  const type = isZod ? 'z.input<typeof Input>' : `import('${library}').Static<typeof Input>`;
  const run = `export const run = (input: ${type}) => [{ type: 'json', data: input }];`;

  const schemas = ['', 'export const inputSchema = Input;'];
  if (isZod && library !== 'zod/v3') {
    schemas.push("export const inputSchema = z.toJSONSchema(Input, { io: 'input', unrepresentable: 'any' });");
  }
  return `${random.pick(schemas)}\n${run}\n`;
}
