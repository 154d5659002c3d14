import { askVerifier, engineOptions } from './engine/client.js';
import { SkillError } from './errors.js';
import { requireOptions, SOURCE_OPTIONS } from './options.js';
import { listDirectory } from './sources/folder.js';
import { type Layout, USER_DATA } from './storage/layout.js';
import { findDirectory } from './storage/opfs.js';
import { intactCopy, withSkill } from './storage/store.js';
import type { Pins, Verification } from './types.js';

/** Whether an installed skill still holds exactly what was installed, as `skill-lint verify --format json` tells it. */
export async function verify(name: string, pins: Pins = {}): Promise<Verification> {
  requireOptions(pins, SOURCE_OPTIONS);
  return withSkill(name, async ({ manifest, tools }, layout) => {
    const verification = await againstItsManifest(layout, pins);
    const report = (message: string) => {
      verification.ok = false;
      verification.problems.push({ code: 'integrity', message });
    };
    if (verification.manifest && verification.manifest.integrity.digest !== manifest.integrity.digest) {
      report('Its manifest is not the one that was installed.');
    }
    for (const tool of tools.filter(({ module }) => module.startsWith(layout.remade))) {
      if (!(await intactCopy(tool.module, tool.sha256))) report(`${tool.module} is modified or missing.`);
    }
    return verification;
  });
}

async function againstItsManifest(layout: Layout, pins: Pins): Promise<Verification> {
  const directory = await findDirectory(layout.skill);
  if (!directory) return refused(`${layout.skill} is missing.`);
  try {
    const source = await listDirectory(directory, (folder) => folder === USER_DATA);
    return (await askVerifier({ job: 'verify', source, options: engineOptions(pins) })).answer;
  } catch (error) {
    if (error instanceof SkillError && error.code === 'invalid-bundle') return refused(error.message);
    throw error;
  }
}

function refused(message: string): Verification {
  return { ok: false, files: [], problems: [{ code: 'invalid-bundle', message }] };
}
