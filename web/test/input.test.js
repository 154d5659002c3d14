// What `callTool` says about an input that does not fit.

import assert from 'node:assert/strict';
import { browserTest, textOf } from './support/harness.js';
import { skill } from './support/skills.js';

/** Installs the tool `probe__run`, whose one field `value` has this schema. */
function installTool(skills, valueSchema, root = {}) {
  const schema = { ...root, type: 'object', properties: { value: valueSchema } };
  const script = `export const inputSchema = ${JSON.stringify(schema)};\nexport const run = () => 'ran';\n`;
  return skills.install(skill('probe', { 'scripts/run.js': script }));
}

/** Each violation as `path: message`. */
async function faults(skills, value) {
  try {
    assert.equal(textOf(await skills.callTool('probe__run', { value })), 'ran');
    return [];
  } catch (error) {
    if (error.code !== 'invalid-input') throw error;
    return error.violations.map(({ path, message }) => `${path.join('.')}: ${message}`);
  }
}

browserTest('each keyword has a plain sentence', async ({ skills }) => {
  const cases = [
    [{ type: ['null', 'integer', 'string'] }, 1.5, '`1.5` is not a string, an integer or null'],
    [{ type: 'string' }, [1], 'the list is not a string'],
    [{ const: 'a' }, {}, '`{}` is not `"a"`'],
    [{ enum: ['s', 'm', 'l'] }, 'x', '`"x"` is not `"s"`, `"m"` or `"l"`'],
    [{ enum: [...Array(21).keys()] }, -1, '`-1` is not among the allowed values'],
    [{ minimum: 1 }, 0, '`0` is less than 1'],
    [{ exclusiveMaximum: 1 }, 1, '`1` is not less than 1'],
    [{ multipleOf: 0.1 }, 0.35, '`0.35` is no multiple of 0.1'],
    [{ maxLength: 1 }, 'x'.repeat(101), 'the string has more than 1 character'],
    [{ minItems: 2 }, [], '`[]` has fewer than 2 items'],
    [{ maxProperties: 0 }, { a: 1 }, 'the object has more than 0 properties'],
    [{ uniqueItems: true }, [{ a: 1 }, { a: 1 }], 'the list holds a value twice'],
    [{ pattern: '^a' }, 'b', '`"b"` does not match `^a`'],
    [{ not: { const: 0 } }, 0, '`0` is ruled out'],
    [{ contains: { const: 1 }, minContains: 2 }, [1, 2], 'the list has too few items that fit `contains`'],
    [{ propertyNames: { maxLength: 1 } }, { 'é/~': 1 }, 'the property `é/~` is not allowed'],
    [{ oneOf: [{ minimum: 0 }, { maximum: 9 }] }, 5, '`5` fits more than one of the alternatives'],
    [{ anyOf: [{ const: 'a' }, { const: 'b' }] }, 'c', '`"c"` is not `"a"` or `"b"`'],
    [{ if: false, else: { unevaluatedProperties: false } }, { a: 1 }, 'the property `a` is not allowed'],
    [false, 1, 'no value is allowed here'],
  ];
  for (const [schema, value, message] of cases) {
    await installTool(skills, schema);
    assert.deepEqual(await faults(skills, value), [`value: ${message}`]);
  }
});

browserTest('faults come in the order of the input, each with its path', async ({ skills }) => {
  const list = { items: { type: 'integer', maximum: 3 } };
  const properties = { id: {}, size: { enum: ['s', 'm'] }, list };
  await installTool(skills, { properties, required: ['id'], additionalProperties: false });

  await assert.rejects(skills.callTool('probe__run', { value: { list: [1, 4], extra: 1, size: 'l' } }), {
    code: 'invalid-input',
    missing: ['value.id'],
    message:
      'The input does not fit probe__run: value.id is missing; value.list.1: `4` is more than 3; ' +
      'value: the property `extra` is not allowed; value.size: `"l"` is not `"s"` or `"m"`.',
  });
  for (const length of [101, 200_000]) {
    const found = await faults(skills, { id: 1, list: Array(length).fill(4) });
    assert.equal(found[0], 'value.list.0: `4` is more than 3');
    assert.ok(found.length <= 100);
  }
});

browserTest('of a tagged union, only the branch that the tag names has faults', async ({ skills }) => {
  const shape = (kind, field) => ({
    type: 'object',
    properties: { kind: { const: kind }, [field]: { type: 'number' } },
    required: ['kind', field],
  });
  const union = { anyOf: [{ $ref: '#/$defs/circle' }, shape('square', 'side'), { type: 'null' }] };
  await installTool(skills, union, { $defs: { circle: shape('circle', 'radius') } });

  assert.deepEqual(await faults(skills, { kind: 'square', side: 1 }), []);
  assert.deepEqual(await faults(skills, { kind: 'circle', radius: '1' }), ['value.radius: `"1"` is not a number']);
  assert.deepEqual(await faults(skills, { kind: 'square' }), ['value.side: `side` is missing']);
  assert.deepEqual(await faults(skills, { side: 1 }), ['value.kind: `kind` is missing']);
  assert.deepEqual(await faults(skills, { kind: 'star' }), ['value: the object fits none of the alternatives']);
});

browserTest("the schema's dialect counts, and `format` is only an annotation", async ({ skills }) => {
  const draft = (number) => ({ $schema: `http://json-schema.org/draft-0${number}/schema#` });
  const conditional = { if: { type: 'number' }, else: { maxLength: 0 } };

  await installTool(skills, { minimum: 1, exclusiveMinimum: true }, draft(4));
  assert.deepEqual(await faults(skills, 1), ['value: `1` is not more than 1']);
  await installTool(skills, conditional, draft(6));
  assert.deepEqual(await faults(skills, 'a'), []);
  await installTool(skills, conditional, draft(7));
  assert.deepEqual(await faults(skills, 'a'), ['value: `"a"` has more than 0 characters']);
  await installTool(skills, { type: 'string', format: 'email' }, draft(7));
  assert.deepEqual(await faults(skills, 'no address'), []);
});

browserTest('a pattern that the linter passes works, also if Unicode mode refuses it', async ({ skills }) => {
  const cases = [
    ['^[\\w-.]+$', 'a-b.c', 'a b'],
    ['^[\\p{L}\\_]+$', 'é_', 'p{L}'],
    ['^.$', '😀', 'ab'],
  ];
  for (const [pattern, fitting, other] of cases) {
    await installTool(skills, { pattern });
    assert.deepEqual(await faults(skills, fitting), []);
    assert.deepEqual(await faults(skills, other), [`value: \`"${other}"\` does not match \`${pattern}\``]);
  }
});

browserTest('a catastrophic pattern is stopped, and the page stays alive', async ({ page, skills }) => {
  await installTool(skills, { pattern: '^(\\w+\\s?)*$' });
  const { code, message, ticks } = await page.evaluate(
    async (value) => {
      let ticks = 0;
      setInterval(() => ticks++, 100);
      const error = await window.skills.callTool('probe__run', { value }).catch((error) => error);
      return { code: error.code, message: error.message, ticks };
    },
    `${'a'.repeat(80)}!`,
  );

  assert.equal(code, 'invalid-skill');
  assert.match(message, /cannot be checked by the tool's schema/);
  assert.ok(ticks > 10);
  assert.deepEqual(await faults(skills, 'two words'), []);
});

browserTest('a credential in an input is masked in the message', async ({ skills }) => {
  await installTool(skills, { type: 'number' });
  const keyId = ['AK', 'IA', 'Q7RZ3MXW5TNB2KDV'].join('');
  assert.deepEqual(await faults(skills, keyId), [`value: \`*AKIA${'*'.repeat(17)}\` is not a number`]);
});

browserTest('an input that is nested too deeply is refused', async ({ page, skills }) => {
  await installTool(skills, {});
  const callWithLevels = (levels) => {
    const value = JSON.parse('['.repeat(levels) + ']'.repeat(levels));
    return window.skills.callTool('probe__run', { value }).catch(({ code }) => ({ code }));
  };

  assert.equal((await page.evaluate(callWithLevels, 127)).isError, false);
  assert.equal((await page.evaluate(callWithLevels, 128)).code, 'invalid-input');
});
