// Times the package and the playground's editor in headless Chromium, from a server on loopback.

import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchOnDisk } from '../test/support/browser.js';
import { serve } from '../test/support/server.js';
import { CALCULATOR, onDisk, pack, SCRATCH, scripted, WEB } from '../test/support/skills.js';

const RUNS = 9;
/** Less than any model takes for its next turn. */
const PAUSE_MS = 200;

const site = await serve({
  '/dist/': join(WEB, 'dist'),
  '/playground/': join(WEB, 'playground/dist'),
  '/files/': SCRATCH,
  '/': join(WEB, 'test/support'),
});
const browser = await launchOnDisk(mkdtempSync(join(SCRATCH, 'profile-')));

const { url, digest } = pack(CALCULATOR);
console.table({
  'install, pinned': await timeCalls('install', url, { digest }),
  'install, not pinned': await timeCalls('install', url),
  callTool: await timeCalls('callTool', 'calculator__calculate', { a: 2, b: 3 }),
});
console.table({
  calculator: await timeEdits(CALCULATOR),
  '100 pages': await timeEdits(skillWithPages(100)),
  '1,000 pages': await timeEdits(skillWithPages(1000)),
});

await browser.close();
site.close();

async function timeCalls(...job) {
  const [first, afterPause, atOnce] = [[], [], []];
  for (let run = 0; run < RUNS; run++) {
    const page = await browser.newPage();
    await page.goto(site.origin);
    const time = () =>
      page.evaluate(async ([method, ...args]) => {
        const start = performance.now();
        await window.skills[method](...args);
        return performance.now() - start;
      }, job);

    first.push(await time());
    await sleep(PAUSE_MS);
    afterPause.push(await time());
    atOnce.push(await time());
    await page.close();
  }
  return { 'first in a page (ms)': median(first), 'after a pause': median(afterPause), 'at once': median(atOnce) };
}

/** From typing a dead link to its finding. That includes the editor's wait for a pause in the typing. */
async function timeEdits(folder) {
  const page = await browser.newPage();
  await page.goto(`${site.origin}/playground/`);
  await page.setInputFiles('#folder', folder);
  await page.getByLabel('Source').press('Control+End');

  const times = [];
  for (let run = 0; run < RUNS; run++) {
    const start = performance.now();
    await page.keyboard.insertText(`\n\n[Read this](gone-${run}.md)`);
    await page.waitForFunction(
      (name) => document.querySelector('.findings')?.textContent.includes(name),
      `gone-${run}.md`,
    );
    times.push(performance.now() - start);
  }
  await page.close();
  return { 'from an edit to its finding (ms)': median(times) };
}

function skillWithPages(count) {
  const paths = Array.from({ length: count }, (_, number) => `references/page-${number}.md`);
  const page = 'Sort the rocks by their size, and note each kind.\n\n'.repeat(100);
  const folder = scripted('large', 'return [];', Object.fromEntries(paths.map((path) => [path, page])));
  folder.files['SKILL.md'] += paths.map((path) => `- [A page](${path})\n`).join('');
  return onDisk(folder);
}

function median(times) {
  return Math.round(times.toSorted((first, second) => first - second)[RUNS >> 1]);
}
