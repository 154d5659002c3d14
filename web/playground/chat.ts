// The chat panel: the agent's loop on the installed skills.

import {
  createDialogBridge,
  createWebSkill,
  type Model,
  publishWebSkill,
  type RuntimeRun,
  type TraceEvent,
} from 'skill-lint-web/agent';
import { byId, element, fill } from './dom.js';
import { attempt } from './status.js';

const transcript = byId('transcript');
const webskill = createWebSkill({ model: chosenModel, ui: createDialogBridge({ results: transcript }) });

let sessionId = crypto.randomUUID();
let running: AbortController | undefined;
let lastRun: RuntimeRun | undefined;
/** The paragraph that the model's words are streamed into. */
let reply: HTMLElement | undefined;

function valueOf(id: string): string {
  return byId<HTMLInputElement>(id).value.trim();
}

async function chosenModel(): Promise<Model> {
  if (valueOf('provider') === 'browser') {
    const { browserAI, doesBrowserSupportBrowserAI } = await import('@browser-ai/core');
    if (!doesBrowserSupportBrowserAI()) throw new Error('This browser has no built-in model.');
    // Its types are those of an earlier AI SDK, whose models this one takes too.
    return browserAI() as Model;
  }

  if (!URL.canParse(valueOf('address')))
    throw new Error('Give the address of a server, such as http://localhost:11434/v1.');
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  return createOpenAICompatible({ name: 'server', baseURL: valueOf('address'), apiKey: valueOf('key') })(
    valueOf('model'),
  );
}

function addLine(className: string, text: string): HTMLElement {
  const line = transcript.appendChild(element('p', { className }, text));
  line.scrollIntoView({ block: 'nearest' });
  return line;
}

function showEvent(event: TraceEvent): void {
  if (event.type === 'text-delta') {
    reply ??= addLine('from-model', '');
    reply.append(element('span', {}, event.message));
    return;
  }

  reply = undefined;
  if (event.type === 'skill-activated') addLine('muted', `Using the skill ${event.message}.`);
  if (event.type === 'tool-called' && event.message !== 'activate_skill') {
    addLine('muted', `${event.message} ${JSON.stringify(event.data.input)}`);
  }
}

/** Shows Stop in place of the other buttons while `work` runs. */
async function whileBusy<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  running = new AbortController();
  showButtons();
  try {
    return await work(running.signal);
  } finally {
    running = undefined;
    showButtons();
  }
}

function showButtons(): void {
  byId('stop-chat').hidden = !running;
  byId('send').hidden = byId('new-chat').hidden = running !== undefined;
  byId('save-skill').hidden = running !== undefined || lastRun?.status !== 'completed';
}

async function send(signal: AbortSignal): Promise<void> {
  const prompt = valueOf('message');
  byId<HTMLInputElement>('message').value = '';
  addLine('from-user', prompt);

  lastRun = await webskill.run(prompt, { sessionId, signal, onEvent: showEvent });
  if (lastRun.status === 'cancelled') addLine('muted', 'Stopped.');
  if (lastRun.error !== undefined) addLine('fault', `${lastRun.error} (${lastRun.terminationReason})`);
}

async function saveSkill(signal: AbortSignal): Promise<string> {
  const saved = lastRun && (await webskill.saveAsSkill(lastRun, { signal }));
  return saved ? `Saved the skill ${saved.name}.` : 'Nothing was saved.';
}

export function wireChat(): void {
  publishWebSkill(webskill);

  byId('provider').addEventListener('change', () => {
    for (const id of ['address', 'model', 'key'])
      byId<HTMLInputElement>(id).disabled = valueOf('provider') === 'browser';
  });
  byId('message-form').addEventListener('submit', (event) => {
    event.preventDefault();
    if (!running && valueOf('message') !== '') void whileBusy(send);
  });
  byId('stop-chat').addEventListener('click', ({ detail: clicks }) => clicks > 1 || running?.abort());
  byId('save-skill').addEventListener('click', () =>
    attempt('The model is writing a skill…', () => whileBusy(saveSkill)),
  );
  byId('new-chat').addEventListener('click', ({ detail: clicks }) => {
    if (clicks > 1) return;
    sessionId = crypto.randomUUID();
    lastRun = undefined;
    fill(transcript);
    showButtons();
  });
}
