// The tools that the loop itself gives the model: the second and third step of disclosure, and questions.

import type { JsonSchema, SkillCatalogEntry, Tool } from '../../index.js';
import { TEXT_CHARACTERS } from '../limits.js';
import type { Session } from './session.js';
import type { Surroundings } from './skill-call.js';

export interface OwnTool extends Tool {
  /** The input has been checked against the schema. */
  answer(input: any): Promise<string>;
}

const TEXT = { type: 'string' };

export function ownTools(session: Session, catalog: SkillCatalogEntry[], surroundings: Surroundings): OwnTool[] {
  const { progress, ui } = surroundings;

  function unlessCancelled<Answer>(answer: Answer | undefined): Answer {
    if (answer === undefined) progress.cancel();
    progress.signal.throwIfAborted();
    return answer as Answer;
  }

  const activate: OwnTool = {
    name: 'activate_skill',
    description: 'Loads the instructions and the tools of a skill from the catalog.',
    inputSchema: fields({ name: { ...TEXT, enum: catalog.map(({ name }) => name) } }),
    async answer({ name }: { name: string }) {
      progress.enter('activate');
      const pages = await session.activate(name);
      progress.run.activeSkillNames = [...session.skills.keys()];
      for (const activated of pages.keys()) progress.tell({ type: 'skill-activated', message: activated });
      return [...pages.values()].join('\n\n') || 'It is active already.';
    },
  };

  const readFile: OwnTool = {
    name: 'read_skill_file',
    description: 'Reads a file of an active skill, such as references/guide.md.',
    inputSchema: fields({ skill: TEXT, path: TEXT }),
    async answer({ skill: name, path }: { skill: string; path: string }) {
      const skill = session.skills.get(name);
      if (!skill) throw new Error(`The skill "${name}" is not active.`);
      return asText(await skill.readFile(path.replace(/^\.\//, '')));
    },
  };

  const askUser: OwnTool = {
    name: 'ask_user',
    description: 'Asks the user a question. With options, the user picks one of them.',
    inputSchema: fields({ question: TEXT }, { options: { type: 'array', items: TEXT } }),
    async answer({ question, options = [] }: { question: string; options?: string[] }) {
      if (options.length === 0)
        return unlessCancelled(await progress.waitFor('ask', (asking) => ui.ask({ question }, asking)));
      return unlessCancelled(await progress.waitFor('select', (asking) => ui.select({ question, options }, asking)));
    },
  };

  const askForFile: OwnTool = {
    name: 'ask_for_file',
    description: 'Asks the user to pick a text file, and gives its content.',
    inputSchema: fields({ question: TEXT }),
    async answer({ question }: { question: string }) {
      const file = unlessCancelled(await progress.waitFor('pickFile', (asking) => ui.pickFile({ question }, asking)));
      // No character takes more than four bytes.
      return `${file.name}:\n${asText(await file.slice(0, 4 * TEXT_CHARACTERS + 4).text())}`;
    },
  };

  const tools = [askUser, askForFile];
  if (session.skills.size > 0) tools.unshift(readFile);
  if (catalog.length > 0) tools.unshift(activate);
  return tools;
}

export function fields(required: JsonSchema, optional: JsonSchema = {}): JsonSchema {
  return { type: 'object', properties: { ...required, ...optional }, required: Object.keys(required) };
}

function asText(content: string): string {
  if (content.includes('\0')) throw new Error('This file is no text.');
  return content;
}
