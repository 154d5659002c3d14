// Reads installed skills. Nothing here loads the engine.

import { messageOf, SkillError } from './errors.js';
import { layoutOf, SKILLS } from './storage/layout.js';
import { type Installed, installedNames, readListed, withSkill } from './storage/store.js';
import type {
  InstalledSkillManifest,
  SkillCatalog,
  SkillCatalogEntry,
  SkillDocument,
  SkillSource,
  Tool,
} from './types.js';

/** The installed skills at or below `path`, by name. One with a missing or cyclic dependency is dropped. */
export async function discover(path: string = SKILLS): Promise<SkillCatalog> {
  const skills = new Map<string, Installed>();
  const reasons = new Map<string, string>();
  const names = await installedNames();
  const load = (name: string) =>
    withSkill(name, (skill) => skills.set(name, skill)).catch((error) => {
      if (!(error instanceof SkillError && error.code === 'not-installed')) reasons.set(name, messageOf(error));
    });
  await Promise.all(names.map(load));
  for (const [name, dependency] of unmetDependencies(skills)) {
    reasons.set(
      name,
      `It depends on "${dependency}", which ${skills.has(dependency) ? 'is dropped too' : 'is not installed'}.`,
    );
  }
  const prefix = `/${path}/`.replaceAll(/\/+/g, '/');
  const catalog: SkillCatalog = { entries: [], dropped: [] };
  for (const name of names.filter((each) => `${layoutOf(each).skill}/`.startsWith(prefix))) {
    const [skill, reason] = [skills.get(name), reasons.get(name)];
    if (reason) catalog.dropped.push({ name, reason });
    else if (skill) catalog.entries.push(entryOf(skill));
  }
  return catalog;
}

export function read(name: string): Promise<SkillDocument> {
  return withSkill(name, async ({ manifest, metadata, skillFile, bodyStart }, layout) => {
    const bytes = await readListed(manifest, skillFile);
    return {
      metadata,
      body: new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes).slice(bodyStart),
      location: { skillRoot: layout.skill, skillMdPath: `${layout.skill}/${skillFile}`, source: sourceOf(manifest) },
    };
  });
}

/** The tools of a skill, as MCP lists them. */
export function tools(name: string): Promise<Tool[]> {
  return withSkill(name, (skill) => skill.tools.map(listingOf));
}

/** The paths of a skill's own files, without those that packing adds. */
export function files(name: string): Promise<string[]> {
  return withSkill(name, ({ manifest }) => pathsIn(manifest));
}

/** One of its `files`, if it is as it was installed. */
export function readFile(name: string, path: string): Promise<Blob> {
  return withSkill(name, async ({ manifest }) => {
    if (!pathsIn(manifest).includes(path))
      throw new SkillError('invalid-argument', `The skill "${name}" has no file ${path}.`);
    return new Blob([await readListed(manifest, path)]);
  });
}

function pathsIn(manifest: InstalledSkillManifest): string[] {
  return manifest.files.map(({ path }) => path).filter((path) => !path.startsWith('.skill-bundle/'));
}

function sourceOf({ source }: InstalledSkillManifest): SkillSource {
  return source.type === 'generated' ? 'generated' : 'installed';
}

export function listingOf({ name, description, inputSchema, title, annotations, outputSchema }: Tool): Tool {
  return {
    name,
    description,
    inputSchema,
    ...(title !== undefined && { title }),
    ...(annotations && { annotations }),
    ...(outputSchema && { outputSchema }),
  };
}

/** Each skill that cannot load, with a dependency that holds it back. Those of a cycle wait on each other for ever. */
function unmetDependencies(skills: Map<string, Installed>): Map<string, string> {
  const unmet = new Map(Array.from(skills.keys(), (name) => [name, '']));
  for (let before = Infinity; unmet.size < before;) {
    before = unmet.size;
    for (const name of unmet.keys()) {
      const lacking = skills
        .get(name)
        ?.metadata.dependencies?.find((needed) => !skills.has(needed) || unmet.has(needed));
      if (lacking === undefined) unmet.delete(name);
      else unmet.set(name, lacking);
    }
  }
  return unmet;
}

function entryOf({ manifest, metadata: { name, description, version, license, tags } }: Installed): SkillCatalogEntry {
  const has = (folder: string) => manifest.files.some((file) => file.path.startsWith(`${folder}/`));
  return {
    name,
    description,
    ...(version && { version }),
    ...(license && { license }),
    ...(tags && { tags }),
    root: layoutOf(name).skill,
    source: sourceOf(manifest),
    hasScripts: has('scripts'),
    hasReferences: has('references'),
    hasAssets: has('assets'),
  };
}
