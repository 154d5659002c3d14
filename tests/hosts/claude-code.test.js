// The real Claude Code uses a WebSkill through `serve`. `npm test` gives it no network but loopback.

import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { binary, folderWith, shell } from '../interop/support.mjs';
import { runHost } from './hosts.js';
import { standInModel } from './stand-in-model.js';

const TOTAL = 'mcp__skills__adder__total';

const CALLS = [
  { name: 'ListMcpResourcesTool', input: { server: 'skills' } },
  { name: 'ReadMcpResourceTool', input: { server: 'skills', uri: 'skill://adder/SKILL.md' } },
  { name: TOTAL, input: { numbers: [1000, 234], unit: 'kg' } },
];

function resultsIn({ messages }) {
  return messages.flatMap(({ content }) => content).filter((block) => block.type === 'tool_result');
}

/** Makes each of the calls in turn. */
function reply(request) {
  const turn = resultsIn(request).length;
  const call = request.tools?.length > 0 && CALLS[turn];
  return call ? { type: 'tool_use', id: `toolu_${turn}`, ...call } : { type: 'text', text: 'Done.' };
}

test('Claude Code lists, reads and calls an installed WebSkill', { timeout: 120_000 }, async (context) => {
  const folder = folderWith({ 'project/README.md': '' });
  const project = join(folder, 'project');
  shell(folder, 'skill-lint new adder --template typescript; skill-lint pack adder --out a.zip');
  shell(project, 'skill-lint unpack ../a.zip --out .claude/skills');
  assert.match(shell(project, 'skill-lint check'), /unserved-tools/);

  const mcpServers = { skills: { command: binary, args: ['serve', '.claude/skills'] } };
  writeFileSync(join(project, '.mcp.json'), JSON.stringify({ mcpServers }));
  shell(project, 'skill-lint check --strict');

  const model = await standInModel(reply);
  context.after(model.close);
  const allowed = CALLS.map(({ name }) => name).join();
  const args = ['--print', 'Add them up.', '--mcp-config', '.mcp.json', '--allowedTools', allowed];
  const { code, output } = await runHost('claude-code', { home: folder, url: model.url, args });
  assert.equal(code, 0, output);

  const last = model.requests.findLast((request) => request.tools?.length > 0);
  assert.deepEqual(last.tools.find((tool) => tool.name === TOTAL).input_schema.required, ['numbers']);
  const [listed, read, called] = resultsIn(last).map((result) => JSON.stringify(result.content));
  assert.match(listed, /skill:\/\/adder\/SKILL.md/);
  assert.match(read, /Call `adder__total`/);
  assert.match(called, /1234 kg/);
});
