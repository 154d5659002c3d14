// A skill as the loop sees it, whether it is installed or offered by a page.

import type { CallOptions, SkillDocument, Tool, ToolResult } from '../index.js';

export interface Skill {
  document: SkillDocument;
  /** Its own tools. */
  tools: Callable[];
  /** The paths that the model may read. */
  files: string[];
  readFile(path: string): Promise<string>;
}

export interface Callable extends Tool {
  /** Whether it acts outside a sandbox, and does not say that it only reads. */
  needsConsent: boolean;
  call(input: unknown, options: CallOptions): Promise<ToolResult>;
}

export function failure(message: string): ToolResult {
  return { content: [{ type: 'text', text: message }], isError: true, artifacts: [] };
}

export function textResult(text: string): ToolResult {
  return { content: [{ type: 'text', text }], isError: false, artifacts: [] };
}
