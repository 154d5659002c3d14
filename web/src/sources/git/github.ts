// A public repository on GitHub, through its API and its raw files.

import { SkillError } from '../../errors.js';
import { download } from '../download.js';
import type { Snapshot } from './snapshot.js';

interface Tree {
  truncated: boolean;
  tree: { path: string; mode: string; type: string }[];
}

export async function fromGitHub(url: URL, ref: string, signal?: AbortSignal): Promise<Snapshot> {
  const repository = url.pathname.replace(/\.git\/?$/, '');
  const get = async (address: string) => (await download(new URL(address), signal)).content;
  const api = async (path: string) =>
    JSON.parse(await (await get(`https://api.github.com/repos${repository}/${path}`)).text());

  const { sha: commit }: { sha: string } = await api(`commits/${encodeURIComponent(ref)}`);
  const { tree, truncated }: Tree = await api(`git/trees/${commit}?recursive=1`);
  if (truncated) throw new SkillError('too-large', 'The repository has more files than GitHub lists.');

  const raw = (path: string) =>
    `https://raw.githubusercontent.com${repository}/${commit}/${path.split('/').map(encodeURIComponent).join('/')}`;
  const files = tree.filter(({ type }) => type !== 'tree');
  return { commit, entries: files.map(({ path, mode }) => ({ path, mode, read: () => get(raw(path)) })) };
}
