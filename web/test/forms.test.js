// The default bridge's forms and results, as the playground shows them.

import assert from 'node:assert/strict';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { browserTest, site } from './support/harness.js';
import { buttonNamed, openFolder, runTool, sees } from './support/playground.js';
import { cli, SCRATCH, scripted, skill } from './support/skills.js';

/** Opens a tool with these members in its input, which gives that input back. */
function openEcho(page, members) {
  const script = `export function run(input: {\n${members}\n}) {
  return [{ type: 'text', text: JSON.stringify(input) }];
}\n`;
  return openFolder(page, skill('echo', { 'scripts/run.ts': script }));
}

const sent = async (page) => JSON.parse(await (await runTool(page)).textContent());
const field = (page, name) => page.locator('#tools').getByLabel(name, { exact: true });
const group = (page, name) => page.getByRole('group', { name });

function faultsOf(page) {
  return page.$$eval('input[aria-invalid=true], textarea[aria-invalid=true]', (controls) =>
    controls.map(({ id, labels }) => `${labels[0].textContent}: ${document.getElementById(`${id}-fault`).textContent}`),
  );
}

browserTest('the skill that `new` makes takes 1, 2 and 3 in a list with Add and Remove', async ({ page }) => {
  const parent = mkdtempSync(join(SCRATCH, 'new-'));
  cli(['new', 'fresh', '--template', 'typescript'], parent);
  await openFolder(page, join(parent, 'fresh'));

  const items = field(page, 'item');
  for (const [index, text] of ['1', '50', '2', '3'].entries()) {
    if ((await items.count()) === index) await page.getByRole('button', { name: 'Add to' }).click();
    await items.nth(index).fill(text);
  }
  await buttonNamed(page, 'Remove').nth(1).dblclick();

  assert.deepEqual(await items.evaluateAll((all) => all.map(({ value }) => value)), ['1', '2', '3']);
  assert.equal(await (await runTool(page)).textContent(), '6');
});

browserTest('unions, tuples, records, nullable values and dates have real controls', async ({ page }) => {
  await openEcho(
    page,
    `shape: { kind: 'circle'; radius: number } | { kind: 'square'; side: number };
     point: [number, string];
     stock: Record<string, number>;
     note: string | null;
     /** @format date */
     day: string;`,
  );
  await field(page, 'Kind of shape').selectOption('square');
  await field(page, 'side').fill('4');
  await field(page, 'item 1').fill('1.5');
  await field(page, 'item 2').fill('north');
  await buttonNamed(page, 'Add to stock').click();
  await field(page, 'key').fill('tea');
  await group(page, 'stock').getByLabel('value').fill('7');
  await field(page, 'Kind of note').selectOption('null');
  await field(page, 'day').fill('2030-01-31');

  assert.equal(await field(page, 'day').getAttribute('type'), 'date');
  assert.equal(await page.locator('textarea.json').count(), 0);
  assert.deepEqual(await sent(page), {
    shape: { kind: 'square', side: 4 },
    point: [1.5, 'north'],
    stock: { tea: 7 },
    note: null,
    day: '2030-01-31',
  });
});

browserTest('a recursive type unfolds only as far as the user chooses', async ({ page }) => {
  const script = `type Sum = { kind: 'add'; left: Sum; right: Sum } | { kind: 'one' };
export function run(input: { sum: Sum }) {
  return JSON.stringify(input);
}\n`;
  await openFolder(page, skill('echo', { 'scripts/run.ts': script }));
  await field(page, 'Kind of left').selectOption('one');
  await field(page, 'Kind of right').selectOption('one');

  assert.deepEqual(await sent(page), { sum: { kind: 'add', left: { kind: 'one' }, right: { kind: 'one' } } });
});

browserTest('what the form shows is sent', async ({ page }) => {
  await openEcho(page, 'text: string;\nmore?: {\n/** @default 3 */\ncount: number };');
  assert.deepEqual(await sent(page), { text: '' });

  await page.getByLabel('Include more').check();
  assert.deepEqual(await sent(page), { text: '', more: { count: 3 } });
});

browserTest('each fault stands at its field', async ({ page }) => {
  await openEcho(page, 'a: number; b: number; c: number; d: number;\n/** @maximum 5 */\ne: number;');
  for (const [name, text] of Object.entries({ a: '1e', b: '1,5', c: '1234567890123456789', e: '6' })) {
    await field(page, name).fill(text);
  }
  await buttonNamed(page, 'Run').click();
  await sees(page, 'Fill this in.');

  assert.match(
    (await faultsOf(page)).join('\n'),
    /^a: This is no number.\nb: .*comma.*\nc: .*rounded.\nd: Fill this in.\ne: .*5.*$/,
  );
  assert.equal(await page.evaluate(() => document.activeElement.value), '1e');
});

browserTest('the result of a long form is scrolled into view', async ({ page }) => {
  await openEcho(page, Array.from({ length: 30 }, (_, index) => `field${index}?: number;`).join('\n'));
  await page.getByLabel('field0').press('Enter');
  await page.locator('.webskill-result').waitFor();

  const { y } = await page.locator('.webskill-result').boundingBox();
  assert.ok(y >= 0 && y < page.viewportSize().height, `The result is at ${y}.`);
});

browserTest('each kind of result is shown for what it is', async ({ page }) => {
  async function resultOf(body) {
    await openFolder(page, scripted('results', body));
    return runTool(page);
  }

  const data = await resultOf(
    "return { content: [], structuredContent: { rows: [{ item: '<b>tea</b>', count: 2 }] } };",
  );
  assert.deepEqual(await data.locator('table table :is(th, td)').allTextContents(), [
    'item',
    'count',
    '<b>tea</b>',
    '2',
  ]);
  assert.match(await (await resultOf('return { content: [], isError: true };')).textContent(), /The tool failed/);

  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><script>fetch("/svg")</script></svg>';
  const picture = await resultOf(`return [{ type: 'image', mimeType: 'image/svg+xml', data: '${btoa(svg)}' }];`);
  assert.equal(await picture.locator('img').evaluate((image) => image.decode().then(() => image.naturalWidth)), 9);
  assert.ok(!site.requests.includes('/svg'));

  await resultOf("await context.writeArtifact('out.csv', '1,2');\nreturn 'Written';");
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Save out.csv').click()]);
  assert.equal(download.suggestedFilename(), 'out.csv');

  const rejected = await resultOf("Promise.reject(new Error('Nobody waits'));\nawait new Promise(() => {});");
  assert.match(await rejected.textContent(), /Nobody waits/);
});

browserTest('a double click answers one question, and Stop ends a tool that keeps asking', async ({ page }) => {
  await openFolder(
    page,
    scripted('nagging', 'for (let count = 1; ; count++) await context.confirm(`Question ${count}`);'),
  );
  await buttonNamed(page, 'Run').click();
  const dialog = page.getByRole('dialog');

  await buttonNamed(dialog, 'Yes').dblclick({ delay: 60 });
  await sees(dialog, 'Question 2');
  await buttonNamed(dialog, 'No').click();
  await sees(dialog, 'Question 3');
  await buttonNamed(dialog, 'Stop').click();

  await page.locator('.result .failed').waitFor();
  assert.equal(await dialog.count(), 0);
});
