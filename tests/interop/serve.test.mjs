// `serve` against the official MCP clients of both protocol revisions.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { describe, test } from 'node:test';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OldTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';

import { binary, folderWith, skillFile } from './support.mjs';

const PICTURE = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0xff]);

const folder = folderWith({
  'rocks/SKILL.md': '---\nname: rocks\ndescription: Sorts rocks.\nmetadata:\n  rank: 1.5\n---\nSort them.\n',
  'rocks/references/a guide.md': '# Guide\n',
  'rocks/references/private.md': 'hidden-word',
  'rocks/assets/rock.png': PICTURE,
  'rocks/.env': 'hidden-word',
  'rocks/.gitignore': 'private.md\n',
  'rocks/tests/weigh.cases.yaml': '',
  'rocks/scripts/weigh.ts': `
    export const annotations = { readOnlyHint: true };
    /** Weighs rocks. */
    export async function run({ kilos }: { kilos: number[] }, context: any) {
      console.log('not for stdout');
      await context.writeArtifact('list.csv', kilos.join());
      const total: number = kilos.reduce((sum, each) => sum + each, 0);
      return { content: [{ type: 'text', text: String(total) }], structuredContent: { total } };
    }`,
  'rocks/scripts/either.or.ts': `
    export function run(input: { kind: 'a'; a: number } | { kind: 'b'; b: string }) { return [{ type: 'text', text: input.kind }]; }`,
  'rocks/scripts/ask.ts': `
    export async function run(_: {}, context: any) {
      const answers = [await context.confirm('First?'), await context.confirm('Second?')];
      return [{ type: 'text', text: answers.join() }];
    }`,
  'rocks/scripts/fail.ts': `
    export function run({ how }: { how: 'throw' | 'loop' }) {
      while (how === 'loop');
      throw new Error('dropped');
    }`,
  'notes/SKILL.md': skillFile('notes'),
  'broken/SKILL.md': skillFile('broken'),
  'broken/scripts/tool.ts': 'export function run(input: {}) { return document.title; }',
});

const REVISIONS = {
  '2025-11-25': { Client: OldClient, Transport: OldTransport, options: {}, elicitation: ElicitRequestSchema },
  '2026-07-28': {
    Client,
    Transport: StdioClientTransport,
    options: { versionNegotiation: { mode: { pin: '2026-07-28' } } },
    elicitation: 'elicitation/create',
  },
};

const textOf = (result) => result.content[0].text;
const childrenOf = (pid) => spawnSync('pgrep', ['-P', String(pid)], { encoding: 'utf8' }).stdout.trim();

async function until(holds) {
  for (const start = Date.now(); !holds(); await new Promise((resolve) => setTimeout(resolve, 20))) {
    assert.ok(Date.now() - start < 20_000, `${holds} never held`);
  }
}

for (const [name, revision] of Object.entries(REVISIONS)) {
  /** `answer` is the user. Without one, the client cannot ask. */
  async function connect(context, { answer, timeout = '30' } = {}) {
    const capabilities = answer ? { elicitation: { form: {} } } : {};
    const client = new revision.Client({ name: 'test', version: '1' }, { capabilities, ...revision.options });
    if (answer) client.setRequestHandler(revision.elicitation, ({ params }) => answer(params.message));

    const args = ['serve', '--timeout', timeout];
    await client.connect(new revision.Transport({ command: binary, args, cwd: folder, stderr: 'ignore' }));
    context.after(() => client.close());
    return client;
  }

  describe(name, () => {
    test('tools are listed as every model API takes them, and judged by their exact schema', async (context) => {
      const client = await connect(context);
      const { tools } = await client.listTools();
      assert.deepEqual(
        tools.map((tool) => tool.name),
        ['rocks__ask', 'rocks__either_or', 'rocks__fail', 'rocks__weigh'],
      );
      assert.equal(tools[1].inputSchema.anyOf, undefined);
      assert.deepEqual(Object.keys(tools[1].inputSchema.properties), ['kind', 'a', 'b']);
      assert.deepEqual([tools[3].description, tools[3].annotations], ['Weighs rocks.', { readOnlyHint: true }]);

      const call = (input) => client.callTool({ name: 'rocks__either_or', arguments: input });
      assert.equal(textOf(await call({ kind: 'b', b: 'x' })), 'b');
      assert.equal((await call({ kind: 'b', a: 1 })).isError, true);
    });

    test('a result has its structure and its artifacts', async (context) => {
      const client = await connect(context);
      await client.listTools();
      const result = await client.callTool({ name: 'rocks__weigh', arguments: { kilos: [1, 2] } });

      assert.deepEqual(result.structuredContent, { total: 3 });
      assert.deepEqual(result.content, [
        { type: 'text', text: '3' },
        { type: 'resource', resource: { uri: 'artifact:///list.csv', mimeType: 'text/csv', text: '1,2' } },
      ]);
    });

    test('instructions are prompts', async (context) => {
      const client = await connect(context);
      const { prompts } = await client.listPrompts();
      const { messages } = await client.getPrompt({ name: 'notes' });

      assert.deepEqual(prompts.map((prompt) => prompt.name).toSorted(), ['notes', 'rocks']);
      assert.deepEqual(messages, [{ role: 'user', content: { type: 'text', text: 'Sort them.' } }]);
      assert.match(client.getInstructions(), /skill:\/\/rocks\/SKILL.md: Sorts rocks./);
    });

    test('the resources are the files of the bundle, with the digests of the Skills extension', async (context) => {
      const client = await connect(context);
      const { resources } = await client.listResources();
      const uri = 'skill://rocks/SKILL.md';
      const { skills } = await client.request({ method: 'skills/list', params: {} }, z.looseObject({}));
      const { skill } = await client.request({ method: 'skills/get', params: { uri } }, z.looseObject({}));

      assert.deepEqual(skill.frontmatter, { name: 'rocks', description: 'Sorts rocks.', metadata: { rank: 1.5 } });
      const listed = skills.flatMap((each) => each.resources);
      assert.deepEqual(listed.map((file) => file.uri).toSorted(), resources.map((file) => file.uri).toSorted());
      assert.ok(listed.some((file) => file.uri === 'skill://rocks/references/a%20guide.md'));

      for (const file of listed) {
        const [{ text, blob }] = (await client.readResource({ uri: file.uri })).contents;
        const bytes = text === undefined ? Buffer.from(blob, 'base64') : Buffer.from(text);
        assert.equal(file.digest, `sha256:${createHash('sha256').update(bytes).digest('hex')}`);
        assert.equal(file.size, bytes.length);
      }
      for (const path of ['.env', 'references/private.md', 'tests/weigh.cases.yaml', '../broken/SKILL.md']) {
        await assert.rejects(client.readResource({ uri: `skill://rocks/${path}` }), /no resource/);
      }
    });

    test('each question goes to the user once, and is no where the client cannot ask', async (context) => {
      const asked = [];
      const answer = (message) => (asked.push(message) === 1 ? { action: 'accept', content: {} } : { action: 'decline' });
      const call = async (client) => textOf(await client.callTool({ name: 'rocks__ask', arguments: {} }));

      assert.equal(await call(await connect(context, { answer })), 'true,false');
      assert.deepEqual(asked, ['rocks__ask asks: First?', 'rocks__ask asks: Second?']);
      assert.equal(await call(await connect(context)), 'false,false');
    });

    test('a tool that fails or hangs does not hold up the others', async (context) => {
      const client = await connect(context, { timeout: '3' });
      const hanging = client.callTool({ name: 'rocks__fail', arguments: { how: 'loop' } });
      const throwing = client.callTool({ name: 'rocks__fail', arguments: { how: 'throw' } });

      assert.equal(textOf(await Promise.race([hanging, throwing])), 'Error: dropped\n    at scripts/fail.ts:4');
      assert.match(textOf(await hanging), /stopped after 3 s/);
      await assert.rejects(client.callTool({ name: 'broken__tool', arguments: {} }), /no tool/);
    });

    test('cancelling a call ends its process', async (context) => {
      const client = await connect(context);
      const controller = new AbortController();
      const request = { name: 'rocks__fail', arguments: { how: 'loop' } };
      const options = { signal: controller.signal };
      const call = revision.Client === Client ? client.callTool(request, options) : client.callTool(request, undefined, options);

      await until(() => childrenOf(client.transport.pid) !== '');
      controller.abort();
      await assert.rejects(call);
      await until(() => childrenOf(client.transport.pid) === '');
    });
  });
}

test('a skill with errors is named on stderr, and stdout holds only the protocol', () => {
  const { status, stdout, stderr } = spawnSync(binary, ['serve'], { cwd: folder, input: '', encoding: 'utf8' });

  assert.deepEqual([status, stdout], [0, '']);
  assert.match(stderr, /unavailable-global[^]*broken is not served[^]*Serving 2 skills with 4 tools/);
  assert.throws(() => execFileSync(binary, ['serve', 'broken'], { cwd: folder, stdio: 'pipe' }), /no skill to serve/);
});
