// The header's `allowed-tools`. Without it, a skill has all its own tools and no other.

import type { SkillDocument, Tool } from '../index.js';

export type ExternalTool = { reference: string; name: string } & (
  | { kind: 'page' }
  /** Without `endpoint`, any one may have it. */
  | { kind: 'endpoint'; endpoint: string | undefined }
);

const OF_PAGE = /^mcp#(.+)$/;
/** `endpoint:tool`, `endpoint:server/tool` or `server:tool`. */
const OF_ENDPOINT = /^(?:endpoint:(?:([^/]+)\/)?|([\w.-]+):)([^/]+)$/;

export function ownToolsAllowed<Own extends Tool>(document: SkillDocument, tools: Own[]): Own[] {
  const allowed = entriesOf(document);
  const prefix = `${document.metadata.name}__`;
  return tools.filter(({ name }) => !allowed || allowed.includes(name) || allowed.includes(name.slice(prefix.length)));
}

export function externalToolsAllowed(document: SkillDocument): ExternalTool[] {
  const tools: ExternalTool[] = [];
  for (const reference of entriesOf(document) ?? []) {
    const [, ofPage] = OF_PAGE.exec(reference) ?? [];
    const [, server, prefix, name] = OF_ENDPOINT.exec(reference) ?? [];

    if (ofPage) tools.push({ kind: 'page', reference, name: ofPage });
    else if (name) tools.push({ kind: 'endpoint', reference, name, endpoint: server ?? prefix });
  }
  return tools;
}

function entriesOf({ metadata }: SkillDocument): string[] | undefined {
  const listed = metadata['allowed-tools'];
  if (Array.isArray(listed)) return listed.map(String);
  // `Bash(git add:*)` is one word.
  return typeof listed === 'string' ? (listed.match(/(?:[^\s,(]|\([^)]*\))+/g) ?? []) : undefined;
}
