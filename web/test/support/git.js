// Real repositories, and `git http-backend` on loopback.

import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { after } from 'node:test';
import { SCRATCH } from './skills.js';

const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };

export function git(folder, ...args) {
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  return execFileSync('git', [...author, ...args], { cwd: folder, env, encoding: 'utf8' }).trim();
}

/** Commits every file, also an ignored one, and gives the commit's id. */
export function commit(folder) {
  git(folder, '-c', 'init.defaultBranch=main', 'init', '--quiet');
  git(folder, 'add', '--all', '--force', '--no-warn-embedded-repo');
  git(folder, 'commit', '--quiet', '--message=Change');
  return git(folder, 'rev-parse', 'HEAD');
}

export async function serveGit({ allowsCors = true } = {}) {
  const cors = { 'access-control-allow-origin': '*', 'access-control-allow-headers': '*' };
  const server = createServer(async (request, response) => {
    const headers = allowsCors ? cors : {};
    if (request.method === 'OPTIONS') return response.writeHead(204, headers).end();

    const output = backend(request, await buffer(request));
    const bodyStart = output.indexOf('\r\n\r\n');
    const lines = output.subarray(0, bodyStart).toString().split('\r\n');
    const { Status = '200', ...own } = Object.fromEntries(lines.map((line) => line.split(': ')));
    response.writeHead(Number.parseInt(Status), { ...own, ...headers }).end(output.subarray(bodyStart + 4));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  after(() => server.close().closeAllConnections());

  return (folder) => `http://127.0.0.1:${server.address().port}${folder.slice(SCRATCH.length)}.git`;
}

function backend({ url, method, headers }, input) {
  const { pathname, search } = new URL(url, 'http://localhost');
  const request = {
    GIT_PROJECT_ROOT: SCRATCH,
    GIT_HTTP_EXPORT_ALL: '1',
    PATH_INFO: pathname.replace('.git/', '/.git/'),
    QUERY_STRING: search.slice(1),
    REQUEST_METHOD: method,
    CONTENT_TYPE: headers['content-type'] ?? '',
  };
  return execFileSync('git', ['http-backend'], { input, env: { ...env, ...request }, stdio: 'pipe' });
}
