// The application in docs/agent.md, built by Vite from the packed package.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { press } from './support/agent.js';
import { commit, git, serveGit } from './support/git.js';
import { browserTest } from './support/harness.js';
import { activate, call, model } from './support/model.js';
import { onDisk, skill, urlOf, WEB } from './support/skills.js';

const TOOL =
  'export function run(input: { title: string; pages: number }) {\n  return `${input.title}: ${input.pages}`;\n}\n';
const report = skill('report', {}, 'allowed-tools: [write, "endpoint:title"]\n').files['SKILL.md'];
const repository = onDisk({
  name: 'skills',
  files: { 'skills/report/SKILL.md': report, 'skills/report/scripts/write.ts': TOOL },
});
commit(repository);
git(repository, 'tag', 'v1');
const addressOf = await serveGit();

const manual = readFileSync(join(WEB, '../docs/agent.md'), 'utf8');
const block = (language) => manual.split(`\`\`\`${language}\n`)[1].split('```')[0];
const main = block('js')
  .replace('http://localhost:8080/v1', model.address)
  .replace('https://example.com/skills.git', addressOf(repository));
const html = `<!doctype html><title>Sales</title>${block('html')}<script type="module" src="./main.js"></script>`;
const root = onDisk({ name: 'example', files: { 'package.json': '{}', 'index.html': html, 'main.js': main } });

const npm = (...args) => execFileSync('npm', [...args, '--silent'], { cwd: root, encoding: 'utf8' }).trim();
npm('install', `./${npm('pack', WEB, '--ignore-scripts')}`, '--offline', '--no-audit');
for (const scope of ['@ai-sdk', '@modelcontextprotocol']) {
  symlinkSync(join(WEB, 'node_modules', scope), join(root, 'node_modules', scope));
}
await build({ root, base: './', logLevel: 'error' });

browserTest("the manual's application installs from git, runs, asks and saves", async ({ page }) => {
  const draft = { name: 'sales-report', description: 'Reports sales. Use when asked.', instructions: 'Write it.' };
  const calls = [activate('report'), call('endpoint_title'), call('report__write', { title: 'Sales' })];
  model.willReply(...calls, 'It is written.', call('save_skill', draft));

  await page.goto(new URL(`${urlOf(root)}/dist/`, page.url()).href);
  await page.getByLabel('Request').fill('Write a report');
  await page.keyboard.press('Enter');
  await page.getByLabel('pages').fill('3');
  await press(page, 'Continue');
  await page.getByText('It is written.').waitFor();
  assert.equal(await page.locator('output').textContent(), 'SalesSales: 3It is written.');

  await press(page, 'Save as a skill');
  await press(page, 'Allow');
  await page.evaluate(async () => {
    while ((await navigator.webskill.discover()).entries.length < 2);
  });
  assert.equal(
    await page.evaluate(async () => (await navigator.webskill.read('sales-report')).body.trim()),
    'Write it.',
  );
});
