import { askChecker, engineOptions } from './engine/client.js';
import type { Files } from './engine/protocol.js';
import { SkillError } from './errors.js';
import { requireOptions, SOURCE_OPTIONS } from './options.js';
import { listDirectory } from './sources/folder.js';
import { openSource } from './sources/open.js';
import { SKILLS } from './storage/layout.js';
import { findDirectory, findFile, namesIn, requireStorage, storageError } from './storage/opfs.js';
import { installedNames, withFolder } from './storage/store.js';
import type { CheckOptions, Source, ValidationReport } from './types.js';

/**
 * The report of `skill-lint check --format json`, on one skill or a folder of them.
 * Here a string is a path in OPFS, as in the draft; pass a `URL` to check a download.
 */
export async function validate(source: Source = SKILLS, options: CheckOptions = {}): Promise<ValidationReport> {
  requireOptions(options, SOURCE_OPTIONS);
  const check = async (files: Files, only?: string) => {
    const request = { source: files, options: engineOptions(options), ...(only && { only }) };
    return (await askChecker({ job: 'check', ...request }, options.signal)).answer;
  };
  if (typeof source !== 'string') {
    const { files, only } = await openSource(source, options);
    return check(files, only);
  }

  requireStorage();
  const path = `/${source.split('/').filter(Boolean).join('/')}`;
  const name = path.startsWith(`${SKILLS}/`) ? path.slice(SKILLS.length + 1) : undefined;
  try {
    const names = await installedNames();
    return await withAll(names, async () => {
      if (path === SKILLS && (await namesIn(SKILLS)).length === 0) return { ok: true, issues: [], skills: [] };
      const directory = await findDirectory(path);
      if (!directory) throw new SkillError('no-skill', `There is no folder "${path}" in OPFS.`);
      const files = { ...(await listDirectory(directory)), name: path };
      return name === undefined || name.includes('/') ? check(files) : check(await amongSiblings(name, files), path);
    });
  } catch (error) {
    throw storageError(error);
  }
}

/** `names` are sorted, so two tabs never wait on each other. */
function withAll<T>([name, ...others]: string[], work: () => Promise<T>): Promise<T> {
  return name === undefined ? work() : withFolder(name, () => withAll(others, work));
}

/** Dependencies are looked up among the other skills, of which `SKILL.md` is enough. */
async function amongSiblings(name: string, skill: Files): Promise<Files> {
  const files: Files['files'] = skill.files.map(([path, content]) => [`${name}/${path}`, content]);
  for (const sibling of await namesIn(SKILLS)) {
    const page = sibling !== name && (await findFile(`${SKILLS}/${sibling}/SKILL.md`));
    if (page) files.push([`${sibling}/SKILL.md`, page]);
  }
  return { name: SKILLS, single: false, files, folders: skill.folders.map((path) => `${name}/${path}`) };
}
