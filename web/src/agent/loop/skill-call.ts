// One call of a skill's tool: a form for what is missing, consent where it is needed, and then the call.

import { type CallOptions, checkInput, SkillError, type ToolResult, type Violation } from '../../index.js';
import { type Callable, failure } from '../skill.js';
import type { UIBridge, WebSkillOptions } from '../types.js';
import type { Progress } from './progress.js';
import type { ActiveTool } from './session.js';

export interface Surroundings {
  progress: Progress;
  ui: UIBridge;
  options: WebSkillOptions;
}

export async function callSkillTool(
  active: ActiveTool,
  given: unknown,
  surroundings: Surroundings,
): Promise<ToolResult> {
  const { skill, tool } = active;
  const { progress, ui } = surroundings;

  progress.enter('prepare');
  const input = await completeInput(tool, given, surroundings);
  if (tool.needsConsent) {
    const action = `The skill ${skill.document.metadata.name} wants to call ${tool.name}, which may change something.`;
    const request = { action, detail: JSON.stringify(input, null, 2) };
    const isAllowed = await progress.waitFor('authorize', (asking) => ui.authorize(request, asking));
    if (isAllowed !== true) return failure('The user did not allow this call.');
  }

  progress.enter('execute');
  progress.tell({ type: 'tool-called', message: tool.name, data: { input } });
  const result = await tool.call(input, callOptions(active, surroundings));

  progress.enter('observe');
  progress.keep(result.artifacts);
  progress.callApplication(() => ui.show?.(tool.name, result));
  return result;
}

async function completeInput(tool: Callable, given: unknown, { progress, ui }: Surroundings): Promise<unknown> {
  let values = given;
  for (;;) {
    const violations = await violationsOf(tool, values, progress.signal);
    if (violations.length === 0) return values;

    const request = { tool: tool.name, schema: tool.inputSchema, values, violations };
    values = await progress.waitFor('form', (asking) => ui.form(request, asking));
    if (values === undefined) progress.cancel();
    progress.signal.throwIfAborted();
  }
}

async function violationsOf(tool: Callable, input: unknown, signal: AbortSignal): Promise<Violation[]> {
  try {
    await checkInput(tool, input, signal);
    return [];
  } catch (error) {
    if (error instanceof SkillError && error.violations.length > 0) return error.violations;
    throw error;
  }
}

function callOptions({ skill }: ActiveTool, { progress, ui, options }: Surroundings): CallOptions {
  const { allowOrigins = [], documentSurface = false, fetchData } = options;
  const { dataSources = [] } = skill.document.metadata;

  const call: CallOptions = {
    allowOrigins,
    documentSurface,
    signal: progress.signal,
    timeoutMs: progress.limits.toolMs,
    confirm: (message, { tool, signal }) =>
      progress.waitFor('confirm', (asking) => ui.confirm({ tool, message }, asking), signal),
  };
  if (fetchData) {
    call.fetchData = (source, params, caller) => {
      if (!dataSources.includes(source)) throw new Error(`The skill does not list "${source}" under data-sources.`);
      return fetchData(source, params, caller);
    };
  }
  return call;
}
