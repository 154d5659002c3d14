// All skills that a run can use, and the tools that each of them may reach.

import * as installed from '../index.js';
import type { SkillCatalog } from '../index.js';
import { externalToolsAllowed, ownToolsAllowed } from './allowed-tools.js';
import { Endpoints } from './page/endpoints.js';
import { pageTool } from './page/webmcp.js';
import type { Callable, Skill } from './skill.js';

export interface Reach {
  tools: Callable[];
  /** The external tools that the skill lists, and that nothing offers now. */
  absent: string[];
}

export class Library {
  readonly endpoints = new Endpoints();

  /** An installed skill hides a page's skill of the same name. */
  async discover(path?: string): Promise<SkillCatalog> {
    const catalog = await installed.discover(path);
    if (path !== undefined && !/^\/*(?:skills\/*)?$/.test(path)) return catalog;

    for (const entry of await this.endpoints.entries()) {
      const isTaken = [...catalog.entries, ...catalog.dropped].some(({ name }) => name === entry.name);
      if (!isTaken) catalog.entries.push(entry);
    }
    return catalog;
  }

  async open(name: string): Promise<Skill> {
    try {
      return await installedSkill(name);
    } catch (error) {
      const isAbsent = error instanceof installed.SkillError && error.code === 'not-installed';
      const offered = isAbsent && (await this.endpoints.skill(name));
      if (!offered) throw error;
      return offered;
    }
  }

  /** An external tool goes by the name that the skill lists. */
  async reachOf({ document, tools }: Skill): Promise<Reach> {
    const reach: Reach = { tools: ownToolsAllowed(document, tools), absent: [] };

    for (const wanted of externalToolsAllowed(document)) {
      const tool = await (wanted.kind === 'page'
        ? pageTool(wanted.name)
        : this.endpoints.tool(wanted.name, wanted.endpoint));
      if (tool) reach.tools.push({ ...tool, name: wanted.reference });
      else reach.absent.push(wanted.reference);
    }
    return reach;
  }
}

async function installedSkill(name: string): Promise<Skill> {
  const [document, tools, files] = await Promise.all([
    installed.read(name),
    installed.tools(name),
    installed.files(name),
  ]);
  const isForReading = (path: string) =>
    !path.startsWith('scripts/') && !document.location.skillMdPath.endsWith(`${name}/${path}`);

  return {
    document,
    tools: tools.map((tool) => ({
      ...tool,
      needsConsent: false,
      call: (input, options) => installed.callTool(tool.name, input, options),
    })),
    files: files.filter(isForReading),
    readFile: async (path) => (await installed.readFile(name, path)).text(),
  };
}
