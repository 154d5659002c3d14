// A schema's `pattern` must match just what it matches in JavaScript. Each random pair is a field with a default.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { folderWith, shell, skillFile } from './support.mjs';

const PATTERNS = Number(process.env.PATTERNS ?? 600);
let state = Number(process.env.SEED ?? 1);
const below = (count) => (state = (state * 48271) % 2147483647) % count;
const oneOf = (choices) => choices[below(choices.length)];

const ATOMS = String.raw`a a b b 1 é 😀 . \d \w \W \s \S [ab] [^a] [a-z\d] [^\W_] [^] \p{L} \P{Ll} \p{Script=Latin} \u{1F600} \n \.`.split(' ');
const EDGES = ['^', '$', '\\b', '\\B'];
const COUNTS = ['', '', '', '', '*', '+', '?', '*?', '{2}', '{0,2}', '{2,}'];

function term(depth) {
  switch (below(depth === 0 ? 6 : 10)) {
    case 0:
      return oneOf(EDGES);
    case 6:
      return `(${oneOf(['?=', '?!', '?<=', '?<!'])}${alternatives(depth - 1)})`;
    case 7:
    case 8:
      return `(?:${alternatives(depth - 1)})${oneOf(COUNTS)}`;
    default:
      return oneOf(ATOMS) + oneOf(COUNTS);
  }
}

function alternatives(depth) {
  const sequence = () => Array.from({ length: 1 + below(3) }, () => term(depth)).join('');
  return below(3) === 0 ? `${sequence()}|${sequence()}` : sequence();
}

function pattern() {
  const again = oneOf(['\\1', '\\k<first>']) + oneOf(COUNTS);
  const body = below(4) === 0 ? `(?<first>${alternatives(1)})${oneOf(['', '?', '+'])}${term(1)}${again}` : alternatives(2);
  return below(2) === 0 ? `^(?:${body})$` : body;
}

const text = () => Array.from({ length: below(6) }, () => oneOf([...'aaabb1A_ .\né😀'])).join('');

/** V8 also starts a search between the halves of a surrogate pair, which the standard does not. */
function matches(source, subject) {
  return new RegExp(`^[^]*?(?:${source})`, 'u').test(subject);
}

test('patterns match as in JavaScript', () => {
  const fields = Array.from({ length: PATTERNS }, pattern).flatMap((each) => Array.from({ length: 8 }, () => ({ pattern: each, default: text() })));
  const lines = fields.map((field, index) => `f${index}: ${JSON.stringify(field)},\n`).join('');
  const script = `export const inputSchema = { type: 'object', properties: {\n${lines}} };\nexport const run = () => [];\n`;
  const folder = folderWith({ 'demo/SKILL.md': skillFile('demo'), 'demo/scripts/tool.js': script });
  shell(folder, 'skill-lint check demo --format json > report.json');
  const { issues } = JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8'));
  const refused = new Set(issues.filter(({ code }) => code === 'invalid-default').map(({ line }) => line - 2));
  assert.deepEqual(fields.filter((field, index) => refused.has(index) === matches(field.pattern, field.default)), []);
  assert.ok(refused.size > fields.length / 10 && refused.size < fields.length * 0.9, `${refused.size} refused`);
});
