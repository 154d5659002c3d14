import { SkillError } from './errors.js';
import { listDirectory } from './sources/folder.js';
import { announce } from './storage/changes.js';
import { removeSkill, replace } from './storage/journal.js';
import { findDirectory, findFile } from './storage/opfs.js';
import { withFolder } from './storage/store.js';

/** As `uninstall`, but it keeps the files in memory, with the user's data. Gives a function that puts them back. */
export async function setAside(name: string): Promise<() => Promise<void>> {
  const files = await withFolder(name, async (layout) => {
    const copies = [...(await copiesOf(layout.state)), ...(await copiesOf(layout.skill))];
    if (!(await removeSkill(layout))) throw new SkillError('not-installed', `No skill named "${name}" is installed.`);

    // `SKILL.md` comes last, as in an install.
    const isPage = (path: string) => Number(path === `${layout.skill}/SKILL.md`);
    return copies.toSorted(([first], [second]) => isPage(first) - isPage(second));
  });
  announce(name);

  return () =>
    withFolder(name, async (layout) => {
      if ((await findFile(layout.record)) || (await findDirectory(layout.skill))) {
        throw new SkillError('folder-in-use', `${layout.skill} is in use again, and is left as it is.`);
      }
      await replace(layout, files);
      announce(name);
    });
}

/** A `File` cannot be read once it is removed, so each is copied. */
async function copiesOf(folder: string): Promise<[string, Blob][]> {
  const directory = await findDirectory(folder);
  const { files = [] } = directory ? await listDirectory(directory, () => false) : {};
  return Promise.all(files.map(async ([path, file]) => [`${folder}/${path}`, new Blob([await file.arrayBuffer()])]));
}
