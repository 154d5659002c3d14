// The MCP servers that pages offer. Each prompt is a skill, with its server's tools and resources. Nothing is stored.

import type { Client } from '@modelcontextprotocol/client';
import { type SkillCatalogEntry, SkillError } from '../../index.js';
import { ENDPOINT_MS } from '../limits.js';
import type { Callable, Skill } from '../skill.js';
import { externalTool } from './external-tool.js';
import { PortTransport } from './transport.js';

const SOON = { timeout: ENDPOINT_MS };

export class Endpoints {
  readonly #clients = new Map<string, Client>();

  /** Gives a function that disconnects. */
  async connect(name: string, port: MessagePort): Promise<() => Promise<void>> {
    const { Client } = await import('@modelcontextprotocol/client');
    const client = new Client({ name: 'skill-lint-web', version: '1' });
    await client.connect(new PortTransport(port), SOON);

    // A later endpoint must not take over the calls that are meant for an earlier one.
    if (this.#clients.has(name)) {
      await client.close();
      throw new SkillError('invalid-argument', `An endpoint named "${name}" is connected already.`);
    }
    this.#clients.set(name, client);
    // oxlint-disable-next-line unicorn/prefer-add-event-listener -- the client is no event target
    client.onclose = () => this.#clients.delete(name);
    return () => client.close();
  }

  /** An endpoint that does not answer offers nothing. */
  async entries(): Promise<SkillCatalogEntry[]> {
    const lists = await Promise.all(Array.from(this.#clients.values(), (client) => entriesOf(client).catch(() => [])));
    return lists.flat();
  }

  async skill(name: string): Promise<Skill | undefined> {
    for (const client of this.#clients.values()) {
      const entry = (await entriesOf(client).catch(() => [])).find((each) => each.name === name);
      if (entry) return skillOf(client, entry);
    }
    return undefined;
  }

  /** Without the name of an endpoint, exactly one must have the tool. */
  async tool(name: string, endpoint?: string): Promise<Callable | undefined> {
    const clients = [...this.#clients].filter(([own]) => endpoint === undefined || own === endpoint);
    const lists = await Promise.all(clients.map(([, client]) => toolsOf(client).catch(() => [])));

    const found = lists.flat().filter((tool) => tool.name === name);
    return found.length === 1 ? found[0] : undefined;
  }
}

async function entriesOf(client: Client): Promise<SkillCatalogEntry[]> {
  if (!client.getServerCapabilities()?.prompts) return [];
  const [{ prompts }, tools, uris] = await Promise.all([client.listPrompts({}, SOON), toolsOf(client), urisOf(client)]);

  return prompts.map(({ name, description = '' }) => {
    const root = `skill://${name}`;
    const has = (folder: string) => uris.some((uri) => uri.startsWith(`${root}/${folder}/`));
    const contents = { hasScripts: tools.length > 0, hasReferences: has('references'), hasAssets: has('assets') };
    return { name, description, root, source: 'mcp', ...contents };
  });
}

async function skillOf(client: Client, { name, description, root }: SkillCatalogEntry): Promise<Skill> {
  const [{ messages }, tools, uris] = await Promise.all([
    client.getPrompt({ name }, SOON),
    toolsOf(client),
    urisOf(client),
  ]);
  const files = uris.filter((uri) => uri.startsWith(`${root}/`)).map((uri) => uri.slice(root.length + 1));

  return {
    document: {
      metadata: { name, description },
      body: messages.flatMap(({ content }) => (content.type === 'text' ? content.text : [])).join('\n\n'),
      location: { skillRoot: root, skillMdPath: `${root}/SKILL.md`, source: 'mcp' },
    },
    tools: tools.map((tool) => ({ ...tool, name: `${name}__${tool.name}` })),
    files,
    async readFile(path) {
      if (!files.includes(path)) throw new Error(`The skill has no file ${path}.`);
      const { contents } = await client.readResource({ uri: `${root}/${path}` }, SOON);
      return contents.map((part) => ('text' in part ? part.text : 'This file is no text.')).join('\n');
    },
  };
}

async function toolsOf(client: Client): Promise<Callable[]> {
  if (!client.getServerCapabilities()?.tools) return [];
  const { tools } = await client.listTools({}, SOON);

  return tools.map((tool) =>
    externalTool(tool, (input, signal, timeout) =>
      client.callTool({ name: tool.name, arguments: input }, { signal, timeout }),
    ),
  );
}

async function urisOf(client: Client): Promise<string[]> {
  if (!client.getServerCapabilities()?.resources) return [];
  const { resources } = await client.listResources({}, SOON);
  return resources.map(({ uri }) => uri);
}
