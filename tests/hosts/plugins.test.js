// A manifest has an error exactly when the real host, which installs the plugin, does not load its skill.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { folderWith } from '../interop/support.mjs';
import { runHost } from './hosts.js';
import { findings } from './linter.js';
import { recordingModel } from './stand-in-model.js';

const LAYOUTS = {
  'claude-code': { install: 'install', plugin: '.claude-plugin', marketplace: '.claude-plugin' },
  codex: { install: 'add', plugin: '.codex-plugin', marketplace: '.agents/plugins' },
};

/** Each changes the plugin's manifest, its entry, or the marketplace. A string is the whole file. */
const CHANGES = [
  {},
  ...[
    '{ "name": "kit", }',
    '\uFEFF{ "name": "kit" }',
    '{\n\t"name": "kit",\n\t"description": "\\ud83d\\ude42",\n\t"version": 1\n}',
    { name: undefined },
    { name: 'my kit' },
    { name: 'other' },
    { description: [] },
    { author: 'Ann', repository: { url: 'x' } },
    { keywords: 'rocks' },
    { skills: 'skills/' },
    { skills: ['./skills/demo', './gone'] },
    { skills: [{ path: './skills' }] },
    { skills: '.' },
    { agents: './agents' },
    { commands: 'commands' },
    { hooks: './hooks' },
    { hooks: {}, mcpServers: './gone.json' },
    { dependencies: { a: '1' } },
    { interface: 'Kit' },
  ].map((plugin) => ({ plugin })),
  ...[
    { source: 'kit' },
    { source: './gone' },
    { author: 'Ann' },
    { homepage: 'none' },
    { category: 3 },
    { tags: 'rocks' },
    { strict: false },
    { strict: false, skills: './skills' },
  ].map((entry) => ({ entry })),
  ...[{ owner: undefined }, { name: 'my shop' }, { plugins: {} }, { metadata: 'x' }].map((marketplace) => ({ marketplace })),
];

for (const [id, layout] of Object.entries(LAYOUTS)) {
  test(`${id} refuses the manifests that have an error, and no others`, async () => {
    const differences = [];
    for (const change of CHANGES) {
      const home = folderWith(filesFor(layout, change));
      const hasError = findings(join(home, 'shop')).some(({ severity }) => severity === 'error');

      if (hasError === (await loadsSkill(id, home))) {
        differences.push(`${JSON.stringify(change)}: ${hasError ? 'a false error' : 'no error'}`);
      }
    }
    assert.deepEqual(differences, []);
  });
}

function filesFor(layout, { plugin, entry, marketplace }) {
  const plugins = [{ name: 'kit', source: './kit', ...entry }];

  return {
    'shop/kit/skills/demo/SKILL.md': '---\nname: demo\ndescription: Sorts pebbles.\n---\nSort them.\n',
    [`shop/kit/${layout.plugin}/plugin.json`]:
      typeof plugin === 'string' ? plugin : JSON.stringify({ name: 'kit', ...plugin }),
    [`shop/${layout.marketplace}/marketplace.json`]: JSON.stringify({
      name: 'shop',
      owner: { name: 'Ann' },
      plugins,
      ...marketplace,
    }),
  };
}

async function loadsSkill(id, home) {
  const model = await recordingModel();
  const run = (args) => runHost(id, { home, url: model.url, args });

  await run(['plugin', 'marketplace', 'add', join(home, 'shop')]);
  await run(['plugin', LAYOUTS[id].install, 'kit@shop']);
  await run();
  model.close();
  return model.requests.join().includes('Sorts pebbles.');
}
