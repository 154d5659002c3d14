// The loop: the model takes turns, and each of its calls is answered, until it has a final answer.

import { messageOf } from '../../errors.js';
import {
  checkInput,
  onChange,
  type SkillCatalog,
  type SkillCatalogEntry,
  type Tool,
  type ToolResult,
} from '../../index.js';
import type { Library } from '../library.js';
import { MISSES_IN_A_ROW } from '../limits.js';
import { unlessAborted } from '../signals.js';
import { failure, textResult } from '../skill.js';
import type { Model, RuntimeRun, WebSkillOptions } from '../types.js';
import type { ToolCall } from './model.js';
import { type OwnTool, ownTools } from './own-tools.js';
import type { Session } from './session.js';
import { callSkillTool, type Surroundings } from './skill-call.js';

const GUIDANCE = `You have skills. If one fits the request, call activate_skill, and then follow its instructions.
When you call a skill's tool, leave out each value that the user has not given. A form then asks the user for it.`;

/** Never rejects. What went wrong is in the run. */
export async function runLoop(library: Library, session: Session, surroundings: Surroundings): Promise<RuntimeRun> {
  const { progress } = surroundings;
  progress.tell({ type: 'run-started' });

  try {
    await unlessAborted(converse(library, session, surroundings), progress.signal);
  } catch (error) {
    // The model's errors and those of tools are dealt with below, so this is storage that cannot be read.
    progress.stop('tool-resolution-exhausted', messageOf(error));
  }
  return progress.finish();
}

export async function chosenModel({ model }: WebSkillOptions): Promise<Model> {
  return typeof model === 'function' ? model() : model;
}

async function converse(library: Library, session: Session, surroundings: Surroundings): Promise<void> {
  const { progress, options } = surroundings;
  const { run, signal, limits } = progress;
  const currentCatalog = followCatalog(library, signal);
  const { takeTurn, resultsMessage } = await import('./model.js');
  const onText = (message: string) => progress.tell({ type: 'text-delta', message });
  let misses = 0;

  for (let turn = 0; turn < limits.turns; turn++) {
    const { entries } = await currentCatalog();
    signal.throwIfAborted();
    await session.refresh(entries.map(({ name }) => name));

    progress.enter('route');
    run.activeSkillNames = [...session.skills.keys()];
    if (turn === 0) session.add({ role: 'user', content: run.userPrompt });

    const instructions = [options.instructions, GUIDANCE, catalogText(entries)].filter(Boolean).join('\n\n');
    const own = ownTools(session, entries, surroundings);
    const tools = new Map<string, Tool>(own.map((tool) => [tool.name, tool]));
    for (const [name, { tool }] of session.tools) tools.set(name, tool);

    const reply = await chosenModel(options)
      .then((model) => takeTurn({ model, instructions, messages: session.messages, tools, signal, onText }))
      .catch((error) => progress.stop('llm-error', messageOf(error)));
    if (!reply || signal.aborted) return;

    if (reply.text) progress.tell({ type: 'text', message: reply.text });
    if (reply.calls.length === 0) {
      session.add(...reply.messages);
      return progress.stop('final-answer', reply.text);
    }

    // One at a time, since each may ask the user. A turn that is cut off stays out of the session.
    const results: [ToolCall, ToolResult][] = [];
    for (const call of reply.calls) results.push([call, await answer(call, own, session, surroundings)]);
    session.add(...reply.messages, resultsMessage(results));

    misses = reply.calls.some(({ toolName }) => tools.has(toolName)) ? 0 : misses + 1;
    if (misses === MISSES_IN_A_ROW) {
      return progress.stop('tool-resolution-exhausted', 'The model keeps calling tools that it does not have.');
    }
  }
  progress.stop('max-turns', `The model gave no answer in ${limits.turns} turns.`);
}

/** The user may install or remove a skill during a run. Reading the catalog at every turn would be slow. */
function followCatalog(library: Library, signal: AbortSignal): () => Promise<SkillCatalog> {
  signal.throwIfAborted();
  let catalog: Promise<SkillCatalog> | undefined;
  const stopFollowing = onChange(() => (catalog = undefined));
  signal.addEventListener('abort', stopFollowing);

  return () => (catalog ??= library.discover());
}

/** A tool's failure is a result too, which goes back to the model. */
async function answer(
  call: ToolCall,
  own: OwnTool[],
  session: Session,
  surroundings: Surroundings,
): Promise<ToolResult> {
  const { progress } = surroundings;
  const result = await execute(call, own, session, surroundings).catch((error) => failure(messageOf(error)));

  progress.signal.throwIfAborted();
  const name = session.tools.get(call.toolName)?.tool.name ?? call.toolName;
  progress.tell({ type: 'tool-returned', message: name, data: { result } });
  return result;
}

async function execute(
  { toolName, input }: ToolCall,
  own: OwnTool[],
  session: Session,
  surroundings: Surroundings,
): Promise<ToolResult> {
  const { progress } = surroundings;
  // The SDK passes on the text of an input that is no JSON.
  if (typeof input !== 'object' || input === null) return failure('The input must be a JSON object.');

  const ownTool = own.find(({ name }) => name === toolName);
  if (ownTool) {
    progress.tell({ type: 'tool-called', message: toolName, data: { input } });
    return textResult(await ownTool.answer(await checkInput(ownTool, input, progress.signal)));
  }

  const active = session.tools.get(toolName);
  if (!active) return failure(`There is no tool "${toolName}". A skill's tools come with activate_skill.`);
  return callSkillTool(active, input, surroundings);
}

/** As JSON, so that a description cannot pose as anything else. */
function catalogText(entries: SkillCatalogEntry[]): string {
  const lines = entries.map(({ name, description }) => JSON.stringify({ name, description }));
  return `The catalog of skills:\n${lines.join('\n') || 'It is empty.'}`;
}
