// WebMCP: the tools of `document.modelContext`.

import { messageOf } from '../../errors.js';
import {
  type CallOptions,
  callTool,
  discover,
  type JsonSchema,
  onChange,
  read,
  SkillError,
  type Tool,
  tools,
} from '../../index.js';
import { ownToolsAllowed } from '../allowed-tools.js';
import { type Callable, failure } from '../skill.js';
import { externalTool } from './external-tool.js';

interface PageTool {
  name: string;
  description: string;
  inputSchema?: JsonSchema | string;
  annotations?: { readOnlyHint?: boolean };
}

interface ModelContext {
  registerTool(tool: PageTool & { execute(input: unknown): unknown }, options: { signal: AbortSignal }): unknown;
  getTools(): Promise<PageTool[]>;
  /** Gives the result as JSON. */
  executeTool(tool: PageTool, input: object): Promise<string | null>;
}

function modelContext(): ModelContext | undefined {
  return Reflect.get(document, 'modelContext');
}

export async function pageTool(name: string): Promise<Callable | undefined> {
  const context = modelContext();
  const tool = (await context?.getTools())?.find((each) => each.name === name);
  if (!context || !tool) return undefined;

  const inputSchema = typeof tool.inputSchema === 'string' ? JSON.parse(tool.inputSchema) : tool.inputSchema;
  return externalTool({ ...tool, inputSchema }, async (input) => parsed(await context.executeTool(tool, input)));
}

/** A tool that returns plain text gives no JSON. */
function parsed(result: string | null): unknown {
  try {
    return JSON.parse(String(result));
  } catch {
    return result;
  }
}

/**
 * Offers the tools of the installed skills to the browser's own agent, and follows each install.
 * Gives a function that withdraws them.
 */
export async function publishTools(options: CallOptions = {}): Promise<() => void> {
  const context = modelContext();
  if (!context) throw new SkillError('unsupported', 'This browser has no `document.modelContext`.');

  let published = new AbortController();
  const publish = async () => {
    published.abort();
    const { signal } = (published = new AbortController());

    for (const tool of await allowedInstalledTools()) {
      if (signal.aborted) return;
      await context.registerTool({ ...listingOf(tool), execute: (input) => execute(tool, input, options) }, { signal });
    }
  };

  const stopFollowing = onChange(publish);
  await publish();
  return () => {
    stopFollowing();
    published.abort();
  };
}

async function allowedInstalledTools(): Promise<Tool[]> {
  const { entries } = await discover();
  const lists = await Promise.all(
    entries.map(async ({ name }) => ownToolsAllowed(await read(name), await tools(name))),
  );
  return lists.flat();
}

function listingOf({ name, description, inputSchema, annotations }: Tool): PageTool {
  // The browser refuses an empty description.
  return { name, description: description || name, inputSchema, ...(annotations && { annotations }) };
}

/** A throw would lose its message. */
async function execute(tool: Tool, input: unknown, options: CallOptions): Promise<object> {
  const { artifacts: _, ...result } = await callTool(tool.name, input, options).catch((error) =>
    failure(messageOf(error)),
  );
  return result;
}
