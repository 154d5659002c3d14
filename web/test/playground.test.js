import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { browserTest, site } from './support/harness.js';
import { CALCULATOR, onDisk, pack, skill } from './support/skills.js';

const open = (page) => page.goto(`${site.origin}/playground/`);
const sees = (page, text) => page.getByText(text).first().waitFor();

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
    await page.getByRole('button', { name: 'unavailable-global' }).click();
    await page.locator('.line.current mark', { hasText: 'localStorage' }).waitFor();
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
  await page.getByLabel('list').fill('[1');
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await sees(page, 'list is no valid JSON.');
  await page.getByLabel('list').fill('[1]');
  await page.getByLabel('flag').selectOption('false');
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await page.getByRole('dialog').getByText(markup).waitFor();
  await page.getByRole('button', { name: 'Yes' }).click();
  assert.deepEqual(JSON.parse(await page.locator('.result pre').textContent()), [
    true,
    { list: [1], inner: { [markup]: markup, flag: false } },
  ]);
  assert.ok((await page.locator('.source').textContent()).includes(markup));
  assert.equal(await page.locator('img, #injected').count(), 0);
});

browserTest('an optional object that holds only its defaults is left out', async ({ page }) => {
  const script = `export function run(input: { more?: {
    /** @default 3 */ count: number; path: string } }) {
  return [{ type: 'text', text: JSON.stringify(input) }];
}\n`;
  await open(page);
  await page.setInputFiles('#folder', onDisk(skill('optional', { 'scripts/run.ts': script })));
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  assert.equal(await page.locator('.result pre').textContent(), '{}');
});
