// The discovery index, `/.well-known/agent-skills/index.json`, version 0.2.0.

import { SkillError } from '../errors.js';
import { sha256 } from '../hash.js';
import { requireOptions, SOURCE_OPTIONS } from '../options.js';
import type { IndexEntry } from '../types.js';
import { absoluteUrl, download, publicUrl } from './download.js';

const SCHEMA = 'https://schemas.agentskills.io/discovery/0.2.0/schema.json';

/** The entries of an index, with absolute URLs, ready for `install`. Entries of an unknown type are passed over. */
export async function readIndex(url: string | URL, options: { signal?: AbortSignal } = {}): Promise<IndexEntry[]> {
  requireOptions(options, SOURCE_OPTIONS);
  const address = absoluteUrl(url);
  const index = await download(address, options.signal);
  const invalid = (why: string) => new SkillError('invalid-index', `${publicUrl(address)} ${why}.`);
  const parsed = await new Response(index.content).json().catch(() => undefined);
  if (parsed?.$schema !== SCHEMA || !Array.isArray(parsed.skills))
    throw invalid('is no discovery index of version 0.2.0');

  const resolved = (entries: Partial<IndexEntry>[]): IndexEntry[] =>
    entries
      .filter((entry) => entry?.type === 'skill-md' || entry?.type === 'archive')
      .map((entry) => {
        if (!isWhole(entry) || !URL.canParse(entry.url, index.url))
          throw invalid('has an entry without a name, URL or digest');
        const others = Array.isArray(entry.otherVersions) && { otherVersions: resolved(entry.otherVersions) };
        return { ...entry, ...others, url: new URL(entry.url, index.url).href };
      });
  return resolved(parsed.skills);
}

export async function downloadEntry(entry: IndexEntry, signal?: AbortSignal): Promise<Blob> {
  if (!isWhole(entry))
    throw new SkillError('invalid-index', 'An index entry needs a name, a URL and a `sha256:` digest.');
  const { content } = await download(absoluteUrl(entry.url), signal);
  if (`sha256:${await sha256(await content.arrayBuffer())}` !== entry.digest.toLowerCase()) {
    throw new SkillError(
      'digest-mismatch',
      `The download of "${entry.name}" does not have the digest that its index states.`,
    );
  }
  return content;
}

function isWhole(entry: Partial<IndexEntry>): entry is IndexEntry {
  return (
    typeof entry.name === 'string' &&
    typeof entry.url === 'string' &&
    /^sha256:[0-9a-f]{64}$/i.test(String(entry.digest))
  );
}
