import fs from 'node:fs';
import path from 'node:path';
import { call } from '../linter.js';

const SKILL = '---\nname: generated\ndescription: Holds generated tools. Use when comparing schemas.\n---\n\n# Generated\n';

/** The rules that are about a tool's schema. The libraries are not installed beside the skill, which others report. */
const SCHEMA_RULES = new Set([
  'dynamic-value',
  'invalid-schema',
  'limit-exceeded',
  'missing-input-schema',
  'schema-drift',
  'unsupported-type',
]);

/**
 * Writes a skill with `tools`, and gives the schema of each by its stem, or else a finding about it.
 * @param {string} folder
 * @param {{ files: Record<string, string> }[]} tools
 * @returns {Map<string, { schema: object } | { finding: string }>}
 */
export function readTools(folder, tools) {
  fs.mkdirSync(path.join(folder, 'scripts/lib'), { recursive: true });
  fs.writeFileSync(path.join(folder, 'SKILL.md'), SKILL);
  for (const [name, text] of tools.flatMap((tool) => Object.entries(tool.files))) {
    fs.writeFileSync(path.join(folder, name), text);
  }

  const outcomes = new Map();
  for (const issue of call(folder, ['check', '--format', 'json', '--target', 'webskill']).issues) {
    if (!SCHEMA_RULES.has(issue.code)) continue;
    const stem = path.parse(issue.path).name;
    outcomes.set(stem, { finding: issue.message });
    // `schema` prints nothing for a skill with a refused script.
    fs.rmSync(path.join(folder, `scripts/${stem}.ts`), { force: true });
  }
  for (const tool of call(folder, ['schema', '.']).tools) outcomes.set(tool.name.split('__')[1], { schema: tool.inputSchema });
  return outcomes;
}
