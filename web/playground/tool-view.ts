// One tool: its form and result, beside its schema.

import type { Caller, Preview, Tool } from 'skill-lint-web';
import { createDialogBridge, createForm, resultView } from 'skill-lint-web/agent';
import { button, element, fill } from './dom.js';
import { describe } from './status.js';

const dialogs = createDialogBridge();

/** `closed` aborts when the view is taken off the page, and ends a call that runs. */
export function toolView(tool: Tool, callTool: Preview['callTool'], closed: AbortSignal): HTMLElement {
  const schema = element(
    'pre',
    { className: 'schema', tabIndex: 0, role: 'region', ariaLabel: 'Input schema' },
    JSON.stringify(tool.inputSchema, null, 2),
  );
  const about = element(
    'div',
    { className: 'pane' },
    element('h3', {}, tool.name),
    tool.description !== '' && element('p', { className: 'muted' }, tool.description),
    formFor(tool, callTool, closed),
  );
  return element(
    'section',
    { className: 'card split tool' },
    about,
    element('div', { className: 'code-pane' }, element('h4', {}, 'Input schema'), schema),
  );
}

function formFor(tool: Tool, callTool: Preview['callTool'], closed: AbortSignal): HTMLElement {
  const fields = createForm(tool.inputSchema);
  const output = element('div', { className: 'result', role: 'status' });
  const run = element('button', { className: 'primary' }, 'Run');
  let running: AbortController | undefined;
  const stop = () => running?.abort();
  const stopButton = button({ hidden: true }, stop, 'Stop');
  const confirm = (message: string, { signal }: Caller) =>
    dialogs.confirm({ tool: tool.name, message }, { signal, stop });

  async function call(signal: AbortSignal): Promise<void> {
    fill(output);
    const input = await fields.check();
    if (input === undefined) return;

    stopButton.hidden = false;
    fill(output, element('p', { className: 'muted' }, 'Running…'));
    try {
      fill(output, resultView(await callTool(tool.name, input, { confirm, signal })));
    } catch (error) {
      fill(output, element('pre', { className: 'failed' }, describe(error)));
    }
    output.scrollIntoView({ block: 'nearest' });
  }

  const form = element(
    'form',
    { noValidate: true },
    fields.node,
    element('div', { className: 'row' }, run, stopButton),
    output,
  );
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (running) return;
    running = new AbortController();
    try {
      await call(AbortSignal.any([running.signal, closed]));
    } finally {
      running = undefined;
      if (document.activeElement === stopButton) run.focus();
      stopButton.hidden = true;
    }
  });
  return form;
}
