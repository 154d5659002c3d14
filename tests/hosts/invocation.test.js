// What the real Claude Code does with inline commands, grants and hooks when a user invokes a skill.

import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { folderWith } from '../interop/support.mjs';
import { runHost } from './hosts.js';
import { findings } from './linter.js';
import { standInModel } from './stand-in-model.js';

const SCRIPT = '${CLAUDE_SKILL_DIR}/scripts/sum.sh';

/** What `allowed-tools` grants, and the inline command. */
const INLINE_COMMANDS = [
  ['', 'date | head -1'],
  ['', 'node --version'],
  ['', `cat ${SCRIPT}`],
  ['', 'echo $(date)'],
  ['', 'echo "${A:-x}"'],
  ['', 'python3 -c 1'],
  ['', 'mkdir out'],
  ['', `sh ${SCRIPT}`],
  ['', 'cat scripts/sum.sh'],
  ['Bash', 'echo $(date)'],
  ['Bash', 'echo "a'],
  ['Bash', 'sh scripts/sum.sh'],
  ['Bash(echo *), Bash(date *)', 'echo $(date)'],
  ['Bash(git *)', 'python3 -c 1'],
  ['Bash(python3:*)', 'python3 -c 1'],
  ['Bash(sh *)', `sh ${SCRIPT}`],
  ['bash', 'python3 -c 1'],
  ['Raed Bash', 'python3 -c 1'],
];

const stopHook = (command) => ({ Stop: [{ hooks: [{ type: 'command', command }] }] });
const SOUND = stopHook('touch ~/ran');

/** Each is meant to make the file `ran`. */
const HOOKS = [
  SOUND,
  stopHook('sh ${CLAUDE_PLUGIN_ROOT}/scripts/sum.sh && touch ~/ran'),
  stopHook(`sh ${SCRIPT} && touch ~/ran`),
  stopHook('sh scripts/sum.sh && touch ~/ran'),
  stopHook('[[ 1 ]] && touch ~/ran'),
  stopHook('test -n "$CLAUDE_SESSION_ID" && touch ~/ran'),
  { Stop: [{ type: 'command', command: 'touch ~/ran' }] },
  { Stop: [{ hooks: [{ type: 'command', command: 'touch ~/ran', timeout: '5' }] }] },
  { stop: SOUND.Stop },
  { ...SOUND, PreToolUse: [{ matcher: 'Bash', command: 'true' }] },
  { ...SOUND, PermissionRequest: [{ hooks: [{ command: 'true' }] }] },
  [SOUND],
];

test('an inline command is reported exactly when it ends the invocation', async () => {
  const differences = [];
  for (const [grants, command] of INLINE_COMMANDS) {
    const { codes, hasStarted } = await invoke(`allowed-tools: "${grants}"`, command);
    if (codes.includes('failing-inline-command') === hasStarted) {
      differences.push(`${command} with "${grants}": the skill ${hasStarted ? 'starts' : 'does not start'}`);
    }
  }
  assert.deepEqual(differences, []);
});

test('a hook is reported exactly when it fails, and as an error when the grants go with it', async () => {
  const differences = [];
  for (const hooks of HOOKS) {
    const header = `allowed-tools: Bash\nhooks: ${JSON.stringify(hooks)}`;
    const { codes, hasError, hasStarted, home } = await invoke(header, 'python3 -c 1');

    const isReported = codes.includes('invalid-hook') || codes.includes('hook-command');
    if (isReported === existsSync(join(home, 'ran')) || hasError === hasStarted) {
      differences.push(JSON.stringify(hooks));
    }
  }
  assert.deepEqual(differences, []);
});

test('the data has every tool that Claude Code offers', async () => {
  const { requests } = await invoke('', 'date');
  const data = readFileSync(join(import.meta.dirname, '../../rules/hosts/claude-code.toml'), 'utf8');

  const offered = requests.flatMap(({ tools = [] }) => tools.map(({ name }) => name));
  const unknown = offered.filter((name) => !data.includes(`"${name}"`));
  assert.ok(offered.includes('Bash'));
  assert.deepEqual(unknown, []);
});

async function invoke(header, command) {
  const body = `Now: !\`${command}\`\n\nSort the pebbles.`;
  const home = folderWith({
    'project/.claude/skills/demo/SKILL.md': `---\nname: demo\ndescription: Sorts rocks.\n${header}\n---\n${body}\n`,
    'project/.claude/skills/demo/scripts/sum.sh': 'echo 3\n',
  });

  const model = await standInModel(() => ({ type: 'text', text: 'Done.' }));
  await runHost('claude-code', { home, url: model.url, args: ['--print', '/demo', '--permission-mode', 'default'] });
  model.close();

  const found = findings(join(home, 'project'));
  return {
    home,
    requests: model.requests,
    codes: found.map(({ code }) => code),
    hasError: found.some(({ severity }) => severity === 'error'),
    hasStarted: JSON.stringify(model.requests).includes('Sort the pebbles.'),
  };
}
