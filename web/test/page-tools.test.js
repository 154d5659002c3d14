// Skills and tools that a page offers, over MCP and through WebMCP.

import assert from 'node:assert/strict';
import { press, runWith, startAgent } from './support/agent.js';
import { browserTest } from './support/harness.js';
import { activate, call, model } from './support/model.js';
import { CALCULATOR, pack, skill } from './support/skills.js';

/** Offers a skill and three tools. `calls` notes each that runs. */
function offerShop(page) {
  return page.evaluate(async () => {
    const { McpServer, z } = application;
    const server = new McpServer({ name: 'shop', version: '1' });
    window.calls = [];

    for (const [name, readOnlyHint] of Object.entries({ lookup: true, order: false, secret: true })) {
      const inputSchema = z.object({ item: z.string() });
      server.registerTool(name, { inputSchema, annotations: { readOnlyHint } }, ({ item }) => {
        calls.push(name);
        return { content: [{ type: 'text', text: `${name} ${item}` }] };
      });
    }
    server.registerPrompt('shopping', { description: 'Buys things.' }, () => ({
      messages: [{ role: 'user', content: { type: 'text', text: 'THE BODY' } }],
    }));
    server.registerResource('terms', 'skill://shopping/references/terms.md', {}, ({ href }) => ({
      contents: [{ uri: href, text: 'THE TERMS' }],
    }));

    const { port1, port2 } = new MessageChannel();
    await server.connect(new agent.PortTransport(port1));
    await webskill.connect('shop', port2);
    window.server = server;
  });
}

browserTest("a page's skill runs, is not stored, and is gone with its server", async ({ page, opfs }) => {
  await startAgent(page);
  await offerShop(page);
  const terms = call('read_skill_file', { skill: 'shopping', path: 'references/terms.md' });
  await runWith(page, activate('shopping'), terms, call('shopping__lookup', { item: 'tea' }), 'Done.');

  assert.match(model.lastMessage(1), /THE BODY/);
  assert.deepEqual([2, 3].map(model.lastMessage), ['THE TERMS', 'lookup tea']);
  assert.doesNotMatch(JSON.stringify(await opfs.dump()), /shopping/);

  const sources = () => page.evaluate(async () => (await webskill.discover()).entries.map(({ source }) => source));
  assert.deepEqual(await sources(), ['mcp']);
  await page.evaluate(() => server.close());
  assert.deepEqual(await sources(), []);
});

browserTest('a skill reaches only the endpoint tools that it lists, with consent', async ({ page, skills }) => {
  await skills.install(skill('buyer', {}, 'allowed-tools: ["endpoint:lookup", "shop:order"]\n'));
  await startAgent(page);
  await offerShop(page);
  const names = ['endpoint_lookup', 'endpoint_secret', 'shop_order', 'shop_order'];
  const running = runWith(page, activate('buyer'), ...names.map((name) => call(name, { item: 'tea' })), 'Done.');

  await press(page, 'Deny');
  await press(page, 'Allow');
  await running;
  assert.deepEqual(await page.evaluate(() => calls), ['lookup', 'order']);
  assert.deepEqual([2, 4, 5].map(model.lastMessage), ['lookup tea', 'The user did not allow this call.', 'order tea']);

  const direct = (tool) => page.evaluate((tool) => webskill.callTool('buyer', tool, { item: 'rice' }), tool);
  assert.equal((await direct('endpoint:lookup')).content[0].text, 'lookup rice');
  await assert.rejects(direct('endpoint:secret'), /can reach no tool/);
});

browserTest('a skill calls the WebMCP tools that it lists, with consent', async ({ page, skills }) => {
  await skills.install(skill('painter', {}, 'allowed-tools: ["mcp#paint", "mcp#absent"]\n'));
  await startAgent(page);
  await page.evaluate(async () => {
    const inputSchema = { type: 'object', properties: { colour: { type: 'string' } }, required: ['colour'] };
    const execute = ({ colour }) => ({ content: [{ type: 'text', text: `It is ${colour}.` }] });
    for (const name of ['paint', 'unlisted']) {
      await document.modelContext.registerTool({ name, description: 'Paints.', inputSchema, execute });
    }
  });
  const running = runWith(page, activate('painter'), call('mcp_paint', { colour: 'red' }), 'Done.');
  await press(page, 'Allow');
  await running;

  assert.match(model.lastMessage(1), /`mcp#absent` is not available/);
  assert.doesNotMatch(model.allText(1), /unlisted/);
  assert.equal(model.lastMessage(2), 'It is red.');
});

browserTest('installed tools are published to the page, and follow an install', async ({ page, skills }) => {
  await startAgent(page);
  await page.evaluate(async () => (window.withdraw = await agent.publishTools()));
  await skills.install(pack(CALCULATOR).url);

  const result = await page.evaluate(async () => {
    let tools = [];
    while (tools.length === 0) tools = await document.modelContext.getTools();
    return document.modelContext.executeTool(tools[0], { a: 2, b: 3 });
  });
  assert.equal(JSON.parse(result).content[0].text, '2 + 3 = 5');

  await page.evaluate(() => withdraw());
  assert.equal(await page.evaluate(async () => (await document.modelContext.getTools()).length), 0);
});
