// The agent in the tests' page, on the scripted model and with its own dialogs.

import { join } from 'node:path';
import { build } from 'rolldown';
import { model } from './model.js';
import { SCRATCH } from './skills.js';

await build({
  input: join(import.meta.dirname, 'application.js'),
  platform: 'browser',
  output: { file: join(SCRATCH, 'application.js'), codeSplitting: false },
});

/** Gives the page `agent`, `application` and `webskill`. */
export function startAgent(page, options = {}) {
  return page.evaluate(
    async ([address, options]) => {
      window.agent = await import('/dist/agent.js');
      window.application = await import('/files/application.js');
      const ui = agent.createDialogBridge({ results: document.body });
      window.webskill = agent.createWebSkill({ model: application.modelAt(address), ui, ...options });
    },
    [model.address, options],
  );
}

/** Runs a prompt, to which the model gives these replies. */
export function runWith(page, ...replies) {
  model.willReply(...replies);
  return page.evaluate(async () => (window.lastRun = await webskill.run('Do it.')));
}

export function press(page, name) {
  return page.getByRole('button', { name, exact: true }).click();
}
