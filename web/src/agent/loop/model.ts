// One turn of the model. This module loads the AI SDK, so it is imported only when a run starts.

import { jsonSchema, type ModelMessage, streamText, type ToolResultPart, type ToolSet } from 'ai';
import type { Tool, ToolResult } from '../../index.js';
import { TEXT_CHARACTERS } from '../limits.js';
import type { Model } from '../types.js';

export interface Turn {
  model: Model;
  instructions: string;
  messages: ModelMessage[];
  /** By the name that the model sees. */
  tools: Map<string, Pick<Tool, 'description' | 'inputSchema'>>;
  signal: AbortSignal;
  onText?(piece: string): void;
}

export interface ToolCall {
  toolCallId: string;
  toolName: string;
  input: unknown;
}

export interface Reply {
  text: string;
  calls: ToolCall[];
  /** What the model said, to be sent back in the next turn. */
  messages: ModelMessage[];
}

/** The tools have no `execute`, so the SDK only reports their calls. */
export async function takeTurn({ model, instructions, messages, tools, signal, onText }: Turn): Promise<Reply> {
  if (typeof model !== 'object')
    throw new TypeError('`model` must be a language model of the AI SDK, and not its name.');

  const toolSet: ToolSet = {};
  for (const [name, { description, inputSchema }] of tools) {
    toolSet[name] = { description, inputSchema: jsonSchema(inputSchema) };
  }
  // Without `onError`, the SDK logs the request.
  const result = streamText({ model, instructions, messages, tools: toolSet, abortSignal: signal, onError() {} });

  const reply: Reply = { text: '', calls: [], messages: [] };
  for await (const part of result.stream) {
    if (part.type === 'error') throw part.error;
    if (part.type === 'tool-call') reply.calls.push(part);
    if (part.type === 'text-delta') {
      reply.text += part.text;
      onText?.(part.text);
    }
  }
  reply.messages = (await result.responseMessages).filter(({ role }) => role === 'assistant');
  return reply;
}

export function resultsMessage(results: [ToolCall, ToolResult][]): ModelMessage {
  const content = results.map(([{ toolCallId, toolName }, result]): ToolResultPart => {
    const output = { type: result.isError ? 'error-text' : 'text', value: textFor(result) } as const;
    return { type: 'tool-result', toolCallId, toolName, output };
  });
  return { role: 'tool', content };
}

/** Few models take anything but text as a result. The user sees the rest. */
function textFor({ content, structuredContent, artifacts }: ToolResult): string {
  const lines = content.map((part) => {
    if (part.type === 'text') return part.text;
    if (part.type === 'resource_link') return `${part.name}: ${part.uri}`;
    if (part.type === 'resource') return part.resource.text ?? `(The user got the file ${part.resource.uri}.)`;
    return `(The user got ${part.mimeType}.)`;
  });
  const structured = JSON.stringify(structuredContent);
  if (structuredContent && !lines.includes(structured)) lines.push(structured);
  for (const { path } of artifacts) lines.push(`(The user got the file ${path}.)`);

  const text = lines.join('\n') || '(There is no output.)';
  if (text.length <= TEXT_CHARACTERS) return text;
  return `${text.slice(0, TEXT_CHARACTERS).toWellFormed()}\n(${text.length - TEXT_CHARACTERS} more characters are left out.)`;
}
