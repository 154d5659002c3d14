// Turns any source into files for the engine.

import type { Files } from '../engine/protocol.js';
import { SkillError } from '../errors.js';
import { MIB, SOURCE_BYTES } from '../limits.js';
import { storageError } from '../storage/opfs.js';
import type { CheckOptions, InstalledSkillManifest, Source } from '../types.js';
import { downloadEntry } from './discovery.js';
import { absoluteUrl, download, publicUrl } from './download.js';
import { listFolder, plainFolder } from './folder.js';

export interface OpenSource {
  files: Files;
  origin: InstalledSkillManifest['source'];
  /** The name that an index gives the skill. */
  promisedName?: string;
  /** The one folder that counts, as reports name it. */
  only?: string;
}

export async function openSource(source: Source, options: CheckOptions): Promise<OpenSource> {
  const opened = await openWhole(source, options);
  const folder = opened.origin.folder ?? plainFolder(options.folder);
  return folder ? { ...opened, only: `${opened.files.name}/${folder}` } : opened;
}

async function openWhole(source: Source, options: CheckOptions): Promise<OpenSource> {
  const { signal } = options;
  if (typeof source === 'string' || source instanceof URL) {
    const url = absoluteUrl(source);
    if (/\.git\/?$/.test(url.pathname)) return openRepository(url, options);
    const { content } = await download(url, signal);
    return { files: single(fileName(url), content), origin: { type: 'url', url: publicUrl(url) } };
  }
  if (source instanceof Blob) {
    return { files: single(source instanceof File ? source.name : '', source), origin: { type: 'archive' } };
  }
  if (!isRecognised(source)) {
    throw new SkillError('invalid-argument', 'A source is a URL, a Blob, an entry of a discovery index or a folder.');
  }
  if ('url' in source) {
    const content = await downloadEntry(source, signal);
    const url = absoluteUrl(source.url);
    const files = single(source.type === 'skill-md' ? 'SKILL.md' : fileName(url), content);
    return { files, origin: { type: 'index', url: publicUrl(url) }, promisedName: source.name };
  }
  if ('generated' in source) return { files: await listFolder(source.generated), origin: { type: 'generated' } };
  const files = await listFolder(source).catch((error) => Promise.reject(storageError(error)));
  return { files, origin: { type: 'folder' } };
}

async function openRepository(url: URL, options: CheckOptions): Promise<OpenSource> {
  const { checkOut } = await import('./git/index.js');
  const { files, commit, ref, folder } = await checkOut(url, options);
  const origin = { type: 'git' as const, url: publicUrl(url), commit, ...(ref && { ref }), ...(folder && { folder }) };
  return { files: await listFolder(files), origin };
}

function isRecognised(source: unknown): boolean {
  if (typeof source !== 'object' || source === null || ArrayBuffer.isView(source) || source instanceof Response)
    return false;
  return [Symbol.iterator, 'url', 'files', 'generated', 'getDirectoryHandle', 'createReader'].some(
    (member) => member in source,
  );
}

function fileName(url: URL): string {
  return url.protocol.startsWith('http') ? url.pathname.slice(url.pathname.lastIndexOf('/') + 1) : '';
}

function single(name: string, content: Blob): Files {
  if (content.size > SOURCE_BYTES)
    throw new SkillError('too-large', `The file is larger than ${SOURCE_BYTES / MIB} MiB.`);
  return { name: name || 'skill.zip', single: true, files: [['', content]], folders: [] };
}
