import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const BUILT = fileURLToPath(new URL('../../target/debug/skill-lint', import.meta.url));
const BINARY = path.resolve(process.env.SKILL_LINT ?? BUILT);

/**
 * @param {string} folder
 * @param {string[]} commandLine
 */
export function call(folder, commandLine) {
  const result = spawnSync(BINARY, commandLine, { cwd: folder, encoding: 'utf8', maxBuffer: 2 ** 30 });
  if (result.error) throw result.error;
  if (result.stdout === '') throw new Error(`skill-lint ${commandLine[0]} gave no result:\n${result.stderr}`);
  return JSON.parse(result.stdout);
}

/**
 * What skill-lint makes of each tool, by its stem: a schema, or the message that refuses it.
 * Refused scripts are removed, since `schema` prints nothing for a skill that has one.
 * @param {string} folder
 * @returns {Map<string, { schema: object } | { refusal: string }>}
 */
export function infer(folder) {
  const outcomes = new Map();
  for (const issue of call(folder, ['check', '--format', 'json', '--target', 'webskill']).issues) {
    if (issue.severity !== 'error') continue;
    // The name of a helper module starts with the stem of its tool.
    const stem = path.basename(issue.path).split(/[-.]/)[0];
    outcomes.set(stem, { refusal: issue.message });
    for (const extension of ['ts', 'js']) fs.rmSync(path.join(folder, `scripts/${stem}.${extension}`), { force: true });
  }
  for (const tool of call(folder, ['schema', '.']).tools) outcomes.set(tool.name.split('__')[1], { schema: tool.inputSchema });
  return outcomes;
}
