// What the runs of one conversation share: its messages, and the skills that are active.

import type { ModelMessage } from 'ai';
import type { Library } from '../library.js';
import type { Callable, Skill } from '../skill.js';

/** What every model API takes as a tool's name. */
const LONGEST_NAME = 64;

export interface ActiveTool {
  skill: Skill;
  tool: Callable;
}

export class Session {
  readonly messages: ModelMessage[] = [];
  readonly skills = new Map<string, Skill>();
  /** By the name that the model sees. */
  readonly tools = new Map<string, ActiveTool>();
  isRunning = false;
  readonly #library: Library;
  /** What the model must know of each active skill, and what of that the messages hold. */
  readonly #pages = new Map<string, string>();
  #pagesTold = new Map<string, string>();

  constructor(library: Library) {
    this.#library = library;
  }

  /** Gives what the model must know of each skill that became active. Its dependencies come first. */
  async activate(name: string, waiting: string[] = []): Promise<Map<string, string>> {
    const pages = new Map<string, string>();
    if (this.skills.has(name) || waiting.includes(name)) return pages;

    const skill = await this.#library.open(name);
    for (const dependency of skill.document.metadata.dependencies ?? []) {
      for (const [needed, page] of await this.activate(dependency, [...waiting, name])) pages.set(needed, page);
    }

    const { tools, absent } = await this.#library.reachOf(skill);
    const notes = tools.map((tool) => this.#offer(skill, tool));
    notes.push(...absent.map((reference) => `The tool \`${reference}\` is not available now.`));
    if (skill.files.length > 0) notes.push(`\`read_skill_file\` reads its files: ${skill.files.join(', ')}`);

    this.skills.set(name, skill);
    const page = [`# The skill ${name}`, skill.document.body.trim(), ...notes].join('\n\n');
    this.#pages.set(name, page);
    return pages.set(name, page);
  }

  /** The messages must hold the page of each skill that became active since the last ones. */
  add(...messages: ModelMessage[]): void {
    this.messages.push(...messages);
    this.#pagesTold = new Map(this.#pages);
  }

  /** Follows the skills that were replaced or removed, and tells the model. `available` are the names of the catalog. */
  async refresh(available: string[]): Promise<void> {
    const names = [...this.skills.keys()].filter((name) => available.includes(name));
    this.skills.clear();
    this.tools.clear();
    this.#pages.clear();
    // One that cannot be read stays inactive. The model gets the cause if it activates that skill again.
    for (const name of names) await this.activate(name).catch(() => {});

    const changed = [...this.#pages].filter(([name, page]) => page !== this.#pagesTold.get(name));
    const news = ['These skills are now as follows.', ...changed.map(([, page]) => page)].join('\n\n');
    if (changed.length > 0) this.add({ role: 'user', content: news });
  }

  /** Gives the sentence that tells the model of the tool. */
  #offer(skill: Skill, tool: Callable): string {
    const plain = tool.name.replaceAll(/[^\w-]/g, '_').replace(/^(?=[^a-z_])/i, '_');
    let name = plain.slice(0, LONGEST_NAME);
    for (let number = 2; this.tools.has(name); number++) name = `${plain.slice(0, LONGEST_NAME - 4)}_${number}`;

    this.tools.set(name, { skill, tool });
    return name === tool.name ? `You now have the tool \`${name}\`.` : `Call the tool \`${tool.name}\` as \`${name}\`.`;
  }
}
