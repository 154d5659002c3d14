import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { browserTest, site, textOf } from './support/harness.js';
import { cli, onDisk, pack, SCRATCH, scripted, urlOf } from './support/skills.js';

const USER_FILE = '/skills/notes/assets/intermediate/mine.txt';

function version(label, files = {}) {
  const body = `return '${label} ' + (await context.readReference('shared.md'));`;
  const own = { 'references/shared.md': label, [`assets/${label}.txt`]: label, ...files };
  const { url, digest } = pack(scripted('notes', body, own, `version: ${label}\n`));
  return [url, { digest }];
}

const [OLD, NEW] = [version('old'), version('new')];

/** The version that is installed, after proving that all of it is there and nothing else. */
async function wholeVersion({ skills, opfs }) {
  const { entries, dropped } = await skills.discover();
  assert.deepEqual(dropped, []);
  const stored = await opfs.dump();
  const state = Object.keys(stored).filter((path) => path.startsWith('/.skill-lint/'));
  if (entries.length === 0) {
    assert.deepEqual(
      Object.keys(stored).filter((path) => path.includes('notes')),
      [],
    );
    return 'none';
  }
  const label = entries[0].version;
  assert.deepEqual(state, ['/.skill-lint/notes/installed.json']);
  assert.equal((await skills.verify('notes')).ok, true);
  assert.equal(stored['/skills/notes/references/shared.md'], label);
  return label;
}

/** Starts a call in a new tab, and closes the tab just before its `step`th change to OPFS. Whether it got that far. */
async function closeTabAt(step, newTab, method, args) {
  const { page } = await newTab();
  const wasCut = await page.evaluate(
    ([step, method, args]) =>
      new Promise((resolve, reject) => {
        let steps = 0;
        const changes = [
          [FileSystemWritableFileStream, 'close'],
          [FileSystemFileHandle, 'move'],
          [FileSystemDirectoryHandle, 'removeEntry'],
        ];
        for (const [{ prototype }, name] of changes) {
          const original = prototype[name];
          prototype[name] = function (...given) {
            return ++steps < step ? original.apply(this, given) : new Promise(() => resolve(true));
          };
        }
        window.skills[method](...args).then(() => resolve(false), reject);
      }),
    [step, method, args],
  );
  await page.close();
  return wasCut;
}

browserTest('a tab closed at any step of an upgrade leaves the old or the new version whole', async (tab) => {
  const outcomes = [];
  await tab.opfs.write(USER_FILE, 'mine');
  for (let step = 1, wasCut = true; wasCut; step++) {
    await tab.skills.install(...OLD);
    wasCut = await closeTabAt(step, tab.newTab, 'install', NEW);
    const raw = await tab.page.evaluate(async () => {
      const skills = await (await navigator.storage.getDirectory()).getDirectoryHandle('skills');
      return Object.values(await window.opfs.dump(skills)).join();
    });
    assert.ok(!(/\bold\b/.test(raw) && /\bnew\b/.test(raw)), `step ${step} left files of both versions`);
    const label = await wholeVersion(tab);
    assert.equal(textOf(await tab.skills.callTool('notes__run')), `${label} ${label}`);
    assert.equal((await tab.opfs.dump())[USER_FILE], 'mine');
    outcomes.push(label);
  }
  assert.match(outcomes.join(' '), /^(old ){10,}(new ){10,}new$/);
});

browserTest('a tab closed at any step of an uninstall leaves the skill whole or gone', async (tab) => {
  const outcomes = [];
  for (let step = 1, wasCut = true; wasCut; step++) {
    await tab.skills.install(...OLD);
    wasCut = await closeTabAt(step, tab.newTab, 'uninstall', ['notes']);
    outcomes.push(await wholeVersion(tab));
  }
  assert.match(outcomes.join(' '), /^old( none){2,}$/);
});

browserTest('a first install that is cut off leaves nothing', async (tab) => {
  assert.equal(await closeTabAt(9, tab.newTab, 'install', NEW), true);
  assert.equal(await wholeVersion(tab), 'none');
});

browserTest('a full quota leaves the old version whole, and does not prevent an uninstall', async (tab) => {
  const large = version('large', { 'assets/large.bin': randomBytes(2_000_000) });
  const devtools = await tab.page.context().newCDPSession(tab.page);
  await devtools.send('Storage.overrideQuotaForOrigin', { origin: site.origin, quotaSize: 1_000_000 });
  await tab.skills.install(...OLD);
  await assert.rejects(tab.skills.install(...large), { code: 'quota-exceeded' });
  assert.equal(await wholeVersion(tab), 'old');

  await tab.page.evaluate(async () => {
    for (let size = 2 ** 19, count = 0; size >= 1;) {
      const isFull = await window.opfs.write(`/filler-${count++}`, 'x'.repeat(size)).catch(() => true);
      if (isFull) size /= 2;
    }
  });
  await assert.rejects(tab.skills.install(...NEW), { code: 'quota-exceeded' });
  assert.equal(await wholeVersion(tab), 'old');
  await tab.skills.uninstall('notes');
  assert.equal(await wholeVersion(tab), 'none');
});

browserTest('two tabs that install at once leave one version whole', async (first) => {
  const second = await first.newTab();
  for (let round = 0; round < 8; round++) {
    await Promise.all([first.skills.install(...OLD), second.skills.install(...NEW)]);
    assert.match(await wholeVersion(first), /^(old|new)$/);
  }
});

browserTest('an install that is up to date writes nothing, and a damaged one is mended', async ({ skills, opfs }) => {
  const { url } = pack(scripted('demo', 'return [];', {}, 'version: 1.0.0\n'));
  const first = await skills.install(url);

  assert.equal(first.upToDate, undefined);
  assert.deepEqual(await skills.install(url), { ...first, upToDate: true });
  for (const path of ['SKILL.md', 'added.txt']) {
    await opfs.write(`/skills/demo/${path}`, 'Changed.');
    assert.equal((await skills.install(url)).upToDate, undefined);
    assert.ok((await skills.verify('demo')).ok);
  }
});

browserTest('a user goes back to an earlier version of an index only by saying so', async ({ skills }) => {
  const out = join(SCRATCH, 'releases');
  for (const version of ['1.9.0', '1.10.0']) {
    cli(['pack', onDisk(scripted('demo', 'return [];', {}, `version: ${version}\n`)), '--index', '--out', out]);
  }
  const [latest] = await skills.readIndex(`${urlOf(out)}/.well-known/agent-skills/index.json`);
  const [earlier] = latest.otherVersions;

  await skills.install(earlier);
  assert.equal((await skills.install(latest)).version, '1.10.0');
  await assert.rejects(skills.install(earlier), { code: 'downgrade' });
  assert.equal((await skills.install(earlier, { allowDowngrade: true })).version, '1.9.0');
});
