// Any git server, through isomorphic-git. This module is loaded only for such an install.

import { addRemote, fetch as gitFetch, type HttpClient, init, readBlob, readCommit, readTree } from 'isomorphic-git';
import http from 'isomorphic-git/http/web';
import { SkillError } from '../../errors.js';
import { MIB, SOURCE_BYTES, SOURCE_ENTRIES } from '../../limits.js';
import type { CheckOptions } from '../../types.js';
import { publicUrl } from '../download.js';
import { memoryFiles } from './memory-files.js';
import type { Snapshot } from './snapshot.js';

/** Fetches one commit, without its history. */
export async function fromGitServer(url: URL, ref: string, { corsProxy, signal }: CheckOptions): Promise<Snapshot> {
  const repository = { fs: memoryFiles(), gitdir: '/git', cache: {} };
  const credentials = { username: decodeURIComponent(url.username), password: decodeURIComponent(url.password) };

  await init({ ...repository, dir: '/' });
  await addRemote({ ...repository, remote: 'origin', url: publicUrl(url) });
  const { fetchHead } = await gitFetch({
    ...repository,
    ...(corsProxy && { corsProxy }),
    ...(url.username && { onAuth: () => credentials }),
    http: boundedClient(signal),
    ref,
    remoteRef: ref,
    singleBranch: true,
    depth: 1,
  });
  if (!fetchHead) throw new SkillError('no-skill', `${publicUrl(url)} has no commit.`);

  // For an annotated tag, this is the commit that it stands for.
  const { oid: commit } = await readCommit({ ...repository, oid: fetchHead });
  const entries: Snapshot['entries'] = [];
  let count = 0;

  async function list(oid: string, prefix: string): Promise<void> {
    for (const entry of (await readTree({ ...repository, oid })).tree) {
      // A few trees that hold one another can stand for any number of files.
      if (++count > SOURCE_ENTRIES)
        throw new SkillError('too-large', `The repository holds more than ${SOURCE_ENTRIES} entries.`);

      const path = prefix + entry.path;
      const read = async () => new Blob([(await readBlob({ ...repository, oid: entry.oid })).blob.slice()]);
      if (entry.type === 'tree') await list(entry.oid, `${path}/`);
      else entries.push({ path, mode: entry.mode, read });
    }
  }
  await list(commit, '');
  return { commit, entries };
}

function boundedClient(signal: AbortSignal | undefined): HttpClient {
  return {
    async request(request) {
      const response = await http.request({
        ...request,
        fetchOptions: { signal, cache: 'no-cache' },
      } as typeof request);
      const chunks: Uint8Array[] = [];
      let size = 0;

      for await (const chunk of response.body ?? []) {
        size += chunk.length;
        if (size > SOURCE_BYTES)
          throw new SkillError('too-large', `The repository is larger than ${SOURCE_BYTES / MIB} MiB.`);
        chunks.push(chunk);
      }
      return { ...response, body: each(chunks) };
    },
  };
}

async function* each(chunks: Uint8Array[]): AsyncIterableIterator<Uint8Array> {
  yield* chunks;
}
