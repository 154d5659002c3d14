// Storage, the sandbox and one whole run, in Firefox. Playwright drives only its own build, so this uses Puppeteer.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { launch } from 'puppeteer-core';
import { runWith, startAgent } from '../support/agent.js';
import { programOnPath } from '../support/browser.js';
import { activate, call, model } from '../support/model.js';
import { serve } from '../support/server.js';
import { CALCULATOR, pack, SCRATCH, scripted, WEB } from '../support/skills.js';

const executablePath = process.env.FIREFOX ?? programOnPath('firefox-esr', 'firefox');
const browser = await launch({ browser: 'firefox', executablePath });
const site = await serve({ '/dist/': join(WEB, 'dist'), '/files/': SCRATCH, '/': join(WEB, 'test/support') });
after(async () => {
  await browser.close();
  site.close();
});

const calculator = pack(CALCULATOR);
const page = await browser.newPage();
await page.goto(site.origin);

const inPage = (method, ...args) => page.evaluate((method, args) => skills[method](...args), method, args);

test('a skill is installed, outlasts a reload, is verified and is removed', async () => {
  await inPage('install', calculator.url, { digest: calculator.digest });
  await page.reload();
  assert.equal((await inPage('verify', 'calculator')).ok, true);

  await page.evaluate(() => opfs.write('/skills/calculator/SKILL.md', 'Changed'));
  assert.equal((await inPage('verify', 'calculator')).ok, false);

  await inPage('uninstall', 'calculator');
  assert.deepEqual((await inPage('discover')).entries, []);
});

test('a tool reaches neither the network nor storage, and is stopped at its time limit', async () => {
  const body = `const fails = (work) => Promise.resolve().then(work).then(() => false, () => true);
if (input.spin) for (;;);
const attempts = [() => fetch(input.url), () => navigator.storage.getDirectory(), () => indexedDB.open('probe')];
return (await Promise.all(attempts.map(fails))).join();`;
  await inPage('install', scripted('probe', body));

  const { content } = await inPage('callTool', 'probe__run', { url: `${site.origin}/leak` });
  assert.equal(content[0].text, 'true,true,true');
  assert.ok(!site.requests.includes('/leak'));
  await assert.rejects(inPage('callTool', 'probe__run', { spin: true }, { timeoutMs: 300 }), /300 ms/);
});

test('a run picks a skill, asks in a form, calls the tool and answers', async () => {
  await inPage('install', calculator.url);
  await startAgent(page);
  const running = runWith(page, activate('calculator'), call('calculator__calculate', { a: 2 }), 'Five.');

  await (await page.waitForSelector('dialog [aria-invalid=true]')).type('3\n');
  assert.equal((await running).answer, 'Five.');
  assert.equal(model.lastMessage(2), '2 + 3 = 5');
});
