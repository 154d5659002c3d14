// A `pattern` must never refuse what it matches in JavaScript, and an ordinary one must refuse all else.
// Each random pair of a pattern and a text is a field with a default.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { folderWith, shell, skillFile } from './support.mjs';

const PATTERNS = Number(process.env.PATTERNS ?? 600);
let state = Number(process.env.SEED ?? 1);
const below = (count) => (state = (state * 48271) % 2147483647) % count;
const oneOf = (choices) => choices[below(choices.length)];

const ATOMS = String.raw`a a b b 1 é 😀 . \d \w \W \s \S [ab] [^a] [a-z\d] [^\W_] [^] \p{L} \P{Ll} \p{Script=Latin} \u{1F600} \n \. [] \D [\s\d] [&&~] \/`.split(' ');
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

const text = () => Array.from({ length: below(6) }, () => oneOf([...'aaabb1A_ .\né😀&\r\u0085\ufeff٣'])).join('');

/** V8 also starts a search between the halves of a surrogate pair, which the standard does not. */
function matches(source, subject) {
  return new RegExp(`^[^]*?(?:${source})`, 'u').test(subject);
}

/** The fields whose default `check` reports. */
function refusedAmong(fields) {
  // All the defaults of one tool share a budget, so the fields are spread over many tools.
  const FIELDS_PER_TOOL = 40;
  const files = { 'demo/SKILL.md': skillFile('demo') };
  for (let start = 0; start < fields.length; start += FIELDS_PER_TOOL) {
    const lines = fields.slice(start, start + FIELDS_PER_TOOL).map((field, index) => `f${index}: ${JSON.stringify(field)},\n`);
    files[`demo/scripts/t${start}.js`] = `export const inputSchema = { type: 'object', properties: {\n${lines.join('')}} };\nexport const run = () => [];\n`;
  }

  const folder = folderWith(files);
  shell(folder, 'skill-lint check demo --format json > report.json');
  const { issues } = JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8'));
  const fieldOf = ({ path, line }) => fields[Number(path.match(/t(\d+)\.js$/)[1]) + line - 2];
  return new Set(issues.filter(({ code }) => code === 'invalid-default').map(fieldOf));
}

/** Without a backreference, a lookaround, a word boundary, or a group that repeats. */
const isOrdinary = (source) => !/\\[1kbB]|\(\?<?[=!]|\)[*+?{]/.test(source);

test('patterns match as in JavaScript', () => {
  const fields = Array.from({ length: PATTERNS }, pattern).flatMap((each) => Array.from({ length: 8 }, () => ({ pattern: each, default: text() })));
  const refused = refusedAmong(fields);
  const invalid = new Set(fields.filter((field) => !matches(field.pattern, field.default)));

  assert.deepEqual([...refused].filter((field) => !invalid.has(field)), []);
  assert.deepEqual([...invalid].filter((field) => isOrdinary(field.pattern) && !refused.has(field)), []);
  assert.ok(refused.size > invalid.size / 2 && refused.size < fields.length * 0.9, `${refused.size} of ${invalid.size} refused`);
});

test('everyday patterns are judged', () => {
  const cases = [
    [String.raw`^(?=.*\d)(?=.*[A-Z]).{8,}$`, 'Password1', 'password1'],
    [String.raw`^(?!\.)(?!.*\.\.)[\w.+-]+@([a-z\d-]+\.)+[a-z]{2,}$`, 'a.b@example.com', 'a..b@example.com'],
    [String.raw`^[a-z0-9]+(?:-[a-z0-9]+)*$`, 'my-skill', 'my--skill'],
    [String.raw`^(\d{1,3}\.){3}\d{1,3}$`, '10.0.0.1', '10.0.0'],
    [String.raw`^[\w-.]+\_\<$`, 'a-b_<', 'é_<'],
    [String.raw`\bcat\b`, 'écaté', 'cats'],
    [String.raw`(?<!\.)$`, 'a', 'a.'],
    [String.raw`^\p{L}{1,64}$`, 'Zoë', 'Zoë1'],
  ];
  const valid = cases.map(([pattern, text]) => ({ pattern, default: text }));
  const invalid = cases.map(([pattern, , text]) => ({ pattern, default: text }));

  assert.deepEqual([...refusedAmong([...valid, ...invalid])], invalid);
});
