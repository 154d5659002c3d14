import assert from 'node:assert/strict';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commit, git, serveGit } from './support/git.js';
import { browserTest, textOf } from './support/harness.js';
import { onDisk, pack, scripted, skill } from './support/skills.js';

const addressOf = await serveGit();
const addressWithoutCors = await serveGit({ allowsCors: false });

function below(folder, { files }) {
  return Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));
}

const files = {
  '.gitignore': '*.log\n',
  ...below('skills/greeter', scripted('greeter', "return 'first';", { 'debug.log': 'private' })),
  ...below('skills/other', skill('other')),
  ...below('skills/broken', scripted('broken', 'return (;')),
};
const repository = onDisk({ name: 'collection', files });
const first = commit(repository);
git(repository, 'tag', '--annotate', 'v1', '--message=First');
writeFileSync(
  join(repository, 'skills/greeter/scripts/run.js'),
  scripted('', "return 'second';").files['scripts/run.js'],
);
const second = commit(repository);
const url = addressOf(repository);

browserTest('a folder is installed at a branch, tag or commit, which is recorded', async ({ skills, opfs }) => {
  const cases = [
    [`${url}#v1:skills/greeter`, {}, first, 'first'],
    [url, { folder: 'skills/greeter' }, second, 'second'],
    [url, { folder: 'skills/greeter', ref: first }, first, 'first'],
    [`${url}#main:./skills/greeter/`, {}, second, 'second'],
  ];
  for (const [address, options, id, text] of cases) {
    const { source } = await skills.install(address, options);
    assert.deepEqual([source.type, source.url, source.commit, source.folder], ['git', url, id, 'skills/greeter']);
    assert.equal(textOf(await skills.callTool('greeter__run', {})), text);
  }
  assert.doesNotMatch(JSON.stringify(await opfs.dump()), /debug\.log/);
});

browserTest('a repository that is one skill packs as the command line packs it', async ({ skills }) => {
  const folder = onDisk(scripted('single', "return 'ran';"));
  commit(folder);
  const { integrity } = await skills.install(addressOf(folder));
  assert.equal(`sha256:${integrity.digest}`, pack(folder).digest);
});

browserTest('a repository that cannot be installed names the cause, and nothing is stored', async ({ skills }) => {
  const linked = onDisk(skill('linked'));
  symlinkSync('SKILL.md', join(linked, 'link.md'));
  commit(linked);
  const outer = onDisk(skill('outer', { 'assets/a.txt': 'a' }));
  commit(join(outer, 'assets'));
  commit(outer);

  await assert.rejects(skills.install(url), { code: 'several-skills' });
  await assert.rejects(skills.install(`${url}#main:skills/broken`), { code: 'invalid-skill' });
  await assert.rejects(skills.install(`${url}#main:skills/absent`), { code: 'no-skill' });
  await assert.rejects(skills.install(`${url}#v9:skills/other`), { code: 'download-failed', message: /v9/ });
  await assert.rejects(skills.install(addressOf(linked)), /link\.md is a symlink/);
  await assert.rejects(skills.install(addressOf(outer)), /assets is a submodule/);
  await assert.rejects(skills.install(`${url}#main:100%`), { code: 'download-failed', message: /malformed/ });
  assert.deepEqual((await skills.discover()).entries, []);
});

browserTest('a server without CORS is refused, and no proxy is tried', async ({ page, skills }) => {
  const hosts = new Set();
  page.on('request', (request) => hosts.add(new URL(request.url()).hostname));

  await assert.rejects(skills.install(addressWithoutCors(repository)), { code: 'download-failed', message: /CORS/ });
  assert.deepEqual([...hosts], ['127.0.0.1']);
});

browserTest('a repository on GitHub is read through its API', async ({ page, skills }) => {
  const tree = Object.keys(files).map((path) => ({ path, mode: '100644', type: 'blob' }));
  const answers = {
    'https://api.github.com/repos/example/skills/commits/v1': JSON.stringify({ sha: first }),
    [`https://api.github.com/repos/example/skills/git/trees/${first}?recursive=1`]: JSON.stringify({ tree }),
    ...below(`https://raw.githubusercontent.com/example/skills/${first}`, { files }),
  };
  // Every request for another host is answered here.
  await page.route(/^https:/, (route) => {
    const body = answers[route.request().url()];
    return route.fulfill({ status: body ? 200 : 404, body, headers: { 'access-control-allow-origin': '*' } });
  });

  const { source } = await skills.install('https://github.com/example/skills.git#v1:skills/greeter');
  assert.equal(source.commit, first);
  assert.equal(textOf(await skills.callTool('greeter__run', {})), 'first');
});
