// Compares the schemas that skill-lint reads from zod and TypeBox with the verdicts of those libraries.
// Usage: SEED=1 SCHEMAS=5000 node libraries/main.js

import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { Random } from '../random.js';
import { readTools } from './linter.js';
import { generateTool } from './tool.js';
import { mutated } from './values.js';

const BATCH = 250;
const VALUES = 40;

const [firstSeed, count] = [Number(process.env.SEED ?? 1), Number(process.env.SCHEMAS ?? 300)];
if (!Number.isSafeInteger(firstSeed) || firstSeed < 0 || !Number.isSafeInteger(count) || count < 1) {
  console.error('SEED takes a whole number, and SCHEMAS one above 0.');
  process.exit(2);
}

/** @type {Map<string, number>} */
const counts = new Map();
/** @param {string} name */
const tally = (name) => counts.set(name, (counts.get(name) ?? 0) + 1);

/**
 * What is wrong with the schema of a tool, if anything.
 * @param {ReturnType<typeof generateTool>} tool
 * @param {object} schema
 */
function compare(tool, schema) {
  const fits = new Ajv2020({ strict: false, validateFormats: false }).compile(schema);
  const random = new Random(tool.seed);

  for (let index = 0; index < VALUES; index++) {
    const sample = tool.sample();
    const value = index % 2 === 0 ? sample : mutated(random, sample);
    const [ours, theirs] = [fits(value), tool.accepts(value)];

    if (ours === theirs) {
      tally(ours ? 'Values that both accept' : 'Values that both reject');
      continue;
    }
    const [excuse] = ours ? tool.looser : tool.stricter;
    if (!excuse) return `only ${ours ? 'the schema' : 'the library'} accepts ${JSON.stringify(value)}`;
    tally(`Documented difference: ${excuse}`);
  }
  return undefined;
}

let failed = 0;
for (let done = 0; done < count; done += BATCH) {
  const tools = Array.from({ length: Math.min(BATCH, count - done) }, (_, index) => generateTool(firstSeed + done + index));
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'skill-lint-differential-'));
  let outcomes;
  try {
    outcomes = readTools(path.join(scratch, 'generated'), tools);
  } finally {
    fs.rmSync(scratch, { recursive: true });
  }

  for (const tool of tools) {
    const outcome = outcomes.get(tool.stem) ?? { finding: 'no schema' };
    const failure = 'finding' in outcome ? outcome.finding : compare(tool, outcome.schema);
    tally(`Schemas of ${tool.library}`);
    if (!failure) continue;

    failed++;
    console.log(`FAILED SEED=${tool.seed} SCHEMAS=1: ${failure}`);
    for (const [name, text] of Object.entries(tool.files)) console.log(`// ${name}\n${text}`);
  }
}

for (const name of [...counts.keys()].toSorted()) console.log(`${name}: ${counts.get(name)}`);
console.log(`${count - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
