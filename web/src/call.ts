// Calls the tool of an installed skill, and runs only what was installed.

import { SkillError } from './errors.js';
import { runTool, unknownTool } from './run-tool.js';
import { USER_DATA } from './storage/layout.js';
import { findFile } from './storage/opfs.js';
import { damaged, installedNames, intactCopy, readListed, withSkill } from './storage/store.js';
import type { CallOptions, InstalledSkillManifest, ToolResult } from './types.js';

/** Checks `input` against the schema of the tool `<skill>__<script>`, and runs the tool in a sandbox. */
export async function callTool(name: string, input: unknown = {}, options: CallOptions = {}): Promise<ToolResult> {
  const owner = (await installedNames()).findLast((skill) => String(name).startsWith(`${skill}__`));
  if (owner === undefined) throw unknownTool(name, []);
  const runnable = await withSkill(owner, async ({ manifest, skillFile, tools }) => {
    const tool = tools.find((each) => each.name === name);
    if (!tool) throw unknownTool(name, tools);

    // The sources do not run, but whoever reads them must be reading what does.
    const sources = manifest.files.filter(({ path }) => path === skillFile || path.startsWith('scripts/'));
    const [module] = await Promise.all([
      intactCopy(tool.module, tool.sha256),
      ...sources.map(({ path }) => readListed(manifest, path)),
    ]);
    if (!module) throw damaged(owner, tool.module);

    const code = new TextDecoder().decode(module);
    return { skill: owner, tool, code, readFile: (path: string) => readForScript(manifest, path) };
  });
  return runTool(runnable, input, options);
}

/** The lock is held for each read and not for the call, which may wait on a person. */
function readForScript(started: InstalledSkillManifest, path: string): Promise<Blob | undefined> {
  return withSkill(started.name, async ({ manifest }, layout) => {
    if (manifest.integrity.digest !== started.integrity.digest) {
      throw new SkillError('integrity', `The skill "${started.name}" was replaced while its tool ran. Call it again.`);
    }
    if (path.startsWith(`${USER_DATA}/`)) {
      const file = await findFile(`${layout.skill}/${path}`);
      return file && new Blob([await file.arrayBuffer()]);
    }
    const isListed = manifest.files.some((file) => file.path === path);
    return isListed ? new Blob([await readListed(manifest, path)]) : undefined;
  });
}
