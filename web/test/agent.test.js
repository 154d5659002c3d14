// The loop: disclosure, limits, questions and generated skills.

import assert from 'node:assert/strict';
import { press, runWith, startAgent } from './support/agent.js';
import { browserTest } from './support/harness.js';
import { activate, call, model, NO_REPLY } from './support/model.js';
import { CALCULATOR, pack, scripted, skill } from './support/skills.js';

const calculator = pack(CALCULATOR);

function agentTest(name, body, options) {
  browserTest(name, async (tab) => {
    await tab.skills.install(calculator.url, { digest: calculator.digest });
    await startAgent(tab.page, options);
    await body(tab);
  });
}

agentTest('a run discloses the catalog, then the body and tools, then a reference', async ({ page, skills }) => {
  const guide = scripted('guide', "return 'ran';", { 'references/more.md': 'THE REFERENCE\n' });
  guide.files['SKILL.md'] += '\nTHE BODY. See [more](references/more.md).\n';
  await skills.install(guide);

  const reading = call('read_skill_file', { skill: 'guide', path: 'references/more.md' });
  const run = await runWith(page, activate('guide'), reading, call('guide__run'), 'All done.');

  assert.match(model.allText(0), /Serves a test/);
  assert.doesNotMatch(model.allText(0), /THE BODY|guide__run/);
  assert.match(model.lastMessage(1), /THE BODY/);
  assert.ok(model.toolsOffered(1).includes('guide__run'));
  assert.doesNotMatch(model.allText(1), /THE REFERENCE|calculator__calculate/);
  assert.deepEqual([model.lastMessage(2), model.lastMessage(3)], ['THE REFERENCE\n', 'ran']);
  assert.deepEqual(
    [run.status, run.phase, run.terminationReason, run.answer, run.activeSkillNames],
    ['completed', 'complete', 'final-answer', 'All done.', ['guide']],
  );
});

agentTest('events stream, and a session keeps its messages and skills', async ({ page }) => {
  model.willReply(activate('calculator'), 'One two three', 'Again');
  const pieces = await page.evaluate(async () => {
    const pieces = [];
    const onEvent = ({ type, message }) => type === 'text-delta' && pieces.push(message);
    const { sessionId } = await webskill.run('First', { onEvent });
    await webskill.run('Second', { sessionId });
    return pieces;
  });

  assert.deepEqual(pieces, ['One', ' two', ' three']);
  assert.match(model.allText(2), /First.*One two three.*Second/);
  assert.ok(model.toolsOffered(2).includes('calculator__calculate'));
});

agentTest('allowed-tools and dependencies apply', async ({ page, skills }) => {
  const other = { 'scripts/other.js': scripted('x', "return 'other';").files['scripts/run.js'] };
  await skills.install(
    scripted('narrow', "return 'ran';", other, 'allowed-tools: [run]\ndependencies: [calculator]\n'),
  );
  const run = await runWith(page, activate('narrow'), call('narrow__other'), 'Done.');

  assert.deepEqual(run.activeSkillNames, ['calculator', 'narrow']);
  assert.deepEqual(
    model.toolsOffered(1).filter((name) => name.includes('__')),
    ['calculator__calculate', 'narrow__run'],
  );
  assert.match(model.lastMessage(2), /There is no tool "narrow__other"/);
});

agentTest('a run follows a skill that is replaced or removed', async ({ page, skills }) => {
  const changed = skill('changing');
  changed.files['SKILL.md'] += '\nTHE NEW BODY\n';
  await skills.install(skill('changing'));
  const question = call('ask_user', { question: 'Ready?' });
  const running = runWith(page, activate('changing'), activate('calculator'), question, 'Done.');

  await page.getByLabel('Ready?').fill('Yes');
  await skills.install(changed);
  await skills.uninstall('calculator');
  await press(page, 'Continue');

  assert.deepEqual((await running).activeSkillNames, ['changing']);
  assert.match(model.lastMessage(3), /THE NEW BODY/);
  assert.ok(!model.toolsOffered(3).includes('calculator__calculate'));
});

agentTest('a form sends the values that it shows of those that the model gave', async ({ page, skills }) => {
  const script = `export function run(input: {
  note?: string; tags?: string[]; text: string;
  /** @format date-time */
  when: string;
}) {
  return JSON.stringify(input);
}\n`;
  await skills.install(skill('echo', { 'scripts/run.ts': script }));
  const kept = { text: 'a\r\nb', when: '2030-02-31T10:00:00Z' };
  const running = runWith(page, activate('echo'), call('echo__run', { note: null, tags: null, ...kept }), 'Done.');

  assert.equal(await page.getByLabel('when').inputValue(), kept.when);
  await press(page, 'Continue');
  await running;
  assert.deepEqual(JSON.parse(model.lastMessage(2)), kept);
});

agentTest('the model reads only the files of an active skill', async ({ page, skills }) => {
  await skills.install(skill('private'));
  const read = (name, path) => call('read_skill_file', { skill: name, path });
  await runWith(
    page,
    activate('calculator'),
    read('private', 'SKILL.md'),
    read('calculator', '../private/SKILL.md'),
    '.',
  );

  assert.match(model.lastMessage(2), /is not active/);
  assert.doesNotMatch(model.lastMessage(3), /# Test/);
});

agentTest("a tool's failure goes back to the model", async ({ page, skills }) => {
  await skills.install(scripted('faulty', "throw new Error('Out of paper');"));
  const run = await runWith(page, activate('faulty'), call('faulty__run'), 'It failed.');

  assert.match(model.lastMessage(2), /Out of paper/);
  assert.equal(run.status, 'completed');
});

agentTest('turns, time and answers are bounded, and each end has its reason', async ({ page }) => {
  async function reasonWith(limits, ...replies) {
    await startAgent(page, { limits });
    const { status, terminationReason } = await runWith(page, ...replies);
    assert.equal(status, 'failed');
    return terminationReason;
  }

  assert.equal(await reasonWith({ turns: 2 }, ...Array(3).fill(activate('calculator'))), 'max-turns');
  assert.equal(model.requests.length, 2);
  assert.equal(await reasonWith({}), 'llm-error');
  assert.equal(await reasonWith({}, ...Array(4).fill(call('nothing'))), 'tool-resolution-exhausted');
  assert.equal(await reasonWith({ answerMs: 100 }, call('ask_user', { question: 'Well?' })), 'interaction-timeout');
  assert.equal(await page.getByRole('dialog').count(), 0);
  assert.equal(await reasonWith({ runMs: 300 }, NO_REPLY), 'timeout');
});

agentTest('a signal cancels a run while its tool never ends', async ({ page, skills }) => {
  await skills.install(scripted('endless', 'for (;;);'));
  model.willReply(activate('endless'), call('endless__run'));
  const run = await page.evaluate(() => {
    const stop = new AbortController();
    const onEvent = ({ message }) => message === 'endless__run' && setTimeout(() => stop.abort(), 300);
    return webskill.run('Go', { signal: stop.signal, onEvent });
  });

  assert.deepEqual([run.status, run.terminationReason], ['cancelled', 'user-cancelled']);
});

agentTest('missing and invalid values pause the run for a form, and it goes on', async ({ page }) => {
  const running = runWith(page, activate('calculator'), call('calculator__calculate', { a: 2, digits: 99 }), 'Five.');
  await page.getByLabel('b', { exact: true }).fill('3');
  assert.equal(await page.getByLabel('a', { exact: true }).inputValue(), '2');
  assert.equal(await page.getByLabel('digits').getAttribute('aria-invalid'), 'true');
  await page.getByLabel('digits').fill('1');
  await press(page, 'Continue');

  const { trace, status } = await running;
  assert.equal(status, 'completed');
  assert.equal(model.lastMessage(2), '2 + 3 = 5');
  assert.match(trace.map(({ type }) => type).join(), /run-interrupted,run-resumed,tool-called,tool-returned/);
  assert.equal(await page.locator('.webskill-result').textContent(), '2 + 3 = 5');
});

agentTest('the model asks for a text, a choice and a file, and a cancel ends the run', async ({ page }) => {
  const running = runWith(
    page,
    call('ask_user', { question: 'Name?' }),
    call('ask_user', { question: 'Size?', options: ['S', 'L'] }),
    call('ask_for_file', { question: 'Data?' }),
    call('ask_user', { question: 'More?' }),
  );
  await page.getByLabel('Name?').fill('Ada');
  await press(page, 'Continue');
  await page.getByLabel('Size?').selectOption('L');
  await press(page, 'Continue');
  await page.getByLabel('Data?').setInputFiles({ name: 'a.csv', mimeType: 'text/csv', buffer: Buffer.from('1,2') });
  await press(page, 'Continue');
  await page.getByLabel('More?').waitFor();
  await press(page, 'Cancel');

  assert.equal((await running).status, 'cancelled');
  assert.deepEqual([1, 2, 3].map(model.lastMessage), ['Ada', 'L', 'a.csv:\n1,2']);
});

agentTest('navigator.webskill is read-only, and has the six methods', async ({ page }) => {
  model.willReply('Hello.');
  const seen = await page.evaluate(async (url) => {
    agent.publishWebSkill(webskill);
    const isWritable = Reflect.set(navigator, 'webskill', {});
    const api = navigator.webskill;
    await api.uninstall('calculator');

    return [
      isWritable,
      (await api.discover('/skills')).entries.length,
      (await api.install(url)).name,
      (await api.read('calculator')).metadata.name,
      (await api.validate('/skills/calculator')).ok,
      (await api.run('Hi')).answer,
    ];
  }, calculator.url);

  assert.deepEqual(seen, [false, 0, 'calculator', 'calculator', true, 'Hello.']);
});

agentTest('a run is saved as a skill only if it passes and the user agrees', async ({ page, skills }) => {
  const draft = { name: 'sums', description: 'Adds numbers. Use when a sum is wanted.', instructions: 'Add them.' };
  const save = () => page.evaluate(() => webskill.saveAsSkill(lastRun));
  await runWith(page, activate('calculator'), 'Done.');

  model.willReply(call('save_skill', draft));
  const denied = save();
  await press(page, 'Deny');
  assert.equal(await denied, undefined);
  await assert.rejects(skills.read('sums'), { code: 'not-installed' });

  const broken = { ...draft, files: [{ path: 'scripts/add.ts', content: 'export function run( {' }] };
  model.willReply(...[broken, { ...draft, name: 'calculator' }, draft].map((each) => call('save_skill', each)));
  const allowed = save();
  await page.getByRole('dialog').getByText('Add them.').waitFor();
  await press(page, 'Allow');

  assert.equal((await allowed).source.type, 'generated');
  assert.match(model.lastMessage(1), /scripts\/add\.ts/);
  assert.match(model.lastMessage(2), /already a skill named "calculator"/);
  assert.deepEqual((await skills.read('sums')).metadata.dependencies, ['calculator']);
  assert.equal((await skills.validate('/skills')).ok, true);
});
