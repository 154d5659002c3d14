import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { browserTest, site } from './support/harness.js';
import { activate, call, model } from './support/model.js';
import { buttonNamed, open, openFile, openFolder, runTool, sees } from './support/playground.js';
import { CALCULATOR, cli, onDisk, pack, scripted, skill, WEB } from './support/skills.js';
import { zip } from './support/zip.js';

/** Presses Tab until the control whose label or text starts with `name` has the focus. */
async function tabTo(page, name) {
  for (let presses = 0; presses < 40; presses++) {
    await page.keyboard.press('Tab');
    const focused = await page.evaluate(
      () => (document.activeElement.labels?.[0] ?? document.activeElement).textContent,
    );
    if (focused.startsWith(name)) return;
  }
  assert.fail(`Tab never reached ${name}`);
}

browserTest('a sample is opened, run and installed by keyboard alone', async ({ page }) => {
  await open(page);
  await sees(page, 'Nothing yet.');
  assert.deepEqual(
    site.requests.filter((path) => path.endsWith('.wasm')),
    [],
  );
  await tabTo(page, 'calculator');
  await page.keyboard.press('Enter');
  await sees(page, 'Checked calculator');
  await tabTo(page, 'Install');
  await page.keyboard.press('Enter');
  await sees(page, 'Installed calculator');
  await tabTo(page, 'a');
  await page.keyboard.type('2\n');
  await sees(page, 'Fill this in.');
  // The focus is now on the missing field.
  await page.keyboard.type('3\n');
  await sees(page, '2 + 3 = 5');

  await page.reload();
  await page.locator('#installed .choice').click();
  await page.getByRole('button', { name: 'Verify' }).click();
  await sees(page, 'calculator is intact');
  await page.getByRole('button', { name: 'Remove calculator' }).click();
  await sees(page, 'Nothing yet.');
});

browserTest('a dropped folder downloads as the very bundle that the CLI packs', async ({ page }) => {
  await open(page);
  const devtools = await page.context().newCDPSession(page);
  const drop = async (path) => {
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await devtools.send('Input.dispatchDragEvent', { type, x: 100, y: 100, data });
  };
  await drop(CALCULATOR);
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Download bundle').click()]);
  const bundle = pack(CALCULATOR);
  assert.equal(download.suggestedFilename(), 'calculator.zip');
  assert.deepEqual(readFileSync(await download.path()), readFileSync(bundle.path));
  await drop(bundle.path);
  await sees(page, /Checked \d+\.zip: no errors/);
});

browserTest(
  'a finding leads to its line, and nothing overflows a narrow screen',
  async ({ page }) => {
    await open(page);
    await page.getByRole('button', { name: 'meeting-notes' }).click();
    await page.locator('.findings li', { hasText: 'unavailable-global' }).locator('.head button').click();
    await page.locator('.cm-activeLine .cm-lintRange', { hasText: 'localStorage' }).waitFor();
    assert.equal(await page.getByRole('button', { name: 'Install', exact: true }).count(), 0);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
  },
  { viewport: { width: 340, height: 700 } },
);

browserTest('markup in a skill is shown as text, and a nested form gives its values', async ({ page }) => {
  const markup = '<img src=/markup><b id=injected>x</b>';
  const properties = {
    list: { type: 'array', description: markup },
    inner: { type: 'object', properties: { [markup]: { enum: [markup], default: markup }, flag: { type: 'boolean' } } },
  };
  const script = `export const description = '${markup}';
export const inputSchema = ${JSON.stringify({ type: 'object', properties })};
export async function run(input, context) {
  return [{ type: 'text', text: JSON.stringify([await context.confirm('${markup}'), input]) }];
}\n`;
  await open(page);
  await page.setInputFiles('#folder', onDisk(skill('markup', { 'scripts/run.js': script }, `license: "${markup}"\n`)));
  await page.getByLabel('Include list').check();
  await page.getByLabel('Add to').click();
  await page.getByLabel('item').fill('[1');
  await buttonNamed(page, 'Run').click();
  await sees(page, 'This is no valid JSON.');
  await page.getByLabel('item').fill('1');
  await page.getByLabel('Include inner').check();
  await page.getByLabel('flag').selectOption('false');
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await page.getByRole('dialog').getByText(markup).waitFor();
  await page.getByRole('button', { name: 'Yes' }).click();
  assert.deepEqual(JSON.parse(await page.locator('.result pre').textContent()), [
    true,
    { list: [1], inner: { [markup]: markup, flag: false } },
  ]);
  assert.ok((await page.locator('.cm-content').textContent()).includes(markup));
  assert.equal(await page.locator('img[src], #injected').count(), 0);
});

browserTest('an edit is checked as it is typed, and a finding has a fix and a rule page', async ({ page }) => {
  const folder = skill('edited', { 'references/guide.md': '# Guide\n' });
  folder.files['SKILL.md'] += '\nSee [the guide](references/guide.md).\n';
  await openFolder(page, folder);
  await sees(page, 'No findings');

  await page.getByLabel('Source').press('Control+End');
  await page.keyboard.insertText('And [again](references/Guide.md).');
  const finding = page.locator('.findings li');
  const code = await finding.getByRole('link').textContent();
  await finding.getByRole('link').click();
  await sees(page.getByRole('dialog'), readFileSync(`${WEB}/../rules/${code}.md`, 'utf8').trim().split('\n').at(-1));
  await buttonNamed(page, 'Close').click();

  await finding.getByRole('button', { name: /fix:/i }).click();
  await sees(page, 'No findings');
  assert.match(await page.getByLabel('Source').textContent(), /\[again\]\(references\/guide\.md\)/);
});

browserTest('an edit is installed whole, and what the repository ignores stays out', async ({ page, opfs }) => {
  const files = {
    '.gitignore': 'private.md\n',
    'skills/edited/SKILL.md': skill('edited').files['SKILL.md'],
    'skills/edited/references/private.md': '# Private\n',
  };
  await openFolder(page, { name: 'repository', files });
  await page.getByLabel('File', { exact: true }).selectOption('SKILL.md');
  await sees(page.getByLabel('Source'), 'name: edited');
  await page.getByLabel('Source').press('Control+End');
  await page.keyboard.insertText('THE EDIT');

  const [question] = await Promise.all([
    page.waitForEvent('dialog').then((dialog) => dialog.dismiss().then(() => dialog.message())),
    page.getByRole('button', { name: 'word-count' }).click(),
  ]);
  assert.match(question, /neither installed nor downloaded/);

  await page.getByLabel('Source').press('!');
  await buttonNamed(page, 'Install').click();
  await sees(page, 'Installed edited');

  await page.goto(site.origin);
  const stored = await opfs.dump();
  assert.match(stored['/skills/edited/SKILL.md'], /THE EDIT!/);
  assert.doesNotMatch(Object.keys(stored).join(), /private/);
});

browserTest('two findings on one line are each marked, and errors come first', async ({ page }) => {
  await openFolder(page, scripted('two', "return 'é😀' + localStorage.length + document.title;"));
  await page.locator('.cm-lintRange').nth(1).waitFor();
  assert.deepEqual(await page.locator('.cm-lintRange').allTextContents(), ['localStorage', 'document']);

  const crowded = scripted('crowded', 'return (;');
  for (let number = 0; number < 210; number++) crowded.files['SKILL.md'] += `\n[Page](references/${number}.md)\n`;
  await openFolder(page, crowded);
  assert.match(await page.locator('.findings li').first().textContent(), /^error.*scripts\/run\.js/);
  await sees(page, /And \d+ more/);
});

browserTest("the findings are those of check, and packing's own are labelled", async ({ page }) => {
  const folder = skill('ignoring', { '.gitignore': 'notes.md\n', 'notes.md': '# Notes\n' });
  folder.files['SKILL.md'] += '\nSee [the notes](notes.md).\n';
  await openFolder(page, folder);
  assert.match(await page.locator('#status').textContent(), /no errors; 1 finding when packed/);
  assert.match(await page.locator('.findings li').textContent(), /only when packed/);

  const nameless = { 'SKILL.md': '---\ndescription: Serves a test. Use when testing.\n---\n\n# Test\n' };
  const { issues } = JSON.parse(cli(['check', onDisk({ name: 'lone', files: nameless }), '--format', 'json']).stdout);
  await openFile(page, 'SKILL.md', nameless['SKILL.md']);
  await sees(page, 'Checked SKILL.md');
  assert.deepEqual(
    await page.locator('.findings li', { hasNotText: 'only when packed' }).getByRole('link').allTextContents(),
    issues.map(({ code }) => code),
  );
});

browserTest('the skills in a zip are found, or the cause is named', async ({ page }) => {
  const pageOf = (name) => ({ [`repo-main/skills/${name}/SKILL.md`]: skill(name).files['SKILL.md'] });
  await open(page);

  await openFile(page, 'one.zip', zip({ 'repo-main/README.md': '# Skills\n', ...pageOf('first') }));
  await page.getByRole('heading', { name: 'first' }).waitFor();
  await openFile(page, 'two.zip', zip({ ...pageOf('first'), ...pageOf('second') }));
  await page.getByRole('button', { name: /^second/ }).click();
  await buttonNamed(page, 'Install').click();
  await sees(page, 'Installed second');

  await openFile(page, 'empty.zip', zip({}));
  await sees(page, /holds no files|is empty/);
  await openFile(page, 'picture.zip', [0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10, ...Array(40).fill(0)]);
  await sees(page, /no zip|not a zip/);
});

browserTest('a double click removes one skill, and that can be undone', async ({ page, skills }) => {
  for (const name of ['first', 'second']) await skills.install(skill(name));
  await open(page);
  const names = page.locator('#installed b');

  await buttonNamed(page, 'Remove first').dblclick({ delay: 150 });
  await sees(page, 'Removed first');
  assert.deepEqual(await names.allTextContents(), ['second']);

  await page.getByRole('button', { name: 'word-count' }).click();
  await buttonNamed(page, 'Undo removing first').click();
  await buttonNamed(page, 'Remove first').waitFor();
  assert.deepEqual(await names.allTextContents(), ['first', 'second']);
});

browserTest('the view follows when its skill is left, replaced or removed', async ({ page, skills, newTab }) => {
  const version = (number, body) => scripted('shifting', body, {}, `version: ${number}.0.0\n`);
  const sandboxIs = (state) => page.locator('iframe').waitFor({ state });
  await skills.install(version(1, 'await new Promise(() => {});'));

  await openFolder(page, version(3, 'await new Promise(() => {});'));
  await buttonNamed(page, 'Install, replacing shifting 1.0.0').waitFor();
  await buttonNamed(page, 'Run').click();
  await sandboxIs('attached');
  await page.locator('#installed .choice').click();
  await sees(page, 'Checked the installed');
  assert.equal(await page.locator('iframe').count(), 0);

  const other = await newTab();
  await other.skills.install(version(2, "return 'Replaced';"));
  await sees(page.locator('.summary'), '2.0.0');
  assert.equal(await (await runTool(page)).textContent(), 'Replaced');

  await other.skills.uninstall('shifting');
  await sees(page, 'shifting was removed');
  assert.equal(await buttonNamed(page, 'Run').count(), 0);
});

browserTest('the chat runs the loop, and keeps the key in memory', async ({ page, skills }) => {
  await skills.install(pack(CALCULATOR).url);
  await open(page);
  await page.getByText('Chat with the installed skills').click();
  await page.getByLabel('Address', { exact: true }).fill(model.address);
  await page.getByLabel('Key').fill('the-test-key');

  model.willReply(activate('calculator'), call('calculator__calculate', { a: 2, b: 3 }), 'It is <b>five</b>.');
  await page.getByLabel('Message').fill('Add 2 and 3');
  await buttonNamed(page, 'Send').click();
  await buttonNamed(page, 'Save as a skill').waitFor();

  assert.match(await page.getByRole('log').textContent(), /Add 2 and 3.*2 \+ 3 = 5It is <b>five<\/b>\.$/);
  assert.equal(model.requests[0].authorization, 'Bearer the-test-key');
  assert.deepEqual(await page.evaluate(() => [localStorage.length, sessionStorage.length, document.cookie]), [
    0,
    0,
    '',
  ]);
  await page.reload();
  assert.equal(await page.locator('#key').inputValue(), '');
});
