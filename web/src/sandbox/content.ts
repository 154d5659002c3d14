// Turns what a script returned into MCP content. `src/checks/webskill/invalid_result/` holds scripts to the same shapes.

import { SkillError } from '../errors.js';
import type { ContentPart, ToolResult } from '../types.js';

/** The strings that each of MCP's parts needs. */
const STRINGS = new Map([
  ['text', ['text']],
  ['image', ['data', 'mimeType']],
  ['audio', ['data', 'mimeType']],
  ['resource_link', ['uri', 'name']],
]);

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function resultOf(returned: unknown): Omit<ToolResult, 'artifacts'> {
  const { content, isError, structuredContent } = wrapped(returned);
  const data = content.flatMap((part) => (isRecord(part) && part.type === 'json' ? [part.data] : []));
  const structured = structuredContent ?? (data.length === 1 ? data[0] : undefined);
  return {
    content: content.map(partOf),
    ...(isRecord(structured) && { structuredContent: structured }),
    isError: isError === true,
  };
}

function wrapped(returned: unknown): { content: unknown[]; isError?: unknown; structuredContent?: unknown } {
  if (isRecord(returned) && Array.isArray(returned.content)) return { ...returned, content: returned.content };
  // An array in which nothing looks like a part is just data.
  if (Array.isArray(returned) && (returned.length === 0 || returned.some(looksLikePart))) return { content: returned };
  if (returned === null) return { content: [] };
  return {
    content: [typeof returned === 'string' ? { type: 'text', text: returned } : { type: 'json', data: returned }],
  };
}

function looksLikePart(value: unknown): boolean {
  return isRecord(value) && ('type' in value || 'text' in value);
}

function partOf(part: unknown, position: number): ContentPart {
  // MCP has no `json` part.
  if (isRecord(part) && part.type === 'json' && 'data' in part)
    return { type: 'text', text: JSON.stringify(part.data) };
  const fault = isRecord(part) ? faultOf(part) : 'is no object';
  if (fault) throw new SkillError('invalid-result', `Part ${position + 1} of the tool's result ${fault}.`);
  return part as ContentPart;
}

function faultOf(part: Record<string, unknown>): string | undefined {
  const { type, resource } = part;
  if (type === 'json') return 'has no `data`';
  if (type === 'resource') {
    const isWhole =
      isRecord(resource) && typeof resource.uri === 'string' && typeof (resource.text ?? resource.blob) === 'string';
    return isWhole ? undefined : 'needs `uri`, and `text` or `blob`, in its `resource`';
  }
  const needed = typeof type === 'string' ? STRINGS.get(type) : undefined;
  if (!needed) return 'has no known `type`';
  const lacking = needed.find((key) => typeof part[key] !== 'string');
  return lacking && `needs a string for its \`${lacking}\``;
}
