// The model writes what a run did as a new skill. Nothing is stored unless it passes `check` and the user agrees.

import type { ModelMessage } from 'ai';
import { messageOf } from '../errors.js';
import {
  checkInput,
  install,
  type InstallResult,
  type MemoryFolder,
  preview,
  SkillError,
  type Tool,
} from '../index.js';
import type { Library } from './library.js';
import { DRAFTS } from './limits.js';
import { fields } from './loop/own-tools.js';
import { chosenModel } from './loop/run.js';
import type { Session } from './loop/session.js';
import type { Surroundings } from './loop/skill-call.js';
import { failure } from './skill.js';

interface Draft {
  name: string;
  description: string;
  instructions: string;
  files?: { path: string; content: string }[];
}

const TEXT = { type: 'string' };

const SAVE: Tool = {
  name: 'save_skill',
  description: 'Saves a new skill.',
  inputSchema: fields(
    {
      name: { ...TEXT, description: 'Lower-case words, joined by hyphens.' },
      description: { ...TEXT, description: 'What the skill does, and when to use it.' },
      instructions: { ...TEXT, description: 'The steps, in Markdown.' },
    },
    {
      files: {
        type: 'array',
        description:
          'References below references/, and tools as scripts/<tool>.ts that export `run(input)` with a typed input.',
        items: fields({ path: TEXT, content: TEXT }),
      },
    },
  ),
};

const REQUEST = `Call save_skill, with a skill that does again what you did in this conversation.
Write general steps, and leave out this user's values. The skills that you used will be active with it.`;

/** `undefined` if the user says no. */
export async function generateSkill(
  library: Library,
  session: Session,
  surroundings: Surroundings,
): Promise<InstallResult | undefined> {
  const { progress, ui } = surroundings;
  const folder = await draftThatPasses(library, session, surroundings);

  const detail = Object.entries(folder.files).map(([path, content]) => `── ${path}\n${content}`);
  const request = { action: `Save this as the skill ${folder.name}?`, detail: detail.join('\n\n') };
  const isAllowed = await progress.waitFor('authorize', (asking) => ui.authorize(request, asking));
  if (isAllowed !== true) return undefined;

  // Another tab may have taken the name while the user read.
  await requireFreeName(library, folder.name);
  return install({ generated: folder }, { signal: progress.signal });
}

async function draftThatPasses(
  library: Library,
  session: Session,
  { progress, options }: Surroundings,
): Promise<MemoryFolder> {
  const { takeTurn, resultsMessage } = await import('./loop/model.js');
  const turn = {
    instructions: 'You write agent skills.',
    tools: new Map([[SAVE.name, SAVE]]),
    signal: progress.signal,
  };
  const messages: ModelMessage[] = [...session.messages, { role: 'user', content: REQUEST }];
  let fault = 'It did not call save_skill.';

  for (let drafts = 0; drafts < DRAFTS; drafts++) {
    const reply = await takeTurn({ ...turn, model: await chosenModel(options), messages });
    const call = reply.calls.find(({ toolName }) => toolName === SAVE.name);
    try {
      if (call) return await checkedFolder(library, session, (await checkInput(SAVE, call.input)) as Draft);
    } catch (error) {
      fault = messageOf(error);
    }

    const results = resultsMessage(reply.calls.map((each) => [each, failure(fault)]));
    messages.push(...reply.messages, reply.calls.length > 0 ? results : { role: 'user', content: REQUEST });
  }
  throw new SkillError('invalid-skill', `The model wrote no skill that passes. ${fault}`);
}

async function checkedFolder(library: Library, session: Session, draft: Draft): Promise<MemoryFolder> {
  const { name, description, instructions, files = [] } = draft;
  await requireFreeName(library, name);

  // A page's skill is gone with its page, and would take the new one with it.
  const stored = [...session.skills].filter(([, { document }]) => document.location.source !== 'mcp');
  const header = { name, description, ...(stored.length > 0 && { dependencies: stored.map(([used]) => used) }) };
  // The model writes no header, so it grants itself no tool. JSON is YAML too.
  const lines = Object.entries(header).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  const page = `---\n${lines.join('\n')}\n---\n\n${instructions}\n`;

  const others = files.filter(({ path }) => /^(?:references|scripts|assets)\//.test(path));
  const folder = {
    name,
    files: { 'SKILL.md': page, ...Object.fromEntries(others.map(({ path, content }) => [path, content])) },
  };
  const { refusal, report } = await preview(folder);
  if (!refusal) return folder;

  const errors = report.issues.filter(({ severity }) => severity === 'error');
  throw new Error(
    [refusal.message, ...errors.map(({ path, message, help = '' }) => `${path}: ${message} ${help}`)].join('\n'),
  );
}

async function requireFreeName(library: Library, name: string): Promise<void> {
  const { entries, dropped } = await library.discover();
  if ([...entries, ...dropped].some((entry) => entry.name === name)) {
    throw new SkillError('folder-in-use', `There is already a skill named "${name}". Choose another name.`);
  }
}
