// Skills with packages, shared code and zod, packed with no build script. The files are in fixtures/monorepo/.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { browserTest, textOf } from './support/harness.js';
import { FIXTURES, pack } from './support/skills.js';

const SKILLS = join(FIXTURES, 'monorepo/skills');

browserTest('a tool with packages and shared types installs and runs, pinned or not', async ({ skills }) => {
  const { url, digest } = pack(join(SKILLS, 'invoices'));

  for (const pins of [{ digest }, {}]) {
    await skills.install(url, pins);
    const result = await skills.callTool('invoices__due', { csv: 'customer,date\nAda,2028-01-31' });
    assert.equal(textOf(result), 'Ada: Mar 1, 2028');
  }
});

browserTest('a zod tool gets its defaults, and refuses what its schema does', async ({ skills }) => {
  await skills.install(pack(join(SKILLS, 'tips')).url, {});

  assert.equal(textOf(await skills.callTool('tips__split', { bill: 100, people: 4 })), '27.50');
  await assert.rejects(skills.callTool('tips__split', { bill: 100, people: 0 }), /people/);
});
