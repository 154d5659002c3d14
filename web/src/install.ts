import { type Answered, askChecker, askVerifier, engineOptions } from './engine/client.js';
import type { Files, Installation } from './engine/protocol.js';
import { SkillError, stopIfAborted } from './errors.js';
import { sha256 } from './hash.js';
import { requireOptions, SOURCE_OPTIONS } from './options.js';
import { listDirectory } from './sources/folder.js';
import { openSource } from './sources/open.js';
import { announce } from './storage/changes.js';
import { replace } from './storage/journal.js';
import { INSTALL_RECORD, type Layout, USER_DATA } from './storage/layout.js';
import { findDirectory, findFile, namesIn, requireStorage } from './storage/opfs.js';
import { type Installed, intactCopy, withFolder } from './storage/store.js';
import type { InstalledSkillManifest, InstallOptions, InstallResult, Manifest, Source } from './types.js';

/** Verifies and checks a skill, and only then puts it under `/skills/<name>/`, in place of any earlier version. */
export async function install(source: Source, options: InstallOptions = {}): Promise<InstallResult> {
  requireOptions(options, SOURCE_OPTIONS);
  requireStorage();
  const { files, only, origin, promisedName } = await openSource(source, options);
  const ready = await prepare(files, only, options);
  const { name } = ready.answer.manifest;
  if (promisedName !== undefined && promisedName !== name) {
    throw new SkillError('invalid-index', `The index entry "${promisedName}" leads to a skill named "${name}".`);
  }
  return withFolder(name, async (layout) => {
    stopIfAborted(options.signal);
    await requireRoom(layout, ready.answer);
    const stored = await findFile(layout.record);
    const installed: Installed | undefined = await new Response(stored).json().catch(() => undefined);
    if (stored && ready.answer.nameEscapesPin && promisedName === undefined)
      requireNoOther(layout, ready.answer, installed);

    if (installed?.manifest) {
      const record = { source: origin, installedAt: installed.manifest.installedAt };
      if (await isStored(layout, filesToWrite(layout, ready, record))) return { ...installed.manifest, upToDate: true };
      if (!options.allowDowngrade) await requireNoDowngrade(ready.answer.manifest, installed.manifest);
    }

    const record = { source: origin, installedAt: new Date().toISOString() };
    await replace(layout, filesToWrite(layout, ready, record));
    announce(name);
    return { ...ready.answer.manifest, ...record };
  });
}

/** A pinned bundle needs only the small verifier. Anything else must be checked. */
async function prepare(
  source: Files,
  only: string | undefined,
  options: InstallOptions,
): Promise<Answered<Installation>> {
  const request = { source, options: engineOptions(options) };
  const isPinned = options.digest !== undefined || options.publicKey !== undefined;
  if (isPinned && source.single) {
    const { answer, ...files } = await askVerifier({ job: 'prepare-pinned', ...request }, options.signal);
    if (answer) return { answer, ...files };
  }
  return askChecker({ job: 'prepare', only, ...request }, options.signal);
}

/** Refuses to destroy files that no install put there. */
async function requireRoom(layout: Layout, { manifest }: Installation): Promise<void> {
  const assets = (await namesIn(`${layout.skill}/assets`)).map((name) => `assets/${name}`);
  const present = [...(await namesIn(layout.skill)), ...assets];
  const isForeign = present.some((path) => path !== 'assets' && path !== USER_DATA) && !(await findFile(layout.record));
  const hidesUserData =
    manifest.files.some((file) => file.path === 'assets') && (await findDirectory(`${layout.skill}/${USER_DATA}`));
  if (isForeign || hidesUserData || (await findFile(layout.skill))) {
    throw new SkillError(
      'folder-in-use',
      `${layout.skill} holds files that no install put there, and is left as it is.`,
    );
  }
}

/** Whoever changed the name of a bundle must not get to replace the skill of that name. */
function requireNoOther(layout: Layout, { manifest }: Installation, installed: Installed | undefined): void {
  if (installed?.manifest?.integrity.digest !== manifest.integrity.digest) {
    throw new SkillError(
      'folder-in-use',
      `${layout.skill} may hold another skill, since the digest of this bundle does not cover its name. Pack the bundle again.`,
    );
  }
}

async function requireNoDowngrade({ name, version }: Manifest, { version: other }: Manifest): Promise<void> {
  if (version === undefined || other === undefined || version === other) return;

  const { answer: isLower } = await askVerifier({ job: 'is-lower', version, other });
  if (isLower) {
    throw new SkillError(
      'downgrade',
      `Version ${other} of "${name}" is installed. The option allowDowngrade replaces it by ${version}.`,
    );
  }
}

/** Whether the storage holds exactly `files` already, apart from the user's data. */
async function isStored(layout: Layout, files: [string, Blob | string][]): Promise<boolean> {
  for (const [path, content] of files) {
    if (!(await intactCopy(path, await sha256(await new Blob([content]).arrayBuffer())))) return false;
  }

  const directory = await findDirectory(layout.skill);
  const present = directory && (await listDirectory(directory, (folder) => folder === USER_DATA));
  return present?.files.length === files.filter(([path]) => path.startsWith(`${layout.skill}/`)).length;
}

function filesToWrite(
  layout: Layout,
  { answer, blobs }: Answered<Installation>,
  record: Pick<InstalledSkillManifest, 'source' | 'installedAt'>,
): [string, Blob | string][] {
  const { manifest, metadata, skillFile, bodyStart } = answer;
  const remade = blobs(answer.remade);
  const moduleAt = (path: string) => `${remade.has(path) ? layout.remade : layout.skill}/${path}`;
  const tools = answer.tools.map((tool) => ({ ...tool, module: moduleAt(tool.module) }));
  const installed: Installed = { manifest: { ...manifest, ...record }, metadata, skillFile, bodyStart, tools };
  const own = new Map<string, Blob | string>(blobs(answer.files));
  own.set(INSTALL_RECORD, `${JSON.stringify(record, null, 2)}\n`);
  // `SKILL.md` comes last, so that no other reader takes a part for a skill.
  const ordered = [...own].toSorted(([first], [second]) => Number(first === skillFile) - Number(second === skillFile));
  return [
    [layout.record, JSON.stringify(installed)],
    ...Array.from(remade, ([path, code]): [string, Blob] => [moduleAt(path), code]),
    ...ordered.map(([path, content]): [string, Blob | string] => [`${layout.skill}/${path}`, content]),
  ];
}
