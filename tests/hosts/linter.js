import { spawnSync } from 'node:child_process';

import { binary } from '../interop/support.mjs';

/** What `check` finds in a folder. Paths start there. */
export function findings(folder, options = []) {
  const { stdout } = spawnSync(binary, ['check', '--format', 'json', ...options], { cwd: folder, encoding: 'utf8' });
  return JSON.parse(stdout).issues;
}
